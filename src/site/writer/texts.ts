// Writes a site's text in shards of a few passages, so that showing a hit in a long page does not fetch the
// whole page.
import type { IndexReader } from "../../model/reader.js";
import { hasWords, headingsAbove, type Outline } from "../../text/outline.js";
import { FILES, type Page, type TextPiece } from "../format.js";
import { linkedOutline } from "./pages.js";
import type { Put } from "./terms.js";

/**
 * The minimum target size of a text shard, in characters. A large site gets larger shards, to keep their
 * number near `MAX_SHARDS`.
 */
const MIN_SHARD_CHARACTERS = 4000;
const MAX_SHARDS = 8000;
const TYPICAL_PASSAGE_CHARACTERS = 1500;
const MAX_HEADINGS_ABOVE = 8;

/**
 * Writes the text shards, and returns the number of the first passage in each. `runs` has each document's key
 * and its number of passages.
 */
export function putTexts(
  reader: IndexReader,
  pages: ReadonlyMap<number, Page>,
  runs: readonly (readonly [key: number, rows: number])[],
  put: Put,
): number[] {
  const size = Math.max(
    MIN_SHARD_CHARACTERS,
    (reader.state.liveRows * TYPICAL_PASSAGE_CHARACTERS) / MAX_SHARDS,
  );
  const firstRows: number[] = [];
  let pieces: TextPiece[] = [];
  let characters: number = 0;
  let row: number = 0;
  const flush = (): void => {
    if (pieces.length > 0) {
      const shard = firstRows.length;
      firstRows.push(pieces[0].firstRow);
      put(FILES.text(shard), JSON.stringify(pieces));
    }
    pieces = [];
    characters = 0;
  };
  for (const [key, rows] of runs) {
    const page = pages.get(key) as Page;
    const end = row + rows;
    const document = reader.document(key);
    const outline = linkedOutline(reader, document, page);
    for (let start = 0, breaks = 0; row < end;) {
      const firstRow = row;
      do row++;
      while (row < end && characters + reader.span(row)[0] - start < size);
      const stop = row < end ? reader.span(row)[0] : document.text.length;
      const text = document.text.slice(start, stop);
      const spans = Array.from({ length: row - firstRow }, (_, i) => reader.span(firstRow + i));
      pieces.push({
        page,
        firstRow,
        spans,
        start,
        breaks,
        text,
        outline: outlineAround(document.text, outline, start, stop),
      });
      characters += text.length + page.title.length + page.metadata.length;
      if (characters >= size) flush();
      start = stop;
      breaks = page.locator === "page" ? breaks + text.split("\f").length - 1 : 0;
    }
  }
  flush();
  return firstRows;
}

/**
 * Returns the headings for the text from `start` to `end`: first the earlier headings that a hit there may
 * show or link to, with their words, and then the headings inside it.
 */
function outlineAround(text: string, outline: Outline, start: number, end: number): TextPiece["outline"] {
  const above = headingsAbove(outline, start).filter((heading) => heading.start < start);
  const lasting = above.filter(({ until }) => until === undefined);
  const nearest = [lasting.find(hasWords), lasting.find(({ anchor }) => anchor !== undefined)];
  const needed = above.filter((heading, place) =>
    heading.until === undefined ? nearest.includes(heading) : place < MAX_HEADINGS_ABOVE,
  );
  return [
    ...needed.reverse().map((heading) => ({ ...heading, words: text.slice(heading.start, heading.end) })),
    ...outline.filter((heading) => heading.start >= start && heading.start < end),
  ];
}
