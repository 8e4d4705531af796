import { isStopTerm } from "../text/analyser.js";

/** What the index knows of one term. */
export interface TermEntry {
  /** The stem, or the marked stop word. */
  readonly term: string;
  /** The number of rows that hold it. */
  frequency: number;
  /** Each spelling that the corpus has for it, with its count. */
  spellings: [word: string, count: number][];
}

/** Changes the count of one spelling. The commonest spelling stays first, and one that is used up goes. */
export function countSpelling(entry: TermEntry, word: string, change: number): void {
  const { spellings } = entry;
  if (spellings.length === 0 && change > 0) return void (entry.spellings = [[word, change]]);
  const known = spellings.findIndex(([other]) => other === word);
  const count = change + (known < 0 ? 0 : spellings.splice(known, 1)[0][1]);
  const place = spellings.findLastIndex(
    (other) => other[1] > count || (other[1] === count && other[0] < word),
  );
  if (count > 0) spellings.splice(place + 1, 0, [word, count]);
}

/** The real word that people see for a term. */
export function wordOf({ term, spellings }: TermEntry): string {
  return spellings[0]?.[0] ?? term;
}

/** One letter, a number, an ordinal, or a scrap of kana: findable by keyword, but with no meaning of its own. */
function isScrap(word: string): boolean {
  if (/^[a-z]{2}/.test(word)) return false;
  return /^(?:\P{L}*|\d+(?:st|nd|rd|th)|\P{sc=Han}\p{M}*|\p{sc=Hiragana}{2,3})$/u.test(word);
}

/** Whether a term may take part in the SVD. Without a language, only the user's stop words are kept out. */
export function carriesMeaning(term: string, language: string): boolean {
  return !isStopTerm(term) && (language === "none" || !isScrap(term));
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
