import { isEmoji } from "../text/characters.js";
import { fold } from "../text/folding.js";
import { isStem, isStopTerm } from "../text/marks.js";

/** For a model that was fitted on another corpus: a term's display word and document frequency in that corpus. */
export type BorrowedTerm = readonly [word: string, documentFrequency: number];

export interface TermEntry {
  /** The term itself: a stem such as `invoic`, or a prefixed term such as `_the` (see text/marks.ts). */
  readonly term: string;
  /** The number of passages that contain the term. */
  documentFrequency: number;
  /**
   * The term's spellings in the corpus with their numbers of occurrences, commonest first: for example
   * [["running", 5], ["runs", 2]]. Extra terms, such as word parts and compound names, have none.
   */
  spellings: [word: string, count: number][];
  /**
   * The term's forms (unaccented spellings), in the order of their bits in the count matrix: see cell.ts.
   * Present only if changes since the fit have made that order differ from that of `spellings`. A form that
   * no longer occurs is "".
   */
  forms?: string[];
  /** Present if the term came with a model fitted on another corpus. It is kept even if no passage has it. */
  readonly borrowed?: BorrowedTerm;
}

/**
 * Returns a term's forms, which are its spellings without accents. A count cell refers to a form by the index
 * of its first occurrence in this list.
 */
export function formsOf({ spellings, forms }: TermEntry): string[] {
  return forms ?? spellings.map(([word]) => fold(word));
}

/** Returns a term's line in the vocabulary list: the term and its other unaccented spellings, tab-separated. */
export function lexiconLine(entry: TermEntry): string {
  const { term, spellings } = entry;
  if (spellings.length === 0 || (spellings.length === 1 && spellings[0][0] === term)) return term;
  return [...new Set([term, ...formsOf(entry)])].filter(Boolean).join("\t");
}

/** An empty list shared by all entries without spellings. `countSpelling` replaces it and never mutates it. */
export const NO_SPELLINGS: TermEntry["spellings"] = [];

/**
 * Adds `change`, which may be negative, to the count of one of a term's spellings. The spellings stay sorted
 * commonest first, and one whose count reaches zero is removed.
 */
export function countSpelling(entry: TermEntry, word: string, change: number): void {
  const { spellings } = entry;
  if (spellings.length === 0 && change > 0) {
    entry.spellings = [[word, change]];
    return;
  }
  if (spellings[0]?.[0] === word && change > 0) {
    spellings[0][1] += change;
    return;
  }
  const known = spellings.findIndex(([other]) => other === word);
  const count = change + (known < 0 ? 0 : spellings[known][1]);
  if (known >= 0) spellings.splice(known, 1);
  const place = spellings.findLastIndex(
    (other) => other[1] > count || (other[1] === count && other[0] < word),
  );
  if (count > 0) spellings.splice(place + 1, 0, [word, count]);
}

/** Returns the word that users see for a term, normally its commonest spelling: "invoice" for `invoic`. */
export function wordOf({ term, spellings, borrowed }: TermEntry): string {
  return spellings[0]?.[0] ?? borrowed?.[0] ?? term;
}

/**
 * True if the word is a single letter, a number, an ordinal or a short hiragana fragment. Keyword search
 * finds such words, but they have no meaning of their own.
 */
function isFragment(word: string): boolean {
  if (/^[a-z]{2}/.test(word) || isEmoji(word)) return false;
  return /^(?:\P{L}*|\d+(?:st|nd|rd|th)|\P{sc=Han}\p{M}*|\p{sc=Hiragana}{2,3})$/u.test(word);
}

/**
 * True if the term is eligible for the SVD: a stem with no prefix that is not a number, a single letter or a
 * similar fragment. With the language "none", fragments are eligible too.
 */
export function carriesMeaning(term: string, language: string): boolean {
  return isStem(term) && (language === "none" || !isFragment(term));
}

/** `roleOf` returns this for a prefixed term (see text/marks.ts) that does not count as a word of the text. */
export const NON_WORD = 0;
/** `roleOf` returns this for a stop word in a document's text or title. */
export const STOP_WORD = 1;
/** `roleOf` returns this for a stem that adds to a passage's length but is left out of the SVD, like a number. */
export const FRAGMENT = 2;
/** `roleOf` returns this for a stem that adds to a passage's length and is eligible for the SVD. */
export const WORD = 3;

/** Classifies a term by how it is counted. Any result from `FRAGMENT` up means a stem with no prefix. */
export function roleOf(term: string, language: string): number {
  if (isStem(term)) return carriesMeaning(term, language) ? WORD : FRAGMENT;
  return isStopTerm(term) ? STOP_WORD : NON_WORD;
}

/**
 * True if the term is fit to show in a list of words. This excludes numbers and single letters. It also
 * excludes a lone Chinese character, or one that the segmenter has joined to a particle, since these are
 * often fragments of a word.
 */
export function isReadable(entry: TermEntry): boolean {
  const word = wordOf(entry);
  return (
    !isFragment(word) &&
    !/^(?:\p{sc=Han}|[的了才是]\p{sc=Han}|\p{sc=Han}{1,2}[的了在是有上中下])$/u.test(word)
  );
}

/**
 * Returns the index in `formsOf(entry)` of a spelling without its accents. If the entry has an explicit
 * `forms` list that lacks it, it is appended.
 */
export function indexOfForm(entry: TermEntry, word: string): number {
  const { spellings, forms } = entry;
  if (!forms && spellings[0][0] === word) return 0;
  const form = fold(word);
  if (!forms) return spellings.findIndex((spelt) => fold(spelt[0]) === form);
  if (!forms.includes(form)) forms.push(form);
  return forms.indexOf(form);
}
