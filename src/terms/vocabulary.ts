import type { Analyser } from "../text/analyser.js";
import { countSpelling, type TermEntry } from "./term.js";
import type { WordTally } from "./word-tally.js";

/** Terms by number: all of them in memory, or the stored ones as they are needed. */
export interface Vocabulary {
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
    this.#ids.set(entry.term, this.entries.length);
    return this.entries.push(entry) - 1;
  }

  edit(id: number): TermEntry {
    return this.entries[id] as TermEntry;
  }
}

/** Enters the words of new text, and returns the term of each. */
export function enterWords(
  vocabulary: Vocabulary,
  { words, terms, totals }: WordTally,
  analyser: Analyser,
): Uint32Array {
  const ids = new Uint32Array(words.length);
  words.forEach((word, number) => {
    const [term, bare, total] = [terms[number], analyser.bare(word), totals[number]];
    const id = vocabulary.find(term);
    if (id !== undefined) countSpelling(vocabulary.edit(id), bare, total);
    ids[number] = id ?? vocabulary.add({ term, frequency: 0, spellings: [[bare, total]] });
  });
  return ids;
}

/** Takes back the spellings of removed text. */
export function withdrawWords(
  vocabulary: Vocabulary,
  { words, terms, totals }: WordTally,
  analyser: Analyser,
): void {
  words.forEach((word, number) => {
    const id = vocabulary.find(terms[number]);
    if (id !== undefined) countSpelling(vocabulary.edit(id), analyser.bare(word), -totals[number]);
  });
}
