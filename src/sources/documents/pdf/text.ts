// Assembles the text of a PDF page. A PDF stores only pieces of text and their positions, so the reading
// order, accents and some spaces must be inferred.
import { isFootnoteMarkAfter, isFootnoteMarkBefore } from "../marks.js";
import { accentedTexts } from "./accents.js";
import { overlaps, type TextItem, stepBack } from "./text-item.js";

/** Returns true if a text item is a superscript: it is smaller than the item `line` beside it, and higher. */
const isSuperscript = (piece: TextItem, line: TextItem): boolean =>
  piece.height > 0 &&
  piece.height < 0.9 * line.height &&
  piece.transform[5] - line.transform[5] > 0.15 * line.height;

/**
 * Returns true if a text item ends clearly to the left of where `other` starts. pdf.js inserts no space when
 * the next item lies further left, as a number does in a right-to-left line.
 */
const isLeftOf = (piece: TextItem, other: TextItem): boolean => stepBack(piece, other) < -0.15;

/**
 * Puts text items in reading order. Some programs draw right-to-left text item by item from the left, so each
 * such run in a line is reversed.
 */
function inReadingOrder(drawn: readonly TextItem[]): TextItem[] {
  const pieces = [...drawn];
  const continuesRun = (at: number): boolean =>
    at < drawn.length &&
    !drawn[at - 1].hasEOL &&
    drawn[at].transform[4] >= drawn[at - 1].transform[4] &&
    Math.abs(drawn[at].transform[5] - drawn[at - 1].transform[5]) < 1 &&
    (drawn[at].dir === "rtl" || !/\p{L}/u.test(drawn[at].str));
  for (let first = 0; first < drawn.length; first++) {
    if (drawn[first].dir !== "rtl") continue;
    let last = first;
    for (let at = first + 1; continuesRun(at); at++) if (drawn[at].dir === "rtl") last = at;
    for (let at = first; at <= last; at++)
      pieces[at] = { ...drawn[first + last - at], hasEOL: drawn[at].hasEOL };
    first = last;
  }
  return pieces;
}

/**
 * Joins the text items of one page, and inserts the spaces that pdf.js misses, such as before a footnote
 * mark.
 */
export function pageText(drawn: readonly TextItem[]): string {
  const pieces = inReadingOrder(drawn);
  const texts = accentedTexts(pieces);
  const endBefore = (i: number): string =>
    texts
      .slice(Math.max(0, i - 3), i)
      .join("")
      .slice(-3);
  for (let i = 1; i < pieces.length; i++) {
    const before = pieces[i - 1];
    const piece = pieces[i];
    const left = texts[i - 1];
    const right = texts[i];
    if (left === "" || right === "" || before.hasEOL) continue;
    if (isSuperscript(piece, before) && isFootnoteMarkAfter(endBefore(i), right)) texts[i] = ` ${right}`;
    else if (isLeftOf(piece, before) && left.trimEnd() === left && right[0] !== " ") texts[i - 1] += " ";
    else if (isSuperscript(before, piece) && !overlaps(before, piece) && isFootnoteMarkBefore(left, right))
      texts[i - 1] += " ";
  }
  return texts.map((text, i) => (pieces[i].hasEOL ? `${text}\n` : text)).join("");
}
