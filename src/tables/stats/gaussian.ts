import { type DenseMatrix, row } from "../../linalg/matrix/dense.js";
import { symmetricEigen } from "../../linalg/svd/eigen.js";
import type { Spectrum } from "./axes.js";
import { at, diagonal, dot, range, rowProducts, sum, tabulate } from "./data.js";
import { betaTail, chiSquareTail, upperQuantile } from "./distributions.js";
import { correlations, standardise } from "./moments.js";

/** A whitening transform W for a covariance Σ, with log det Σ. Wᵀ·W = Σ⁻¹, so W·(x − μ) has unit covariance. */
export interface Whitening {
  readonly transform: DenseMatrix;
  readonly logDeterminant: number;
}

/**
 * Computes the whitening transform of a covariance matrix, which must be positive definite. The correlation
 * matrix is what is decomposed, so the accuracy does not depend on the variables' units.
 */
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

/** Returns the squared Mahalanobis distance (x − μ)ᵀ·Σ⁻¹·(x − μ) of each row x from the centre μ. */
export function squaredDistances(
  data: DenseMatrix,
  centre: Float64Array,
  { transform }: Whitening,
): number[] {
  const white = rowProducts(standardise(data, { centre, scale: centre.map(() => 1) }), transform);
  return range(data.rows).map((i) => dot(row(white, i), row(white, i)));
}

/** Returns true if there are enough rows to estimate a covariance matrix of this size without shrinkage. */
export function enoughRows(rows: number, dimensions: number): boolean {
  return rows >= 2 * dimensions && rows >= dimensions + 2;
}

/**
 * Returns the weight γ for the shrinkage estimate (1 − γ)·S + γ·target of a sample covariance S. The target
 * counts as one extra observation for each dimension.
 */
export function shrinkage(degreesOfFreedom: number, dimensions: number): number {
  return dimensions / (dimensions + degreesOfFreedom);
}

/** The significance level for outliers: the probability that a row of normal data exceeds the cutoff. */
const OUTLIER_PROBABILITY = 0.001;

/**
 * The parameters for computing a Mahalanobis distance D from component scores, D² = Σ score² / variance, and
 * its outlier cutoffs.
 */
export interface Metric {
  /**
   * The components that the distance uses: "full" for all of them, which gives the distance under the whole
   * covariance matrix, or "retained" for only the k that the PCA retained (the score distance).
   */
  readonly space: "full" | "retained";
  /** The variance of each component that is used, shrunk towards their mean if `space` is "retained". */
  readonly variances: readonly number[];
  /** The distance above which a row that was used in the fit is an outlier, at a significance level of 0.001. */
  readonly cutoff: number;
  /**
   * The distance above which a new row is an outlier. It can be larger than `cutoff`, because a new row has
   * not pulled the fit towards itself.
   */
  readonly newRowCutoff: number;
}

/**
 * Builds the Mahalanobis metric of a PCA fit. It uses every component if all were computed and there are
 * enough rows. Otherwise it uses the `k` retained components, with their variances shrunk towards their mean.
 */
export function mahalanobisMetric({ eigenvalues, complete }: Spectrum, rows: number, k: number): Metric {
  if (complete && enoughRows(rows, eigenvalues.length)) {
    const { fitted, unseen } = squaredCutoffs(rows, eigenvalues.length);
    const cutoff = Math.sqrt(fitted);
    const newRowCutoff = Math.sqrt(unseen);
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
 * Returns the exact outlier cutoffs of the squared Mahalanobis distance D², for a fit to n normal rows in p
 * dimensions. For a row in the fit, n·D²/(n − 1)² follows Beta(p/2, (n − p − 1)/2). For an unseen row,
 * t/(1 + t) follows Beta(p/2, (n − p)/2), where t = n·D²/(n² − 1).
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
