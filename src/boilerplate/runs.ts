// Boilerplate is text that recurs alongside other text: a running header, a sidebar, a signature, a
// publisher's notice. It is recognised by shingling. A segment is a sentence, line or table cell, and a run
// (a shingle) is the shortest sequence of segments that is too long to recur by chance, or that reaches the
// start or end of a page. detection.ts decides which runs are boilerplate, and this file locates those runs
// in a document.
import type { Span } from "../text/passages.js";
import { addressesAndNotices } from "./addresses.js";
import { eachSegment } from "./segments.js";

/** Sentences or lines are joined into a run (a shingle) until it has this many letters, about eight words. */
export const RUN_LETTERS = 40;

/**
 * Consecutive segments (sentences, lines and table cells), each packed as `SEGMENT_SIZE` integers: its hash,
 * its number of letters, and the start and end of its tokens. There is an `EDGE` before and after each page.
 */
export type Segments = Int32Array;
export const KEY = 0;
export const LETTERS = 1;
export const START = 2;
export const END = 3;
export const SEGMENT_SIZE = 4;
const EDGE_LETTERS = 2 ** 30;
/** A sentinel in `Segments` that marks a page boundary. Its huge letter count stops `eachRun` from passing it. */
export const EDGE: readonly number[] = [1, EDGE_LETTERS, 0, 0];

export function lettersOf(segments: Segments, segment: number): number {
  return segments[SEGMENT_SIZE * segment + LETTERS];
}

export function isEdge(segments: Segments, segment: number): boolean {
  return lettersOf(segments, segment) === EDGE_LETTERS;
}

/** Receives the hash of a run of sentences or lines, and its first and last indices in `Segments`, inclusive. */
export type RunVisitor = (key: number, first: number, last: number) => void;

/**
 * Visits a segment (a sentence, line or table cell) by itself. If it has fewer than `RUN_LETTERS` letters,
 * also visits it extended forwards, and then backwards, to that many letters or to the edge of the page.
 */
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
 * Sets `marks` to 1 for each segment (sentence, line or table cell) from `first` up to `end`, one document's
 * range, that is in one of the boilerplate `runs`. If that would mark the whole document, nothing is marked,
 * since the document is then the source of the text. `mayRecur` is a quick test that rules segments out.
 */
export function markBoilerplate(
  segments: Segments,
  [first, end]: Span,
  runs: ReadonlySet<number>,
  marks: Uint8Array,
  mayRecur: (segment: number) => boolean = () => true,
): void {
  const mark: RunVisitor = (key, from, last) => {
    if (runs.has(key)) marks.fill(1, from, last + 1);
  };
  for (let at = first; at < end; at++) if (!isEdge(segments, at) && mayRecur(at)) eachRun(segments, at, mark);
  for (let at = first; at < end; at++) if (marks[at] === 0 && !isEdge(segments, at)) return;
  marks.fill(0, first, end);
}

/**
 * Removes the boilerplate from a text that is not in the index, as indexing would. `runs` has the hashes of
 * the repeated text to remove.
 */
export function withoutBoilerplate(text: string, runs: ReadonlySet<number>): string {
  const segments = [...EDGE];
  const pieces = [""];
  for (const page of text.split("\f")) {
    const excluded = addressesAndNotices(page);
    let position = 0;
    let nextExcluded = 0;
    /**
     * Keeps the letterless text between sentences, such as numbers, as indexing does, but drops the
     * `excluded` addresses and copyright notices.
     */
    const keepGap = (end: number): void => {
      while (excluded[nextExcluded]?.[0] < end) {
        pieces[0] += ` ${page.slice(position, excluded[nextExcluded][0])}`;
        position = excluded[nextExcluded][1];
        nextExcluded++;
      }
      pieces[0] += ` ${page.slice(position, end)}`;
    };
    eachSegment(page, excluded, (key, letters, start, end) => {
      keepGap(start);
      segments.push(key, letters, 0, 0);
      pieces.push(page.slice(start, end));
      position = end;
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
