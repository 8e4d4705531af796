// Joins the accents that a PDF draws as separate glyphs to their letters. TeX draws an accent, and then moves
// back to draw its letter. For an accent under a tall letter, the letter comes first.
import { overlaps, type TextItem, stepBack } from "./text-item.js";
import { DOUBTFUL_SPACE } from "./words.js";

/** The spacing accents that a PDF may draw as separate glyphs. */
const ACCENTS = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~";
/** The Unicode combining mark for each character of `ACCENTS`, in the same order. */
const COMBINING =
  "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303";

/**
 * A space before an accented letter may be marked `DOUBTFUL_SPACE` only if the letter starts more than this
 * fraction of the font size before the end of its accent, as a wide letter does. To centre an accent over a
 * wide letter, TeX first moves forward so far that pdf.js may insert a false space.
 */
const WIDE_STEP = 0.43;

function accented(letter: string, accent: string): string {
  return (letter.replace("ı", "i") + COMBINING[ACCENTS.indexOf(accent)]).normalize();
}

/** Returns the text of each pdf.js text item, with every separately drawn accent combined with its letter. */
export function accentedTexts(pieces: readonly TextItem[]): string[] {
  const texts = pieces.map(({ str }) => str);
  const overlapsPrevious = (i: number): boolean =>
    i < pieces.length &&
    !pieces[i - 1].hasEOL &&
    texts[i - 1] !== "" &&
    texts[i] !== "" &&
    overlaps(pieces[i - 1], pieces[i]);
  /**
   * For each `stepBack` from an accent to its letter, the indices of the texts that end in a space before
   * such an accent. The entry becomes undefined once that step occurs inside a word with no space: the step
   * then causes no false spaces, so these are real.
   */
  const spacesByStep = new Map<number, number[] | undefined>();
  for (let i = 1; i < pieces.length; i++) {
    if (!overlapsPrevious(i)) continue;
    const left = texts[i - 1];
    const right = texts[i];
    if (ACCENTS.includes(left.slice(-1)) && /^\p{L}/u.test(right)) {
      texts[i - 1] = left.slice(0, -1);
      texts[i] = accented(right[0], left.slice(-1)) + right.slice(1);
      const step = Math.round(100 * stepBack(pieces[i - 1], pieces[i])) / 100;
      const last = left.length === 1 && i > 1 ? i - 2 : i - 1;
      if (!spacesByStep.has(step)) spacesByStep.set(step, []);
      if (/\p{L} $/u.test(texts[last].slice(-2))) spacesByStep.get(step)?.push(last);
      else if (last === i - 1 && /\p{L}/u.test(texts[last].slice(-1))) spacesByStep.set(step, undefined);
    } else if (
      ACCENTS.includes(right[0]) &&
      /\p{L}$/u.test(left) &&
      !(right.length === 1 && overlapsPrevious(i + 1))
    ) {
      texts[i - 1] = left.slice(0, -1) + accented(left.slice(-1), right[0]);
      texts[i] = right.slice(1);
    }
  }
  for (const [step, places = []] of spacesByStep)
    if (step > WIDE_STEP) for (const at of places) texts[at] = texts[at].slice(0, -1) + DOUBTFUL_SPACE;
  return texts;
}
