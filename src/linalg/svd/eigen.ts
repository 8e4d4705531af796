import { LatentError } from "../../errors.js";
import { Heap, LINE, withHeap } from "../kernels/heap.js";
import type { Address } from "../kernels/signatures.js";
import { Team } from "../kernels/team.js";
import { type DenseMatrix, zeros } from "../matrix/dense.js";
import { powerOfTwoScale } from "../matrix/precision.js";

/** The number of columns in a float64 panel (a block of columns one cache line wide). */
const WIDTH = 8;
/** The size in bytes of one logged rotation. It must match `LOG_ENTRY` in kernels/assembly/eigen.ts. */
const LOG_ENTRY = 20;

/**
 * Returns the capacity of the log of Givens rotations. Band reduction takes at most size²/2 rotations, and
 * the QR iteration usually about size², so this allows twice their sum.
 */
const logCapacity = (size: number): number => 3 * size * size + 64 * size;

/**
 * The eigendecomposition A = Z · Λ · Zᵀ of a symmetric matrix, with the eigenvalues in descending order. Only
 * the lower triangle of A is read. The cost is size² × bandwidth, and rows or columns of Z are computed only
 * on request.
 */
export class Eigensystem {
  readonly values: Float64Array;
  readonly #heap: Heap;
  readonly #team: Team;
  readonly #log: readonly [address: Address, rotations: number];
  /** For each eigenvalue in descending order, its position in the kernel's unsorted output. */
  readonly #order: number[];

  /**
   * Returns the heap bytes needed to decompose a matrix of this size, and to call `vectors` and `lastRows`
   * once each.
   */
  static bytes(size: number): number {
    return logCapacity(size) * LOG_ENTRY + 4 * (size + LINE) ** 2 * 8;
  }

  /** Decomposes the leading `size` × `size` block of the given matrix. */
  constructor({ columns, values }: DenseMatrix, size: number, heap: Heap, team: Team) {
    let band = 1;
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < i - band; j++) if (values[i * columns + j] !== 0) band = i - j;
    }
    const lead = band + 1;
    const packed = heap.allocate(Float64Array, size * (lead + 1));
    for (let i = 0; i < size; i++) {
      for (let j = Math.max(0, i - band); j <= i; j++) packed[i * lead + j] = values[i * columns + j];
    }
    const unit = powerOfTwoScale(packed);
    for (let at = 0; at < packed.length; at++) packed[at] /= unit;
    const diagonal = heap.allocate(Float64Array, size);
    const below = heap.allocate(Float64Array, size);
    const log = heap.reserve(logCapacity(size) * LOG_ENTRY);
    const [a, d, e] = [packed, diagonal, below].map((array) => heap.at(array));
    const rotations = heap.kernels.diagonalise(a, lead, size, band, d, e, log, logCapacity(size));
    if (rotations < 0) {
      throw new LatentError(
        "NOT_CONVERGED",
        "The eigenvalues did not converge. Check that all entries are finite.",
      );
    }
    this.#heap = heap;
    this.#team = team;
    this.#log = [log, rotations];
    this.#order = Array.from(diagonal.keys()).sort((a, b) => diagonal[b] - diagonal[a]);
    this.values = Float64Array.from(this.#order, (at) => diagonal[at] * unit);
  }

  /** Returns the eigenvectors of the `count` largest eigenvalues, as the columns of a matrix. */
  vectors(count: number): DenseMatrix {
    const size = this.values.length;
    const panels = this.#replay(this.#order.slice(0, count), -1);
    const result = zeros(size, count);
    for (let j = 0; j < count; j++) {
      const panel = panels[Math.floor(j / WIDTH)];
      for (let i = 0; i < size; i++) result.values[i * count + j] = panel[i * WIDTH + (j % WIDTH)];
    }
    return result;
  }

  /** Returns the last `count` rows of the eigenvector matrix Z. */
  lastRows(count: number): DenseMatrix {
    const size = this.values.length;
    const units = Array.from({ length: count }, (_, i) => size - count + i);
    const panels = this.#replay(units, 1);
    const result = zeros(count, size);
    for (let i = 0; i < count; i++) {
      const panel = panels[Math.floor(i / WIDTH)];
      for (let j = 0; j < size; j++)
        result.values[i * size + j] = panel[this.#order[j] * WIDTH + (i % WIDTH)];
    }
    return result;
  }

  /**
   * Applies the logged rotations to the unit vectors with the indices `units`, and returns the results as
   * panels (blocks of `WIDTH` columns). Direction −1 produces columns of the eigenvector matrix, and 1 its
   * rows.
   */
  #replay(units: readonly number[], direction: 1 | -1): Float64Array[] {
    const panels = Array.from({ length: Math.ceil(units.length / WIDTH) }, () =>
      this.#heap.allocate(Float64Array, this.values.length * WIDTH),
    );
    units.forEach((i, j) => {
      panels[Math.floor(j / WIDTH)][i * WIDTH + (j % WIDTH)] = 1;
    });
    const calls = panels.map((panel) => [...this.#log, direction, this.#heap.at(panel)] as const);
    this.#team.run(this.#heap, "replayRotations", calls);
    return panels;
  }
}

const singleThread = new Team(1);

/** Returns all eigenvalues of a symmetric matrix in descending order, with the eigenvectors as columns. */
export function symmetricEigen(matrix: DenseMatrix): { values: Float64Array; vectors: DenseMatrix } {
  return withHeap(Eigensystem.bytes(matrix.rows), (heap) => {
    const system = new Eigensystem(matrix, matrix.rows, heap, singleThread);
    return { values: system.values, vectors: system.vectors(matrix.rows) };
  });
}

/**
 * A function that decomposes the symmetric matrix whose entries are `entry(i, j)`. It returns all eigenvalues
 * in descending order, and the leading eigenvectors as columns.
 */
export type LeadingEigen = (entry: (i: number, j: number) => number) => {
  values: Float64Array;
  vectors: DenseMatrix;
};

/**
 * Up to this matrix size, `leadingEigen` needs no heap of its own: it fits in `SMALL_HEAP` of
 * kernels/heap.ts.
 */
const SMALL = 256;

/**
 * Returns a solver for the `count` leading eigenvectors of many symmetric matrices of one size. Its calls
 * share one heap, because the garbage collector is slow to free a discarded heap.
 */
export function leadingEigen(size: number, count: number): LeadingEigen {
  const bytes = Eigensystem.bytes(size);
  const ownHeap = size > SMALL ? new Heap(bytes) : undefined;
  return (entry) => {
    const matrix = zeros(size, size);
    for (let i = 0; i < size; i++) for (let j = 0; j <= i; j++) matrix.values[i * size + j] = entry(i, j);
    const solve = (heap: Heap): ReturnType<LeadingEigen> => {
      const system = new Eigensystem(matrix, size, heap, singleThread);
      return { values: system.values, vectors: system.vectors(count) };
    };
    ownHeap?.clear();
    return ownHeap ? solve(ownHeap) : withHeap(bytes, solve);
  };
}
