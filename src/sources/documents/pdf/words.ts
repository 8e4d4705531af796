// Rejoins the words that a PDF breaks at line ends and page ends (dehyphenation). The spelling in the rest of
// the document decides whether two runs of letters are one word. If that does not settle it, a soft hyphen
// joins them, so that the word is found both whole and by its halves.
import { SOFT_HYPHEN } from "../../../text/parts.js";

/** A placeholder for a space that may not be real. U+FDD0 is a Unicode noncharacter, so real text lacks it. */
export const DOUBTFUL_SPACE = "\ufdd0";

/**
 * Matches a word that may be broken by a hyphen at a line end (`exam-\nple`) or by `DOUBTFUL_SPACE`, and
 * captures the first half, the break and the second half. A page number at the foot of a page is not a second
 * half.
 */
const BROKEN_WORD =
  /(?<![\p{L}\p{N}])([\p{L}\p{N}]+)([-\u00ad\u2010] ?\n|\ufdd0)(?!\d+(?:\f|$))(?=([\p{L}\p{N}]+))/gu;
const UNSPACED = "[\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}ー]";
/**
 * Matches white space that does not separate words in Chinese or Japanese: a line break between two
 * characters, or the space after a lone character in widely spaced text, as in "目 次".
 */
const UNSPACED_BREAK = new RegExp(
  `(?:\\n(?<=${UNSPACED}\\n)| (?<=(?<!${UNSPACED})${UNSPACED} ))(?=${UNSPACED})`,
  "gu",
);
const WORD = /[\p{L}\p{N}]+/gu;

/**
 * Lower-cases a text and removes each word that may be split in two, as by a hyphen at a line end (see
 * `BROKEN_WORD`), so that its halves are not counted as words.
 */
const withoutBroken = (text: string): string =>
  text.replace(new RegExp(`(?:${BROKEN_WORD.source})+\\3`, "gu"), " ").toLowerCase();

/** Returns true if `start` ends in a small letter and `end` begins with a capital, as "non" and "English" do. */
const startsNewWord = (start: string, end: string): boolean => /\p{Ll}$/u.test(start) && /^\p{Lu}/u.test(end);

/**
 * Matches the first half of a word that a page end may have broken, such as `exam-`. Only the end of the
 * page, or a line that starts like a footnote or a page number, may follow it.
 */
const FIRST_HALF = /(?<!\p{L})(\p{L}+)-(?=\n[\d*†‡]|\n?$)/gu;
/**
 * Matches the second half of a word that a page end broke, such as `ple,`: the first word in lower case on a
 * page, below at most two header lines. Captures the header, the half with its punctuation, and the half.
 */
const SECOND_HALF = /^((?:[^\p{Ll}\n].{0,120}\n){0,2})((\p{Ll}+)\p{P}?) ?/u;
/**
 * A word is rejoined across a page end only if its first half is within this many characters of the end of
 * the page, which leaves room for footnotes.
 */
const MAX_FOOTER_LENGTH = 1000;

/**
 * Joins pages with form feeds, and moves the second half of a word that a page end split back to its first
 * half. A second half that also occurs elsewhere as a word may be a table's heading instead, so it moves only
 * if the joined word occurs in the text too.
 */
function joinPages(rawPages: readonly string[]): string {
  const pages = [...rawPages];
  const wordCounts = new Map<string, number>();
  for (const word of withoutBroken(rawPages.join("\f")).match(WORD) ?? [])
    wordCounts.set(word, (wordCounts.get(word) ?? 0) + 1);
  for (let at = 1; at < pages.length; at++) {
    const page = pages[at - 1];
    const next = SECOND_HALF.exec(pages[at]);
    const last = [...page.matchAll(FIRST_HALF)].at(-1);
    if (!next || !last || page.length - last.index > MAX_FOOTER_LENGTH) continue;
    const [taken, header, ending, half] = next;
    if ((wordCounts.get(half) ?? 0) > 1 && !wordCounts.has(last[1].toLowerCase() + half)) continue;
    const end = last.index + last[0].length;
    pages[at - 1] = `${page.slice(0, end)}\n${ending}${page.slice(end)}`;
    pages[at] = header + pages[at].slice(taken.length);
  }
  return pages.join("\f");
}

/**
 * Joins the pages of a PDF with form feeds, and repairs the words that line ends, page ends or false spaces
 * broke.
 */
export function rejoinWords(pages: readonly string[]): string {
  const text = joinPages(pages);
  const unbroken = withoutBroken(text);
  const words = new Set(unbroken.match(WORD));
  const compounds = new Set(
    Array.from(
      unbroken.matchAll(/(?<![\p{L}\p{N}])(?=([\p{L}\p{N}]+-[\p{L}\p{N}]+))/gu),
      (match) => match[1],
    ),
  );
  const hyphenOf = (start: string, end: string, isChain: boolean): string => {
    const first = start.toLowerCase();
    const second = end.toLowerCase();
    if (compounds.has(`${first}-${second}`)) return "-";
    if (words.has(first + second)) return "";
    // The hyphen is part of the spelling if it follows a single letter, is beside a digit or precedes a
    // capital, since typesetters do not hyphenate there. Nor do they add hyphens to a chain like
    // state-of-the-art.
    const isReal = isChain || /^.$|\d$/.test(start) || /^\d/.test(end) || startsNewWord(start, end);
    return isReal || [first, second].every((half) => half.length > 3 && words.has(half)) ? "-" : SOFT_HYPHEN;
  };
  const spaceOf = (start: string, end: string): string => {
    const first = start.toLowerCase();
    const second = end.toLowerCase();
    if (words.has(first + second)) return "";
    const isReal = startsNewWord(start, end) || (first.length > 1 && words.has(first)) || words.has(second);
    return isReal ? " " : SOFT_HYPHEN;
  };
  return text
    .replace(
      BROKEN_WORD,
      (_, start: string, separator: string, end: string, at: number) =>
        start +
        (separator === DOUBTFUL_SPACE
          ? spaceOf(start, end)
          : hyphenOf(start, end, text[at - 1] === "-" && words.has(start.toLowerCase()))),
    )
    .replace(UNSPACED_BREAK, "");
}
