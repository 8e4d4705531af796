import type { CountRows } from "../terms/word-counter.js";
import { type Blocks, groupBy } from "./blocks.js";
import {
  decodeInto,
  decodeList,
  decodeLists,
  EMPTY_LIST,
  encodeLists,
  listCount,
  type PairList,
} from "./pair-lists.js";

const ROWS_PER_BLOCK = 64;

export function listAt({ rowStarts, columnIndices, values }: CountRows, row: number): PairList {
  const [start, end] = [rowStarts[row], rowStarts[row + 1]];
  return { indices: columnIndices.subarray(start, end), counts: values.subarray(start, end) };
}

/** The raw document–term counts, by row. A removed row is empty. */
export class CountStore {
  readonly #blocks: Blocks;
  #rows: number;
  #recent: { number: number; block: Buffer } | undefined;

  constructor(blocks: Blocks, rows: number) {
    this.#blocks = blocks;
    this.#rows = rows;
  }

  row(row: number): PairList {
    const number = Math.floor(row / ROWS_PER_BLOCK);
    if (this.#recent?.number !== number) this.#recent = { number, block: this.#blocks.get("counts", number) };
    return decodeList(this.#recent.block, row % ROWS_PER_BLOCK, false);
  }

  /** The whole matrix, which has `entries` entries. */
  all(entries: number): CountRows {
    const rowStarts = new Uint32Array(this.#rows + 1);
    const room = { indices: new Uint32Array(entries), counts: new Uint32Array(entries) };
    for (let row = 0; row < this.#rows;) {
      const block = this.#blocks.get("counts", row / ROWS_PER_BLOCK);
      for (let list = 0; list < listCount(block); list++, row++) {
        rowStarts[row + 1] = decodeInto(block, list, false, room, rowStarts[row]);
      }
    }
    return { rowStarts, columnIndices: room.indices, values: room.counts };
  }

  append(counts: CountRows): void {
    this.#recent = undefined;
    const rows = counts.rowStarts.length - 1;
    for (let row = 0; row < rows;) {
      const number = Math.floor(this.#rows / ROWS_PER_BLOCK);
      const lists =
        this.#rows % ROWS_PER_BLOCK > 0 ? decodeLists(this.#blocks.get("counts", number), false) : [];
      for (; row < rows && lists.length < ROWS_PER_BLOCK; row++, this.#rows++)
        lists.push(listAt(counts, row));
      this.#blocks.put("counts", number, encodeLists(lists, false));
    }
  }

  /** Empties these rows, and returns what they held. */
  erase(rows: Iterable<number>): PairList[] {
    this.#recent = undefined;
    const erased: PairList[] = [];
    for (const [number, members] of groupBy(rows, (row) => Math.floor(row / ROWS_PER_BLOCK))) {
      const lists = decodeLists(this.#blocks.get("counts", number), false);
      for (const row of members) erased.push(...lists.splice(row % ROWS_PER_BLOCK, 1, EMPTY_LIST));
      this.#blocks.put("counts", number, encodeLists(lists, false));
    }
    return erased;
  }
}
