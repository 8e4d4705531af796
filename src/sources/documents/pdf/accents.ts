// TeX draws an accent, and steps back to draw its letter. Under a tall letter, the accent comes second.
import { overlaps, type Piece, stepBack } from "./piece.js";
import { DOUBTFUL_SPACE } from "./words.js";

/** The accents that are drawn by themselves, and the combining mark of each. */
const ACCENTS = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~";
const COMBINING =
  "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303";

/** To centre an accent over a letter this wide, TeX first steps on by so much that pdf.js may put a space there. */
const WIDE_STEP = 0.43;

function accented(letter: string, accent: string): string {
  return (letter.replace("ı", "i") + COMBINING[ACCENTS.indexOf(accent)]).normalize();
}

/** The text of each piece, with every accent on its letter. */
export function accentedTexts(pieces: readonly Piece[]): string[] {
  const texts = pieces.map(({ str }) => str);
  const isOver = (i: number): boolean =>
    i < pieces.length &&
    !pieces[i - 1].hasEOL &&
    texts[i - 1] !== "" &&
    texts[i] !== "" &&
    overlaps(pieces[i - 1], pieces[i]);
  /** For each step back, the texts that end in a space before an accent. None, once that step has come with no space. */
  const spaced = new Map<number, number[] | undefined>();
  for (let i = 1; i < pieces.length; i++) {
    if (!isOver(i)) continue;
    const left = texts[i - 1];
    const right = texts[i];
    if (ACCENTS.includes(left.slice(-1)) && /^\p{L}/u.test(right)) {
      texts[i - 1] = left.slice(0, -1);
      texts[i] = accented(right[0], left.slice(-1)) + right.slice(1);
      const step = Math.round(100 * stepBack(pieces[i - 1], pieces[i])) / 100;
      const last = left.length === 1 && i > 1 ? i - 2 : i - 1;
      if (!spaced.has(step)) spaced.set(step, []);
      if (/\p{L} $/u.test(texts[last].slice(-2))) spaced.get(step)?.push(last);
      else if (last === i - 1 && /\p{L}/u.test(texts[last].slice(-1))) spaced.set(step, undefined);
    } else if (ACCENTS.includes(right[0]) && /\p{L}$/u.test(left) && !(right.length === 1 && isOver(i + 1))) {
      texts[i - 1] = left.slice(0, -1) + accented(left.slice(-1), right[0]);
      texts[i] = right.slice(1);
    }
  }
  for (const [step, places = []] of spaced)
    if (step > WIDE_STEP) for (const at of places) texts[at] = texts[at].slice(0, -1) + DOUBTFUL_SPACE;
  return texts;
}
