// Stores up-to-date counts (document frequency and spelling counts) for terms whose entries in the vocabulary
// blocks are stale, so that a small write need not rewrite those blocks. The counts are in one block of
// delta-coded lists, with a (term id, count) pair for each count. A write appends one list or compacts them
// all, and a later list overrides an earlier one.
import type { BlockStore } from "./blocks.js";
import { blockOf, decodeLists, encodePostings, listsIn } from "./varint-lists.js";
import type { TermCounts } from "./term-records.js";

/** The number of appended lists of counts at which the next write compacts them into one. */
const MAX_LISTS = 16;

export class PendingCounts {
  readonly counts: Map<number, TermCounts> = new Map();
  readonly #blocks: BlockStore;
  #lists: Uint8Array[];

  constructor(blocks: BlockStore, isStored: boolean) {
    this.#blocks = blocks;
    this.#lists = isStored ? listsIn(blocks.get("term-counts", 0)) : [];
    for (const list of this.#lists) {
      const { indices, counts } = decodeLists([list], true);
      let termCounts!: TermCounts;
      for (let at = 0; at < indices.length; at++) {
        if (at > 0 && indices[at] === indices[at - 1]) termCounts.push(counts[at]);
        else {
          termCounts = [counts[at]];
          this.counts.set(indices[at], termCounts);
        }
      }
    }
  }

  /**
   * Appends a list with the counts of the `changed` terms. Without `changed`, it compacts all counts into one
   * list, which does not reveal which terms any one document had.
   */
  save(changed?: readonly number[]): void {
    const compacts = !changed || this.#lists.length === MAX_LISTS;
    const ids: number[] = [];
    const values: number[] = [];
    for (const id of new Uint32Array(compacts ? [...this.counts.keys()] : changed).sort()) {
      for (const count of this.counts.get(id) as TermCounts) {
        ids.push(id);
        values.push(count);
      }
    }
    const list = encodePostings({ indices: new Uint32Array(ids), counts: new Uint32Array(values) });
    this.#lists = compacts ? [list] : [...this.#lists, list];
    this.#blocks.put("term-counts", 0, blockOf(this.#lists));
  }
}
