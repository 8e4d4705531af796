// Where a PDF leaves it open whether two runs of letters are one word, the rest of its text decides. Where that does not
// tell either, a soft hyphen joins them, and the word is found whole and by both halves.
import { SOFT_HYPHEN } from "../../text/parts.js";

/** Stands for a space that may be none. It is no character of Unicode. */
export const DOUBTFUL_SPACE = "\ufdd0";

const BROKEN = /(?<![\p{L}\p{N}])([\p{L}\p{N}]+)([-\u00ad\u2010] ?\n|\ufdd0)(?=([\p{L}\p{N}]+))/gu;
const UNSPACED_BREAK =
  /(?<=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー])\n(?=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー])/gu;

const startsAnew = (start: string, end: string): boolean => /\p{Ll}$/u.test(start) && /^\p{Lu}/u.test(end);

export function mendWords(text: string): string {
  const unbroken = text.replace(new RegExp(`(?:${BROKEN.source})+\\3`, "gu"), " ").toLowerCase();
  const words = new Set(unbroken.match(/[\p{L}\p{N}]+/gu));
  const compounds = new Set(
    Array.from(
      unbroken.matchAll(/(?<![\p{L}\p{N}])(?=([\p{L}\p{N}]+-[\p{L}\p{N}]+))/gu),
      (match) => match[1],
    ),
  );
  const hyphenOf = (start: string, end: string, isChain: boolean): string => {
    const [first, second] = [start.toLowerCase(), end.toLowerCase()];
    if (compounds.has(`${first}-${second}`)) return "-";
    if (words.has(first + second)) return "";
    // No word is divided after one letter, at a digit or before a capital; and a chain such as state-of-the-art breaks between its words.
    const isOwn = isChain || /^.$|\d$/.test(start) || /^\d/.test(end) || startsAnew(start, end);
    return isOwn || [first, second].every((half) => half.length > 3 && words.has(half)) ? "-" : SOFT_HYPHEN;
  };
  const spaceOf = (start: string, end: string): string => {
    const [first, second] = [start.toLowerCase(), end.toLowerCase()];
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
