/** Minimisation within bounds, by projected limited-memory BFGS (L-BFGS) with a backtracking line search. */
import { dot } from "../stats/data.js";

export interface Point {
  readonly x: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
}

export type Objective = (x: Float64Array) => Omit<Point, "x">;

/** An L-BFGS secant pair: an earlier step, and the change in the gradient over that step. */
type Secant = readonly [step: Float64Array, change: Float64Array];

const HISTORY_SIZE = 30;
const MAX_ITERATIONS = 3000;
/** The maximum change of any coordinate in one step. Short steps keep the search in its starting basin. */
const MAX_STEP = 0.2;
const GRADIENT_TOLERANCE = 1e-9;
/**
 * Rounding error in the objective can stall the search before it reaches `GRADIENT_TOLERANCE`. The point is
 * still accepted as a minimum if no entry of its projected gradient exceeds this magnitude.
 */
const STALLED_GRADIENT_TOLERANCE = 1e-5;

/**
 * Finds a local minimum of `objective` subject to lower ≤ xᵢ ≤ upper, by limited-memory BFGS on the variables
 * whose bounds are not active. Returns undefined if the search does not converge.
 */
export function minimise(
  objective: Objective,
  start: Float64Array,
  lower: number = -Infinity,
  upper: number = Infinity,
): Point | undefined {
  const evaluate = (wanted: Float64Array): Point => {
    const x = wanted.map((value) => Math.min(upper, Math.max(lower, value)));
    return { x, ...objective(x) };
  };
  let point = evaluate(start);
  let history: Secant[] = [];
  for (let iteration = 0; ; iteration++) {
    const { x, gradient } = point;
    const maskActiveBounds = (vector: Float64Array): Float64Array =>
      vector.map((value, i) =>
        (x[i] <= lower && gradient[i] > 0) || (x[i] >= upper && gradient[i] < 0) ? 0 : value,
      );
    const gradientNorm = maxNorm(maskActiveBounds(gradient));
    if (gradientNorm <= GRADIENT_TOLERANCE) return point;
    const secants = history.map(([step, change]): Secant => [
      maskActiveBounds(step),
      maskActiveBounds(change),
    ]);
    const next = lineSearch(evaluate, point, quasiNewtonStep(maskActiveBounds(gradient), secants));
    if (iteration === MAX_ITERATIONS || (!next && history.length === 0))
      return gradientNorm <= STALLED_GRADIENT_TOLERANCE ? point : undefined;
    history = next
      ? [...history.slice(1 - HISTORY_SIZE), [minus(next.x, x), minus(next.gradient, gradient)]]
      : [];
    point = next ?? point;
  }
}

/**
 * Returns H⁻¹·gradient, where H is the BFGS approximation to the Hessian. Only secant pairs with positive
 * curvature are used.
 */
function quasiNewtonStep(gradient: Float64Array, secants: readonly Secant[]): Float64Array {
  const usable = secants.filter(([step, change]) => dot(step, change) > 1e-10 * dot(change, change));
  const solve = (vector: Float64Array, count: number): Float64Array => {
    if (count === 0) {
      const newest = usable.at(-1);
      const scale = newest ? dot(newest[0], newest[1]) / dot(newest[1], newest[1]) : 1;
      return vector.map((value) => value * scale);
    }
    const [step, change] = usable[count - 1];
    const along = dot(step, vector) / dot(step, change);
    const inner = solve(minus(vector, change, along), count - 1);
    return minus(inner, step, dot(change, inner) / dot(step, change) - along);
  };
  return solve(gradient, usable.length);
}

/**
 * Runs a backtracking line search in the direction −`ascent`, halving the step until the objective decreases
 * enough (Armijo's rule). Returns undefined after 20 attempts, or once rounding would hide the decrease.
 */
function lineSearch(
  evaluate: (x: Float64Array) => Point,
  from: Point,
  ascent: Float64Array,
): Point | undefined {
  let length = Math.min(1, MAX_STEP / maxNorm(ascent));
  for (let attempt = 0; attempt < 20; attempt++, length /= 2) {
    if (length * dot(from.gradient, ascent) < Number.EPSILON * Math.abs(from.value)) break;
    const next = evaluate(minus(from.x, ascent, length));
    if (next.value < from.value + 1e-4 * Math.min(0, dot(from.gradient, minus(next.x, from.x)))) return next;
  }
  return undefined;
}

function minus(x: Float64Array, y: Float64Array, times: number = 1): Float64Array {
  return x.map((value, i) => value - times * y[i]);
}

function maxNorm(vector: Float64Array): number {
  return vector.reduce((max, value) => Math.max(max, Math.abs(value)), 0);
}
