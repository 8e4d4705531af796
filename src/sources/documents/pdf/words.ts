// Where a PDF leaves it open whether two runs of letters are one word, the rest of its text decides. Where that does not
// tell either, a soft hyphen joins them, and the word is found whole and by both halves.
import { SOFT_HYPHEN } from "../../../text/parts.js";

/** Stands for a space that may be none. It is no character of Unicode. */
export const DOUBTFUL_SPACE = "\ufdd0";

/** The number at the foot of a page is no half of a word. */
const BROKEN =
  /(?<![\p{L}\p{N}])([\p{L}\p{N}]+)([-\u00ad\u2010] ?\n|\ufdd0)(?!\d+(?:\f|$))(?=([\p{L}\p{N}]+))/gu;
const UNSPACED = "[\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}ー]";
/** In Chinese or Japanese: a line's end, and the space after a lone character, which is only set wide. */
const UNSPACED_BREAK = new RegExp(
  `(?:\\n(?<=${UNSPACED}\\n)| (?<=(?<!${UNSPACED})${UNSPACED} ))(?=${UNSPACED})`,
  "gu",
);
const WORD = /[\p{L}\p{N}]+/gu;

const withoutBroken = (text: string): string =>
  text.replace(new RegExp(`(?:${BROKEN.source})+\\3`, "gu"), " ").toLowerCase();

const startsAnew = (start: string, end: string): boolean => /\p{Ll}$/u.test(start) && /^\p{Lu}/u.test(end);

/** A half that only footnotes or the page's number follow, and the first word in lower case below the next page's header. */
const FIRST_HALF = /(?<!\p{L})(\p{L}+)-(?=\n[\d*†‡]|\n?$)/gu;
const SECOND_HALF = /^((?:[^\p{Ll}\n].{0,120}\n){0,2})((\p{Ll}+)\p{P}?) ?/u;
const FOOT_LENGTH = 1000;

/** Brings the end of a word that a page's end broke to its start. A word in its own right may head a table instead. */
function joinPages(typed: readonly string[]): string {
  const pages = [...typed];
  const uses = new Map<string, number>();
  for (const word of withoutBroken(typed.join("\f")).match(WORD) ?? [])
    uses.set(word, (uses.get(word) ?? 0) + 1);
  for (let at = 1; at < pages.length; at++) {
    const page = pages[at - 1];
    const next = SECOND_HALF.exec(pages[at]);
    const last = [...page.matchAll(FIRST_HALF)].at(-1);
    if (!next || !last || page.length - last.index > FOOT_LENGTH) continue;
    const [taken, header, ending, half] = next;
    if ((uses.get(half) ?? 0) > 1 && !uses.has(last[1].toLowerCase() + half)) continue;
    const end = last.index + last[0].length;
    pages[at - 1] = `${page.slice(0, end)}\n${ending}${page.slice(end)}`;
    pages[at] = header + pages[at].slice(taken.length);
  }
  return pages.join("\f");
}

/** The text of the pages, which form feeds part. */
export function mendWords(pages: readonly string[]): string {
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
    // No word is divided after one letter, at a digit or before a capital; and a chain such as state-of-the-art breaks between its words.
    const isOwn = isChain || /^.$|\d$/.test(start) || /^\d/.test(end) || startsAnew(start, end);
    return isOwn || [first, second].every((half) => half.length > 3 && words.has(half)) ? "-" : SOFT_HYPHEN;
  };
  const spaceOf = (start: string, end: string): string => {
    const first = start.toLowerCase();
    const second = end.toLowerCase();
    if (words.has(first + second)) return "";
    const isOwn = startsAnew(start, end) || (first.length > 1 && words.has(first)) || words.has(second);
    return isOwn ? " " : SOFT_HYPHEN;
  };
  return text
    .replace(
      BROKEN,
      (_, start: string, joint: string, end: string, at: number) =>
        start +
        (joint === DOUBTFUL_SPACE
          ? spaceOf(start, end)
          : hyphenOf(start, end, text[at - 1] === "-" && words.has(start.toLowerCase()))),
    )
    .replace(UNSPACED_BREAK, "");
}
