import type { WordCounts } from "./word-counter.js";
import { withRoom } from "./word-table.js";

/** Joins the counts of several threads under one numbering of the words, and totals each word. */
export class WordTally {
  readonly words: string[] = [];
  totals: Uint32Array = new Uint32Array(0);
  readonly #numbers: Map<string, number> = new Map();
  /** For each thread, the shared number of each of its words. */
  readonly #renumbering: Map<number, number[]> = new Map();

  /** Renumbers the batch in place. A thread's batches must come in the order in which it counted them. */
  absorb({ thread, newWords, columnIndices, values }: WordCounts): void {
    const shared = this.#renumbering.get(thread) ?? [];
    this.#renumbering.set(thread, shared);
    for (const word of newWords) {
      let number = this.#numbers.get(word);
      if (number === undefined) this.#numbers.set(word, (number = this.words.push(word) - 1));
      shared.push(number);
    }
    const totals = (this.totals = withRoom(this.totals, this.words.length));
    for (let at = 0; at < values.length; at++) {
      const number = shared[columnIndices[at]];
      columnIndices[at] = number;
      totals[number] += values[at];
    }
  }

  /** Frees the words, once they have become terms. */
  release(): void {
    this.words.length = 0;
    this.#numbers.clear();
    this.#renumbering.clear();
  }
}
