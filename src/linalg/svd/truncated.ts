import { LatentError, pastLimit } from "../../errors.js";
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
import { pose, poseGram, shapeOf } from "./factorisation.js";
import { filterPays } from "./filter.js";
import { GramLanczos } from "./lanczos.js";
import { type Convergence, DEFAULT_SEED, DEFAULT_TOLERANCE, type Svd, type SvdOptions } from "./options.js";

/** A matrix with no more rows or columns than this is decomposed whole, in float64. */
const SMALL = 96;
/** That takes a dense basis on the long side, which is tried last if it would have more entries than this. */
const SMALL_CELLS = 2 ** 25;
/** Floating-point operations below which a thread takes longer to start than it saves. */
const THREADED_WORK = 2e9;
/** The residual, as a share of σ₁, below which float64 cannot go. */
const ROUNDING = 200 * DOUBLE.epsilon;

/** Squares cannot tell a singular value below this share of the largest from zero. */
const GRAM_ZERO = 1e-6;

interface Attempt {
  readonly method: Convergence["method"];
  readonly precision: Precision;
  readonly filtered?: boolean;
  /** The share of the largest value up to which one counts as zero. Without it, a method that cannot tell gives up. */
  readonly zero?: number;
}

/**
 * The largest singular triplets of a matrix, which is never centred or made dense.
 * It tries the cheapest arithmetic first and measures the result; one that misses the tolerance is
 * computed again in the next. Rejects with NOT_CONVERGED if none reaches it.
 */
export async function truncatedSvd(matrix: MatrixInput, options: SvdOptions): Promise<Svd> {
  const own = optionNames("dimensions", "tolerance", "seed", "precision", "leftVectors");
  return svdInto(matrix, checkOptions(options, { ...JOB_OPTIONS, ...own }), undefined);
}

/** The same, with V written into `room`, if that is given: it has columns × dimensions entries. */
export async function svdInto(
  matrix: MatrixInput,
  options: SvdOptions,
  room: Floats | undefined,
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
  return firstOf(attempts, operator, { ...options, tolerance, seed }, room);
}

type Settled = SvdOptions & { readonly tolerance: number; readonly seed: number };

/** Σ and V, where products are dear: it takes as few as it can. */
export function gramSvd(operator: GramOperator, options: Settled): Promise<Svd> {
  const attempts: Attempt[] = [{ method: "lanczos", precision: DOUBLE, zero: GRAM_ZERO }];
  if (operator.columns > SMALL && options.tolerance >= 1e-4)
    attempts.unshift({ method: "lanczos", precision: SINGLE });
  return firstOf(attempts, operator, { ...options, leftVectors: false }, undefined);
}

async function firstOf(
  attempts: readonly Attempt[],
  operator: LinearOperator | GramOperator,
  options: Settled,
  room: Floats | undefined,
): Promise<Svd> {
  for (const attempt of attempts) {
    const result = await solve(operator, attempt, options, room);
    if (result) return result;
  }
  throw new LatentError(
    "NOT_CONVERGED",
    `The SVD did not reach a residual of ${options.tolerance}. Raise ${mention("tolerance")}.`,
  );
}

async function solve(
  operator: LinearOperator | GramOperator,
  { method, precision, filtered, zero }: Attempt,
  options: Settled,
  room: Floats | undefined,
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
      ? new GramLanczos(poseGram(operator, shape, GramLanczos.bytes(shape, wanted)), wanted)
      : new GolubKahan(pose(operator as LinearOperator, shape), wanted);
    if (filtered && krylov instanceof GramLanczos) krylov.filter(wanted);
    // A tenth of the tolerance bounds the error of a value even where the spectrum has no gaps.
    const target = { count: wanted, residual: tolerance / 10, width: precision.width };
    const values = await converge(krylov, target, effort, options);
    if (!values) return undefined;
    // Squaring has lost values so far below the largest, and cannot tell them from zero.
    if (zero === undefined && !(values[wanted - 1] ** 2 * tolerance > values[0] ** 2 * precision.epsilon))
      return undefined;
    const count = values.subarray(0, wanted).filter((value) => value > (zero ?? ZERO) * values[0]).length;
    if (count === 0) return empty;

    const asked = { count, wide: shape.short < columns, withU: options.leftVectors !== false, room };
    const { u, v, residuals } = assemble(krylov.triplets(count), shape, asked);
    const allowed = (j: number): number =>
      gram ? tolerance / 2 : Math.max(tolerance, (ROUNDING * values[0]) / values[j]);
    if (!residuals.every((residual, j) => residual <= allowed(j))) return undefined;
    const singularValues = Array.from(values.subarray(0, count), (value) => value * krylov.unit);
    if (singularValues[0] === Infinity)
      throw pastLimit("The largest singular value is past the range of float64. Scale the matrix down.");
    return { singularValues, u, v, residuals, convergence: record(Math.max(...residuals)) };
  } finally {
    team.close();
  }
}
