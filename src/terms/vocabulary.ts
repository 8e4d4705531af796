import type { Analyser } from "../text/analyser.js";
import { countSpelling, type TermEntry } from "./term.js";
import type { WordCounts } from "./word-counter.js";

/** Terms by number: all of them in memory, or the stored ones as they are needed. */
export interface Vocabulary {
  /** Need not find a term that `add` has added. */
  find(term: string): number | undefined;
  /** Adds a term that is not there, and returns its number. */
  add(entry: TermEntry): number;
  /** The entry, to be changed in place. */
  edit(id: number): TermEntry;
}

/** A whole vocabulary in memory. A gap in the entries is the number of a term that has gone. */
export class MemoryVocabulary implements Vocabulary {
  readonly entries: (TermEntry | undefined)[];
  readonly #ids: Map<string, number> = new Map();

  constructor(entries: (TermEntry | undefined)[]) {
    this.entries = entries;
    entries.forEach((entry, id) => entry && this.#ids.set(entry.term, id));
  }

  find(term: string): number | undefined {
    return this.#ids.get(term);
  }

  add(entry: TermEntry): number {
    return this.entries.push(entry) - 1;
  }

  edit(id: number): TermEntry {
    return this.entries[id] as TermEntry;
  }
}

/** Enters the terms of new text, as yet without their spellings, and returns the term of each word. */
export function enterTerms(vocabulary: Vocabulary, { terms, termOfWord }: WordTally): Uint32Array {
  const ids: number[] = [];
  for (const term of terms.keys())
    ids.push(vocabulary.find(term) ?? vocabulary.add({ term, frequency: 0, spellings: [] }));
  return new Uint32Array(termOfWord).map((term) => ids[term]);
}

/** Adds the spellings of new text to their terms, or takes back those of removed text. */
export function countSpellings(
  vocabulary: Vocabulary,
  { words, totals }: WordTally,
  ids: ArrayLike<number | undefined>,
  analyser: Analyser,
  sign: 1 | -1,
): void {
  for (let word = 0; word < words.length; word++) {
    const id = ids[word];
    if (id !== undefined) countSpelling(vocabulary.edit(id), analyser.bare(words[word]), sign * totals[word]);
  }
}

export function withdrawSpellings(vocabulary: Vocabulary, tally: WordTally, analyser: Analyser): void {
  const ids = Array.from(tally.terms.keys(), (term) => vocabulary.find(term));
  countSpellings(
    vocabulary,
    tally,
    tally.termOfWord.map((term) => ids[term]),
    analyser,
    -1,
  );
}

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
