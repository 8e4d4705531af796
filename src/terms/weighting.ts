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

/** All that the global weights need of each column. Those of two sets of rows add up. */
export interface TermSums {
  /** The rows that count it; Σ count; and Σ count · ln count. */
  readonly holders: Uint32Array;
  readonly totals: Float64Array;
  readonly logs: Float64Array;
}

export function termSums({ columns, columnIndices, values }: Counts): TermSums {
  const [holders, totals, logs] = [
    new Uint32Array(columns),
    new Float64Array(columns),
    new Float64Array(columns),
  ];
  for (let at = 0; at < values.length; at++) {
    const term = columnIndices[at];
    const count = values[at] & COUNT;
    totals[term] += count;
    if (count > 0) holders[term]++;
    if (count > 1) logs[term] += count * logOfCount(count);
  }
  return { holders, totals, logs };
}

export function globalWeight(
  weighting: Weighting,
  rows: number,
  holders: number,
  total: number,
  logs: number,
): number {
  if (weighting !== "log-entropy") return weighting === "count" ? 1 : inverseFrequency(rows, holders);
  // With n + 1, a term that every row holds keeps some weight, so that two copies of one text are still alike.
  return total && 1 + (logs / total - Math.log(total)) / Math.log(rows + 1);
}

/** That of each column. */
export function globalWeights(counts: Counts, weighting: Weighting): Float32Array {
  const { holders, totals, logs } = termSums(counts);
  return new Float32Array(counts.columns).map((_, term) =>
    globalWeight(weighting, counts.rows, holders[term], totals[term], logs[term]),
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
