import { Heap, LINE, roundUp } from "../kernels/heap.js";
import type { Address, Arguments, KernelName } from "../kernels/signatures.js";
import { ranges, type Team } from "../kernels/team.js";
import { type DenseMatrix, type Floats, zeros, zeros32 } from "./dense.js";
import type { Precision } from "./precision.js";

/** Lines of scratch that a part of `combine` works in: 128 KiB, which stays in the second-level cache. */
const SCRATCH_LINES = 2048;
/** Parts for each thread, so that one that is held up delays the others little. */
const PARTS_PER_THREAD = 4;

const scratchLinesFor = (count: number): number => Math.max(SCRATCH_LINES, 4 * count);
const partsFor = ({ size }: Team): number => (size === 1 ? 1 : size * PARTS_PER_THREAD);

/** A tall matrix Q, stored as panels in a heap, with its threaded products. Rows are padded with zeros. */
export class Panels {
  /** The padded number of rows: a whole number of panel widths. */
  readonly rows: number;
  readonly width: number;
  readonly precision: Precision;
  readonly #heap: Heap;
  readonly #team: Team;
  readonly #values: Floats;
  readonly #coefficients: Floats;
  readonly #parts: { range: [from: number, to: number]; sums: Float64Array; scratch: Address }[];

  /** The bytes that `count` panels need at most. */
  static bytes(rows: number, count: number, { width }: Precision): number {
    return count * LINE * (roundUp(rows, width) + count * width);
  }

  /** The heap that they take, with the room that their products work in. */
  static heapBytes(rows: number, count: number, precision: Precision, team: Team): number {
    const perPart = count * precision.width ** 2 * 8 + (scratchLinesFor(count) + 2) * LINE;
    return Panels.bytes(rows, count, precision) + partsFor(team) * perPart;
  }

  /** They lie in the `sharedHeap` heap if that has room. */
  constructor(rows: number, count: number, precision: Precision, team: Team, sharedHeap?: Heap) {
    const { width, type } = precision;
    this.rows = roundUp(rows, width);
    this.width = width;
    this.precision = precision;
    this.#team = team;
    const parts = ranges(this.rows, partsFor(team), 32);
    const bytes = Panels.heapBytes(rows, count, precision, team);
    const heap = (this.#heap = sharedHeap?.hasRoom(bytes) ? sharedHeap : new Heap(bytes));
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

  /** [Q_from … Q_(to−1)]ᵀ · Q_target. */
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

  /** Replaces the panels from `target` on by [Q_from … Q_(to−1)] · C. The last one is filled up with zeros. */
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

  /** Q_target += Q_source · diag(factors). */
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

  /** Runs a kernel on each range of rows. It is given the panels' addresses, that of a copy of `shared`, and scratch. */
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

  /** Copies a matrix into the first panels. */
  write({ rows, columns, values }: DenseMatrix<Floats>): void {
    for (let first = 0, { width } = this; first < columns; first += width) {
      const panel = this.panel(first / width);
      const used = Math.min(width, columns - first);
      for (let i = 0; i < rows; i++)
        for (let j = 0; j < used; j++) panel[i * width + j] = values[i * columns + first + j];
    }
  }

  /** The first `rows` rows, with a column for each factor, times that. */
  read(rows: number, factors: Float64Array): DenseMatrix<Float32Array> {
    const result = zeros32(rows, factors.length);
    for (let first = 0; first < factors.length; first += this.width)
      this.copyTo(first / this.width, factors.subarray(first, first + this.width), result, first);
    return result;
  }

  /** Copies the columns of one panel that have a factor, times that, to a matrix's columns from `first` on. */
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

  /** The least and the greatest entry of each column of a panel, zero included. */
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
