// The first step of a build: some documents become a partition, which holds all that the later steps need of their text.
// The passages are joined into one text, so that each scan runs once for the whole partition.
import { enlarged } from "../arrays.js";
import { addressesAndNotices } from "../boilerplate/addresses.js";
import { EDGE, SEGMENT_SIZE } from "../boilerplate/runs.js";
import { eachSegment } from "../boilerplate/segments.js";
import type { TokenisedRows } from "../boilerplate/subtraction.js";
import { type Titled, type TitleStatistics, titleStatistics } from "../boilerplate/title-suffixes.js";
import { FLAG_BITS, HEADING_TOKEN, MUTED, setFlags, TITLE_TOKEN } from "../terms/token.js";
import { WordTable } from "../terms/word-table.js";
import { fieldMarks, type SearchFields } from "../text/marks.js";
import type { Outline } from "../text/outline.js";
import { type Span, splitPassages } from "../text/passages.js";
import { countBefore } from "../text/sorted.js";
import { type Described, fieldTexts, possibleSuffixes, withoutNumber } from "../text/titles.js";

export interface KeyedDocument extends Described, Titled {
  readonly key: number;
  readonly text: string;
  readonly outline: Outline;
}

/** Whole documents as rows of tokens, a row for each passage. */
export interface Partition extends TokenisedRows {
  /** The words that the tokens are numbers of, as a WordTable hands them out. */
  readonly words: Uint8Array;
  /** Row i has the tokens from `rowStarts[i]` up to `rowStarts[i + 1]`. */
  readonly rowStarts: Uint32Array;
  readonly titles: TitleStatistics;
}

/** A passage, and the offsets in the joined text at which its title, its own text and each further field start. */
interface Row {
  readonly document: KeyedDocument;
  readonly span: Span;
  readonly title: number;
  readonly body: number;
  readonly fields: readonly number[];
  readonly end: number;
}

/** A document's title and its further fields go with its first passage. A record has no locator, and stays whole. */
function joinPassages(
  documents: readonly KeyedDocument[],
  chosen: SearchFields,
): { text: string; rows: Row[] } {
  const texts: string[] = [];
  const rows: Row[] = [];
  let length = 0;
  const append = (text: string): number => {
    const start = length;
    if (text !== "") length += texts[texts.push(text) - 1].length + 1;
    return start;
  };
  for (const document of documents) {
    const { text, locator, outline } = document;
    const labels = fieldTexts(document, chosen);
    const spans: Span[] = locator === null ? [[0, text.length]] : splitPassages(text, outline);
    spans.forEach((span, i) => {
      const title = append(i === 0 ? document.title : "");
      const body = append(text.slice(span[0], span[1]));
      const fields = labels.map((values) => append(i === 0 ? values.join("\n") : ""));
      rows.push({ document, span, title, body, fields, end: length });
    });
  }
  return { text: texts.join("\n"), rows };
}

/** Each thread keeps one table, since a new one costs more than a small partition does. */
let table: WordTable | undefined;

export function analyse(documents: readonly KeyedDocument[], chosen: SearchFields = {}): Partition {
  const { text, rows } = joinPassages(documents, chosen);
  const [, ...marks] = fieldMarks(chosen);
  const { words: tokens, starts } = (table ??= new WordTable()).tokenise(text);
  const tokenAt = (offset: number): number => countBefore(starts, (start) => start < offset);
  const rowStarts = new Uint32Array(rows.length + 1);
  makeRoomForFlags(tokens);
  const titleEnds: Partition["titleEnds"][number][] = [];
  const next = cursorOver(starts);
  let heading = 0;
  for (let i = 0; i < rows.length; i++) {
    const { document, span, title, body, fields, end } = rows[i];
    if (body > title) {
      setFlags(tokens, next(body - 1 - withoutNumber(document.title).length), next(body), TITLE_TOKEN);
      for (const suffix of possibleSuffixes(document.title))
        if (suffix !== document.title)
          titleEnds.push([suffix, i, tokenAt(body - 1 - suffix.length), next(body)]);
    }
    const { outline } = document;
    if (i === 0 || rows[i - 1].document !== document) heading = 0;
    for (; heading < outline.length && outline[heading].start < span[1]; heading++) {
      const [from, to] = [outline[heading].start, outline[heading].end].map((offset) =>
        tokenAt(body + Math.max(0, Math.min(offset, span[1]) - span[0])),
      );
      setFlags(tokens, from, to, HEADING_TOKEN);
    }
    for (let at = next(fields[0]), last = next(end); at < last; at++) {
      const mark = marks[fields.findLastIndex((start) => start <= starts[at])];
      tokens[at] = table.numberOf(mark + table.word(tokens[at] >>> FLAG_BITS)) << FLAG_BITS;
    }
    rowStarts[i + 1] = next(end);
  }
  return {
    words: table.take(),
    tokens,
    rowStarts,
    owners: new Uint32Array(rows.map(({ document }) => document.key)),
    spans: new Uint32Array(2 * rows.length).map((_, at) => rows[at >> 1].span[at & 1]),
    ...segment(text, rows, starts, (start, end) => setFlags(tokens, tokenAt(start), tokenAt(end), MUTED)),
    // A slice of a string would keep the whole text alive.
    ...structuredClone({ titleEnds, titles: titleStatistics(documents) }),
  };
}

function makeRoomForFlags(words: Uint32Array): void {
  for (let at = 0; at < words.length; at++) words[at] <<= FLAG_BITS;
}

/** Gives the first token that starts at or after an offset. The offsets must not fall from call to call. */
function cursorOver(starts: Uint32Array): (offset: number) => number {
  let reached = 0;
  return (offset) => {
    let at = reached;
    while (at < starts.length && starts[at] < offset) at++;
    return (reached = at);
  };
}

/** Finds the segments of each row's own text, and mutes its addresses and notices, unless they are all that it has. */
function segment(
  text: string,
  rows: readonly Row[],
  starts: Uint32Array,
  mute: (start: number, end: number) => void,
): Pick<Partition, "segments" | "segmentStarts"> {
  const holes = addressesAndNotices(text);
  // The segments of one long file could outgrow an ordinary array, and the heap.
  let segments = new Int32Array(1024);
  let count = 0;
  const push = (segment: readonly number[]): void => {
    if (SEGMENT_SIZE * count === segments.length) segments = enlarged(segments, 2 * segments.length);
    for (let k = 0; k < SEGMENT_SIZE; k++) segments[SEGMENT_SIZE * count + k] = segment[k];
    count++;
  };
  push(EDGE);
  const segmentStarts = new Uint32Array(rows.length + 1).fill(1);
  const next = cursorOver(starts);
  let row = 0;
  let hole = 0;
  const endRow = (): void => {
    const { document, span, title, body, fields, end } = rows[row];
    const hasMore = body > title || count > segmentStarts[row];
    for (; hole < holes.length && holes[hole][0] < end; hole++)
      if (hasMore && holes[hole][0] >= body && holes[hole][0] < fields[0])
        mute(holes[hole][0], holes[hole][1]);
    const following = rows.at(++row);
    if (following?.document !== document || following.span[0] !== span[1]) push(EDGE);
    segmentStarts[row] = count;
  };
  eachSegment(text, holes, (key, letters, start, end) => {
    while (start >= rows[row].end) endRow();
    if (start >= rows[row].body && start < rows[row].fields[0]) push([key, letters, next(start), next(end)]);
  });
  while (row < rows.length) endRow();
  return { segments: segments.subarray(0, SEGMENT_SIZE * count), segmentStarts };
}
