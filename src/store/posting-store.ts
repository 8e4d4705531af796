import type { CountRows } from "../terms/word-counter.js";
import { type Blocks, groupBy } from "./blocks.js";
import { listAt } from "./count-store.js";
import { decodeList, decodeLists, EMPTY_LIST, encodeLists, listBytes, type PairList } from "./pair-lists.js";

/**
 * The counts again, by term. Term t is list ⌊t / buckets⌋ of block t mod buckets: the commonest terms have
 * the lowest numbers, so no two of their long lists share a block.
 */
export class PostingStore {
  readonly #blocks: Blocks;
  readonly #buckets: number;

  constructor(blocks: Blocks, buckets: number) {
    this.#blocks = blocks;
    this.#buckets = buckets;
  }

  /** The rows that hold a term, ascending, with its count in each. */
  of(term: number): PairList {
    return decodeList(
      this.#blocks.get("postings", term % this.#buckets),
      Math.floor(term / this.#buckets),
      true,
    );
  }

  packed(term: number): Uint8Array {
    return listBytes(this.#blocks.get("postings", term % this.#buckets), Math.floor(term / this.#buckets));
  }

  /** The length of every term's list. */
  lengths(terms: number): Uint32Array {
    const lengths = new Uint32Array(terms);
    for (let bucket = 0; bucket < this.#buckets; bucket++) {
      decodeLists(this.#blocks.get("postings", bucket), true).forEach(({ indices }, place) => {
        lengths[bucket + place * this.#buckets] = indices.length;
      });
    }
    return lengths;
  }

  /** Writes every list, from the transposed counts. */
  writeAll(byTerm: CountRows): void {
    for (let bucket = 0; bucket < this.#buckets; bucket++) {
      const lists: PairList[] = [];
      for (let term = bucket; term < byTerm.rowStarts.length - 1; term += this.#buckets)
        lists.push(listAt(byTerm, term));
      this.#blocks.put("postings", bucket, encodeLists(lists, true));
    }
  }

  /** Replaces the lists of these terms by what `change` makes of them. */
  update(terms: Iterable<number>, change: (term: number, list: PairList) => PairList): void {
    for (const [bucket, members] of groupBy(terms, (term) => term % this.#buckets)) {
      const lists = decodeLists(this.#blocks.get("postings", bucket), true);
      for (const term of members) {
        const place = Math.floor(term / this.#buckets);
        while (lists.length <= place) lists.push(EMPTY_LIST);
        lists[place] = change(term, lists[place]);
      }
      this.#blocks.put("postings", bucket, encodeLists(lists, true));
    }
  }
}
