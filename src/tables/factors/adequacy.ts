import { LatentError } from "../../errors.js";
import { type DenseMatrix, row } from "../../linalg/matrix/dense.js";
import { symmetricEigen } from "../../linalg/svd/eigen.js";
import { mention } from "../../mentions.js";
import { at, dot, range, rowProducts, sum, tabulate } from "../stats/data.js";
import { chiSquareTail } from "../stats/distributions.js";
import { correlations } from "../stats/moments.js";
import { impossibleAdvice } from "../stats/pairwise.js";

export interface ChiSquareTest {
  readonly statistic: number;
  readonly df: number;
  /** Null when there are no degrees of freedom. */
  readonly p: number | null;
}

/** R⁻¹ and log det R. A singular R is an error that names the variables which depend on each other. */
export function invertCorrelations(
  correlation: DenseMatrix,
  variables: readonly string[],
  isPairwise: boolean,
): { precision: DenseMatrix; logDeterminant: number } {
  const size = correlation.rows;
  const { values, vectors } = symmetricEigen(correlation);
  if (values[size - 1] < -1e-6) {
    throw new LatentError(
      "SINGULAR_MATRIX",
      `The correlation matrix is not positive definite: it has the eigenvalue ${values[size - 1].toPrecision(3)}. ${impossibleAdvice(isPairwise)}`,
    );
  }
  if (values[size - 1] < 1e-10 * values[0]) {
    const involved = variables.filter((_, i) => Math.abs(at(vectors, i, size - 1)) > 1e-3);
    throw new LatentError(
      "SINGULAR_MATRIX",
      `The correlation matrix is singular: one of ${involved.join(", ")} is a combination of the others. Leave it out with ${mention("columns")}.`,
    );
  }
  const root = tabulate(size, size, (i, c) => at(vectors, i, c) / Math.sqrt(values[c]));
  return { precision: rowProducts(root, root), logDeterminant: sum(values.map(Math.log)) };
}

/** Kaiser–Meyer–Olkin: Σr² / (Σr² + Σq²) off the diagonal, where q are the partial correlations. */
export function samplingAdequacy(
  correlation: DenseMatrix,
  precision: DenseMatrix,
): { overall: number; byVariable: number[] } {
  const offDiagonal = (matrix: DenseMatrix): number[] =>
    range(matrix.rows).map((i) => dot(row(matrix, i), row(matrix, i).with(i, 0)));
  const plain = offDiagonal(correlation);
  const partial = offDiagonal(correlations(precision));
  // As the correlations vanish, the ratio tends to one half.
  const ratio = (r: number, q: number): number => (r + q > 1e-20 ? r / (r + q) : 0.5);
  return { overall: ratio(sum(plain), sum(partial)), byVariable: plain.map((r, i) => ratio(r, partial[i])) };
}

/** Distinct correlations less free parameters. A model with fewer than none is not identified. */
export function degreesOfFreedom(variables: number, factors: number): number {
  return ((variables - factors) ** 2 - variables - factors) / 2;
}

/**
 * The likelihood-ratio test that `factors` factors suffice, with Bartlett's correction.
 * With no factors the discrepancy is −log det R, and this is his test of sphericity.
 */
export function sufficiencyTest(
  discrepancy: number,
  observations: number,
  variables: number,
  factors: number,
): ChiSquareTest {
  const statistic = Math.max(
    0,
    (observations - 1 - (2 * variables + 5) / 6 - (2 * factors) / 3) * discrepancy,
  );
  const df = degreesOfFreedom(variables, factors);
  return { statistic, df, p: df > 0 ? chiSquareTail(statistic, df) : null };
}
