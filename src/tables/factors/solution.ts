import { LatentError } from "../../errors.js";
import { type DenseMatrix, multiply, row, transpose } from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import { formatList } from "../input/dataset.js";
import type { Method, Rotation } from "../options.js";
import { diagonal, dot, range } from "../stats/data.js";
import { degreesOfFreedom } from "./adequacy.js";
import { communality, extract } from "./extraction.js";
import { type Pattern, rotate } from "./rotations.js";

export interface FactorSolution extends Pattern {
  readonly communalities: number[];
  readonly uniquenesses: number[];
  /** The variance that each factor explains: the diagonal of Φ·Lᵀ·L, for loadings L and correlations Φ. */
  readonly variances: number[];
  /**
   * Thurstone's regression weights R⁻¹·L·Φ, transposed to have a row for each factor. A factor score is the
   * dot product of that row with a standardised observation.
   */
  readonly weights: DenseMatrix;
  readonly discrepancy: number;
}

/** Returns the maximum number of factors that the given number of variables can identify (Ledermann's bound). */
export function maxFactors(variables: number): number {
  return range(variables).findLast((k) => degreesOfFreedom(variables, k) >= 0) ?? 0;
}

/**
 * Throws `TOO_MANY_FACTORS` if the given number of variables cannot identify `k` factors. `textColumns` names
 * the columns that were left out as text, for the error message.
 */
export function checkIdentified(variables: number, k: number, textColumns: readonly string[]): void {
  const max = maxFactors(variables);
  if (k <= max) return;
  throw new LatentError(
    "TOO_MANY_FACTORS",
    (max === 0
      ? `Too many factors: even one needs three variables, and there are ${variables}. Add variables, or use pca.`
      : `Too many factors: ${variables} variables can identify at most ${max}, not ${k}. Ask for fewer, or use pca.`) +
      (textColumns.length > 0
        ? ` Set aside as text: ${formatList(textColumns)}. ${mention("levels")} puts answers in words in order.`
        : ""),
  );
}

/** Extracts and rotates `k` factors. Throws `TOO_MANY_FACTORS` if a factor's loadings are all near zero. */
export function solveFactors(
  correlation: DenseMatrix,
  precision: DenseMatrix,
  k: number,
  method: Method,
  rotation: Rotation,
): FactorSolution {
  const unexplained = Float64Array.from(diagonal(precision), (value) => 1 / value);
  const { loadings: unrotated, uniquenesses, discrepancy } = extract(correlation, unexplained, k, method);
  const byFactor = transpose(unrotated);
  const found = range(k).filter((c) => dot(row(byFactor, c), row(byFactor, c)) > 1e-6).length;
  if (found < k) {
    throw new LatentError(
      "TOO_MANY_FACTORS",
      found === 0
        ? "The variables are uncorrelated, so they have no common factor to find."
        : `Too many factors: the correlations hold only ${found}, not ${k}. Ask for fewer.`,
    );
  }
  const { loadings, correlations, variances } = rotate(unrotated, rotation);
  return {
    loadings,
    correlations,
    communalities: range(unrotated.rows).map((i) => communality(unrotated, i)),
    uniquenesses: [...uniquenesses],
    variances,
    weights: transpose(multiply(precision, multiply(loadings, correlations))),
    discrepancy,
  };
}
