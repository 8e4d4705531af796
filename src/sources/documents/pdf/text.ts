// A PDF holds pieces of text and where to draw them. This puts the words together again.
import { isMarkAfter, isMarkBefore } from "../marks.js";
import { accentedTexts } from "./accents.js";
import { overlaps, type Piece, stepBack } from "./piece.js";

const isRaised = (piece: Piece, line: Piece): boolean =>
  piece.height > 0 &&
  piece.height < 0.9 * line.height &&
  piece.transform[5] - line.transform[5] > 0.15 * line.height;

/** pdf.js sees no space before a piece that stands further left, as a number does in a line from the right. */
const isLeftOf = (piece: Piece, other: Piece): boolean => stepBack(piece, other) < -0.15;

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
    if (isRaised(piece, before) && isMarkAfter(endBefore(i), right)) texts[i] = ` ${right}`;
    else if (isLeftOf(piece, before) && left.trimEnd() === left && right[0] !== " ") texts[i - 1] += " ";
    else if (isRaised(before, piece) && !overlaps(before, piece) && isMarkBefore(left, right))
      texts[i - 1] += " ";
  }
  return texts.map((text, i) => (pieces[i].hasEOL ? `${text}\n` : text)).join("");
}
