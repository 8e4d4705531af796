import { LatentError } from "../../errors.js";
import { type DenseMatrix, row } from "../../linalg/matrix/dense.js";
import { symmetricEigen } from "../../linalg/svd/eigen.js";
import { mention } from "../../mentions.js";
import { at, dot, range, rowProducts, sum, tabulate } from "../stats/data.js";
import { chiSquareTail } from "../stats/distributions.js";
import { correlations } from "../stats/moments.js";
import { indefiniteMatrixAdvice } from "../stats/pairwise.js";

/** The outcome of a χ² test. */
export interface ChiSquareTest {
  /** The likelihood-ratio statistic, with Bartlett's correction. */
  readonly statistic: number;
  /** The degrees of freedom: the number of distinct correlations minus the number of free parameters. */
  readonly df: number;
  /** The p-value. Null if there are no degrees of freedom. */
  readonly p: number | null;
}

/**
 * Returns the inverse (the precision matrix) and the log determinant of a correlation matrix. Throws
 * `SINGULAR_MATRIX` if the matrix is indefinite or singular, and in the second case names the linearly
 * dependent variables.
 */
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
      `The correlation matrix is not positive definite: it has the eigenvalue ${values[size - 1].toPrecision(3)}. ${indefiniteMatrixAdvice(isPairwise)}`,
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

/**
 * Computes the Kaiser–Meyer–Olkin measure of sampling adequacy, Σr² / (Σr² + Σq²), where r are the
 * correlations, q are the partial correlations, and the sums exclude the diagonal.
 */
export function samplingAdequacy(
  correlation: DenseMatrix,
  precision: DenseMatrix,
): { overall: number; byVariable: number[] } {
  const offDiagonalSquares = (matrix: DenseMatrix): number[] =>
    range(matrix.rows).map((i) => dot(row(matrix, i), row(matrix, i).with(i, 0)));
  const ordinary = offDiagonalSquares(correlation);
  const partial = offDiagonalSquares(correlations(precision));
  // The ratio tends to 1/2 as the correlations tend to zero, so that limit is used in place of 0/0.
  const ratio = (r: number, q: number): number => (r + q > 1e-20 ? r / (r + q) : 0.5);
  return {
    overall: ratio(sum(ordinary), sum(partial)),
    byVariable: ordinary.map((r, i) => ratio(r, partial[i])),
  };
}

/**
 * Returns the degrees of freedom of a factor model: the number of distinct correlations minus the number of
 * free parameters. If the result is negative, the model is not identified.
 */
export function degreesOfFreedom(variables: number, factors: number): number {
  return ((variables - factors) ** 2 - variables - factors) / 2;
}

/**
 * Runs the likelihood-ratio test that `factors` factors are sufficient, with Bartlett's correction. With zero
 * factors and a discrepancy of −log det R, for the correlation matrix R, it is Bartlett's test of sphericity.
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
