import { isEmoji } from "../text/characters.js";
import { fold } from "../text/folding.js";
import { isStem, isStopTerm } from "../text/marks.js";

/** What a model's own corpus has for a term: its commonest spelling, and the rows that hold it. */
export type BorrowedTerm = readonly [word: string, documentFrequency: number];

/** What the index knows of one term. */
export interface TermEntry {
  /** A stem, or a marked term: see text/marks.ts. */
  readonly term: string;
  /** The number of rows that hold it. */
  documentFrequency: number;
  /** Each spelling that the corpus has for it, with its count. Only a word's own term has any. */
  spellings: [word: string, count: number][];
  /** Set if changes since the fit have left them in another order than the spellings. One that has gone is "". */
  forms?: string[];
  /** Set for a term of a borrowed model, which stays even if no row holds it. */
  readonly borrowed?: BorrowedTerm;
}

/** A term's spellings without their accents. A cell names a form by the first place that it has here. */
export function formsOf({ spellings, forms }: TermEntry): string[] {
  return forms ?? spellings.map(([word]) => fold(word));
}

/** A term's line in the lexicon: itself and its other forms, parted by tabs. */
export function lexiconLine(entry: TermEntry): string {
  const { term, spellings } = entry;
  if (spellings.length === 0 || (spellings.length === 1 && spellings[0][0] === term)) return term;
  return [...new Set([term, ...formsOf(entry)])].filter(Boolean).join("\t");
}

/** Shared by the entries that have none. `countSpelling` replaces it, and never changes it. */
export const NO_SPELLINGS: TermEntry["spellings"] = [];

/** Changes the count of one spelling. The commonest spelling stays first, and one that is used up goes. */
export function countSpelling(entry: TermEntry, word: string, change: number): void {
  const { spellings } = entry;
  if (spellings.length === 0 && change > 0) return void (entry.spellings = [[word, change]]);
  if (spellings[0]?.[0] === word && change > 0) return void (spellings[0][1] += change);
  const known = spellings.findIndex(([other]) => other === word);
  const count = change + (known < 0 ? 0 : spellings.splice(known, 1)[0][1]);
  const place = spellings.findLastIndex(
    (other) => other[1] > count || (other[1] === count && other[0] < word),
  );
  if (count > 0) spellings.splice(place + 1, 0, [word, count]);
}

/** The real word that people see for a term. */
export function wordOf({ term, spellings, borrowed }: TermEntry): string {
  return spellings[0]?.[0] ?? borrowed?.[0] ?? term;
}

/** One letter, a number, an ordinal, or a scrap of kana: findable by keyword, but with no meaning of its own. */
function isScrap(word: string): boolean {
  if (/^[a-z]{2}/.test(word) || isEmoji(word)) return false;
  return /^(?:\P{L}*|\d+(?:st|nd|rd|th)|\P{sc=Han}\p{M}*|\p{sc=Hiragana}{2,3})$/u.test(word);
}

/** Whether a term may take part in the SVD. Without a language, only the user's stop words are kept out. */
export function carriesMeaning(term: string, language: string): boolean {
  return isStem(term) && (language === "none" || !isScrap(term));
}

/** What a term counts towards. A scrap and a word are stems, and only a word may take part in the SVD. */
export const NOTHING = 0;
export const STOP_WORD = 1;
export const SCRAP = 2;
export const WORD = 3;

export function roleOf(term: string, language: string): number {
  if (isStem(term)) return carriesMeaning(term, language) ? WORD : SCRAP;
  return isStopTerm(term) ? STOP_WORD : NOTHING;
}

/**
 * Whether a term reads as a word in a list. A lone Chinese character is as often a piece of one, and so is
 * a pair that the dictionary has made of such a piece and a particle.
 */
export function isReadable(entry: TermEntry): boolean {
  const word = wordOf(entry);
  return (
    !isScrap(word) && !/^(?:\p{sc=Han}|[的了才是]\p{sc=Han}|\p{sc=Han}{1,2}[的了在是有上中下])$/u.test(word)
  );
}

/** The place of a spelling's form among a term's. If they are listed, a new one is added. */
export function placeOfForm(entry: TermEntry, word: string): number {
  const { spellings, forms } = entry;
  if (!forms && spellings[0][0] === word) return 0;
  const form = fold(word);
  if (!forms) return spellings.findIndex((spelt) => fold(spelt[0]) === form);
  return forms.includes(form) ? forms.indexOf(form) : forms.push(form) - 1;
}
