import { type DenseMatrix, row } from "../matrix/dense.js";
import type { Spectrum } from "./axes.js";
import { range, sum } from "./data.js";
import { betaTail, chiSquareTail, upperQuantile } from "./distributions.js";
import { enoughRows, shrinkage } from "./gaussian.js";

/** A row is an outlier if normal data would put it so far out less than once in a thousand rows. */
export const OUTLIER_PROBABILITY = 0.001;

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
    return {
      space: "full",
      variances: eigenvalues,
      cutoff: Math.sqrt(fitted),
      newRowCutoff: Math.sqrt(unseen),
    };
  }
  const retained = eigenvalues.slice(0, k);
  const [weight, mean] = [shrinkage(rows - 1, k), sum(retained) / k];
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
