// Block Golub–Kahan–Lanczos bidiagonalisation:
//
//   B · Q = P · T,    Bᵀ · P = Q · Tᵀ + Q₊ · R · Eᵀ
//
// Q (short × size) and P (long × size) are orthonormal, T (size × size) is upper triangular, Q₊ is the next
// panel, and E picks the last panel. A triplet (σ, x, y) of T gives u = P·x and v = Q·y, with the residual
// ‖R · Eᵀx‖ / σ. Nothing is squared, so values down to rounding error in σ₁ are seen, and with them the rank.
//
// B is the matrix or its transpose, whichever is tall (long × short). A panel is a block of 8 or 16 vectors.
import { type DenseMatrix, leadingColumns, multiply, transpose, zeros } from "../matrix/dense.js";
import { Panels } from "../matrix/panels.js";
import {
  capacityInPanels,
  columnNorms,
  differenceNorms,
  type Factorisation,
  type Problem,
  type Ritz,
  SPARE_PANELS,
  type TripletPanel,
} from "./factorisation.js";
import { smallSvd, type SmallSvd } from "./jacobi.js";
import { orthonormalise, fillWithRandomVectors } from "./orthonormalise.js";

export class GolubKahan implements Factorisation {
  size: number = 0;
  readonly capacity: number;
  /** The basis Q for the right singular vectors of B, followed by its next block of vectors Q₊. */
  readonly short: Panels;
  /** The basis P for the left singular vectors of B. */
  readonly long: Panels;
  /** The upper triangular projected matrix T = Pᵀ · B · Q. */
  readonly projected: DenseMatrix;
  readonly #problem: Problem;
  /** The triangular block R that couples the basis to its next panel Q₊. */
  #triangle!: DenseMatrix;
  /** The SVD of the projected matrix T, from the last call of `ritz`. */
  #last!: SmallSvd;

  constructor(problem: Problem, count: number) {
    const { short, long, precision, team, random } = problem;
    const panels = capacityInPanels(problem, long, count, 2 * count + 128);
    this.capacity = panels * precision.width;
    this.#problem = problem;
    this.short = new Panels(short, panels + SPARE_PANELS, precision, team);
    this.long = new Panels(long, panels + SPARE_PANELS, precision, team);
    this.projected = zeros(this.capacity, this.capacity);
    fillWithRandomVectors(this.short, 0, random);
  }

  get unit(): number {
    return this.#problem.unit;
  }

  get complete(): boolean {
    return this.size === this.short.rows;
  }

  grow(): void {
    const { random } = this.#problem;
    const { width } = this.short;
    const at = this.size;
    const index = this.size / width;
    this.#outward(index, index);
    const { above, triangle } = orthonormalise(this.long, index, Math.max(0, index - 1), random);
    for (let i = 0; i < at + width; i++) {
      const block = i < at ? above : triangle;
      const from = i < at ? i * width : (i - at) * width;
      this.projected.values.set(block.values.subarray(from, from + width), i * this.capacity + at);
    }
    this.size += width;
    if (this.complete) this.#triangle = zeros(width, width);
    else {
      this.#inward(index, index + 1);
      this.#triangle = orthonormalise(this.short, index + 1, index, random).triangle;
    }
  }

  ritz(): Ritz {
    const { size } = this;
    const { width, epsilon } = this.#problem.precision;
    // One-sided Jacobi converges faster on the transpose of an upper triangular matrix.
    const lower = transpose(leadingColumns({ ...this.projected, rows: size }, size));
    const { values, u: v, v: u } = smallSvd(lower);
    this.#last = { values, u, v };
    const lastRows = { rows: width, columns: size, values: u.values.subarray((size - width) * size) };
    const residuals = columnNorms(multiply(this.#triangle, lastRows)).map((norm, j) =>
      norm <= 4 * epsilon * values[0] ? 0 : norm / values[j],
    );
    return { values, residuals };
  }

  /**
   * Reports no noise floor, because Golub–Kahan is the most accurate method and there is none to fall back
   * on.
   */
  noise(): number {
    return 0;
  }

  shrink(count: number, afresh: boolean): void {
    const panels = this.size / this.short.width;
    const kept = count / this.short.width;
    this.#rotate(count);
    this.projected.values.fill(0);
    for (let i = 0; i < count; i++) this.projected.values[i * this.capacity + i] = this.#last.values[i];
    if (afresh) fillWithRandomVectors(this.short, kept, this.#problem.random);
    else this.short.panel(kept).set(this.short.panel(panels));
    this.size = count;
  }

  *triplets(count: number): Iterable<TripletPanel> {
    const { width } = this.short;
    const spare = this.size / width;
    this.#rotate(count);
    for (let index = 0; index * width < count; index++) {
      const values = this.#last.values.subarray(index * width, Math.min(count, (index + 1) * width));
      this.#outward(index, spare);
      this.#inward(index, spare);
      const outward = differenceNorms(this.long, spare, index, values);
      const inward = differenceNorms(this.short, spare, index, values);
      yield {
        short: [this.short, index],
        long: [this.long, index],
        longScales: values.map(() => 1),
        residuals: values.map((value, j) => Math.hypot(outward[j], inward[j]) / value),
      };
    }
  }

  /** Replaces the leading columns of both bases with the first `count` Ritz vectors. */
  #rotate(count: number): void {
    const panels = this.size / this.short.width;
    this.short.combine(0, panels, leadingColumns(this.#last.v, count), 0);
    this.long.combine(0, panels, leadingColumns(this.#last.u, count), 0);
  }

  #outward(source: number, target: number): void {
    const y = this.long.panel(target).fill(0, this.#problem.long * this.long.width);
    this.#problem.outward(this.short.panel(source), y);
  }

  #inward(source: number, target: number): void {
    const z = this.short.panel(target).fill(0, this.#problem.short * this.short.width);
    this.#problem.inward(this.long.panel(source), z);
  }
}
