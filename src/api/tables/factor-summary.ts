import { LatentError, oneOf, wholeNumber } from "../../errors.js";
import { type DenseMatrix, toRows } from "../../matrix/dense.js";
import { invertCorrelations, samplingAdequacy, sufficiencyTest } from "../../stats/factors/adequacy.js";
import { METHODS, UNIQUENESS_FLOOR } from "../../stats/factors/extraction.js";
import { ROTATIONS } from "../../stats/factors/rotations.js";
import { checkIdentified, maxFactors, solveFactors } from "../../stats/factors/solution.js";
import { parallelFactors } from "../../stats/parallel.js";
import { DEFAULT_SEED } from "../../svd/truncated.js";
import type { FactorSettings, FactorSummary } from "./factor-types.js";

/** Chooses the number of factors, fits them and tests the fit. `weights` turn standardised rows into scores. */
export async function analyseCorrelations(
  correlation: DenseMatrix,
  variables: readonly string[],
  observations: number | null,
  options: FactorSettings,
): Promise<{ summary: FactorSummary; weights: DenseMatrix }> {
  const method = oneOf("method", options.method ?? METHODS[0], METHODS);
  const rotation = oneOf("rotate", options.rotate ?? ROTATIONS[0], ROTATIONS);
  const asked =
    (options.factors ?? "parallel") === "parallel"
      ? undefined
      : wholeNumber("The number of factors", options.factors);
  const size = variables.length;
  checkIdentified(size, asked ?? 1);
  if (observations === null && asked === undefined) {
    throw new LatentError(
      "INVALID_OPTION",
      "Parallel analysis of a matrix needs its sample size. Add --observations N, or give -k.",
    );
  }
  if (observations !== null && observations <= size) {
    throw new LatentError(
      "SINGULAR_MATRIX",
      `The correlations of ${size} variables in only ${observations} rows are singular. Use fewer variables, or pca.`,
    );
  }
  const { precision, logDeterminant } = invertCorrelations(correlation, variables);
  const parallel =
    observations === null
      ? null
      : await parallelFactors(correlation, observations, { ...options, seed: options.seed ?? DEFAULT_SEED });
  const k = asked ?? Math.max(1, Math.min(parallel?.count ?? 1, maxFactors(size)));
  const solution = solveFactors(correlation, precision, k, method, rotation);
  const adequacy = samplingAdequacy(correlation, precision);
  const summary: FactorSummary = {
    variables,
    observations,
    k,
    method,
    rotation: k === 1 ? "none" : rotation,
    loadings: toRows(solution.loadings),
    communalities: solution.communalities,
    uniquenesses: solution.uniquenesses,
    factorCorrelations: toRows(solution.correlations),
    variance: solution.variances,
    proportion: solution.variances.map((variance) => variance / size),
    kmo: adequacy.overall,
    kmoByVariable: adequacy.byVariable,
    bartlett: observations === null ? null : sufficiencyTest(-logDeterminant, observations, size, 0),
    mlTest:
      observations === null || method !== "ml"
        ? null
        : sufficiencyTest(solution.discrepancy, observations, size, k),
    parallel,
    heywood: variables.filter((_, i) => solution.uniquenesses[i] <= UNIQUENESS_FLOOR),
  };
  return { summary, weights: solution.weights };
}
