import { pastLimit } from "../../errors.js";
import { mention } from "../../mentions.js";
import { HEAP_LIMIT } from "../kernels/heap.js";
import type { Team } from "../kernels/team.js";
import type { DenseMatrix, Floats } from "../matrix/dense.js";
import type { GramOperator, GramProduct, LinearOperator, Products } from "../matrix/operator.js";
import { Panels } from "../matrix/panels.js";
import type { Precision } from "../matrix/precision.js";

/** The operator turned so that it is tall: B = A / unit or Aᵀ / unit, of `long` rows and `short` columns. A GramOperator is never turned, and has no `long` side. */
export interface Shape {
  readonly long: number;
  readonly short: number;
  readonly precision: Precision;
  readonly team: Team;
  readonly random: () => number;
}

export interface Problem extends Shape {
  readonly unit: number;
  /** Y = B · X. */
  outward(x: Floats, y: Floats): void;
  /** Z = Bᵀ · Y. */
  inward(y: Floats, z: Floats): void;
}

/** Its `gram` is Z = Bᵀ · B · X, with B · X left in `between` if that is given. */
export type GramProblem = Shape & GramProduct;

/** What a basis knows of the singular values so far. */
export interface Ritz {
  /** Descending. */
  readonly values: Float64Array;
  /** Estimates of ‖Bᵀu − σv‖ / σ, or 0 for one that rounding error hides. */
  readonly residuals: Float64Array;
}

export type PanelOf = readonly [panels: Panels, index: number];

/** One panel of singular vectors, valid until the next is asked for. */
export interface TripletPanel {
  readonly short: PanelOf;
  /** The vectors of the long side, each times its entry in `longScales`. */
  readonly long: PanelOf;
  readonly longScales: Float64Array;
  /** Measured afresh from the operator, relative to each σ. */
  readonly residuals: Float64Array;
}

/** A block Krylov factorisation of B. It grows and shrinks; when to do either is the policy's business. */
export interface Factorisation {
  /** What its values are to be multiplied by. */
  readonly unit: number;
  /** Vectors in the basis, and the most that it can hold. Both are whole panels. */
  readonly size: number;
  readonly capacity: number;
  /** Whether the basis spans the whole short side, which makes the result exact. */
  readonly complete: boolean;
  /** The relative residual below which rounding hides what happens to a value, beside the largest of the last `ritz`. */
  noise(value: number): number;
  grow(): void;
  ritz(): Ritz;
  /** Keeps the leading `count` Ritz vectors. With `afresh` they count as final, and growth restarts at random. */
  shrink(count: number, afresh: boolean): void;
  /** The leading `count` triplets of the last `ritz`. This uses the basis up. */
  triplets(count: number): Iterable<TripletPanel>;
}

export function shapeOf(
  operator: LinearOperator | GramOperator,
  precision: Precision,
  team: Team,
  random: () => number,
): Shape {
  const { rows, columns } = operator;
  const [long, short] =
    "load" in operator ? [Math.max(rows, columns), Math.min(rows, columns)] : [0, columns];
  return { long, short, precision, team, random };
}

export function pose(operator: LinearOperator, shape: Shape, spare?: number): Problem & Products {
  const products = operator.load(shape.precision, shape.team, spare);
  const { multiply, multiplyTransposed } = products;
  const [outward, inward] =
    operator.rows < operator.columns ? [multiplyTransposed, multiply] : [multiply, multiplyTransposed];
  return { ...shape, ...products, outward, inward };
}

/** `spare` is the room that the basis would like beside the matrix. */
export function poseGram(operator: LinearOperator | GramOperator, shape: Shape, spare: number): GramProblem {
  const { long, precision, team } = shape;
  if (operator.loadGram) return { ...shape, ...operator.loadGram(precision, team, spare) };
  const problem = pose(operator as LinearOperator, shape, spare);
  let middle: Floats | undefined;
  const gram = (x: Floats, z: Floats, between?: Floats): void => {
    between ??= middle ??= new precision.type(long * precision.width);
    problem.outward(x, between);
    problem.inward(between, z);
  };
  return { ...problem, gram: problem.gram ?? gram };
}

/** Panels beyond the capacity: the one that the basis grows by, and one to work in. */
export const SPARE_PANELS = 2;

/** The panels that a basis with `rows` rows may fill to find `count` triplets: `wished` vectors, if memory allows. */
export function capacityInPanels(
  { short, precision }: Shape,
  rows: number,
  count: number,
  wished: number,
): number {
  const { width } = precision;
  const whole = Math.ceil(short / width);
  let panels = Math.min(whole, Math.ceil(wished / width));
  while (panels > 0 && Panels.bytes(rows, panels + SPARE_PANELS, precision) > 0.9 * HEAP_LIMIT) panels--;
  if (panels < Math.min(whole, Math.ceil(count / width) + 4)) {
    throw pastLimit(
      `A basis for k = ${count} with ${rows} entries a vector does not fit the solver's 4 GiB. Lower ${mention("dimensions")}, or use a smaller matrix.`,
    );
  }
  return panels;
}

/** The length of each column of a matrix. */
export function columnNorms({ rows, columns, values }: DenseMatrix): Float64Array {
  const sums = new Float64Array(columns);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) sums[j] += values[i * columns + j] ** 2;
  return sums.map(Math.sqrt);
}

/** The length of each column of Q_target − Q_source · diag(factors), in which Q_target is left. */
export function differenceNorms(
  basis: Panels,
  target: number,
  source: number,
  factors: Float64Array,
): Float64Array {
  const { width } = basis;
  const negated = factors.map((factor) => -factor);
  basis.addScaled(target, source, negated);
  const squares = basis.innerProducts(target, target + 1, target).values;
  return factors.map((_, j) => Math.sqrt(squares[j * width + j]));
}
