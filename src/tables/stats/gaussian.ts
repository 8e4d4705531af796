import { type DenseMatrix, row } from "../../linalg/matrix/dense.js";
import { symmetricEigen } from "../../linalg/svd/eigen.js";
import type { Spectrum } from "./axes.js";
import { at, diagonal, dot, range, rowProducts, sum, tabulate } from "./data.js";
import { betaTail, chiSquareTail, upperQuantile } from "./distributions.js";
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

/** A row is an outlier if normal data would put it so far out less than once in a thousand rows. */
const OUTLIER_PROBABILITY = 0.001;

/** The Mahalanobis distance in terms of component scores: D² = Σ score² / variance. */
export interface Metric {
  /** `full` uses every component, and equals the distance under the whole covariance matrix. */
  readonly space: "full" | "retained";
  readonly variances: readonly number[];
  /** The distance beyond which a row that took part in the fit is an outlier. */
  readonly cutoff: number;
  /** The same for any other row, which had no chance to pull the fit towards itself. */
  readonly newRowCutoff: number;
}

/** With too few rows for a full covariance, uses the `k` retained components, shrunk towards their mean variance. */
export function mahalanobisMetric({ eigenvalues, complete }: Spectrum, rows: number, k: number): Metric {
  if (complete && enoughRows(rows, eigenvalues.length)) {
    const { fitted, unseen } = squaredCutoffs(rows, eigenvalues.length);
    const [cutoff, newRowCutoff] = [fitted, unseen].map(Math.sqrt);
    return { space: "full", variances: eigenvalues, cutoff, newRowCutoff };
  }
  const retained = eigenvalues.slice(0, k);
  const weight = shrinkage(rows - 1, k);
  const mean = sum(retained) / k;
  const cutoff = Math.sqrt(upperQuantile((x) => chiSquareTail(x, k), OUTLIER_PROBABILITY));
  const variances = retained.map((value) => (1 - weight) * value + weight * mean);
  return { space: "retained", variances, cutoff, newRowCutoff: cutoff };
}

export function mahalanobisDistances(scores: DenseMatrix, { variances }: Metric): number[] {
  return range(scores.rows).map((i) => {
    const entries = row(scores, i);
    return Math.sqrt(variances.reduce((total, variance, c) => total + entries[c] ** 2 / variance, 0));
  });
}

/**
 * The exact cutoffs of D² for n normal rows in p dimensions. For one of those rows, n·D²/(n − 1)² is
 * Beta(p/2, (n − p − 1)/2). For an unseen row, t/(1 + t) is Beta(p/2, (n − p)/2), with t = n·D²/(n² − 1).
 */
export function squaredCutoffs(n: number, p: number): { fitted: number; unseen: number } {
  const quantile = (b: number): number =>
    upperQuantile((x) => betaTail(x, p / 2, b / 2), OUTLIER_PROBABILITY);
  const ratio = quantile(n - p);
  return {
    fitted: (quantile(n - p - 1) * (n - 1) ** 2) / n,
    unseen: ((ratio / (1 - ratio)) * (n * n - 1)) / n,
  };
}
