import { type DenseMatrix, row } from "../matrix/dense.js";
import { symmetricEigen } from "../svd/eigen.js";
import { at, diagonal, dot, range, rowProducts, sum, tabulate } from "./data.js";
import { correlations, standardise } from "./moments.js";

/** W with Wᵀ·W = Σ⁻¹, so that W·(x − μ) has unit covariance. */
export interface Whitening {
  readonly transform: DenseMatrix;
  readonly logDeterminant: number;
}

/** Σ must be positive definite. It is decomposed as correlations, so the units of its variables do not matter. */
export function whitening(covariance: DenseMatrix): Whitening {
  const variances = diagonal(covariance);
  const { values, vectors } = symmetricEigen(correlations(covariance));
  const positive = values.map((value) => Math.max(value, Number.EPSILON));
  return {
    transform: tabulate(
      values.length,
      values.length,
      (c, j) => at(vectors, j, c) / Math.sqrt(positive[c] * variances[j]),
    ),
    logDeterminant: sum(positive.map(Math.log)) + sum(variances.map(Math.log)),
  };
}

/** The squared Mahalanobis distance (x − μ)ᵀ·Σ⁻¹·(x − μ) of each row. */
export function squaredDistances(
  data: DenseMatrix,
  centre: Float64Array,
  { transform }: Whitening,
): number[] {
  const white = rowProducts(standardise(data, { centre, scale: centre.map(() => 1) }), transform);
  return range(data.rows).map((i) => dot(row(white, i), row(white, i)));
}

/** Whether a covariance of so many dimensions can be estimated from so many rows without help. */
export function enoughRows(rows: number, dimensions: number): boolean {
  return rows >= 2 * dimensions && rows >= dimensions + 2;
}

/** The weight γ in (1 − γ)·S + γ·target: the target counts as one extra row for each dimension. */
export function shrinkage(degreesOfFreedom: number, dimensions: number): number {
  return dimensions / (dimensions + degreesOfFreedom);
}
