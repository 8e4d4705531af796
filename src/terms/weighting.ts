// A cell of the weighted matrix is local(count) × global(term), with each row then scaled to length 1:
//
//   log-entropy   ln(1 + count) × (1 + Σ p·ln p / ln(n + 1)),  p = a row's share of the term's occurrences
//   tfidf         count × (1 + ln((1 + n) / (1 + rows that hold the term)))
//   count         count, and rows are not scaled
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { COUNT } from "./cell.js";
import { type CountRows, type Counts, ownFrequencies } from "./counts.js";

export const WEIGHTINGS = ["log-entropy", "tfidf", "count"] as const;
export type Weighting = (typeof WEIGHTINGS)[number];

const SMALL_LOGS = Float64Array.from({ length: 64 }, (_, count) => Math.log(count));
export const logOfCount = (count: number): number =>
  count < SMALL_LOGS.length ? SMALL_LOGS[count] : Math.log(count);

/** The global weight of each column. */
export function globalWeights(counts: Counts, weighting: Weighting): Float32Array {
  const { rows, columns, columnIndices, values } = counts;
  if (weighting === "count") return new Float32Array(columns).fill(1);
  if (weighting === "tfidf")
    return new Float32Array(ownFrequencies(counts)).map((total) => inverseFrequency(rows, total));
  const totals = new Float64Array(columns);
  const sums = new Float64Array(columns);
  for (let at = 0; at < values.length; at++) {
    const count = values[at] & COUNT;
    totals[columnIndices[at]] += count;
    if (count > 1) sums[columnIndices[at]] += count * logOfCount(count);
  }
  // With n + 1, a term that every row holds keeps some weight, so that two copies of one text are still alike.
  return new Float32Array(columns).map(
    (_, term) =>
      totals[term] && 1 + (sums[term] / totals[term] - Math.log(totals[term])) / Math.log(rows + 1),
  );
}

/** The weight of a term that has come since the weights were worked out on `rows` rows: that of the rarest. */
export function newTermWeight(rows: number, weighting: Weighting): number {
  return weighting === "tfidf" ? inverseFrequency(rows, 1) : 1;
}

function inverseFrequency(rows: number, holders: number): number {
  return 1 + Math.log((1 + rows) / (1 + holders));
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
