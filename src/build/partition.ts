// The first step of a build tokenises a batch of documents into a partition, which has everything that the
// later steps need from their text. The passages are joined into one string, so that each scan runs once for
// the whole partition.
import { enlarged } from "../arrays.js";
import { addressesAndNotices } from "../boilerplate/addresses.js";
import { EDGE, SEGMENT_SIZE } from "../boilerplate/runs.js";
import { eachSegment } from "../boilerplate/segments.js";
import type { TokenisedRows } from "../boilerplate/subtraction.js";
import { type TitledDocument, type TitleStatistics, titleStatistics } from "../boilerplate/title-suffixes.js";
import { FLAG_BITS, HEADING_TOKEN, MUTED, setFlags, TITLE_TOKEN } from "../terms/token.js";
import { WordTable } from "../terms/word-table.js";
import { fieldMarks, type SearchFields } from "../text/marks.js";
import type { Outline } from "../text/outline.js";
import { type Span, splitPassages } from "../text/passages.js";
import { countBefore } from "../text/sorted.js";
import { type DescribedDocument, fieldTexts, possibleSuffixes, withoutNumber } from "../text/titles.js";

export interface KeyedDocument extends DescribedDocument, TitledDocument {
  readonly key: number;
  readonly text: string;
  readonly outline: Outline;
}

/** A batch of whole documents in tokenised form, with one row of tokens for each passage. */
export interface Partition extends TokenisedRows {
  /** The distinct words that the tokens refer to by number, in the packed form that `WordTable.take` returns. */
  readonly words: Uint8Array;
  /** Row i has the tokens from `rowStarts[i]` up to, but not including, `rowStarts[i + 1]`. */
  readonly rowStarts: Uint32Array;
  readonly titles: TitleStatistics;
}

/**
 * A passage, with the offsets in the text from `joinPassages` at which its title, its body and each searched
 * metadata field start, and at which it ends.
 */
interface Row {
  readonly document: KeyedDocument;
  readonly span: Span;
  readonly title: number;
  readonly body: number;
  readonly fields: readonly number[];
  readonly end: number;
}

/**
 * Splits documents into passages, and joins them all into one string. A document's title and searched
 * metadata go with its first passage. A record (a document with a null `locator`) is never split.
 */
function joinPassages(
  documents: readonly KeyedDocument[],
  searchFields: SearchFields,
): { text: string; rows: Row[] } {
  const texts: string[] = [];
  const rows: Row[] = [];
  let length = 0;
  const append = (text: string): number => {
    const start = length;
    if (text !== "") {
      texts.push(text);
      length += text.length + 1;
    }
    return start;
  };
  for (const document of documents) {
    const { text, locator, outline } = document;
    const labels = fieldTexts(document, searchFields);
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

/** The word table that this thread reuses, because creating one costs more than analysing a small partition. */
let table: WordTable | undefined;

/**
 * Splits documents into passages, tokenises them and finds their segments (sentences, lines and table cells).
 * `searchFields` names the metadata fields to index besides aliases and tags.
 */
export function analyse(documents: readonly KeyedDocument[], searchFields: SearchFields = {}): Partition {
  const { text, rows } = joinPassages(documents, searchFields);
  const [, ...marks] = fieldMarks(searchFields);
  table ??= new WordTable();
  const { words: tokens, starts } = table.tokenise(text);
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
    // The clone copies the strings, because in V8 a slice of a string would keep the whole joined text in
    // memory.
    ...structuredClone({ titleEnds, titles: titleStatistics(documents) }),
  };
}

function makeRoomForFlags(words: Uint32Array): void {
  for (let at = 0; at < words.length; at++) words[at] <<= FLAG_BITS;
}

/**
 * Returns a function that finds the first token starting at or after a text offset. The offsets passed to it
 * must never decrease.
 */
function cursorOver(starts: Uint32Array): (offset: number) => number {
  let reached = 0;
  return (offset) => {
    let at = reached;
    while (at < starts.length && starts[at] < offset) at++;
    reached = at;
    return at;
  };
}

/**
 * Finds the segments (sentences, lines and table cells) of each passage's body. Calls `mute` to mark web
 * addresses, email addresses and copyright notices as boilerplate, unless the passage has no other text.
 */
function segment(
  text: string,
  rows: readonly Row[],
  starts: Uint32Array,
  mute: (start: number, end: number) => void,
): Pick<Partition, "segments" | "segmentStarts"> {
  const addresses = addressesAndNotices(text);
  // A typed array is used because the segments of one long file could outgrow an ordinary array, or the
  // JavaScript heap.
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
  let nextAddress = 0;
  const endRow = (): void => {
    const { document, span, title, body, fields, end } = rows[row];
    const hasOtherText = body > title || count > segmentStarts[row];
    for (; nextAddress < addresses.length && addresses[nextAddress][0] < end; nextAddress++)
      if (hasOtherText && addresses[nextAddress][0] >= body && addresses[nextAddress][0] < fields[0])
        mute(addresses[nextAddress][0], addresses[nextAddress][1]);
    row++;
    const following = rows.at(row);
    if (following?.document !== document || following.span[0] !== span[1]) push(EDGE);
    segmentStarts[row] = count;
  };
  eachSegment(text, addresses, (key, letters, start, end) => {
    while (start >= rows[row].end) endRow();
    if (start >= rows[row].body && start < rows[row].fields[0]) push([key, letters, next(start), next(end)]);
  });
  while (row < rows.length) endRow();
  return { segments: segments.subarray(0, SEGMENT_SIZE * count), segmentStarts };
}
