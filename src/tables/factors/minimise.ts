import { dot } from "../stats/data.js";

export interface Point {
  readonly x: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
}

export type Objective = (x: Float64Array) => Omit<Point, "x">;

/** A past step, and the change of the gradient along it. */
type Secant = readonly [step: Float64Array, change: Float64Array];

const MEMORY = 30;
const MAX_ITERATIONS = 3000;
/** Short steps keep the search in the valley where it starts. */
const MAX_STEP = 0.2;
const TARGET_SLOPE = 1e-9;
/** Rounding in the value can end the search before the target; up to this slope, that is a minimum too. */
const ACCEPTED_SLOPE = 1e-5;

/**
 * A local minimum within lower ≤ xᵢ ≤ upper, by limited-memory BFGS on the variables that are not
 * pressed against a bound. Undefined if the search does not converge.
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
    const free = (vector: Float64Array): Float64Array =>
      vector.map((value, i) =>
        (x[i] <= lower && gradient[i] > 0) || (x[i] >= upper && gradient[i] < 0) ? 0 : value,
      );
    const slope = largest(free(gradient));
    if (slope <= TARGET_SLOPE) return point;
    const secants = history.map(([step, change]): Secant => [free(step), free(change)]);
    const next = lineSearch(evaluate, point, newtonStep(free(gradient), secants));
    if (iteration === MAX_ITERATIONS || (!next && history.length === 0))
      return slope <= ACCEPTED_SLOPE ? point : undefined;
    history = next ? [...history.slice(1 - MEMORY), [minus(next.x, x), minus(next.gradient, gradient)]] : [];
    point = next ?? point;
  }
}

/** H⁻¹·gradient, where H is the BFGS Hessian of the secants that have positive curvature. */
function newtonStep(gradient: Float64Array, secants: readonly Secant[]): Float64Array {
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

/** Halves the step against `ascent` until the value falls enough (Armijo's rule), or rounding would hide the fall. */
function lineSearch(
  evaluate: (x: Float64Array) => Point,
  from: Point,
  ascent: Float64Array,
): Point | undefined {
  let length = Math.min(1, MAX_STEP / largest(ascent));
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

function largest(vector: Float64Array): number {
  return vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
}
