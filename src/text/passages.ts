// Splits a document into passages. A passage is the unit that is indexed and ranked: one row of the
// document–term matrix.
import { hasWords, type Outline } from "./outline.js";

/** A page of at most this many characters is kept as a single passage. */
const MAX_UNSPLIT_LENGTH = 3000;
/** The target length in characters (about 250 words) of a passage, when a page exceeds `MAX_UNSPLIT_LENGTH`. */
const TARGET_LENGTH = 1500;
/** The maximum distance in characters from the start of a passage to the point where it is cut. */
const MAX_CUT_LENGTH = 1.3 * TARGET_LENGTH;
/** The places to end a passage if no heading is near, best first: after a paragraph, sentence, line or word. */
const BREAKS: readonly RegExp[] = [/\n[ \t]*\n\s*/g, /[.!?]["'”)]?\s+|[。！？]/g, /\n/g, /[\s,;，、]/g];

/** A half-open range of positions, usually character offsets in a text. */
export type Span = readonly [start: number, end: number];

/**
 * Splits a file's text into passages, preferably at headings. No passage crosses a page break (a form feed),
 * and there is always at least one.
 */
export function splitPassages(text: string, outline: Outline = []): Span[] {
  const spans: Span[] = [];
  const headings = outline.filter(hasWords);
  let start = 0;
  let heading = 0;
  for (const page of text.split("\f")) {
    const pageEnd = start + page.length;
    if (/\S/.test(page)) {
      while (
        pageEnd - start >
        (page.length > MAX_UNSPLIT_LENGTH ? 1.5 * TARGET_LENGTH : MAX_UNSPLIT_LENGTH)
      ) {
        while (headings[heading]?.start < start + TARGET_LENGTH / 2) heading++;
        const section = headings[heading]?.start ?? Infinity;
        const end =
          section < start + MAX_CUT_LENGTH
            ? section
            : start + bestBreak(text.slice(start, start + MAX_CUT_LENGTH));
        spans.push([start, end]);
        start = end;
      }
      spans.push([start, pageEnd]);
    }
    start = pageEnd + 1;
  }
  return spans.length > 0 ? spans : [[0, text.length]];
}

/** Returns the offset at which to end a passage: the match nearest to `TARGET_LENGTH` of the best of `BREAKS`. */
function bestBreak(window: string): number {
  for (const pattern of BREAKS) {
    const ends = Array.from(window.matchAll(pattern), (match) => match.index + match[0].length);
    const usable = ends.filter((end) => end >= TARGET_LENGTH / 2);
    if (usable.length > 0)
      return usable.reduce((a, b) => (Math.abs(b - TARGET_LENGTH) < Math.abs(a - TARGET_LENGTH) ? b : a));
  }
  return (window.codePointAt(TARGET_LENGTH - 1) as number) > 0xffff ? TARGET_LENGTH + 1 : TARGET_LENGTH;
}

/** Returns a passage's text as it is searched. A document's first passage is preceded by the title. */
export function passageText(title: string, text: string, [start, end]: Span, first: boolean): string {
  const body = text.slice(start, end);
  return first && title !== "" ? `${title}\n${body}` : body;
}
