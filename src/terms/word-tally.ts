import type { WordCounts } from "./word-counter.js";
import { withRoom } from "./word-table.js";

/** One thread's counts, with the terms of its new words under the analysis that is expected. */
export interface AnalysedCounts extends WordCounts {
  readonly thread: number;
  readonly newTerms: string[];
}

/** Joins the counts of several threads under one numbering, and totals each word. Threads list their words apart. */
export class WordTally {
  words: string[] = [];
  terms: string[] = [];
  totals: Uint32Array = new Uint32Array(0);
  /** For each thread, the shared number of each of its words. */
  readonly #renumbering: Map<number, number[]> = new Map();

  /** At least this many distinct words have been met. */
  get distinct(): number {
    return Math.max(0, ...Array.from(this.#renumbering.values(), ({ length }) => length));
  }

  /** Renumbers the batch in place. A thread's batches must come in the order in which it counted them. */
  absorb({ thread, newWords, newTerms, columnIndices, values }: AnalysedCounts): void {
    const shared = this.#renumbering.get(thread) ?? [];
    this.#renumbering.set(thread, shared);
    for (let i = 0; i < newWords.length; i++) {
      shared.push(this.words.push(newWords[i]) - 1);
      this.terms.push(newTerms[i]);
    }
    const totals = (this.totals = withRoom(this.totals, this.words.length));
    for (let at = 0; at < values.length; at++) {
      const number = shared[columnIndices[at]];
      columnIndices[at] = number;
      totals[number] += values[at];
    }
  }

  /** Frees the words, once they have been entered. */
  release(): void {
    [this.words, this.terms] = [[], []];
    this.#renumbering.clear();
  }
}
