import { LatentError } from "../../errors.js";
import { type DenseMatrix, row } from "../../linalg/matrix/dense.js";
import { leadingEigen, type LeadingEigen } from "../../linalg/svd/eigen.js";
import { mention } from "../../mentions.js";
import type { Method } from "../options.js";
import { at, dot, sum, tabulate } from "../stats/data.js";
import { minimise, type Point } from "./minimise.js";

/** The lower bound on a uniqueness, as in R. A variable that is clamped at this bound is a Heywood case. */
export const UNIQUENESS_FLOOR = 0.005;

/**
 * An unrotated solution of the factor model R ≈ L·Lᵀ + diag(ψ), for the correlation matrix R, the loadings L
 * (variables × factors) and the uniquenesses ψ.
 */
export interface Extraction {
  readonly loadings: DenseMatrix;
  readonly uniquenesses: Float64Array;
  /** The value of the extraction method's objective function at the solution. */
  readonly discrepancy: number;
}

/** The optimal loadings for fixed uniquenesses, with the objective's value and gradient at that point. */
type Profile = Omit<Point, "x"> & { readonly loadings: DenseMatrix };

/**
 * Extracts `k` unrotated factors, or throws `NOT_CONVERGED`. `unexplained` is 1 minus each variable's squared
 * multiple correlation with the others, and provides the starting values of the uniquenesses.
 */
export function extract(
  correlation: DenseMatrix,
  unexplained: Float64Array,
  k: number,
  method: Method,
): Extraction {
  const result = { minres: minimumResidual, ml: maximumLikelihood, pa: principalAxis }[method](
    correlation,
    unexplained,
    k,
  );
  if (result) return result;
  throw new LatentError(
    "NOT_CONVERGED",
    `The ${method} fit of ${k} factors did not converge. Try fewer factors or another ${mention("method")}.`,
  );
}

function minimumResidual(correlation: DenseMatrix, start: Float64Array, k: number): Extraction | undefined {
  const eigen = leadingEigen(correlation.rows, k);
  const profile = (psi: Float64Array): Profile => leastSquares(correlation, psi, k, eigen);
  const best = minimise(profile, start, UNIQUENESS_FLOOR, 1);
  return best && { loadings: profile(best.x).loadings, uniquenesses: best.x, discrepancy: best.value };
}

/**
 * Extracts factors by iterated principal axis factoring, which repeats uniqueness ← 1 − communality. Each
 * iteration equals a gradient descent step of size 1 on the least-squares objective.
 */
function principalAxis(correlation: DenseMatrix, start: Float64Array, k: number): Extraction | undefined {
  const eigen = leadingEigen(correlation.rows, k);
  let psi = start;
  for (let iteration = 0; iteration < 20_000; iteration++) {
    const { loadings, gradient, value } = leastSquares(correlation, psi, k, eigen);
    const next = psi.map((old, i) => Math.max(UNIQUENESS_FLOOR, old - gradient[i]));
    if (next.every((now, i) => Math.abs(now - psi[i]) < 1e-8))
      return { loadings, uniquenesses: next, discrepancy: value };
    psi = next;
  }
  return undefined;
}

/**
 * Extracts factors by maximum likelihood, from Jöreskog's starting values. The search is over the square
 * roots of the uniquenesses, in which the objective is better conditioned.
 */
function maximumLikelihood(
  correlation: DenseMatrix,
  unexplained: Float64Array,
  k: number,
): Extraction | undefined {
  const eigen = leadingEigen(correlation.rows, k);
  const profile = (roots: Float64Array): Profile => likelihood(correlation, roots, k, eigen);
  const floor = Math.sqrt(UNIQUENESS_FLOOR);
  const best = minimise(
    profile,
    unexplained.map((share) => Math.sqrt(share * (1 - k / (2 * correlation.rows)))),
    floor,
    1,
  );
  if (!best) return undefined;
  const uniquenesses = best.x.map((root) => (root <= floor ? UNIQUENESS_FLOOR : root * root));
  return { loadings: profile(best.x).loadings, uniquenesses, discrepancy: best.value };
}

/**
 * Evaluates the least-squares objective ½‖R − Ψ − L·Lᵀ‖² at the uniquenesses Ψ = diag(`psi`), with the
 * optimal loadings L. It equals half the sum of the squared eigenvalues of R − Ψ that L does not use.
 */
function leastSquares(correlation: DenseMatrix, psi: Float64Array, k: number, eigen: LeadingEigen): Profile {
  const size = correlation.rows;
  const { values, vectors } = eigen((i, j) => (i === j ? 1 - psi[i] : at(correlation, i, j)));
  const loadings = tabulate(size, k, (i, c) => at(vectors, i, c) * Math.sqrt(Math.max(0, values[c])));
  const value = sum(values.map((eigenvalue, c) => (c < k && eigenvalue > 0 ? 0 : eigenvalue ** 2))) / 2;
  return { loadings, value, gradient: psi.map((uniqueness, i) => communality(loadings, i) + uniqueness - 1) };
}

/**
 * Evaluates the maximum-likelihood discrepancy at the uniquenesses Ψ = diag(`roots`²), with the optimal
 * loadings L. It equals Σ(θ − log θ − 1) over the eigenvalues θ of Ψ^−½·R·Ψ^−½ that L does not use (Lawley
 * and Maxwell).
 */
function likelihood(correlation: DenseMatrix, roots: Float64Array, k: number, eigen: LeadingEigen): Profile {
  const size = correlation.rows;
  const { values, vectors } = eigen((i, j) => at(correlation, i, j) / (roots[i] * roots[j]));
  const loadings = tabulate(
    size,
    k,
    (i, c) => roots[i] * at(vectors, i, c) * Math.sqrt(Math.max(0, values[c] - 1)),
  );
  const value = sum(values.map((theta, c) => (c < k && theta > 1 ? 0 : theta - Math.log(theta) - 1)));
  return {
    loadings,
    value,
    gradient: roots.map((root, i) => (2 * (communality(loadings, i) + root * root - 1)) / root ** 3),
  };
}

/** Returns the communality of variable `i`: the sum of its squared loadings on orthogonal factors. */
export function communality(loadings: DenseMatrix, i: number): number {
  return dot(row(loadings, i), row(loadings, i));
}
