import type { Analyser } from "../text/analyser.js";
import { spelling } from "../text/folding.js";
import { BODY, fieldOf, NAME } from "../text/marks.js";
import { COUNT, formBit, withForms } from "./cell.js";
import type { WordTerms } from "./counts.js";
import type { BatchSegments } from "./segmenter.js";
import { countSpelling, NO_SPELLINGS, placeOfForm, type TermEntry } from "./term.js";
import type { WordCounts } from "./word-counter.js";

/** Terms by number: new ones in memory, or the stored ones as they are needed. */
export interface Vocabulary {
  /** Need not find a term that `add` has added. */
  find(term: string): number | undefined;
  /** Adds a term that is not there, and returns its number. */
  add(entry: TermEntry): number;
  /** The entry, to be changed in place. */
  edit(id: number): TermEntry;
}

/** A new vocabulary, in memory. */
export class MemoryVocabulary implements Vocabulary {
  readonly entries: TermEntry[] = [];

  find(): undefined {
    return undefined;
  }

  add(entry: TermEntry): number {
    return this.entries.push(entry) - 1;
  }

  edit(id: number): TermEntry {
    return this.entries[id];
  }
}

export interface EnteredTerms extends WordTerms {
  /** The number of one of these terms, until the tally is released. */
  readonly idOf: (term: string) => number | undefined;
}

/** Enters the terms of new text, with their spellings, and returns the terms and the form of each word. */
export function enterTerms(vocabulary: Vocabulary, tally: WordTally, analyser: Analyser): EnteredTerms {
  const ids: number[] = [];
  for (const term of tally.terms.keys())
    ids.push(vocabulary.find(term) ?? vocabulary.add({ term, frequency: 0, spellings: NO_SPELLINGS }));
  const spelt = countSpellings(vocabulary, tally, ids, analyser, 1);
  const { starts, terms, forms, extra } = tally.wordTerms();
  for (let at = 0; at < terms.length; at++) terms[at] = ids[terms[at]];
  for (let i = 0; i < spelt.length; i++) {
    const word = spelt[i];
    if (word !== undefined)
      forms[i] = withForms(formBit(placeOfForm(vocabulary.edit(terms[starts[i]]), word)));
  }
  return { starts, terms, forms, extra, idOf: (term) => ids[tally.terms.get(term) ?? -1] };
}

/** Takes back the spellings of removed text. */
export function withdrawSpellings(vocabulary: Vocabulary, tally: WordTally, analyser: Analyser): void {
  const ids = Array.from(tally.terms.keys(), (term) => vocabulary.find(term));
  countSpellings(vocabulary, tally, ids, analyser, -1);
}

/** Returns the spelling of each word that was counted. A name has none. */
function countSpellings(
  vocabulary: Vocabulary,
  { words, totals, starts, termsOfWords }: WordTally,
  ids: readonly (number | undefined)[],
  analyser: Analyser,
  sign: 1 | -1,
): (string | undefined)[] {
  return words.map((marked, word) => {
    const id = ids[termsOfWords[starts[word]]];
    const typed = fieldOf(marked) === BODY ? marked : marked.slice(1);
    if (id === undefined || typed[0] === NAME || totals[word] === 0) return undefined;
    const spelt = analyser.bare(spelling(typed));
    countSpelling(vocabulary.edit(id), spelt, sign * totals[word]);
    return spelt;
  });
}

/** One thread's counts, with the terms of its new words under the analysis that is expected. */
export interface AnalysedCounts extends WordCounts, BatchSegments {
  readonly thread: number;
  /** Those of one word after another, and where each word's end. */
  readonly newTerms: string[];
  readonly termEnds: Uint32Array;
}

/** Joins the counts of several threads under one numbering, and totals each word. Threads list their words apart. */
export class WordTally {
  words: string[] = [];
  totals: Uint32Array = new Uint32Array(0);
  /** The distinct terms, numbered as they were met, and each word's: see WordTerms. */
  terms: Map<string, number> = new Map();
  starts: number[] = [0];
  termsOfWords: number[] = [];
  /** For each thread, the shared number of each of its words. */
  readonly #renumbering: Map<number, number[]> = new Map();

  /** At least this many distinct words have been met. */
  get distinct(): number {
    return Math.max(this.terms.size, ...Array.from(this.#renumbering.values(), ({ length }) => length));
  }

  /** Renumbers the batch in place. A thread's batches must come in the order in which it counted them. */
  absorb({ thread, newWords, newTerms, termEnds, columnIndices, values }: AnalysedCounts): void {
    const shared = this.#renumbering.get(thread) ?? [];
    this.#renumbering.set(thread, shared);
    for (let i = 0, at = 0; i < newWords.length; i++) {
      shared.push(this.words.push(newWords[i]) - 1);
      for (; at < termEnds[i]; at++) this.termsOfWords.push(this.#numberOf(newTerms[at]));
      this.starts.push(this.termsOfWords.length);
    }
    if (this.totals.length < this.words.length) {
      const larger = new Uint32Array(2 * this.words.length);
      larger.set(this.totals);
      this.totals = larger;
    }
    renumberAndTotal(columnIndices, values, shared, this.totals);
  }

  /** Gives the words other terms. */
  analyseAgain(analyser: Analyser): void {
    [this.terms, this.starts, this.termsOfWords] = [new Map<string, number>(), [0], []];
    for (const word of this.words) {
      for (const term of analyser.termsOf(word)) this.termsOfWords.push(this.#numberOf(term));
      this.starts.push(this.termsOfWords.length);
    }
  }

  /** By the tally's own numbers of the terms, and as yet without forms. */
  wordTerms(): WordTerms {
    const starts = new Uint32Array(this.starts);
    let extra = 0;
    for (let word = 0; word < this.words.length; word++)
      extra += this.totals[word] * (starts[word + 1] - starts[word] - 1);
    return {
      starts,
      terms: new Uint32Array(this.termsOfWords),
      forms: new Uint32Array(this.words.length),
      extra,
    };
  }

  /** Each word's own term, with the times that the word occurs. */
  *uses(): Generator<[term: string, count: number]> {
    const terms = [...this.terms.keys()];
    for (let word = 0; word < this.words.length; word++)
      yield [terms[this.termsOfWords[this.starts[word]]], this.totals[word]];
  }

  /** Frees the words, once they have been entered. */
  release(): void {
    this.words = [];
    [this.starts, this.termsOfWords] = [[0], []];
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
  for (let at = 0; at < counts.length; at++)
    totals[(indices[at] = numbers[indices[at]])] += counts[at] & COUNT;
}
