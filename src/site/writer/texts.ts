// The text of a site, in shards of a few passages, so that a hit in a long page does not cost the page.
import type { IndexReader } from "../../model/reader.js";
import { hasWords, headingsAbove, type Outline } from "../../text/outline.js";
import { FILES, type Page, type Piece } from "../format.js";
import { linkedOutline } from "./pages.js";
import type { Put } from "./terms.js";

/** A shard has at least this many characters, and more in a site that would otherwise have more shards than this. */
const LEAST_CHARACTERS = 4000;
const MOST_SHARDS = 8000;
const USUAL_PASSAGE = 1500;
const MOST_ABOVE = 8;

/** Returns the first row of each shard. `runs` are the documents' keys with their numbers of rows. */
export function putTexts(
  reader: IndexReader,
  pages: ReadonlyMap<number, Page>,
  runs: readonly (readonly [key: number, rows: number])[],
  put: Put,
): number[] {
  const size = Math.max(LEAST_CHARACTERS, (reader.state.liveRows * USUAL_PASSAGE) / MOST_SHARDS);
  const firstRows: number[] = [];
  let pieces: Piece[] = [];
  let characters: number = 0;
  let row: number = 0;
  const flush = (): void => {
    if (pieces.length > 0) put(FILES.text(firstRows.push(pieces[0].firstRow) - 1), JSON.stringify(pieces));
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
      if ((characters += text.length + page.title.length + page.metadata.length) >= size) flush();
      start = stop;
      breaks = page.locator === "page" ? breaks + text.split("\f").length - 1 : 0;
    }
  }
  flush();
  return firstRows;
}

/** The headings inside a stretch of text, after those earlier ones that can name a place in it. */
function outlineAround(text: string, outline: Outline, start: number, end: number): Piece["outline"] {
  const above = headingsAbove(outline, start).filter((heading) => heading.start < start);
  const lasting = above.filter(({ until }) => until === undefined);
  const nearest = [lasting.find(hasWords), lasting.find(({ anchor }) => anchor !== undefined)];
  const needed = above.filter((heading, place) =>
    heading.until === undefined ? nearest.includes(heading) : place < MOST_ABOVE,
  );
  return [
    ...needed.reverse().map((heading) => ({ ...heading, words: text.slice(heading.start, heading.end) })),
    ...outline.filter((heading) => heading.start >= start && heading.start < end),
  ];
}
