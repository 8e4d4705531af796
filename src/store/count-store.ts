import type { CountList } from "../model/reader.js";
import type { CountRows } from "../terms/counts.js";
import { type BlockStore, groupBy } from "./blocks.js";
import {
  blockOf,
  decodeInto,
  decodeLists,
  encodeBlock,
  listAt,
  listIn,
  listsIn,
  NO_BYTES,
} from "./varint-lists.js";
import type { BoundedCache } from "./bounded-cache.js";

const ROWS_PER_BLOCK = 64;

/** Stores the unweighted document–term count matrix by row (the forward index). A removed row is left empty. */
export class CountStore {
  rows: number;
  readonly #blocks: BlockStore;
  readonly #cache: BoundedCache<Buffer>;

  constructor(blocks: BlockStore, rows: number) {
    this.#blocks = blocks;
    this.#cache = blocks.cacheOf("counts");
    this.rows = rows;
  }

  row(row: number): CountList {
    return decodeLists(
      [listIn(this.#cache.get(Math.floor(row / ROWS_PER_BLOCK)), row % ROWS_PER_BLOCK)],
      false,
    );
  }

  /**
   * Decodes the rows from `first` to the end as a CSR matrix. `entries` is an upper bound on their number of
   * entries, and sizes the arrays.
   */
  from(first: number, entries: number): CountRows {
    const rowStarts = new Uint32Array(this.rows - first + 1);
    const output = { indices: new Uint32Array(entries), counts: new Uint32Array(entries) };
    let block: Buffer | undefined;
    for (let i = 0, row = first; row < this.rows; i++, row++) {
      if (!block || row % ROWS_PER_BLOCK === 0)
        block = this.#blocks.get("counts", Math.floor(row / ROWS_PER_BLOCK));
      rowStarts[i + 1] = decodeInto(listIn(block, row % ROWS_PER_BLOCK), false, output, rowStarts[i]);
    }
    return { rowStarts, columnIndices: output.indices, values: output.counts };
  }

  append(counts: CountRows): void {
    this.#cache.clear();
    const rows = counts.rowStarts.length - 1;
    for (let row = 0; row < rows;) {
      const number = Math.floor(this.rows / ROWS_PER_BLOCK);
      const filled = this.rows % ROWS_PER_BLOCK;
      const length = Math.min(rows - row, ROWS_PER_BLOCK - filled);
      const lists = Array.from({ length }, () => listAt(counts, row++));
      const block = encodeBlock(lists, false);
      const earlier = filled > 0 && listsIn(this.#blocks.get("counts", number));
      this.#blocks.put("counts", number, earlier ? blockOf([...earlier, ...listsIn(block)]) : block);
      this.rows += length;
    }
  }

  erase(rows: Iterable<number>): void {
    this.#cache.clear();
    for (const [number, members] of groupBy(rows, (row) => Math.floor(row / ROWS_PER_BLOCK))) {
      const lists = listsIn(this.#blocks.get("counts", number));
      for (const row of members) lists[row % ROWS_PER_BLOCK] = NO_BYTES;
      this.#blocks.put("counts", number, blockOf(lists));
    }
  }
}
