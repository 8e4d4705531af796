import type { DocumentBody } from "../model/reader.js";
import { countBefore } from "../text/sorted.js";
import type { Span } from "../text/passages.js";
import { type Base, FILES, type Page, type Piece } from "./format.js";
import { parseJson, type FetchCache } from "./fetch-cache.js";

const STAND_IN = { id: "", url: null, title: "", metadata: "{}", locator: null, text: "", outline: [] };

/** The documents of an exported site, whose texts come a few passages at a time. */
export class SiteTexts {
  readonly owners: Uint32Array;
  /** The URL of each document that has been read, by its id. */
  readonly urls: Map<string, Page["url"]> = new Map();
  readonly #cache: FetchCache;
  readonly #firsts: readonly number[];
  readonly #rows: Map<number, Span> = new Map();
  #heads: ReadonlyMap<number, Page> | undefined;

  constructor(cache: FetchCache, { runs, firstRows, state }: Base) {
    this.#cache = cache;
    this.#firsts = firstRows;
    this.owners = new Uint32Array(state.rows);
    let row = 0;
    for (const [key, rows] of runs) {
      this.owners.fill(key, row, row + rows);
      this.#rows.set(key, [row, (row += rows)]);
    }
  }

  span(row: number): Span {
    const piece = this.#pieceOf(row);
    return piece?.spans[row - piece.firstRow] ?? [0, 0];
  }

  /** Once the list of all pages has been fetched, a head costs no text. */
  head(key: number): Page {
    return (
      this.#heads?.get(key) ?? this.#pieceOf((this.#rows.get(key) as Span)[0])?.page ?? { ...STAND_IN, key }
    );
  }

  heads(): Page[] {
    const pages = this.#cache.get(FILES.heads, parseJson<Page[]>);
    this.#heads ??= new Map(pages.map((page) => [page.key, page]));
    return pages;
  }

  /** With a `row`, only the text around it is there. */
  document(key: number, row?: number): DocumentBody {
    const [first, end] = row === undefined ? (this.#rows.get(key) as Span) : [row, row + 1];
    const pieces = [...new Set(Array.from({ length: end - first }, (_, i) => this.#pieceOf(first + i)))];
    if (!pieces.every((piece) => piece !== undefined)) return { ...STAND_IN, key };
    const [{ page, start, breaks, outline: own }] = pieces;
    this.urls.set(page.id, page.url);
    let before = "\f".repeat(breaks);
    for (const { start: at, words } of own) if (words !== undefined) before = before.padEnd(at) + words;
    const outline = pieces.flatMap((piece, i) =>
      piece.outline.filter(({ words }) => i === 0 || words === undefined),
    );
    return {
      ...page,
      outline,
      text: before.padEnd(start).slice(0, start) + pieces.map(({ text }) => text).join(""),
    };
  }

  #pieceOf(row: number): Piece | undefined {
    const shard = countBefore(this.#firsts, (first) => first <= row) - 1;
    return this.#cache
      .peek(FILES.text(shard), parseJson<Piece[]>)
      ?.findLast(({ firstRow }) => firstRow <= row);
  }
}
