import { LatentError, limitExceeded } from "../../errors.js";
import { mention } from "../../mentions.js";
import { checkOptions, fraction, JOB_OPTIONS, oneOf, optionNames, wholeNumber } from "../../options.js";
import { threadCount } from "../../workers/threads.js";
import { Team } from "../kernels/team.js";
import { type Floats, zeros } from "../matrix/dense.js";
import { type GramOperator, type LinearOperator, type MatrixInput, toOperator } from "../matrix/operator.js";
import { DOUBLE, type Precision, SINGLE } from "../matrix/precision.js";
import { uniformStream } from "../matrix/random.js";
import { assemble } from "./assemble.js";
import { GolubKahan } from "./bidiagonal.js";
import { converge, ZERO } from "./converge.js";
import { loadProblem, loadGramProblem, shapeOf } from "./factorisation.js";
import { filterPays } from "./filter.js";
import { GramLanczos } from "./lanczos.js";
import { type Convergence, DEFAULT_SEED, DEFAULT_TOLERANCE, type Svd, type SvdOptions } from "./options.js";

/** A matrix whose shorter side is at most this long skips float32, and normally goes straight to Golub–Kahan. */
const SMALL = 96;
/**
 * A matrix with more than this many cells (rows × columns) tries Lanczos first even if its shorter side is
 * within `SMALL`, because Golub–Kahan also keeps a dense basis for the longer side.
 */
const SMALL_CELLS = 2 ** 25;
/**
 * The estimated number of floating-point operations below which starting threads costs more time than it
 * saves.
 */
const THREADED_WORK = 2e9;
/**
 * The smallest residual that float64 can reach, as a fraction of the largest singular value. Golub–Kahan
 * accepts a residual this small even if it exceeds the tolerance.
 */
const ROUNDING = 200 * DOUBLE.epsilon;

/**
 * `gramSvd` drops singular values at or below this fraction of the largest. The Gram matrix squares them,
 * which leaves them too small to tell from zero.
 */
const GRAM_ZERO = 1e-6;

interface Attempt {
  readonly method: Convergence["method"];
  readonly precision: Precision;
  /** True to use the polynomial filter of filter.ts. */
  readonly filtered?: boolean;
  /**
   * The fraction of the largest singular value at or below which a value is dropped as zero. If this is
   * omitted, the attempt fails when a wanted value is too small for its precision.
   */
  readonly zero?: number;
}

/**
 * Computes the largest singular values of a matrix, with their left and right singular vectors. The matrix is
 * not centred, and a sparse matrix is never made dense.
 *
 * The solver tries the cheapest arithmetic first and measures the residuals. If one exceeds the tolerance, it
 * starts again with a more accurate method.
 *
 * @param matrix A matrix of finite numbers, in one of three forms: an array of rows, each an array of
 * numbers of the same length; a `DenseMatrix`, with its values in row-major order; or a sparse `CsrMatrix`,
 * whose `rowStarts`, `columnIndices` and `values` are typed arrays.
 * @param options The number of `dimensions` to compute, and optional settings.
 * @returns The singular values in descending order, the vectors `u` and `v`, and a record of their accuracy.
 * @throws A LatentError with the code `INVALID_INPUT` if the matrix is malformed or has an entry that is not
 * finite; `INVALID_OPTION` if an option is unknown or out of range; `LIMIT_EXCEEDED` if the problem does not
 * fit the solver's memory or the range of float64; or `NOT_CONVERGED` if no method reaches the tolerance.
 * @example
 * ```js
 * import { truncatedSvd } from "latent-lsa/svd";
 *
 * const matrix = [
 *   [3, 0, 0],
 *   [0, 2, 0],
 *   [0, 0, 1],
 *   [4, 0, 0],
 * ];
 * const { singularValues, u, v } = await truncatedSvd(matrix, { dimensions: 2 });
 * console.log(singularValues.map((value) => value.toFixed(3))); // [ '5.000', '2.000' ]
 * console.log(u.rows, u.columns); // 4 2
 * console.log(v.rows, v.columns); // 3 2
 * ```
 */
export async function truncatedSvd(matrix: MatrixInput, options: SvdOptions): Promise<Svd> {
  const svdOptions = optionNames("dimensions", "tolerance", "seed", "precision", "leftVectors");
  return svdInto(matrix, checkOptions(options, { ...JOB_OPTIONS, ...svdOptions }), undefined);
}

/**
 * Computes a truncated SVD as `truncatedSvd` does, but ignores unknown options. If `vBuffer` is given, V is
 * written into it; it needs columns × dimensions entries.
 */
export async function svdInto(
  matrix: MatrixInput,
  options: SvdOptions,
  vBuffer: Floats | undefined,
): Promise<Svd> {
  const { tolerance = DEFAULT_TOLERANCE, seed = DEFAULT_SEED } = options;
  wholeNumber("dimensions", options.dimensions);
  wholeNumber("seed", seed, 0);
  fraction("tolerance", tolerance);
  const precision = oneOf("precision", options.precision ?? "auto", ["auto", "double"]);
  const operator = toOperator(matrix);
  const short = Math.min(operator.rows, operator.columns);

  const attempts: Attempt[] = [];
  if (short > SMALL || operator.rows * operator.columns > SMALL_CELLS) {
    if (short > SMALL && tolerance >= 1e-4 && precision === "auto") {
      if (filterPays(short, operator.entries, options.dimensions))
        attempts.push({ method: "lanczos", precision: SINGLE, filtered: true });
      attempts.push({ method: "lanczos", precision: SINGLE });
    }
    attempts.push({ method: "lanczos", precision: DOUBLE });
  }
  attempts.push({ method: "golub-kahan", precision: DOUBLE, zero: ZERO });
  return firstSuccessful(attempts, operator, { ...options, tolerance, seed }, vBuffer);
}

type ResolvedOptions = SvdOptions & { readonly tolerance: number; readonly seed: number };

/**
 * Computes the singular values and V (but not U) from Gram products alone, for an operator whose products are
 * expensive, as on a cluster. The polynomial filter is not used, because it takes more products.
 */
export function gramSvd(operator: GramOperator, options: ResolvedOptions): Promise<Svd> {
  const attempts: Attempt[] = [{ method: "lanczos", precision: DOUBLE, zero: GRAM_ZERO }];
  if (operator.columns > SMALL && options.tolerance >= 1e-4)
    attempts.unshift({ method: "lanczos", precision: SINGLE });
  return firstSuccessful(attempts, operator, { ...options, leftVectors: false }, undefined);
}

/** Runs the attempts in order, and returns the first result that meets the tolerance. */
async function firstSuccessful(
  attempts: readonly Attempt[],
  operator: LinearOperator | GramOperator,
  options: ResolvedOptions,
  vBuffer: Floats | undefined,
): Promise<Svd> {
  for (const attempt of attempts) {
    const result = await solve(operator, attempt, options, vBuffer);
    if (result) return result;
  }
  throw new LatentError(
    "NOT_CONVERGED",
    `The SVD did not reach a residual of ${options.tolerance}. Raise ${mention("tolerance")}.`,
  );
}

/** Computes the SVD with one method and precision. Returns undefined if the result is not accurate enough. */
async function solve(
  operator: LinearOperator | GramOperator,
  { method, precision, filtered, zero }: Attempt,
  options: ResolvedOptions,
  vBuffer: Floats | undefined,
): Promise<Svd | undefined> {
  const { tolerance, seed } = options;
  const { rows, columns, entries } = operator;
  const wanted = Math.min(options.dimensions, rows, columns);
  const effort = { steps: 0, restarts: 0 };
  const settings = { method, precision: precision.name, tolerance, seed };
  const record = (worstResidual: number): Convergence => ({ ...settings, ...effort, worstResidual });
  const noVectors = { u: zeros(rows, 0), v: zeros(columns, 0), residuals: [] };
  const empty = { singularValues: [], ...noVectors, convergence: record(0) };
  if (wanted === 0) return empty;

  const basis = Math.min(4 * wanted + 128, rows, columns);
  const work = basis * (2 * basis * Math.min(rows, columns) + 12 * entries);
  const threads = threadCount(options.threads);
  const team = new Team(work < THREADED_WORK ? 1 : threads);
  try {
    const gram = method === "lanczos";
    const shape = shapeOf(operator, precision, team, uniformStream(seed));
    const krylov = gram
      ? new GramLanczos(loadGramProblem(operator, shape, GramLanczos.bytes(shape, wanted)), wanted)
      : new GolubKahan(loadProblem(operator as LinearOperator, shape), wanted);
    if (filtered && krylov instanceof GramLanczos) krylov.filter(wanted);
    // A residual bounds the error of its value even where the spectrum has no gaps, so aiming at a tenth of
    // the tolerance keeps the values well within it.
    const target = { count: wanted, residual: tolerance / 10, width: precision.width };
    const values = await converge(krylov, target, effort, options);
    if (!values) return undefined;
    // Give up if the smallest wanted value is so far below the largest that squaring has lost it in rounding
    // error.
    if (zero === undefined && !(values[wanted - 1] ** 2 * tolerance > values[0] ** 2 * precision.epsilon))
      return undefined;
    const count = values.subarray(0, wanted).filter((value) => value > (zero ?? ZERO) * values[0]).length;
    if (count === 0) return empty;

    const asked = { count, wide: shape.short < columns, withU: options.leftVectors !== false, room: vBuffer };
    const { u, v, residuals } = assemble(krylov.triplets(count), shape, asked);
    const allowed = (j: number): number =>
      gram ? tolerance / 2 : Math.max(tolerance, (ROUNDING * values[0]) / values[j]);
    if (!residuals.every((residual, j) => residual <= allowed(j))) return undefined;
    const singularValues = Array.from(values.subarray(0, count), (value) => value * krylov.unit);
    if (singularValues[0] === Infinity)
      throw limitExceeded("The largest singular value is past the range of float64. Scale the matrix down.");
    return { singularValues, u, v, residuals, convergence: record(Math.max(...residuals)) };
  } finally {
    team.close();
  }
}
