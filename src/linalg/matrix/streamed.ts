import { Heap, LINE } from "../kernels/heap.js";
import { NONE } from "../kernels/signatures.js";
import { type CsrMatrix, slabsOf } from "./csr.js";
import type { Floats } from "./dense.js";
import type { Precision } from "./precision.js";

/**
 * The default number of entries, and of rows, buffered for one kernel call. The buffer is large because each
 * call also costs a pass over the whole result, however few rows it covers.
 */
const DEFAULT_CAPACITY = 2 ** 22;

/**
 * Computes Aᵀ · A · X for a sparse matrix that is streamed in slabs (blocks of consecutive rows). Memory use
 * does not grow with the rows.
 */
export class StreamedGram {
  readonly columns: number;
  readonly precision: Precision;
  readonly #heap: Heap;
  readonly #starts: Uint32Array;
  readonly #indices: Uint32Array;
  readonly #values: Floats;
  readonly #x: Floats;
  /** The running sum of Aᵀ · A · X, followed by the product for the latest batch of rows. */
  readonly #z: Floats;
  #rows: number = 0;

  constructor(columns: number, precision: Precision, capacity: number = DEFAULT_CAPACITY) {
    const { type, width } = precision;
    const entries = Math.max(capacity, columns);
    const heap = new Heap(4 * capacity + 12 * entries + 3 * columns * LINE);
    this.#heap = heap;
    this.columns = columns;
    this.precision = precision;
    this.#starts = heap.allocate(Uint32Array, capacity + 1);
    this.#indices = heap.allocate(Uint32Array, entries);
    this.#values = heap.allocate(type, entries);
    this.#x = heap.allocate(type, columns * width);
    this.#z = heap.allocate(type, 2 * columns * width);
  }

  /** Returns Aᵀ · A · X, where `slabs` yields A's rows in blocks. The next call overwrites the returned array. */
  multiply(slabs: Iterable<CsrMatrix>, x: Floats): Floats {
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
