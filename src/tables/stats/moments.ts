import { invalidInput } from "../../errors.js";
import { type DenseMatrix, zeros } from "../../linalg/matrix/dense.js";
import { at, type Data, diagonal, isSparse, sum, tabulate } from "./data.js";

/**
 * The parameters that standardise each column: z = (x − centre) / scale. A scale of 0 marks a column that is
 * not analysed, and whose z is always 0.
 */
export interface Standardisation {
  readonly centre: Float64Array;
  readonly scale: Float64Array;
}

export interface Moments {
  readonly means: Float64Array;
  /** The sample variances, with divisor n − 1. A column that is constant up to rounding gets exactly 0. */
  readonly variances: Float64Array;
}

/**
 * Computes each column's mean and variance by the corrected two-pass algorithm, which stays accurate for data
 * with a large offset, such as 1e9 + x.
 */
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

/** Throws `INVALID_INPUT` if the variances have overflowed. */
export function checkFiniteVariances(variances: Float64Array): void {
  if (!Number.isFinite(sum(variances)))
    throw invalidInput("The values are too large to square. Express them in larger units.");
}

/** Returns Σ(x − origin) and Σ(x − origin)² for each column, including a sparse matrix's implicit zeros. */
function deviations(data: Data, origin: Float64Array): { sums: Float64Array; squares: Float64Array } {
  const { rows, columns, values } = data;
  const indices = isSparse(data) ? data.columnIndices : undefined;
  const sums = new Float64Array(columns);
  const squares = new Float64Array(columns);
  const implicitZeros = new Float64Array(columns).fill(rows);
  for (let entry = 0; entry < values.length; entry++) {
    const j = indices ? indices[entry] : entry % columns;
    const deviation = values[entry] - origin[j];
    sums[j] += deviation;
    squares[j] += deviation * deviation;
    implicitZeros[j]--;
  }
  implicitZeros.forEach((count, j) => {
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

/** Returns the scatter matrix Σ (x − centre)(x − centre)ᵀ over the rows x, divided by `divisor`. */
export function scatter(data: DenseMatrix, centre: Float64Array, divisor: number): DenseMatrix {
  const { rows, columns, values } = data;
  const lower = zeros(columns, columns);
  const out = lower.values;
  const deviation = new Float64Array(columns);
  for (let i = 0; i < rows; i++) {
    for (let a = 0; a < columns; a++) {
      const value = values[i * columns + a] - centre[a];
      deviation[a] = value;
      for (let b = 0, to = a * columns; b <= a; b++) out[to + b] += value * deviation[b];
    }
  }
  return tabulate(columns, columns, (a, b) => at(lower, Math.max(a, b), Math.min(a, b)) / divisor);
}

/**
 * Converts a covariance matrix to a correlation matrix. A variable with zero variance gets a row and a column
 * of zeros.
 */
export function correlations(covariance: DenseMatrix): DenseMatrix {
  const spread = diagonal(covariance).map((variance) => Math.sqrt(variance) || Infinity);
  return tabulate(covariance.rows, covariance.rows, (a, b) => at(covariance, a, b) / (spread[a] * spread[b]));
}
