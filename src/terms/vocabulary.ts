import type { Analyser } from "../text/analyser.js";
import { countSpelling, type TermEntry } from "./term.js";
import type { WordTally } from "./word-tally.js";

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
