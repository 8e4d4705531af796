import { Heap, LINE } from "../kernels/heap.js";
import { type Address, NONE } from "../kernels/signatures.js";
import { ranges, type Team } from "../kernels/team.js";
import type { CsrMatrix } from "./csr.js";
import type { Floats } from "./dense.js";
import type { Precision } from "./precision.js";

const SHARD_ROWS = 2 ** 23;

/** Consecutive rows of a matrix in a heap of their own, with the panels that their products need. */
interface Shard {
  readonly heap: Heap;
  readonly firstRow: number;
  readonly csr: readonly [starts: Address, indices: Address, values: Address, rows: number];
  readonly x: Floats;
  readonly y: Floats;
  /** One line, and one Z panel, for each thread. */
  readonly lines: Floats;
  readonly z: Floats;
}

/** A tall CSR matrix cut by rows, so that it can outgrow one WebAssembly memory: Aᵀ·A·X is a sum over shards. */
export class ShardedMatrix {
  readonly #shards: Shard[] = [];
  readonly #columns: number;
  readonly #precision: Precision;
  readonly #team: Team;

  constructor(matrix: CsrMatrix, unit: number, precision: Precision, team: Team, shardEntries: number) {
    this.#columns = matrix.columns;
    this.#precision = precision;
    this.#team = team;
    const { rows, rowStarts } = matrix;
    for (let from = 0, to = 1; from < rows; from = to++) {
      while (to < rows && to - from < SHARD_ROWS && rowStarts[to + 1] - rowStarts[from] <= shardEntries) to++;
      this.#shards.push(this.#load(matrix, unit, from, to));
    }
  }

  /** Y = A · X if X is given; then Z = Aᵀ · Y if Z is given. With both, Y may be left out. */
  products(x: Floats | undefined, y: Floats | undefined, z: Floats | undefined): void {
    const { width, bits } = this.#precision;
    const columns = this.#columns;
    const stride = columns * LINE;
    for (const shard of this.#shards) {
      const own = y?.subarray(shard.firstRow * width, shard.firstRow * width + shard.y.length);
      if (x) shard.x.set(x.subarray(0, shard.x.length));
      else if (own) shard.y.set(own);
      const { heap } = shard;
      const threads = this.#team.size;
      const calls = Array.from({ length: threads }, (_, thread) => {
        const [into, step] = own ? [heap.at(shard.y), LINE] : [heap.at(shard.lines, 4 * thread * width), 0];
        const sum = z ? heap.at(shard.z, thread * shard.x.length) : NONE;
        const from = x ? heap.at(shard.x) : NONE;
        return [...shard.csr, thread, threads, from, into, step, sum, columns] as const;
      });
      this.#team.run(heap, `sparseProducts${bits}`, calls);
      if (x) own?.set(shard.y);
      if (!z) continue;
      // The sum over earlier shards joins in as one more panel.
      const earlier = shard.firstRow > 0;
      if (earlier) shard.z.set(z.subarray(0, shard.x.length), calls.length * shard.x.length);
      const panels = calls.length + Number(earlier);
      const sums = ranges(columns, threads, 1).map(
        (range) => [heap.at(shard.z), panels, stride, ...range] as const,
      );
      this.#team.run(heap, `sumPanels${bits}`, sums);
      z.set(shard.z.subarray(0, shard.x.length));
    }
  }

  #load(matrix: CsrMatrix, unit: number, from: number, to: number): Shard {
    const { type, width } = this.#precision;
    const threads = this.#team.size;
    const [first, rows, columns] = [matrix.rowStarts[from], to - from, matrix.columns];
    const size = matrix.rowStarts[to] - first;
    const heap = new Heap(
      size * (4 + type.BYTES_PER_ELEMENT) + rows * (4 + LINE) + (threads + 2) * columns * LINE,
    );
    const starts = heap.allocate(Uint32Array, rows + 1);
    const indices = heap.allocate(Uint32Array, size);
    const values = heap.allocate(type, size);
    for (let i = 0; i <= rows; i++) starts[i] = matrix.rowStarts[from + i] - first;
    indices.set(matrix.columnIndices.subarray(first, first + size));
    const [source, factor] = [matrix.values, 1 / unit];
    for (let at = 0; at < size; at++) values[at] = source[first + at] * factor;

    const csr = [heap.at(starts), heap.at(indices), heap.at(values), rows] as const;
    const panel = (lines: number): Floats => heap.allocate(type, lines * width);
    const [x, y, lines, z] = [columns, rows, 4 * threads, (threads + 1) * columns].map(panel);
    return { heap, firstRow: from, csr, x, y, lines, z };
  }
}
