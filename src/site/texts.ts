import type { DocumentBody } from "../model/reader.js";
import { countBefore } from "../text/sorted.js";
import type { Span } from "../text/passages.js";
import { type Base, FILES, type Page, type TextPiece } from "./format.js";
import { parseJson, type FetchCache } from "./fetch-cache.js";

const PLACEHOLDER = { id: "", url: null, title: "", metadata: "{}", locator: null, text: "", outline: [] };

/** The documents of an exported site. Their text is fetched in shards of a few passages. */
export class SiteTexts {
  readonly owners: Uint32Array;
  /** Maps the id of each document whose text has been read to its URL. */
  readonly urls: Map<string, Page["url"]> = new Map();
  readonly #cache: FetchCache;
  readonly #firstRows: readonly number[];
  readonly #rows: Map<number, Span> = new Map();
  #heads: ReadonlyMap<number, Page> | undefined;

  constructor(cache: FetchCache, { runs, firstRows, state }: Base) {
    this.#cache = cache;
    this.#firstRows = firstRows;
    this.owners = new Uint32Array(state.rows);
    let row = 0;
    for (const [key, rows] of runs) {
      this.owners.fill(key, row, row + rows);
      this.#rows.set(key, [row, row + rows]);
      row += rows;
    }
  }

  span(row: number): Span {
    const piece = this.#pieceOf(row);
    return piece?.spans[row - piece.firstRow] ?? [0, 0];
  }

  /**
   * Returns a document's id, title, URL and metadata. Uses the list of all pages if that has been fetched,
   * and otherwise needs the document's first text shard.
   */
  head(key: number): Page {
    return (
      this.#heads?.get(key) ??
      this.#pieceOf((this.#rows.get(key) as Span)[0])?.page ?? { ...PLACEHOLDER, key }
    );
  }

  heads(): Page[] {
    const pages = this.#cache.get(FILES.heads, parseJson<Page[]>);
    this.#heads ??= new Map(pages.map((page) => [page.key, page]));
    return pages;
  }

  /**
   * Returns a document with its text. If `row` is given, the text is only the `TextPiece` that contains that
   * passage, padded at the front so that its offsets stay correct.
   */
  document(key: number, row?: number): DocumentBody {
    const [first, end] = row === undefined ? (this.#rows.get(key) as Span) : [row, row + 1];
    const pieces = [...new Set(Array.from({ length: end - first }, (_, i) => this.#pieceOf(first + i)))];
    if (!pieces.every((piece) => piece !== undefined)) return { ...PLACEHOLDER, key };
    const [{ page, start, breaks, outline: firstOutline }] = pieces;
    this.urls.set(page.id, page.url);
    let before = "\f".repeat(breaks);
    for (const { start: at, words } of firstOutline)
      if (words !== undefined) before = before.padEnd(at) + words;
    const outline = pieces.flatMap((piece, i) =>
      piece.outline.filter(({ words }) => i === 0 || words === undefined),
    );
    return {
      ...page,
      outline,
      text: before.padEnd(start).slice(0, start) + pieces.map(({ text }) => text).join(""),
    };
  }

  #pieceOf(row: number): TextPiece | undefined {
    const shard = countBefore(this.#firstRows, (first) => first <= row) - 1;
    return this.#cache
      .peek(FILES.text(shard), parseJson<TextPiece[]>)
      ?.findLast(({ firstRow }) => firstRow <= row);
  }
}
