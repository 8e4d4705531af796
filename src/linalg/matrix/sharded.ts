import { Heap, LINE } from "../kernels/heap.js";
import { type Address, NONE } from "../kernels/signatures.js";
import { ranges, type Team } from "../kernels/team.js";
import type { CsrMatrix } from "./csr.js";
import type { Floats } from "./dense.js";
import type { Precision } from "./precision.js";

/** The capacity of a shard's prefetch list, `Shard.cold`, as a fraction of the shard's matrix entries. */
const COLD_SHARE = 1 / 8;

/** The settings for loading a sparse matrix into a heap. */
export interface LoadSettings {
  /** The number by which every entry is multiplied as it is loaded. */
  readonly factor: number;
  readonly precision: Precision;
  readonly team: Team;
  /** Extra bytes to leave in the heap for the caller's arrays, if they fit. */
  readonly spare: number;
}

/** Consecutive rows of a sparse matrix A in a heap of their own, with buffers for Y = A · X and Z = Aᵀ · Y. */
export interface Shard {
  readonly heap: Heap;
  readonly matrix: CsrMatrix<Floats>;
  readonly x: Floats;
  readonly y: Floats;
  /** Space for each thread's partial sum of Z = Aᵀ · Y, and then for the sum over earlier shards. */
  readonly z: Floats;
  /**
   * The columns of A whose rows of X and Z are prefetched: see `listColdColumns` in
   * kernels/assembly/sparse.ts.
   */
  readonly cold: Address;
}

export function loadShard(slab: CsrMatrix, { factor, precision, team, spare }: LoadSettings): Shard {
  const { rows, columns } = slab;
  const { type, width } = precision;
  const first = slab.rowStarts[0];
  const threads = team.size;
  const size = slab.rowStarts[rows] - first;
  const heap = new Heap(
    size * (5 + type.BYTES_PER_ELEMENT) + rows * (8 + LINE) + (threads + 3) * columns * LINE,
    spare,
  );
  const rowStarts = heap.allocate(Uint32Array, rows + 1);
  const columnIndices = heap.allocate(Uint32Array, size);
  const values = heap.allocate(type, size);
  for (let i = 0; i <= rows; i++) rowStarts[i] = slab.rowStarts[i] - first;
  columnIndices.set(slab.columnIndices.subarray(first, first + size));
  const source = slab.values.subarray(first, first + size);
  if (factor === 1) values.set(source);
  else for (let at = 0; at < size; at++) values[at] = source[at] * factor;
  const panel = (lines: number): Floats => heap.allocate(type, lines * width);
  const [x, y, z] = [columns, rows, (threads + 1) * columns].map(panel);
  const lastUses = heap.at(heap.allocate(Uint32Array, columns));
  const maxCold = Math.floor(size * COLD_SHARE);
  const cold = heap.reserve(4 * (rows + maxCold + 3));
  heap.kernels.listColdColumns(heap.at(rowStarts), heap.at(columnIndices), rows, lastUses, cold, maxCold);
  return { heap, matrix: { rows, columns, rowStarts, columnIndices, values }, x, y, z, cold };
}

/**
 * A CSR matrix split by rows into shards, so that it can be larger than one WebAssembly memory. The product
 * Aᵀ · Y is the sum of the shards' products.
 */
export class ShardedMatrix {
  /** The heap of the last shard, which uses operands allocated there without copying them. */
  readonly heap: Heap;
  readonly #shards: readonly Shard[];
  readonly #loading: LoadSettings;

  constructor(shards: readonly Shard[], loading: LoadSettings) {
    this.heap = shards[shards.length - 1].heap;
    this.#shards = shards;
    this.#loading = loading;
  }

  /** Computes Y = A · X if `x` is given, and then Z = Aᵀ · Y if `z` is given. With both, `y` may be omitted. */
  products(x: Floats | undefined, y: Floats | undefined, z: Floats | undefined): void {
    const { team, precision } = this.#loading;
    let first = 0;
    for (const shard of this.#shards) {
      const { heap, matrix } = shard;
      const { rows, columns } = matrix;
      const { length } = shard.x;
      const csr = [heap.at(matrix.rowStarts), heap.at(matrix.columnIndices), heap.at(matrix.values)] as const;
      const shardY = y?.subarray(first, first + shard.y.length);
      const from = x ? heap.inputAddress(x, shard.x) : NONE;
      const run = (middle: Address): void => {
        const calls = Array.from({ length: team.size }, (_, part) => {
          const sum = z ? heap.at(shard.z, part * length) : NONE;
          return [
            ...csr,
            rows,
            part,
            team.size,
            from,
            middle,
            sum,
            columns,
            x && z ? shard.cold : NONE,
          ] as const;
        });
        team.run(heap, `sparseProducts${precision.bits}`, calls);
      };
      if (shardY && x) heap.withOutputAddress(shardY, shard.y, run);
      else run(shardY ? heap.inputAddress(shardY, shard.y) : NONE);
      // After the first shard, the sum so far is added as if it were one more thread's partial sum.
      if (z && first > 0) shard.z.set(z.subarray(0, length), team.size * length);
      if (z) sumPanels(heap, this.#loading, shard.z, { panels: team.size + Math.sign(first), length }, z);
      first += shard.y.length;
    }
  }
}

/**
 * Adds up the first `panels` blocks of `array`, of `length` entries each, into `sum`. `array` must be in
 * `heap`.
 */
export function sumPanels(
  heap: Heap,
  { team, precision: { bits, width } }: LoadSettings,
  array: Floats,
  { panels, length }: { readonly panels: number; readonly length: number },
  sum: Floats,
): void {
  const lines = length / width;
  heap.withOutputAddress(sum, array.subarray(0, length), (into) => {
    const all = [into, heap.at(array), panels, lines * LINE] as const;
    const calls = ranges(lines, team.size, 1).map((range) => [...all, ...range] as const);
    team.run(heap, `sumPanels${bits}`, calls);
  });
}
