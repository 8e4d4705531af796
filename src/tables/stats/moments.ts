import { invalidInput } from "../../errors.js";
import { type DenseMatrix, zeros } from "../../linalg/matrix/dense.js";
import { at, type Data, diagonal, isSparse, sum, tabulate } from "./data.js";

/** z = (x − centre) / scale, by column. A scale of 0 marks a column that is left out: its z is 0. */
export interface Standardisation {
  readonly centre: Float64Array;
  readonly scale: Float64Array;
}

export interface Moments {
  readonly means: Float64Array;
  /** With divisor n − 1. Exactly 0 for a column that is constant up to rounding. */
  readonly variances: Float64Array;
}

/** Two passes, the second of which also corrects the mean, so that data such as 1e9 + x keeps its digits. */
export function columnMoments(data: Data): Moments {
  const { rows, columns } = data;
  const first = deviations(data, new Float64Array(columns)).sums.map((total) => total / rows);
  const { sums, squares } = deviations(data, first);
  const means = first.map((mean, j) => mean + sums[j] / rows);
  const variances = squares.map((square, j) => {
    const variance = Math.max(0, square - (sums[j] * sums[j]) / rows) / (rows - 1);
    return Math.sqrt(variance) <= 2 * Number.EPSILON * Math.abs(means[j]) ? 0 : variance;
  });
  return { means, variances };
}

export function checkSquares(variances: Float64Array): void {
  if (!Number.isFinite(sum(variances)))
    throw invalidInput("The values are too large to square. Express them in larger units.");
}

/** Σ(x − origin) and Σ(x − origin)² of each column. */
function deviations(data: Data, origin: Float64Array): { sums: Float64Array; squares: Float64Array } {
  const { rows, columns, values } = data;
  const indices = isSparse(data) ? data.columnIndices : undefined;
  const sums = new Float64Array(columns);
  const squares = new Float64Array(columns);
  const unstored = new Float64Array(columns).fill(rows);
  for (let entry = 0; entry < values.length; entry++) {
    const j = indices ? indices[entry] : entry % columns;
    const deviation = values[entry] - origin[j];
    sums[j] += deviation;
    squares[j] += deviation * deviation;
    unstored[j]--;
  }
  unstored.forEach((count, j) => {
    sums[j] -= count * origin[j];
    squares[j] += count * origin[j] * origin[j];
  });
  return { sums, squares };
}

export function standardise(data: DenseMatrix, { centre, scale }: Standardisation): DenseMatrix {
  const { rows, columns, values } = data;
  const result = zeros(rows, columns);
  for (let i = 0, entry = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++, entry++) {
      if (scale[j] > 0) result.values[entry] = (values[entry] - centre[j]) / scale[j];
    }
  }
  return result;
}

/** Σ (x − centre)(x − centre)ᵀ / divisor, over the rows x. */
export function scatter(data: DenseMatrix, centre: Float64Array, divisor: number): DenseMatrix {
  const { rows, columns, values } = data;
  const lower = zeros(columns, columns);
  const out = lower.values;
  const deviation = new Float64Array(columns);
  for (let i = 0; i < rows; i++) {
    for (let a = 0; a < columns; a++) {
      const value = (deviation[a] = values[i * columns + a] - centre[a]);
      for (let b = 0, to = a * columns; b <= a; b++) out[to + b] += value * deviation[b];
    }
  }
  return tabulate(columns, columns, (a, b) => at(lower, Math.max(a, b), Math.min(a, b)) / divisor);
}

/** The correlations of a covariance matrix. A variable of no variance has zeros throughout. */
export function correlations(covariance: DenseMatrix): DenseMatrix {
  const spread = diagonal(covariance).map((variance) => Math.sqrt(variance) || Infinity);
  return tabulate(covariance.rows, covariance.rows, (a, b) => at(covariance, a, b) / (spread[a] * spread[b]));
}
