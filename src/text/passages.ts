import { hasWords, type Outline } from "./outline.js";

/** A text of at most this many characters is one passage. */
const WHOLE = 3000;
/** Longer ones are cut into pieces of about this size: some 250 words. */
const TARGET = 1500;
const REACH = 1.3 * TARGET;
/** Where no heading is near, the places to cut after, best first: a paragraph, a sentence, a line, a word. */
const BREAKS: readonly RegExp[] = [/\n[ \t]*\n\s*/g, /[.!?]["'”)]?\s+|[。！？]/g, /\n/g, /[\s,;，、]/g];

export type Span = readonly [start: number, end: number];

/** Cuts a file's text into passages. None crosses a page break, and there is always at least one. */
export function splitPassages(text: string, outline: Outline = []): Span[] {
  const spans: Span[] = [];
  const headings = outline.filter(hasWords);
  let start = 0;
  let heading = 0;
  for (const page of text.split("\f")) {
    const pageEnd = start + page.length;
    if (/\S/.test(page)) {
      while (pageEnd - start > (page.length > WHOLE ? 1.5 * TARGET : WHOLE)) {
        while (headings[heading]?.start < start + TARGET / 2) heading++;
        const section = headings[heading]?.start ?? Infinity;
        const end = section < start + REACH ? section : start + bestBreak(text.slice(start, start + REACH));
        spans.push([start, end]);
        start = end;
      }
      spans.push([start, pageEnd]);
    }
    start = pageEnd + 1;
  }
  return spans.length > 0 ? spans : [[0, text.length]];
}

/** The break of the best kind that lies nearest the target length. */
function bestBreak(window: string): number {
  for (const pattern of BREAKS) {
    const ends = Array.from(window.matchAll(pattern), (match) => match.index + match[0].length);
    const usable = ends.filter((end) => end >= TARGET / 2);
    if (usable.length > 0)
      return usable.reduce((a, b) => (Math.abs(b - TARGET) < Math.abs(a - TARGET) ? b : a));
  }
  return (window.codePointAt(TARGET - 1) as number) > 0xffff ? TARGET + 1 : TARGET;
}

/** A passage's text, as it is searched and sampled for its language. The title belongs to a document's first passage. */
export function passageText(title: string, text: string, [start, end]: Span, first: boolean): string {
  const body = text.slice(start, end);
  return first && title !== "" ? `${title}\n${body}` : body;
}
