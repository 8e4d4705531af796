import { type DenseMatrix, multiply } from "../../linalg/matrix/dense.js";
import { at, dot, rowProducts, tabulate } from "../stats/data.js";
import { whitening } from "../stats/gaussian.js";
import { sufficiencyTest } from "./adequacy.js";
import { UNIQUENESS_FLOOR } from "./extraction.js";
import type { Pattern } from "./rotations.js";

/**
 * Indices of how well the factors reproduce the correlations. All except `rmsr` are null if the sample size
 * is unknown or the model has no degrees of freedom.
 */
export interface Fit {
  /** The root mean square of the off-diagonal residual correlations. Under 0.05 is usually considered good. */
  readonly rmsr: number;
  /** The root mean square error of approximation. Under 0.06 is usually considered good. */
  readonly rmsea: number | null;
  /**
   * The Tucker–Lewis index. Over 0.95 is usually considered good. Null if `rmsea` is null, or if the
   * variables are practically uncorrelated.
   */
  readonly tli: number | null;
  /** The Bayesian information criterion, χ² − df·ln n. Among models of the same data, lower is better. */
  readonly bic: number | null;
}

/**
 * Computes the fit indices as R's psych package defines them. For every extraction method, χ² is based on the
 * discrepancy tr(M⁻¹·R) − log det(M⁻¹·R) − p, where R is the p × p correlation matrix and M is L·Φ·Lᵀ with
 * ones on its diagonal. `logDeterminant` is log det R.
 */
export function fitIndices(
  correlation: DenseMatrix,
  logDeterminant: number,
  { loadings, correlations }: Pattern,
  observations: number | null,
): Fit {
  const p = loadings.rows;
  const k = loadings.columns;
  const common = rowProducts(multiply(loadings, correlations), loadings);
  const residuals = tabulate(p, p, (a, b) => (a === b ? 0 : at(correlation, a, b) - at(common, a, b))).values;
  const rmsr = Math.sqrt(dot(residuals, residuals) / (p * (p - 1)));
  // In a Heywood case a communality can exceed 1. The diagonal entry is then raised above it, so that the
  // model's correlation matrix stays positive definite.
  const diagonal = (j: number): number => Math.max(1, at(common, j, j) + UNIQUENESS_FLOOR);
  const model = whitening(tabulate(p, p, (a, b) => (a === b ? diagonal(a) : at(common, a, b))));
  const trace = dot(multiply(model.transform, correlation).values, model.transform.values);
  const discrepancy = trace + model.logDeterminant - logDeterminant - p;
  if (observations === null) return { rmsr, rmsea: null, tli: null, bic: null };
  const { statistic, df } = sufficiencyTest(discrepancy, observations, p, k);
  if (df === 0) return { rmsr, rmsea: null, tli: null, bic: null };
  // The baseline is χ²/df for uncorrelated variables, with the Bartlett correction of the k-factor model.
  const baseline = sufficiencyTest(-logDeterminant, observations, p, k).statistic / ((p * (p - 1)) / 2);
  return {
    rmsr,
    rmsea: Math.sqrt(Math.max(0, statistic / (df * observations) - 1 / (observations - 1))),
    // The TLI is undefined for practically uncorrelated variables, which leave no misfit for factors to
    // remove.
    tli: baseline > 1 ? (baseline - statistic / df) / (baseline - 1) : null,
    bic: statistic - df * Math.log(observations),
  };
}
