// Term weighting. An entry of the weighted matrix is local(count) × global(term), and each row is then scaled
// to length 1. For n passages:
//
//   log-entropy   ln(1 + count) × (1 + Σ p·ln p / ln(n + 1)),  p = a passage's share of the term's total
//   tfidf         count × (1 + ln((1 + n) / (1 + document frequency)))
//   count         count, and rows are not scaled
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { COUNT } from "./cell.js";
import type { CountRows, Counts } from "./counts.js";

export const WEIGHTINGS = ["log-entropy", "tfidf", "count"] as const;
/** The scheme that turns term counts into the entries of the matrix that is decomposed. */
export type Weighting = (typeof WEIGHTINGS)[number];

const SMALL_LOGS = Float64Array.from({ length: 64 }, (_, count) => Math.log(count));
export const logOfCount = (count: number): number =>
  count < SMALL_LOGS.length ? SMALL_LOGS[count] : Math.log(count);

/**
 * The offset of a term's document frequency in the array from `termSums`. That flat array has `SUMS`
 * statistics for each term, so statistic s of term t is at `SUMS * t + s`.
 */
export const FREQUENCY = 0;
/** In `termSums`, the offset of a term's document frequency outside boilerplate. */
export const OWN_FREQUENCY = 1;
/** In `termSums`, the offset of Σ count, a term's total number of occurrences. */
export const TOTAL = 2;
/** In `termSums`, the offset of Σ count · ln count, from which a term's entropy is computed. */
export const COUNT_LOG_COUNT = 3;
/** In `termSums`, the offset of where a term first occurs in the matrix, which orders equally common terms. */
export const FIRST_USE = 4;
/**
 * In `termSums`, the offset of the net votes that a term is a stop word of another language (see
 * build/foreign-words.ts). build/vocabulary.ts fills it in.
 */
export const FOREIGN_VOTES = 5;
/** The number of statistics for each term in the array from `termSums`. */
export const SUMS = 6;

/**
 * Computes `SUMS` statistics for each column of a count matrix, as one flat array. `firstEntry` is added to
 * the positions recorded at `FIRST_USE`, so that they are comparable between partitions.
 */
export function termSums({ columns, columnIndices, values }: Counts, firstEntry: number = 0): Float64Array {
  const sums = new Float64Array(SUMS * columns);
  for (let at = 0; at < values.length; at++) {
    const offset = SUMS * columnIndices[at];
    const count = values[at] & COUNT;
    if (sums[offset + FREQUENCY] === 0) sums[offset + FIRST_USE] = firstEntry + at;
    sums[offset + FREQUENCY]++;
    sums[offset + OWN_FREQUENCY] += Math.min(count, 1);
    sums[offset + TOTAL] += count;
    if (count > 1) sums[offset + COUNT_LOG_COUNT] += count * logOfCount(count);
  }
  return sums;
}

/** Returns each term's global weight, given the statistics from `termSums` and the number of passages. */
export function globalWeights(sums: Float64Array, rows: number, weighting: Weighting): Float32Array {
  return new Float32Array(sums.length / SUMS).map((_, column) => {
    if (weighting === "count") return 1;
    if (weighting === "tfidf") return inverseDocumentFrequency(rows, sums[SUMS * column + OWN_FREQUENCY]);
    const total = sums[SUMS * column + TOTAL];
    // Dividing by ln(n + 1), not ln n, leaves some weight to a term that is in every passage, so that two
    // copies of one text are still similar.
    return (
      total && 1 + (sums[SUMS * column + COUNT_LOG_COUNT] / total - Math.log(total)) / Math.log(rows + 1)
    );
  });
}

/**
 * Returns the global weight for a term first seen after a fit to `rows` passages: that of a term which occurs
 * in only one passage.
 */
export function newTermWeight(rows: number, weighting: Weighting): number {
  return weighting === "tfidf" ? inverseDocumentFrequency(rows, 1) : 1;
}

function inverseDocumentFrequency(rows: number, documentFrequency: number): number {
  return 1 + Math.log((1 + rows) / (1 + documentFrequency));
}

/**
 * Applies local and global weights to rows of counts, whether passages or queries, and scales each row to
 * length 1 unless the weighting is "count". Columns beyond the end of `weights` are dropped.
 */
export function weigh(
  counts: CountRows,
  weights: ArrayLike<number>,
  weighting: Weighting,
): CsrMatrix<Float32Array> {
  const rows = counts.rowStarts.length - 1;
  const columns = weights.length;
  const capacity = counts.rowStarts[rows] - counts.rowStarts[0];
  const rowStarts = new Uint32Array(rows + 1);
  const columnIndices = new Uint32Array(capacity);
  const values = new Float32Array(capacity);
  let end = 0;
  for (let i = 0; i < rows; i++) {
    let squares = 0;
    for (let at = counts.rowStarts[i], stop = counts.rowStarts[i + 1]; at < stop; at++) {
      const term = counts.columnIndices[at];
      const count = counts.values[at] & COUNT;
      if (term >= columns || weights[term] === 0 || count === 0) continue;
      const value = (weighting === "log-entropy" ? logOfCount(1 + count) : count) * weights[term];
      squares += value * value;
      columnIndices[end] = term;
      values[end++] = value;
    }
    const factor = weighting === "count" ? 1 : 1 / Math.sqrt(squares);
    for (let at = rowStarts[i]; at < end; at++) values[at] *= factor;
    rowStarts[i + 1] = end;
  }
  return {
    rows,
    columns,
    rowStarts,
    columnIndices: columnIndices.subarray(0, end),
    values: values.subarray(0, end),
  };
}
