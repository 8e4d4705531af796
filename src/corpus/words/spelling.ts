// Spelling correction and prefix completion against the corpus's own words, by edit distance and frequency.
import type { IndexReader } from "../../model/reader.js";
import type { TermEntry } from "../../terms/term.js";
import { editDistance } from "../../text/distance.js";
import { fold } from "../../text/folding.js";
import { NAME } from "../../text/marks.js";
import { type LexiconEntry, entriesContaining } from "./lexicon.js";

/**
 * The maximum number of unknown words in a query that are spell-checked, since each takes a pass over the
 * lexicon.
 */
const MAX_CHECKED_WORDS = 16;
const MAX_SUGGESTIONS = 3;
/** The maximum number of completions of a prefix that are compared to find the commonest. */
const MAX_COMPLETIONS = 200;
/**
 * The minimum length of a word for a correction by one edit or by completion, by two edits, and by an edit of
 * its first letter. `listed` applies if the language has a list of its real words. Without one, a real word
 * could be taken for a mistake, so the `unlisted` limits are Meilisearch's stricter ones.
 */
const MIN_LETTERS = {
  listed: { oneEdit: 4, twoEdits: 8, firstLetter: 7 },
  unlisted: { oneEdit: 5, twoEdits: 9, firstLetter: 9 },
};
/** The maximum length of a word whose suggestions are limited to one edit, since two would change it too much. */
const SHORT_WORD_LENGTH = 5;

/** Spelling suggestions for a word that the index lacks. */
export interface Suggestion {
  /** The word that was not found. */
  readonly word: string;
  /** Up to three words of the corpus with a similar spelling, commonest first. */
  readonly alternatives: string[];
}

interface Candidate {
  /** The word as the corpus spells it. */
  readonly word: string;
  /** The word without case or accents. */
  readonly form: string;
  /** The number of occurrences of the word, or for a compound name such as `max_size` its document frequency. */
  readonly count: number;
}

/**
 * Returns the lexicon entries that occur in the corpus as words or compound names (`max_size`), commonest
 * first. A stem that is not itself a word is dropped.
 */
export function wordsAmong(reader: IndexReader, listed: readonly LexiconEntry[]): Candidate[] {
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

/**
 * Returns true for a name that contains punctuation, such as `max_size`. A name is never corrected or
 * completed to a plain word, nor the reverse.
 */
function isName(letters: string): boolean {
  return /[-_.$@#+]/.test(letters);
}

/**
 * Returns up to `limit` terms and spellings that begin with `start`, and are compound names only if it is
 * one.
 */
export function entriesWithPrefix(reader: IndexReader, start: string, limit: number): LexiconEntry[] {
  return entriesContaining(
    reader.lexicon(start),
    start,
    (letters) => letters.startsWith(start) && isName(letters) === isName(start),
    limit,
  );
}

/** Corrects the spelling of the words of one query, and suggests alternatives. */
export class Speller {
  readonly #reader: IndexReader;
  /** A cache of candidates for each checked word: those within one edit and, once needed, those within two. */
  readonly #near: Map<string, Candidate[][]> = new Map();

  constructor(reader: IndexReader) {
    this.#reader = reader;
  }

  /**
   * Returns the likeliest correction of a word that the index lacks: the commonest word that is one edit away
   * or that completes it, or else the commonest two edits away. A word in the language's word list is never
   * corrected. No list has all proper names, so those get the stricter limits of a language without a list.
   */
  correctionOf(word: string, isProperName: boolean): string | undefined {
    const form = fold(word);
    const hasList = this.#reader.wordList !== undefined && !isProperName;
    const minLetters = hasList ? MIN_LETTERS.listed : MIN_LETTERS.unlisted;
    if (form.length < minLetters.oneEdit || !this.#mayCheck(form)) return undefined;
    // A correction must keep the digits, since POL359 and POL358 are different things.
    const digits = (text: string): string => text.replace(/\D/g, "");
    const keepsStart = (other: Candidate): boolean =>
      other.form[0] === form[0] || (hasList && other.form.startsWith(form[1] + form[0]));
    const isAcceptable = (other: Candidate): boolean =>
      digits(other.form) === digits(form) && (form.length >= minLetters.firstLetter || keepsStart(other));
    const edited = this.#wordsNear(form, 1).find(isAcceptable);
    const completed = wordsAmong(this.#reader, entriesWithPrefix(this.#reader, form, MAX_COMPLETIONS)).find(
      isAcceptable,
    );
    const best = completed && completed.count > (edited?.count ?? 0) ? completed : edited;
    if (best || form.length < minLetters.twoEdits) return best?.word;
    // Without a word list, a wrong first letter counts as two edits, as in Meilisearch, which leaves none for
    // a second mistake.
    return this.#wordsNear(form, 2).find((other) => isAcceptable(other) && (hasList || keepsStart(other)))
      ?.word;
  }

  suggest(unknown: Iterable<string>): Suggestion[] {
    return [...unknown].flatMap((word) => {
      const form = fold(word);
      if (form.length < 3 || !this.#mayCheck(form)) return [];
      let near = this.#wordsNear(form, 1);
      if (near.length === 0 && form.length > SHORT_WORD_LENGTH) near = this.#wordsNear(form, 2);
      const alternatives = near.slice(0, MAX_SUGGESTIONS).map((other) => other.word);
      return alternatives.length > 0 ? { word, alternatives } : [];
    });
  }

  /**
   * Returns true if a word may be spell-checked: the language's word list lacks it, and it is among the first
   * `MAX_CHECKED_WORDS` such words.
   */
  #mayCheck(form: string): boolean {
    if (!this.#near.has(form) && this.#near.size < MAX_CHECKED_WORDS && !this.#reader.wordList?.(form))
      this.#near.set(form, []);
    return this.#near.has(form);
  }

  /**
   * Returns the corpus's words within `edits` edits of `form`, commonest first. They are names with
   * punctuation, such as `max_size`, only if `form` is one.
   */
  #wordsNear(form: string, edits: number): Candidate[] {
    const isNear = (letters: string): boolean =>
      Math.abs(letters.length - form.length) <= edits &&
      editDistance(form, letters, edits) <= edits &&
      isName(letters) === isName(form);
    // By the pigeonhole principle, one of edits + 1 pieces of the word is unchanged. A letter is skipped
    // between the pieces, so that one transposition cannot change two of them.
    const step = (form.length + 1) / (edits + 1);
    const pieces = Array.from({ length: edits + 1 }, (_, i) =>
      form.slice(Math.round(i * step), Math.round((i + 1) * step) - 1),
    );
    const cached = this.#near.get(form) as Candidate[][];
    return (cached[edits - 1] ??= wordsAmong(
      this.#reader,
      pieces.flatMap((piece) => entriesContaining(this.#reader.lexicon(), piece, isNear)),
    ));
  }
}
