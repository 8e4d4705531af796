// A cell of the weighted matrix is local(count) × global(term), with each row then scaled to length 1:
//
//   log-entropy   ln(1 + count) × (1 + Σ p·ln p / ln(n + 1)),  p = a row's share of the term's occurrences
//   tfidf         count × (1 + ln((1 + n) / (1 + rows that hold the term)))
//   count         count, and rows are not scaled
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { COUNT } from "./cell.js";
import type { CountRows, Counts } from "./counts.js";

export const WEIGHTINGS = ["log-entropy", "tfidf", "count"] as const;
export type Weighting = (typeof WEIGHTINGS)[number];

const SMALL_LOGS = Float64Array.from({ length: 64 }, (_, count) => Math.log(count));
export const logOfCount = (count: number): number =>
  count < SMALL_LOGS.length ? SMALL_LOGS[count] : Math.log(count);

/**
 * The places of a column's figures among its `SUMS` in a flat array: its document frequency; the same without the rows that
 * have it only in boilerplate; Σ count; Σ count · ln count; and its first entry. A build adds the votes of foreign-words.ts.
 */
export const FREQUENCY = 0;
export const OWN_FREQUENCY = 1;
export const TOTAL = 2;
export const LOGS = 3;
export const FIRST_USE = 4;
export const FOREIGN_VOTES = 5;
export const SUMS = 6;

/** Entries are numbered from `firstEntry`. */
export function termSums({ columns, columnIndices, values }: Counts, firstEntry: number = 0): Float64Array {
  const sums = new Float64Array(SUMS * columns);
  for (let at = 0; at < values.length; at++) {
    const place = SUMS * columnIndices[at];
    const count = values[at] & COUNT;
    if (sums[place + FREQUENCY]++ === 0) sums[place + FIRST_USE] = firstEntry + at;
    sums[place + OWN_FREQUENCY] += Math.min(count, 1);
    sums[place + TOTAL] += count;
    if (count > 1) sums[place + LOGS] += count * logOfCount(count);
  }
  return sums;
}

/** The global weight of each column of a matrix that has these sums and so many rows. */
export function globalWeights(sums: Float64Array, rows: number, weighting: Weighting): Float32Array {
  return new Float32Array(sums.length / SUMS).map((_, column) => {
    if (weighting === "count") return 1;
    if (weighting === "tfidf") return inverseDocumentFrequency(rows, sums[SUMS * column + OWN_FREQUENCY]);
    const total = sums[SUMS * column + TOTAL];
    // With n + 1, a term that every row holds keeps some weight, so that two copies of one text are still alike.
    return total && 1 + (sums[SUMS * column + LOGS] / total - Math.log(total)) / Math.log(rows + 1);
  });
}

/** The weight of a term that has come since the weights were worked out on `rows` rows: that of the rarest. */
export function newTermWeight(rows: number, weighting: Weighting): number {
  return weighting === "tfidf" ? inverseDocumentFrequency(rows, 1) : 1;
}

function inverseDocumentFrequency(rows: number, documentFrequency: number): number {
  return 1 + Math.log((1 + rows) / (1 + documentFrequency));
}

/** Weights rows of counts, documents and queries alike. Columns past the global weights are left out. */
export function weigh(
  counts: CountRows,
  weights: ArrayLike<number>,
  weighting: Weighting,
): CsrMatrix<Float32Array> {
  const rows = counts.rowStarts.length - 1;
  const columns = weights.length;
  const most = counts.rowStarts[rows] - counts.rowStarts[0];
  const rowStarts = new Uint32Array(rows + 1);
  const columnIndices = new Uint32Array(most);
  const values = new Float32Array(most);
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
