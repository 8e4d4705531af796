import { invalidOption, LatentError } from "../../errors.js";
import { type DenseMatrix, toRows } from "../../linalg/matrix/dense.js";
import { DEFAULT_SEED } from "../../linalg/svd/options.js";
import { mention } from "../../mentions.js";
import { oneOf, wholeNumber } from "../../options.js";
import { METHODS, ROTATIONS } from "../options.js";
import type { Pairwise } from "../stats/pairwise.js";
import { parallelFactors } from "../stats/parallel.js";
import { invertCorrelations, samplingAdequacy, sufficiencyTest } from "./adequacy.js";
import { UNIQUENESS_FLOOR } from "./extraction.js";
import { fitIndices } from "./fit.js";
import { checkIdentified, maxFactors, solveFactors } from "./solution.js";
import type { FactorSettings, FactorSummary } from "./types.js";

export interface Correlations {
  readonly correlation: DenseMatrix;
  readonly variables: readonly string[];
  readonly observations: number | null;
  readonly pairwise: Pairwise | undefined;
  /** The names of the columns that were left out as text, for use in an error message. */
  readonly textColumns: readonly string[];
}

/**
 * Chooses the number of factors, fits them to a correlation matrix and tests the fit. The returned `weights`
 * convert standardised rows to factor scores.
 */
export async function analyseCorrelations(
  { correlation, variables, observations, pairwise, textColumns }: Correlations,
  options: FactorSettings,
): Promise<{ summary: FactorSummary; weights: DenseMatrix }> {
  const method = oneOf("method", options.method ?? METHODS[0], METHODS);
  const rotation = oneOf("rotate", options.rotate ?? ROTATIONS[0], ROTATIONS);
  const asked =
    (options.factors ?? "parallel") === "parallel" ? undefined : wholeNumber("factors", options.factors);
  const size = variables.length;
  checkIdentified(size, asked ?? 1, textColumns);
  if (observations === null && asked === undefined) {
    throw invalidOption(
      `Parallel analysis of a matrix needs its sample size. Add ${mention("observations: N")}, or give ${mention("factors")}.`,
    );
  }
  if (observations !== null && observations <= size) {
    throw new LatentError(
      "SINGULAR_MATRIX",
      `The correlations of ${size} variables in only ${observations} rows are singular. Use fewer variables, or pca.`,
    );
  }
  const { precision, logDeterminant } = invertCorrelations(correlation, variables, pairwise !== undefined);
  const parallel =
    observations === null
      ? null
      : await parallelFactors(
          correlation,
          Math.max(size + 1, pairwise?.effectiveSampleSize ?? observations),
          {
            ...options,
            seed: options.seed ?? DEFAULT_SEED,
          },
        );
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
    fit: fitIndices(correlation, logDeterminant, solution, observations),
    parallel,
    heywood: variables.filter((_, i) => solution.uniquenesses[i] <= UNIQUENESS_FLOOR),
  };
  return { summary, weights: solution.weights };
}
