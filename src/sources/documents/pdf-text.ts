// A PDF holds pieces of text and where to draw them. This puts the words together again.
import { SOFT_HYPHEN } from "../../text/parts.js";
import { isMarkAfter, isMarkBefore } from "./marks.js";

/** As pdf.js gives it. The last two numbers of `transform` are where its baseline starts. */
export interface Piece {
  readonly str: string;
  readonly dir: string;
  readonly transform: readonly number[];
  readonly width: number;
  readonly height: number;
  readonly hasEOL: boolean;
}

/** The accents that are drawn by themselves, and the combining mark of each. */
const [ACCENTS, COMBINING] = [
  "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~",
  "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303",
];

const overlaps = (a: Piece, b: Piece): boolean =>
  a.transform[4] + a.width - b.transform[4] > 0.1 * b.height &&
  Math.abs(a.transform[5] - b.transform[5]) < b.height / 2;

const isRaised = (piece: Piece, line: Piece): boolean =>
  piece.height > 0 &&
  piece.height < 0.9 * line.height &&
  piece.transform[5] - line.transform[5] > 0.15 * line.height;

function accented(letter: string, accent: string): string {
  return (letter.replace("ı", "i") + COMBINING[ACCENTS.indexOf(accent)]).normalize();
}

/** Some programs draw right-to-left text piece by piece from the left. Each such stretch of a line is turned round. */
function inReadingOrder(drawn: readonly Piece[]): Piece[] {
  const pieces = [...drawn];
  const goesOn = (at: number): boolean =>
    at < drawn.length &&
    !drawn[at - 1].hasEOL &&
    drawn[at].transform[4] >= drawn[at - 1].transform[4] &&
    Math.abs(drawn[at].transform[5] - drawn[at - 1].transform[5]) < 1 &&
    (drawn[at].dir === "rtl" || !/\p{L}/u.test(drawn[at].str));
  for (let first = 0; first < drawn.length; first++) {
    if (drawn[first].dir !== "rtl") continue;
    let last = first;
    for (let at = first + 1; goesOn(at); at++) if (drawn[at].dir === "rtl") last = at;
    for (let at = first; at <= last; at++)
      pieces[at] = { ...drawn[first + last - at], hasEOL: drawn[at].hasEOL };
    first = last;
  }
  return pieces;
}

export function pageText(drawn: readonly Piece[]): string {
  const pieces = inReadingOrder(drawn);
  const texts = pieces.map(({ str }) => str);
  for (let i = 1; i < pieces.length; i++) {
    const [before, piece, left, right] = [pieces[i - 1], pieces[i], texts[i - 1], texts[i]];
    if (left === "" || right === "" || before.hasEOL) continue;
    // TeX draws an accent, and steps back to draw its letter. Under a tall letter, the accent comes second.
    if (overlaps(before, piece) && ACCENTS.includes(left.slice(-1)) && /^\p{L}/u.test(right))
      [texts[i - 1], texts[i]] = [left.slice(0, -1), accented(right[0], left.slice(-1)) + right.slice(1)];
    else if (overlaps(before, piece) && ACCENTS.includes(right[0]) && /\p{L}$/u.test(left) && !isDrawnOver(i))
      [texts[i - 1], texts[i]] = [left.slice(0, -1) + accented(left.slice(-1), right[0]), right.slice(1)];
    else if (
      isRaised(piece, before) &&
      isMarkAfter(
        texts
          .slice(Math.max(0, i - 3), i)
          .join("")
          .slice(-3),
        right,
      )
    )
      texts[i] = ` ${right}`;
    else if (isRaised(before, piece) && !overlaps(before, piece) && isMarkBefore(left, right))
      texts[i - 1] += " ";
  }
  return texts.map((text, i) => (pieces[i].hasEOL ? `${text}\n` : text)).join("");

  /** Whether a piece is an accent alone, which the next one is drawn under. */
  function isDrawnOver(i: number): boolean {
    return texts[i].length === 1 && i + 1 < pieces.length && overlaps(pieces[i], pieces[i + 1]);
  }
}

const BROKEN = /(?<![\p{L}\p{N}])([\p{L}\p{N}]+)[-\u00ad\u2010] ?\n(?=([\p{L}\p{N}]+))/gu;
const UNSPACED_BREAK =
  /(?<=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー])\n(?=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー])/gu;

/**
 * Joins the words that a line end broke. The rest of the text says whether the hyphen is the word's own. Where it does
 * not, a soft hyphen takes its place, and the word is found whole and by both halves.
 */
export function mendWords(text: string): string {
  const unbroken = text.replace(new RegExp(`${BROKEN.source}\\2`, "gu"), " ").toLowerCase();
  const words = new Set(unbroken.match(/[\p{L}\p{N}]+/gu));
  const compounds = new Set(
    Array.from(
      unbroken.matchAll(/(?<![\p{L}\p{N}])(?=([\p{L}\p{N}]+-[\p{L}\p{N}]+))/gu),
      (match) => match[1],
    ),
  );
  const jointOf = (start: string, end: string, isChain: boolean): string => {
    const [first, second] = [start.toLowerCase(), end.toLowerCase()];
    if (compounds.has(`${first}-${second}`)) return "-";
    if (words.has(first + second)) return "";
    // No word is divided after one letter, at a digit or before a capital; and a chain such as state-of-the-art breaks between its words.
    const isOwn =
      isChain || /^.$|\d$/.test(start) || /^\d/.test(end) || (/\p{Ll}$/u.test(start) && /^\p{Lu}/u.test(end));
    return isOwn || [first, second].every((half) => half.length > 3 && words.has(half)) ? "-" : SOFT_HYPHEN;
  };
  return text
    .replace(
      BROKEN,
      (_, start: string, end: string, at: number) =>
        start + jointOf(start, end, text[at - 1] === "-" && words.has(start.toLowerCase())),
    )
    .replace(UNSPACED_BREAK, "");
}
