import { Heap, LINE, roundUp } from "../kernels/heap.js";
import type { Address, Arguments, KernelName } from "../kernels/signatures.js";
import { ranges, type Team } from "../kernels/team.js";
import { type DenseMatrix, type Floats, zeros, zeros32 } from "./dense.js";
import type { Precision } from "./precision.js";

/**
 * The minimum scratch space for each range of rows in `combine`, in cache lines. It is 128 KiB, to fit the L2
 * cache.
 */
const SCRATCH_LINES = 2048;
/** Work is split into several parts per thread, so that one slow thread delays the others only a little. */
const PARTS_PER_THREAD = 4;

const scratchLinesFor = (count: number): number => Math.max(SCRATCH_LINES, 4 * count);
const partsFor = ({ size }: Team): number => (size === 1 ? 1 : size * PARTS_PER_THREAD);

/**
 * A tall dense matrix Q with multithreaded products. It is stored in a heap as panels: blocks of `width`
 * columns, in which each row is one cache line. Q_i denotes panel i. Extra rows of zeros pad each panel.
 */
export class Panels {
  /** The number of rows, rounded up to a multiple of `width`. */
  readonly rows: number;
  readonly width: number;
  readonly precision: Precision;
  readonly #heap: Heap;
  readonly #team: Team;
  readonly #values: Floats;
  readonly #coefficients: Floats;
  readonly #parts: { range: [from: number, to: number]; sums: Float64Array; scratch: Address }[];

  /** Returns an upper bound on the bytes needed for `count` panels and their square matrix of coefficients. */
  static bytes(rows: number, count: number, { width }: Precision): number {
    return count * LINE * (roundUp(rows, width) + count * width);
  }

  /** Returns the heap bytes needed for `count` panels, including the scratch space of their threaded products. */
  static heapBytes(rows: number, count: number, precision: Precision, team: Team): number {
    const perPart = count * precision.width ** 2 * 8 + (scratchLinesFor(count) + 2) * LINE;
    return Panels.bytes(rows, count, precision) + partsFor(team) * perPart;
  }

  /**
   * Allocates `count` zeroed panels, in `sharedHeap` if that has enough space, and otherwise in a heap of
   * their own.
   */
  constructor(rows: number, count: number, precision: Precision, team: Team, sharedHeap?: Heap) {
    const { width, type } = precision;
    this.rows = roundUp(rows, width);
    this.width = width;
    this.precision = precision;
    this.#team = team;
    const parts = ranges(this.rows, partsFor(team), 32);
    const bytes = Panels.heapBytes(rows, count, precision, team);
    const heap = sharedHeap?.hasRoom(bytes) ? sharedHeap : new Heap(bytes);
    this.#heap = heap;
    this.#values = heap.allocate(type, count * this.rows * width);
    this.#coefficients = heap.allocate(type, (count * width) ** 2);
    this.#parts = parts.map((range) => ({
      range,
      sums: heap.allocate(Float64Array, count * width * width),
      scratch: heap.reserve(scratchLinesFor(count) * LINE),
    }));
  }

  panel(index: number): Floats {
    return this.#values.subarray(index * this.rows * this.width, (index + 1) * this.rows * this.width);
  }

  /** Returns [Q_from … Q_(to−1)]ᵀ · Q_target: the inner products of a range of panels with the panel `target`. */
  innerProducts(from: number, to: number, target: number): DenseMatrix {
    const shared = [...this.#span(from, to), this.#addressOf(target)] as const;
    this.#team.run(
      this.#heap,
      `innerProducts${this.precision.bits}`,
      this.#parts.map(
        ({ range, sums, scratch }) => [...shared, ...range, this.#heap.at(sums), scratch] as const,
      ),
    );
    const result = zeros((to - from) * this.width, this.width);
    const total = result.values;
    for (const { sums } of this.#parts) for (let at = 0; at < total.length; at++) total[at] += sums[at];
    return result;
  }

  /**
   * Overwrites the panels from `target` on with [Q_from … Q_(to−1)] · C, where C is the given matrix. Unused
   * columns of the last output panel are set to zero.
   */
  combine(from: number, to: number, { rows, columns, values }: DenseMatrix, target: number): void {
    const { width } = this;
    const outputs = Math.ceil(columns / width);
    const packed = this.#coefficients;
    for (let first = 0, at = 0; first < columns; first += width) {
      for (let i = 0; i < rows; i++) {
        for (let j = first; j < first + width; j++) packed[at++] = j < columns ? values[i * columns + j] : 0;
      }
    }
    const sweep = 4 * Math.max(1, Math.floor(SCRATCH_LINES / 4 / Math.max(outputs, 2)));
    const shared = [
      ...this.#span(from, to),
      this.#heap.at(packed),
      this.#addressOf(target),
      outputs,
    ] as const;
    const calls = this.#parts.map(({ range, scratch }) => [...shared, ...range, scratch, sweep] as const);
    this.#team.run(this.#heap, `combine${this.precision.bits}`, calls);
  }

  /** Adds panel `source`, with each column multiplied by its entry in `factors`, to panel `target`. */
  addScaled(target: number, source: number, factors: ArrayLike<number>): void {
    const line = new Float64Array(this.width);
    line.set(factors);
    this.eachPart(`addScaled${this.precision.bits}`, line, (at, shared, from, to) => [
      at(target),
      at(source),
      shared,
      from,
      to,
    ]);
  }

  /**
   * Runs a kernel in parallel over ranges of rows. `argumentsFor` builds the arguments of each call from a
   * function that returns a panel's address, the address of a copy of `shared`, the range of rows, and
   * scratch space.
   */
  eachPart<Name extends KernelName>(
    kernel: Name,
    shared: ArrayLike<number>,
    argumentsFor: (
      at: (panel: number) => Address,
      shared: Address,
      from: number,
      to: number,
      scratch: Address,
    ) => Arguments<Name> & readonly number[],
  ): void {
    this.#coefficients.set(shared);
    const at = (panel: number): Address => this.#addressOf(panel);
    const copy = this.#heap.at(this.#coefficients);
    const calls = this.#parts.map(({ range, scratch }) => argumentsFor(at, copy, ...range, scratch));
    this.#team.run(this.#heap, kernel, calls);
  }

  /** Copies a row-major matrix into the leading panels. */
  write({ rows, columns, values }: DenseMatrix<Floats>): void {
    const { width } = this;
    for (let first = 0; first < columns; first += width) {
      const panel = this.panel(first / width);
      const used = Math.min(width, columns - first);
      for (let i = 0; i < rows; i++)
        for (let j = 0; j < used; j++) panel[i * width + j] = values[i * columns + first + j];
    }
  }

  /**
   * Returns the first `rows` rows and `factors.length` columns as a row-major matrix, with column j times
   * factors[j].
   */
  read(rows: number, factors: Float64Array): DenseMatrix<Float32Array> {
    const result = zeros32(rows, factors.length);
    for (let first = 0; first < factors.length; first += this.width)
      this.copyTo(first / this.width, factors.subarray(first, first + this.width), result, first);
    return result;
  }

  /**
   * Copies the first `factors.length` columns of panel `index`, each multiplied by its factor, into the
   * matrix `to`, starting at its column `first`.
   */
  copyTo(index: number, factors: Float64Array, to: DenseMatrix<Floats>, first: number): void {
    const { rows, columns, values } = to;
    const panel = this.panel(index);
    const { width } = this;
    const count = factors.length;
    for (let i = 0; i < rows; i++) {
      for (let j = 0, from = i * width, at = i * columns + first; j < count; j++)
        values[at + j] = panel[from + j] * factors[j];
    }
  }

  /**
   * Returns the minimum and maximum of each column of a panel. Both start from 0, so the range always
   * includes 0.
   */
  extremes(index: number): { least: Floats; greatest: Floats } {
    const lines = this.#coefficients.fill(0, 0, 2 * this.width);
    const extremes = this.#heap.kernels[`extremes${this.precision.bits}`];
    extremes(this.#addressOf(index), 0, this.rows, this.#heap.at(lines));
    return { least: lines.slice(0, this.width), greatest: lines.slice(this.width, 2 * this.width) };
  }

  #addressOf(index: number): Address {
    return this.#heap.at(this.#values, index * this.rows * this.width);
  }

  #span(from: number, to: number): [q: Address, panels: number, stride: number] {
    return [this.#addressOf(from), to - from, this.rows * LINE];
  }
}
