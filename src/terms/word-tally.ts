import type { WordCounts } from "./word-counter.js";

/** One thread's counts, with the terms of its new words under the analysis that is expected. */
export interface AnalysedCounts extends WordCounts {
  readonly thread: number;
  readonly newTerms: string[];
}

/** Joins the counts of several threads under one numbering, and totals each word. Threads list their words apart. */
export class WordTally {
  words: string[] = [];
  totals: Uint32Array = new Uint32Array(0);
  /** The distinct terms, numbered as they were met, and the number of each word's. */
  terms: Map<string, number> = new Map();
  termOfWord: number[] = [];
  /** For each thread, the shared number of each of its words. */
  readonly #renumbering: Map<number, number[]> = new Map();

  /** At least this many distinct words have been met. */
  get distinct(): number {
    return Math.max(this.terms.size, ...Array.from(this.#renumbering.values(), ({ length }) => length));
  }

  /** Renumbers the batch in place. A thread's batches must come in the order in which it counted them. */
  absorb({ thread, newWords, newTerms, columnIndices, values }: AnalysedCounts): void {
    const shared = this.#renumbering.get(thread) ?? [];
    this.#renumbering.set(thread, shared);
    for (let i = 0; i < newWords.length; i++) {
      shared.push(this.words.push(newWords[i]) - 1);
      this.termOfWord.push(this.#numberOf(newTerms[i]));
    }
    if (this.totals.length < this.words.length) {
      const larger = new Uint32Array(2 * this.words.length);
      larger.set(this.totals);
      this.totals = larger;
    }
    renumberAndTotal(columnIndices, values, shared, this.totals);
  }

  /** Gives the words other terms. */
  analyseAgain(termOf: (word: string) => string): void {
    this.terms = new Map();
    this.termOfWord = this.words.map((word) => this.#numberOf(termOf(word)));
  }

  /** Frees the words, once they have been entered. */
  release(): void {
    this.words = [];
    this.termOfWord = [];
    this.terms.clear();
    this.#renumbering.clear();
  }

  #numberOf(term: string): number {
    let number = this.terms.get(term);
    if (number === undefined) this.terms.set(term, (number = this.terms.size));
    return number;
  }
}

function renumberAndTotal(
  indices: Uint32Array,
  counts: Uint32Array,
  numbers: readonly number[],
  totals: Uint32Array,
): void {
  for (let at = 0; at < counts.length; at++) totals[(indices[at] = numbers[indices[at]])] += counts[at];
}
