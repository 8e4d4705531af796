// The corpus's words that a misspelt or unfinished one may stand for.
import type { IndexReader } from "../../model/reader.js";
import type { TermEntry } from "../../terms/term.js";
import { editDistance } from "../../text/distance.js";
import { fold } from "../../text/folding.js";
import { NAME } from "../../text/marks.js";
import { type Listed, listedWith } from "./lexicon.js";

/** Only this many unknown words of a query are looked into, since each takes a pass over the lexicon. */
const MOST_WORDS = 16;
const SUGGESTIONS = 3;
/** This many completions are compared to find the commonest. */
const COMPLETIONS = 200;
/**
 * The letters that a word needs for one edit or a completion, for two edits, and for an edit of its first letter. Without
 * a list of the language's words, a real word may be taken for a mistake, so those limits are Meilisearch's stricter ones.
 */
const LEAST_LETTERS = {
  listed: { oneEdit: 4, twoEdits: 8, firstLetter: 7 },
  unlisted: { oneEdit: 5, twoEdits: 9, firstLetter: 9 },
};
/** Two edits away from a shorter word lies nothing worth suggesting. */
const SHORT = 5;

export interface Suggestion {
  readonly word: string;
  /** Words of the corpus with a near spelling, best first. */
  readonly alternatives: string[];
}

interface Candidate {
  /** As the corpus spells it. */
  readonly word: string;
  readonly form: string;
  /** How often it occurs. */
  readonly count: number;
}

/** Those that are words or names, the commonest first. A stem may be no word. */
export function wordsAmong(reader: IndexReader, listed: readonly Listed[]): Candidate[] {
  const found = new Map<string, Candidate>();
  for (const { term, kind, letters: form } of listed) {
    const { spellings, documentFrequency } = reader.term(reader.findTerm(term) as number) as TermEntry;
    const [word, count = 0] =
      kind === NAME
        ? [form, documentFrequency]
        : (spellings.find(([spelt]) => fold(spelt) === form) ?? [form]);
    if (count > (found.get(form)?.count ?? 0)) found.set(form, { word, form, count });
  }
  return [...found.values()].sort((a, b) => b.count - a.count || (a.form < b.form ? -1 : 1));
}

/** A name has signs or links, and a word has none. Neither stands in for the other. */
function isName(letters: string): boolean {
  return /[-_.$@#+]/.test(letters);
}

export function listedStarting(reader: IndexReader, start: string, most: number): Listed[] {
  return listedWith(
    reader.lexicon(start),
    start,
    (letters) => letters.startsWith(start) && isName(letters) === isName(start),
    most,
  );
}

/** Corrects the words of one query. */
export class Speller {
  readonly #reader: IndexReader;
  /** For each word that has been asked about, the words within one edit, and perhaps those within two. */
  readonly #near: Map<string, Candidate[][]> = new Map();

  constructor(reader: IndexReader) {
    this.#reader = reader;
  }

  /**
   * What a word that the index lacks most likely is: the commonest one edit away or that starts so, else two away. A real
   * word is never corrected. No list has all names, so a name is treated like a word of a language without a list.
   */
  correctionOf(word: string, isProperName: boolean): string | undefined {
    const form = fold(word);
    const hasList = this.#reader.wordList !== undefined && !isProperName;
    const least = hasList ? LEAST_LETTERS.listed : LEAST_LETTERS.unlisted;
    if (form.length < least.oneEdit || !this.#admits(form)) return undefined;
    // Another number is another thing: POL359 is not POL358.
    const digits = (text: string): string => text.replace(/\D/g, "");
    const keepsStart = (other: Candidate): boolean =>
      other.form[0] === form[0] || (hasList && other.form.startsWith(form[1] + form[0]));
    const isFit = (other: Candidate): boolean =>
      digits(other.form) === digits(form) && (form.length >= least.firstLetter || keepsStart(other));
    const edited = this.#wordsNear(form, 1).find(isFit);
    const completed = wordsAmong(this.#reader, listedStarting(this.#reader, form, COMPLETIONS)).find(isFit);
    const best = completed && completed.count > (edited?.count ?? 0) ? completed : edited;
    if (best || form.length < least.twoEdits) return best?.word;
    // Meilisearch counts a wrong first letter as two edits.
    return this.#wordsNear(form, 2).find((other) => isFit(other) && (hasList || keepsStart(other)))?.word;
  }

  suggest(unknown: Iterable<string>): Suggestion[] {
    return [...unknown].flatMap((word) => {
      const form = fold(word);
      if (form.length < 3 || !this.#admits(form)) return [];
      let near = this.#wordsNear(form, 1);
      if (near.length === 0 && form.length > SHORT) near = this.#wordsNear(form, 2);
      const alternatives = near.slice(0, SUGGESTIONS).map((other) => other.word);
      return alternatives.length > 0 ? { word, alternatives } : [];
    });
  }

  #admits(form: string): boolean {
    if (!this.#near.has(form) && this.#near.size < MOST_WORDS && !this.#reader.wordList?.(form))
      this.#near.set(form, []);
    return this.#near.has(form);
  }

  /** The commonest first. */
  #wordsNear(form: string, edits: number): Candidate[] {
    const isNear = (letters: string): boolean =>
      Math.abs(letters.length - form.length) <= edits &&
      editDistance(form, letters, edits) <= edits &&
      isName(letters) === isName(form);
    // One of edits + 1 pieces is whole. With a letter between them, no swap breaks two.
    const step = (form.length + 1) / (edits + 1);
    const pieces = Array.from({ length: edits + 1 }, (_, i) =>
      form.slice(Math.round(i * step), Math.round((i + 1) * step) - 1),
    );
    return ((this.#near.get(form) as Candidate[][])[edits - 1] ??= wordsAmong(
      this.#reader,
      pieces.flatMap((piece) => listedWith(this.#reader.lexicon(), piece, isNear)),
    ));
  }
}
