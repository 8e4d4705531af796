// Boilerplate is text that recurs beside other text: a running header, a sidebar, a signature, a publisher's notice.
// It is known by its runs. A run is the fewest segments in a row that say enough not to recur by chance, and the edge
// of a page says that much by itself. detection.ts finds the runs that recur; this file finds them again.
import type { Span } from "../text/passages.js";
import { addressesAndNotices } from "./addresses.js";
import { eachSegment } from "./segments.js";

/** The letters that make a run: some eight words. */
export const RUN_LETTERS = 40;

/**
 * Segments in a row, each as its key, its letters, and the start and end of its tokens. Each page has an EDGE before it and
 * after it.
 */
export type Segments = Int32Array;
export const KEY = 0;
export const LETTERS = 1;
export const START = 2;
export const END = 3;
export const SEGMENT_SIZE = 4;
const EDGE_LETTERS = 2 ** 30;
export const EDGE: readonly number[] = [1, EDGE_LETTERS, 0, 0];

export function lettersOf(segments: Segments, segment: number): number {
  return segments[SEGMENT_SIZE * segment + LETTERS];
}

export function isEdge(segments: Segments, segment: number): boolean {
  return lettersOf(segments, segment) === EDGE_LETTERS;
}

export type RunVisitor = (key: number, first: number, last: number) => void;

/** Visits the run that starts with a segment and the one that ends with it; and a short segment as a run of its own. */
export function eachRun(segments: Segments, segment: number, visit: RunVisitor): void {
  const visitRun = (first: number, last: number): void => {
    let key = 0;
    for (let at = first; at <= last; at++)
      key = Math.imul(key ^ (key >>> 15) ^ segments[SEGMENT_SIZE * at + KEY], 0x9e3779b1);
    visit(key >>> 0, first, last);
  };
  visitRun(segment, segment);
  const own = lettersOf(segments, segment);
  if (own >= RUN_LETTERS) return;
  let first = segment;
  let last = segment;
  for (let letters = own; letters < RUN_LETTERS;) letters += lettersOf(segments, ++last);
  for (let letters = own; letters < RUN_LETTERS;) letters += lettersOf(segments, --first);
  visitRun(segment, last);
  visitRun(first, segment);
}

/**
 * Sets `marks` to 1 for the boilerplate among one document's segments, from `first` to before `end`. A document that
 * has nothing else is where the text comes from, and keeps it. `mayRecur` saves looking at a segment.
 */
export function markBoilerplate(
  segments: Segments,
  [first, end]: Span,
  runs: ReadonlySet<number>,
  marks: Uint8Array,
  mayRecur: (segment: number) => boolean = () => true,
): void {
  const mark: RunVisitor = (key, from, last) => void (runs.has(key) && marks.fill(1, from, last + 1));
  for (let at = first; at < end; at++) if (!isEdge(segments, at) && mayRecur(at)) eachRun(segments, at, mark);
  for (let at = first; at < end; at++) if (marks[at] === 0 && !isEdge(segments, at)) return;
  marks.fill(0, first, end);
}

/** A text that is no document, as the model would see it if it were one. */
export function withoutBoilerplate(text: string, runs: ReadonlySet<number>): string {
  const segments = [...EDGE];
  const pieces = [""];
  for (const page of text.split("\f")) {
    const holes = addressesAndNotices(page);
    let reached = 0;
    let hole = 0;
    /** The numbers between two segments stay, as they do in a document. */
    const keepGap = (end: number): void => {
      for (; holes[hole]?.[0] < end; reached = holes[hole++][1])
        pieces[0] += ` ${page.slice(reached, holes[hole][0])}`;
      pieces[0] += ` ${page.slice(reached, end)}`;
    };
    eachSegment(page, holes, (key, letters, start, end) => {
      keepGap(start);
      segments.push(key, letters, 0, 0);
      pieces.push(page.slice(start, (reached = end)));
    });
    keepGap(page.length);
    segments.push(...EDGE);
    pieces.push("");
  }
  if (segments.length <= 2 * SEGMENT_SIZE) return text;
  const marks = new Uint8Array(pieces.length);
  markBoilerplate(Int32Array.from(segments), [1, pieces.length - 1], runs, marks);
  return pieces.filter((_, at) => at === 0 || marks[at] === 0).join(" ");
}
