// Block Lanczos on the Gram operator G = BᵀB of the short side:
//
//   G · Q = Q · T + Q₊ · R · Eᵀ
//
// Q (short × size) is orthonormal, T (size × size) is symmetric and banded, Q₊ is the next panel, and E picks
// the last panel. An eigenpair (λ, s) of T gives σ = √λ and v = Q·s, with the residual ‖R · Eᵀs‖ / λ.
// No basis is kept on the long side, but rounding error grows with (σ₁ / σ)².
//
// B is the matrix or its transpose, whichever is tall (long × short). A panel is a block of 8 or 16 vectors.
import { Heap } from "../kernels/heap.js";
import { type DenseMatrix, multiply, transpose, zeros } from "../matrix/dense.js";
import { Panels } from "../matrix/panels.js";
import { Eigensystem } from "./eigen.js";
import {
  capacityInPanels,
  columnNorms,
  differenceNorms,
  type Factorisation,
  type GramProblem,
  type Ritz,
  type Shape,
  SPARE_PANELS,
  type TripletPanel,
} from "./factorisation.js";
import { chooseShift, PILOT_STEPS, unfilter } from "./filter.js";
import { orthonormalise, fillWithRandomVectors } from "./orthonormalise.js";

/**
 * The level of rounding noise in a residual, in units of machine epsilon × the largest eigenvalue of the
 * projected matrix. A residual at or below it is reported as 0.
 */
const NOISE = 0.1;
/**
 * If the matrix's short side is at most this long, the basis may grow to span the whole space. For closely
 * spaced singular values, that converges sooner than restarting.
 */
const MAX_FULL_BASIS = 2048;

/**
 * Returns how many panels (blocks of vectors) a Lanczos basis for `count` triplets may have. A document–term
 * matrix needs about four vectors per triplet, and unused capacity costs no physical memory.
 */
function panelsFor(shape: Shape, count: number): number {
  const { short } = shape;
  const preferred = short <= MAX_FULL_BASIS ? short : Math.min(5 * count, 2.5 * count + 1280) + 320;
  return capacityInPanels(shape, short, count, preferred);
}

export class GramLanczos implements Factorisation {
  size: number = 0;
  readonly capacity: number;
  /** The Lanczos basis Q, followed by its next panel Q₊. */
  readonly basis: Panels;
  /**
   * The lower triangle of the projected matrix T = Qᵀ · G · Q. The rows below T couple it to the next panel
   * Q₊.
   */
  readonly projected: DenseMatrix;
  readonly #problem: GramProblem;
  readonly #heap: Heap;
  /** In exact arithmetic, the next product G · Q₊ is already orthogonal to the basis panels before this index. */
  #firstCoupled: number = 0;
  /**
   * The shift of the polynomial filter, if one is in use. Lanczos then runs on G · (G − shift): see
   * filter.ts.
   */
  #shift: number | undefined;
  #last!: { system: Eigensystem; coupling: DenseMatrix };

  /** Returns the heap bytes that the basis and its scratch vectors need. */
  static bytes(shape: Shape, count: number): number {
    const { short, long, precision, team } = shape;
    const basis = Panels.heapBytes(short, panelsFor(shape, count) + SPARE_PANELS, precision, team);
    return basis + Panels.heapBytes(long, 1, precision, team);
  }

  constructor(problem: GramProblem, count: number) {
    const { short, precision, team, random } = problem;
    const panels = panelsFor(problem, count);
    this.capacity = panels * precision.width;
    this.#problem = problem;
    this.basis = new Panels(short, panels + SPARE_PANELS, precision, team, problem.heap);
    this.projected = zeros(this.capacity + precision.width, this.capacity);
    this.#heap = new Heap(Eigensystem.bytes(this.capacity));
    fillWithRandomVectors(this.basis, 0, random);
  }

  get unit(): number {
    return this.#problem.unit;
  }

  get complete(): boolean {
    return this.size === this.basis.rows;
  }

  /**
   * Estimates the spectrum with a few Lanczos steps. If that finds a safe shift, restarts the factorisation
   * on the filtered operator G · (G − shift).
   */
  filter(count: number): void {
    const basis = this.basis;
    for (let step = 0; step < PILOT_STEPS; step++) this.grow();
    const system = new Eigensystem(this.projected, this.size, this.#heap, this.#problem.team);
    const vectors = system.vectors(this.size);
    const { short } = this.#problem;
    const shift = chooseShift(system.values, vectors, { short, width: basis.width, count });
    if (shift === undefined) return;
    this.#shift = shift;
    // Restart from the original starting block, minus its components along the Ritz vectors below the shift,
    // as an implicit restart would.
    const kept = vectors.values
      .subarray(0, basis.width * this.size)
      .map((entry, at) => (system.values[at % this.size] > shift ? entry : 0));
    basis.combine(
      0,
      PILOT_STEPS,
      multiply(vectors, transpose({ rows: basis.width, columns: this.size, values: kept })),
      0,
    );
    orthonormalise(basis, 0, 0, this.#problem.random);
    this.projected.values.fill(0, 0, (this.size + basis.width) * this.capacity);
    this.#firstCoupled = 0;
    this.size = 0;
  }

  grow(): void {
    const basis = this.basis;
    const { width } = basis;
    const at = this.size;
    const index = this.size / width;
    if (this.#shift === undefined) this.#applyGram(index, index + 1);
    else {
      this.#applyGram(index, index + 2);
      basis.addScaled(index + 2, index, new Float64Array(width).fill(-this.#shift));
      this.#applyGram(index + 2, index + 1);
    }
    this.size += width;
    let diagonal: Float64Array;
    if (this.complete) diagonal = basis.innerProducts(index, index + 1, index + 1).values;
    else {
      const { above, triangle } = orthonormalise(basis, index + 1, this.#firstCoupled, this.#problem.random);
      diagonal = above.values.subarray(at * width);
      this.#setBlock(triangle, at + width, at, width);
    }
    const symmetric = diagonal.map((x, p) => (x + diagonal[(p % width) * width + Math.floor(p / width)]) / 2);
    this.#setBlock({ rows: width, columns: width, values: symmetric }, at, at, width);
    this.#firstCoupled = index;
  }

  ritz(): Ritz {
    const { size } = this;
    const { width, epsilon } = this.#problem.precision;
    this.#heap.clear();
    const system = new Eigensystem(this.projected, size, this.#heap, this.#problem.team);
    const triangle = zeros(width, width);
    for (let i = 0; i < width; i++) {
      const end = (size + i) * this.capacity + size;
      triangle.values.set(this.projected.values.subarray(end - width, end), i * width);
    }
    const coupling = multiply(triangle, system.lastRows(width));
    this.#last = { system, coupling };
    const noise = NOISE * epsilon * system.values[0];
    const values = this.#eigenvalues(system);
    // The filter multiplies a residual by λ + μ − shift, where μ is anywhere in the spectrum. That factor is
    // about λ, so a filtered residual is divided by λ to undo it, and by λ again to make it relative.
    const power = this.#shift === undefined ? 1 : 2;
    return {
      values: values.map(Math.sqrt),
      residuals: columnNorms(coupling).map((norm, j) =>
        norm <= noise || system.values[j] <= noise ? 0 : norm / values[j] ** power,
      ),
    };
  }

  noise(value: number): number {
    const power = this.#shift === undefined ? 2 : 4;
    return (NOISE * this.#problem.precision.epsilon * this.#last.system.values[0]) / value ** power;
  }

  shrink(count: number, afresh: boolean): void {
    const basis = this.basis;
    const { system, coupling } = this.#last;
    const panels = this.size / basis.width;
    const kept = count / basis.width;
    basis.combine(0, panels, system.vectors(count), 0);
    this.projected.values.fill(0);
    for (let i = 0; i < count; i++) this.projected.values[i * this.capacity + i] = system.values[i];
    if (afresh) fillWithRandomVectors(basis, kept, this.#problem.random);
    else {
      basis.panel(kept).set(basis.panel(panels));
      this.#setBlock(coupling, count, 0, count);
    }
    this.size = count;
    this.#firstCoupled = 0;
  }

  *triplets(count: number): Iterable<TripletPanel> {
    const basis = this.basis;
    const { width } = basis;
    const { system } = this.#last;
    const spare = this.size / width;
    basis.combine(0, spare, system.vectors(count), 0);
    const long = new Panels(this.#problem.long, 1, basis.precision, this.#problem.team, this.#problem.heap);
    for (let index = 0; index * width < count; index++) {
      const values = this.#eigenvalues(system).subarray(index * width, Math.min(count, (index + 1) * width));
      this.#applyGram(index, spare, long);
      const squares = long.innerProducts(0, 1, 0).values;
      const longScales = values.map((value, j) => Math.sqrt(long.rows > 0 ? squares[j * width + j] : value));
      // ‖B·v‖ equals σ to second order, so any difference between them reveals a further error in the
      // triplet, and is counted towards its residual.
      const residuals = differenceNorms(basis, spare, index, values).map((norm, j) =>
        Math.max(norm / values[j], 10 * Math.abs(longScales[j] / Math.sqrt(values[j]) - 1)),
      );
      yield { short: [basis, index], long: [long, 0], longScales, residuals };
    }
  }

  /** Converts the eigenvalues of the projected matrix T to estimates of the Gram matrix's, undoing any filter. */
  #eigenvalues({ values }: Eigensystem): Float64Array {
    const shift = this.#shift;
    return values.map((value) => (shift === undefined ? Math.max(value, 0) : unfilter(value, shift)));
  }

  #applyGram(source: number, target: number, between?: Panels): void {
    const z = this.basis.panel(target).fill(0, this.#problem.short * this.basis.width);
    this.#problem.gram(this.basis.panel(source), z, between?.panel(0));
  }

  /**
   * Copies the first `columns` columns of a block into the projected matrix T, at row `top` and column
   * `left`.
   */
  #setBlock(block: DenseMatrix, top: number, left: number, columns: number): void {
    for (let i = 0; i < block.rows; i++) {
      const values = block.values.subarray(i * block.columns, i * block.columns + columns);
      this.projected.values.set(values, (top + i) * this.capacity + left);
    }
  }
}
