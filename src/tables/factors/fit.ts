import { type DenseMatrix, multiply } from "../../linalg/matrix/dense.js";
import { at, dot, rowProducts, tabulate } from "../stats/data.js";
import { whitening } from "../stats/gaussian.js";
import { sufficiencyTest } from "./adequacy.js";
import { UNIQUENESS_FLOOR } from "./extraction.js";
import type { Pattern } from "./rotations.js";

/** How well the factors reproduce the correlations. All but `rmsr` are null without a sample size or degrees of freedom. */
export interface Fit {
  /** The root mean square of the residual correlations. */
  readonly rmsr: number;
  /** The root mean square error of approximation. */
  readonly rmsea: number | null;
  /** The Tucker–Lewis index. */
  readonly tli: number | null;
  /** χ² − df·log n. Of two models for the same data, the lower is the better. */
  readonly bic: number | null;
}

/**
 * As psych defines them. Under every method, χ² comes from the discrepancy tr(M⁻¹·R) − log det(M⁻¹·R) − p,
 * where M is L·Φ·Lᵀ with ones on its diagonal. `logDeterminant` is that of R.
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
  // A Heywood variable's communality can pass 1, and M must stay positive definite.
  const diagonal = (j: number): number => Math.max(1, at(common, j, j) + UNIQUENESS_FLOOR);
  const model = whitening(tabulate(p, p, (a, b) => (a === b ? diagonal(a) : at(common, a, b))));
  const trace = dot(multiply(model.transform, correlation).values, model.transform.values);
  const discrepancy = trace + model.logDeterminant - logDeterminant - p;
  if (observations === null) return { rmsr, rmsea: null, tli: null, bic: null };
  const { statistic, df } = sufficiencyTest(discrepancy, observations, p, k);
  if (df === 0) return { rmsr, rmsea: null, tli: null, bic: null };
  // The uncorrelated model's χ² for each degree of freedom, with the same correction.
  const baseline = sufficiencyTest(-logDeterminant, observations, p, k).statistic / ((p * (p - 1)) / 2);
  return {
    rmsr,
    rmsea: Math.sqrt(Math.max(0, statistic / (df * observations) - 1 / (observations - 1))),
    // Where the variables are as good as uncorrelated, there is no misfit for factors to remove.
    tli: baseline > 1 ? (baseline - statistic / df) / (baseline - 1) : null,
    bic: statistic - df * Math.log(observations),
  };
}
