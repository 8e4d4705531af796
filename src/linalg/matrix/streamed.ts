import { Heap, LINE } from "../kernels/heap.js";
import { NONE } from "../kernels/signatures.js";
import { type CsrMatrix, slabsOf } from "./csr.js";
import type { Floats } from "./dense.js";
import type { Precision } from "./precision.js";

/** The entries, and the rows, that are gathered for one call of the kernel. Each call costs a pass over a panel. */
const ROOM = 2 ** 22;

/** Aᵀ · A · X for a matrix that passes by in slabs of rows, in a memory that does not grow with it. */
export class StreamedGram {
  readonly columns: number;
  readonly precision: Precision;
  readonly #heap: Heap;
  readonly #starts: Uint32Array;
  readonly #indices: Uint32Array;
  readonly #values: Floats;
  readonly #x: Floats;
  /** The sum so far, and then the latest product. */
  readonly #z: Floats;
  #rows: number = 0;

  constructor(columns: number, precision: Precision, room: number = ROOM) {
    const { type, width } = precision;
    const entries = Math.max(room, columns);
    const heap = (this.#heap = new Heap(4 * room + 12 * entries + 3 * columns * LINE));
    this.columns = columns;
    this.precision = precision;
    this.#starts = heap.allocate(Uint32Array, room + 1);
    this.#indices = heap.allocate(Uint32Array, entries);
    this.#values = heap.allocate(type, entries);
    this.#x = heap.allocate(type, columns * width);
    this.#z = heap.allocate(type, 2 * columns * width);
  }

  /** Valid until the next call. */
  of(slabs: Iterable<CsrMatrix>, x: Floats): Floats {
    const starts = this.#starts;
    const indices = this.#indices;
    const values = this.#values;
    this.#x.set(x);
    this.#rows = 0;
    const sum = this.#z.subarray(0, x.length).fill(0);
    for (const slab of slabs) {
      for (const { rows, rowStarts } of slabsOf(slab, indices.length, starts.length - 1)) {
        const from = rowStarts[0];
        const to = rowStarts[rows];
        if (starts[this.#rows] + to - from > indices.length || this.#rows + rows >= starts.length)
          this.#flush();
        const first = starts[this.#rows];
        indices.set(slab.columnIndices.subarray(from, to), first);
        values.set(slab.values.subarray(from, to), first);
        for (let i = 1; i <= rows; i++) starts[++this.#rows] = first + rowStarts[i] - from;
      }
    }
    this.#flush();
    return sum;
  }

  #flush(): void {
    const heap = this.#heap;
    const { columns, precision } = this;
    const csr = [heap.at(this.#starts), heap.at(this.#indices), heap.at(this.#values)] as const;
    const sum = heap.at(this.#z);
    const latest = heap.at(this.#z, this.#x.length);
    heap.kernels[`sparseProducts${precision.bits}`](
      ...csr,
      this.#rows,
      0,
      1,
      heap.at(this.#x),
      NONE,
      latest,
      columns,
      NONE,
    );
    heap.kernels[`sumPanels${precision.bits}`](sum, sum, 2, columns * LINE, 0, columns);
    this.#rows = 0;
  }
}
