import { limitExceeded } from "../../errors.js";
import { mention } from "../../mentions.js";
import { HEAP_LIMIT } from "../kernels/heap.js";
import type { Team } from "../kernels/team.js";
import type { DenseMatrix, Floats } from "../matrix/dense.js";
import type { GramOperator, GramProduct, LinearOperator, Products } from "../matrix/operator.js";
import { Panels } from "../matrix/panels.js";
import type { Precision } from "../matrix/precision.js";

/**
 * The dimensions of the matrix B that the solver works on, with the solver's precision, threads and random
 * numbers. B is the input A or its transpose, whichever is tall, divided by the scale `Products.unit`. It has
 * `long` rows and `short` columns. A `GramOperator` is never transposed, and its `long` is 0.
 */
export interface Shape {
  readonly long: number;
  readonly short: number;
  readonly precision: Precision;
  readonly team: Team;
  readonly random: () => number;
}

/** The tall matrix B, loaded for products with B and Bᵀ. */
export interface Problem extends Shape {
  readonly unit: number;
  /** Computes Y = B · X, where X has `short` rows and Y has `long` rows. */
  outward(x: Floats, y: Floats): void;
  /** Computes Z = Bᵀ · Y, where Y has `long` rows and Z has `short` rows. */
  inward(y: Floats, z: Floats): void;
}

/**
 * The tall matrix B, loaded for Gram products. `gram` computes Z = Bᵀ · B · X, and writes B · X to `between`
 * if given.
 */
export type GramProblem = Shape & GramProduct;

/**
 * The Ritz values of a Krylov basis, which are its current estimates of the singular values, with their
 * residuals.
 */
export interface Ritz {
  /** The estimated singular values, in descending order. */
  readonly values: Float64Array;
  /**
   * For each value, an estimate of the relative residual ‖Bᵀu − σv‖ / σ, or 0 if that is below rounding
   * error.
   */
  readonly residuals: Float64Array;
}

export type PanelOf = readonly [panels: Panels, index: number];

/** One panel (a block of columns) of singular vectors. It is valid only until the next panel is requested. */
export interface TripletPanel {
  /** The singular vectors with `Shape.short` entries, each of norm 1. */
  readonly short: PanelOf;
  /** The singular vectors with `Shape.long` entries. Their norms are in `longScales`. */
  readonly long: PanelOf;
  readonly longScales: Float64Array;
  /**
   * The residual of each triplet relative to its σ, measured with actual matrix products rather than
   * estimated.
   */
  readonly residuals: Float64Array;
}

/**
 * A block Krylov factorisation of the tall matrix B. The loop in converge.ts decides when it grows and
 * restarts.
 */
export interface Factorisation {
  /** The factor that converts the singular values of the scaled matrix B to those of the original matrix. */
  readonly unit: number;
  /** The number of vectors in the basis, which is a multiple of `Precision.width`. */
  readonly size: number;
  /** The maximum number of vectors in the basis, which is a multiple of `Precision.width`. */
  readonly capacity: number;
  /** True if the basis spans all `Shape.short` dimensions, which makes the result exact. */
  readonly complete: boolean;
  /**
   * Returns the noise floor for a singular value: the relative residual below which rounding error dominates.
   * It depends on the largest value from the last call of `ritz`.
   */
  noise(value: number): number;
  /** Extends the basis by one block of `Precision.width` vectors. */
  grow(): void;
  /** Computes the Ritz values of the current basis, and estimates their residuals. */
  ritz(): Ritz;
  /**
   * Performs a thick restart that keeps the leading `count` Ritz vectors. With `afresh`, they are locked as
   * converged, and the basis continues from random vectors.
   */
  shrink(count: number, afresh: boolean): void;
  /** Yields the leading `count` singular triplets from the last call of `ritz`. This overwrites the basis. */
  triplets(count: number): Iterable<TripletPanel>;
}

export function shapeOf(
  operator: LinearOperator | GramOperator,
  precision: Precision,
  team: Team,
  random: () => number,
): Shape {
  const { rows, columns } = operator;
  const isGramOnly = !("load" in operator);
  const long = isGramOnly ? 0 : Math.max(rows, columns);
  const short = isGramOnly ? columns : Math.min(rows, columns);
  return { long, short, precision, team, random };
}

/** Loads an operator as the tall matrix B, swapping its two products if it has fewer rows than columns. */
export function loadProblem(operator: LinearOperator, shape: Shape, spare?: number): Problem & Products {
  const products = operator.load(shape.precision, shape.team, spare);
  const { multiply, multiplyTransposed } = products;
  const isWide = operator.rows < operator.columns;
  const outward = isWide ? multiplyTransposed : multiply;
  const inward = isWide ? multiply : multiplyTransposed;
  return { ...shape, ...products, outward, inward };
}

/**
 * Loads an operator for products with the Gram matrix Bᵀ · B. The matrix's WebAssembly heap gets `spare`
 * extra bytes for the Lanczos basis, if the total fits in one memory.
 */
export function loadGramProblem(
  operator: LinearOperator | GramOperator,
  shape: Shape,
  spare: number,
): GramProblem {
  const { long, precision, team } = shape;
  if (operator.loadGram) return { ...shape, ...operator.loadGram(precision, team, spare) };
  const problem = loadProblem(operator as LinearOperator, shape, spare);
  let middle: Floats | undefined;
  const gram = (x: Floats, z: Floats, between?: Floats): void => {
    if (!between) {
      middle ??= new precision.type(long * precision.width);
      between = middle;
    }
    problem.outward(x, between);
    problem.inward(between, z);
  };
  return { ...problem, gram: problem.gram ?? gram };
}

/**
 * The number of panels (blocks of vectors) allocated beyond a basis's capacity: one for the next block, and
 * one as scratch.
 */
export const SPARE_PANELS = 2;

/**
 * Returns how many panels (blocks of vectors) a basis with `rows` rows may have: enough for `preferred`
 * vectors, if memory allows. Throws LIMIT_EXCEEDED if that is too few to find `count` triplets.
 */
export function capacityInPanels(
  { short, precision }: Shape,
  rows: number,
  count: number,
  preferred: number,
): number {
  const { width } = precision;
  const whole = Math.ceil(short / width);
  let panels = Math.min(whole, Math.ceil(preferred / width));
  while (panels > 0 && Panels.bytes(rows, panels + SPARE_PANELS, precision) > 0.9 * HEAP_LIMIT) panels--;
  if (panels < Math.min(whole, Math.ceil(count / width) + 4)) {
    throw limitExceeded(
      `A basis for k = ${count} with ${rows} entries a vector does not fit the solver's 4 GiB. Lower ${mention("dimensions")}, or use a smaller matrix.`,
    );
  }
  return panels;
}

/** Returns the Euclidean norm of each column of a matrix. */
export function columnNorms({ rows, columns, values }: DenseMatrix): Float64Array {
  const sums = new Float64Array(columns);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) sums[j] += values[i * columns + j] ** 2;
  return sums.map(Math.sqrt);
}

/**
 * Subtracts panel `source` of the basis, times diag(factors), from panel `target` in place. Returns the norm
 * of each resulting column.
 */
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
