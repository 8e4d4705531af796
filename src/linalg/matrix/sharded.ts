import { Heap, LINE } from "../kernels/heap.js";
import { type Address, NONE } from "../kernels/signatures.js";
import { ranges, type Team } from "../kernels/team.js";
import type { CsrMatrix } from "./csr.js";
import type { Floats } from "./dense.js";
import type { Precision } from "./precision.js";

/** The list of cold columns has room for this share of the entries. */
const COLD_SHARE = 1 / 8;

/** How a matrix is to be loaded: its entries times `factor`, in a heap with `spare` bytes to lend if it can have them. */
export interface Loading {
  readonly factor: number;
  readonly precision: Precision;
  readonly team: Team;
  readonly spare: number;
}

/** Consecutive rows of a matrix in a heap of their own, with the panels that their products need. */
export interface Shard {
  readonly heap: Heap;
  readonly matrix: CsrMatrix<Floats>;
  readonly x: Floats;
  readonly y: Floats;
  /** One Z panel for each thread, and one more. */
  readonly z: Floats;
  /** The list of its cold columns: see assembly/sparse.ts. */
  readonly cold: Address;
}

export function loadShard(slab: CsrMatrix, { factor, precision, team, spare }: Loading): Shard {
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
  const mostCold = Math.floor(size * COLD_SHARE);
  const cold = heap.reserve(4 * (rows + mostCold + 3));
  heap.kernels.listColdColumns(heap.at(rowStarts), heap.at(columnIndices), rows, lastUses, cold, mostCold);
  return { heap, matrix: { rows, columns, rowStarts, columnIndices, values }, x, y, z, cold };
}

/** A CSR matrix cut by rows, so that it can outgrow one WebAssembly memory: Aᵀ·Y is a sum over shards. */
export class ShardedMatrix {
  /** The last shard's. Panels that lie in it are not copied for that shard. */
  readonly heap: Heap;
  readonly #shards: readonly Shard[];
  readonly #loading: Loading;

  constructor(shards: readonly Shard[], loading: Loading) {
    this.heap = shards[shards.length - 1].heap;
    this.#shards = shards;
    this.#loading = loading;
  }

  /** Y = A · X if X is given; then Z = Aᵀ · Y if Z is given. With both, Y may be left out. */
  products(x: Floats | undefined, y: Floats | undefined, z: Floats | undefined): void {
    const { team, precision } = this.#loading;
    let first = 0;
    for (const shard of this.#shards) {
      const { heap, matrix } = shard;
      const { rows, columns } = matrix;
      const { length } = shard.x;
      const csr = [heap.at(matrix.rowStarts), heap.at(matrix.columnIndices), heap.at(matrix.values)] as const;
      const own = y?.subarray(first, first + shard.y.length);
      const from = x ? heap.reading(x, shard.x) : NONE;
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
      if (own && x) heap.writing(own, shard.y, run);
      else run(own ? heap.reading(own, shard.y) : NONE);
      // The sum over earlier shards joins in as one more panel.
      if (z && first > 0) shard.z.set(z.subarray(0, length), team.size * length);
      if (z) sumPanels(heap, this.#loading, shard.z, { panels: team.size + Math.sign(first), length }, z);
      first += shard.y.length;
    }
  }
}

/** Adds up the panels, of `length` entries each, at the start of an array of this heap. */
export function sumPanels(
  heap: Heap,
  { team, precision: { bits, width } }: Loading,
  array: Floats,
  { panels, length }: { readonly panels: number; readonly length: number },
  sum: Floats,
): void {
  const lines = length / width;
  heap.writing(sum, array.subarray(0, length), (into) => {
    const all = [into, heap.at(array), panels, lines * LINE] as const;
    const calls = ranges(lines, team.size, 1).map((range) => [...all, ...range] as const);
    team.run(heap, `sumPanels${bits}`, calls);
  });
}
