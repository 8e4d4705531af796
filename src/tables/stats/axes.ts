import { invalidInput } from "../../errors.js";
import { type DenseMatrix, row, transpose } from "../../linalg/matrix/dense.js";
import { sparseOperator } from "../../linalg/matrix/operator.js";
import { standardised } from "../../linalg/matrix/standardised.js";
import { symmetricEigen } from "../../linalg/svd/eigen.js";
import { truncatedSvd } from "../../linalg/svd/truncated.js";
import type { JobOptions } from "../../progress.js";
import { TABLE_TOLERANCE } from "../options.js";
import { argmax, type Data, diagonal, isSparse, leadingRows, sum } from "./data.js";
import {
  checkFiniteVariances,
  columnMoments,
  correlations,
  type Standardisation,
  standardise,
} from "./moments.js";
import { indefiniteMatrixAdvice } from "./pairwise.js";

/** The eigenvalues of the data's covariance matrix, after any scaling of the variables. */
export interface Spectrum {
  /** The positive eigenvalues, in descending order. */
  readonly eigenvalues: readonly number[];
  /** True if all the eigenvalues were computed, and false if only the leading ones were. */
  readonly complete: boolean;
  /** The variance of each analysed variable, after any scaling. Their sum is the sum of all eigenvalues. */
  readonly variances: readonly number[];
  /** The number of rows in the data. Null for a covariance matrix whose sample size is unknown. */
  readonly observations: number | null;
}

export interface PrincipalAxes extends Spectrum, Standardisation {
  /** The unit eigenvectors, one in each row. In each, the entry of largest magnitude is positive. */
  readonly axes: DenseMatrix;
}

export interface AxesOptions extends JobOptions {
  /** If true, each column is divided by its standard deviation, and constant columns are left out. */
  readonly scale: boolean;
  readonly seed: number;
}

/**
 * Computes the leading `count` principal axes from the SVD Z = U·Σ·Vᵀ of the standardised data. The axes are
 * the columns of V, and the eigenvalues are σ²/(n − 1). No covariance matrix is formed, and sparse data stays
 * sparse.
 */
export async function principalAxes(data: Data, count: number, options: AxesOptions): Promise<PrincipalAxes> {
  const { means: centre, variances } = columnMoments(data);
  const { scale, analysed } = scaling(variances, options.scale);
  const divisors = scale.map((spread) => spread || 1);
  const matrix = isSparse(data)
    ? standardised(sparseOperator(data), centre, divisors)
    : standardise(data, { centre, scale });
  const rankBound = Math.min(data.rows - 1, variances.filter((variance) => variance > 0).length);
  const dimensions = Math.min(count, rankBound);
  const { onProgress, signal, threads, seed } = options;
  const wanted = { dimensions, tolerance: TABLE_TOLERANCE, leftVectors: false, seed };
  const svd = await truncatedSvd(matrix, { ...wanted, onProgress, signal, threads });
  return {
    centre,
    scale,
    axes: transpose(svd.v),
    eigenvalues: svd.singularValues.map((value) => (value * value) / (data.rows - 1)),
    complete: dimensions === rankBound || svd.singularValues.length < dimensions,
    variances: analysed,
    observations: data.rows,
  };
}

/**
 * Computes all the principal axes by eigendecomposition of a covariance matrix. Rounded entries can make the
 * matrix slightly indefinite, so small negative eigenvalues are treated as zero.
 */
export function axesOfCovariance(
  covariance: DenseMatrix,
  observations: number | null,
  scaled: boolean,
  isPairwise: boolean = false,
): PrincipalAxes {
  const { scale, analysed } = scaling(Float64Array.from(diagonal(covariance)), scaled);
  const correlationEigen = symmetricEigen(correlations(covariance));
  const lowest = correlationEigen.values[covariance.rows - 1];
  if (lowest < -0.02) {
    throw invalidInput(
      `No data can have these correlations: their matrix has the eigenvalue ${lowest.toPrecision(3)}. ${indefiniteMatrixAdvice(isPairwise)}`,
    );
  }
  const { values, vectors } = scaled ? correlationEigen : symmetricEigen(covariance);
  // The rank is determined from the correlation matrix, so that it does not depend on the variables' units.
  const eigenvalues = [...values].filter(
    (value, i) => value > 0 && correlationEigen.values[i] > 1e-13 * correlationEigen.values[0],
  );
  const axes = leadingRows(transpose(vectors), eigenvalues.length);
  for (let i = 0; i < axes.rows; i++) normaliseSign(row(axes, i));
  const centre = new Float64Array(covariance.rows);
  return { centre, scale, axes, eigenvalues, complete: true, variances: analysed, observations };
}

/** Negates a vector in place if its entry of largest magnitude is negative. In a tie, the first entry decides. */
function normaliseSign(vector: Float64Array): void {
  const sizes = vector.map(Math.abs);
  const largest = sizes[argmax(sizes)];
  if (vector[sizes.findIndex((size) => size >= largest * (1 - 1e-9))] < 0)
    vector.set(vector.map((value) => -value));
}

/**
 * Returns the divisor of each column (`scale`), and the variances of the analysed columns after that division
 * (`analysed`).
 */
function scaling(variances: Float64Array, scaled: boolean): { scale: Float64Array; analysed: number[] } {
  const total = sum(variances);
  if (total === 0) throw invalidInput("Every column is constant, so there is no variance to analyse.");
  checkFiniteVariances(variances);
  return scaled
    ? {
        scale: variances.map(Math.sqrt),
        analysed: [...variances].filter((variance) => variance > 0).map(() => 1),
      }
    : { scale: variances.map(() => 1), analysed: [...variances] };
}
