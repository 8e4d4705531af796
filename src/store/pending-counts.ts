// The latest counts of the terms whose own blocks are out of date. They are one block of ascending lists, with a pair of a term
// and a number for each of its counts. A write appends one list, and a later list overrides an earlier one.
import type { BlockStore } from "./blocks.js";
import { blockOf, decodeLists, encodePostings, listsIn } from "./lists.js";
import type { TermCounts } from "./term-records.js";

const MOST_LISTS = 16;

export class PendingCounts {
  readonly counts: Map<number, TermCounts> = new Map();
  readonly #blocks: BlockStore;
  #lists: Uint8Array[];

  constructor(blocks: BlockStore, isStored: boolean) {
    this.#blocks = blocks;
    this.#lists = isStored ? listsIn(blocks.get("term-counts", 0)) : [];
    for (const list of this.#lists) {
      const { indices, counts } = decodeLists([list], true);
      let own!: TermCounts;
      for (let at = 0; at < indices.length; at++) {
        if (at > 0 && indices[at] === indices[at - 1]) own.push(counts[at]);
        else this.counts.set(indices[at], (own = [counts[at]]));
      }
    }
  }

  /** Appends the counts of the `changed` terms. Without them, it writes one list of all, which shows nothing of any one document. */
  save(changed?: readonly number[]): void {
    const isWhole = !changed || this.#lists.length === MOST_LISTS;
    const ids: number[] = [];
    const values: number[] = [];
    for (const id of new Uint32Array(isWhole ? [...this.counts.keys()] : changed).sort()) {
      for (const count of this.counts.get(id) as TermCounts) {
        ids.push(id);
        values.push(count);
      }
    }
    const list = encodePostings({ indices: new Uint32Array(ids), counts: new Uint32Array(values) });
    this.#lists = isWhole ? [list] : [...this.#lists, list];
    this.#blocks.put("term-counts", 0, blockOf(this.#lists));
  }
}
