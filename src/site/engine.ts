// Answers the calls of a page from an exported site's files. URLs are still as they were published.
import { Snapshot } from "../corpus/snapshot.js";
import { unknownId } from "../model/reader.js";
import { checkOptions, optionNames, wholeNumber } from "../options.js";
import { readingNotes, uncorrected } from "../search/notes.js";
import { search } from "../search/search.js";
import type { StemmerSource } from "../text/stemmers.js";
import { type Base, FILES, pageKey, type RelatedShard, relatedShardOf } from "./format.js";
import type { Hit, RelatedResult, SearchOptions, SearchResult } from "./page/api.js";
import { siteReader } from "./reader.js";
import { type Fetch, parseJson, Shelf } from "./shelf.js";
import { SiteTexts } from "./texts.js";

const SEARCH_OPTIONS = optionNames("limit", "mode", "where", "typing", "exact", "passages", "minRelevance");
const STEPS = { lendsTerms: false, findsCarriers: false };
const asBytes = (bytes: Uint8Array): Uint8Array => bytes;

/** A hit shows its heading apart, so its snippet need not start with it. */
function afterHeading(
  snippet: string,
  highlights: Hit["highlights"],
  heading: string = "",
): Pick<Hit, "snippet" | "highlights"> {
  const cut = heading !== "" && snippet.startsWith(`${heading} `) ? heading.length + 1 : 0;
  return {
    snippet: snippet.slice(cut),
    highlights: highlights.filter(([start]) => start >= cut).map(([start, end]) => [start - cut, end - cut]),
  };
}

export class Engine {
  readonly #shelf: Shelf;
  readonly #stemmers: StemmerSource;
  readonly #kernels: () => Promise<void>;
  #opened: { snapshot: Snapshot; texts: SiteTexts } | undefined;

  /** `kernels` installs their host, if that has not been done. */
  constructor(fetch: Fetch, stemmers: StemmerSource, kernels: () => Promise<void>) {
    this.#shelf = new Shelf(fetch);
    this.#stemmers = stemmers;
    this.#kernels = kernels;
  }

  /** Fetches what every search needs. */
  async prepare(): Promise<void> {
    await Promise.all([
      this.#shelf.load(FILES.base, parseJson),
      this.#shelf.load(FILES.rows, asBytes),
      this.#kernels(),
    ]);
  }

  /** Undefined if the search `isUnwanted` before its files have come. */
  async search(
    query: string,
    options: Omit<SearchOptions, "signal">,
    isUnwanted?: () => boolean,
  ): Promise<SearchResult | undefined> {
    checkOptions(options, SEARCH_OPTIONS);
    await this.prepare();
    return this.#shelf.run(() => {
      const { snapshot, texts } = (this.#opened ??= this.#open());
      const result = search(snapshot, query, { ...options, count: false }, STEPS);
      const hits = result.hits.map(
        ({
          id,
          title,
          titleHighlights,
          heading,
          snippet,
          highlights,
          score,
          relevance,
          weak,
          metadata,
          anchor,
          page,
        }) => {
          const url = texts.urls.get(id) ?? null;
          const fragment = page === undefined ? anchor && encodeURIComponent(anchor) : `page=${page}`;
          const link = url !== null && fragment && !url.includes("#") ? `${url}#${fragment}` : url;
          return {
            id,
            url: link,
            title,
            titleHighlights,
            heading,
            ...afterHeading(snippet, highlights, heading),
            score,
            relevance,
            weak,
            metadata,
          };
        },
      );
      const { corrections, suggestions } = result;
      return {
        hits,
        corrections,
        suggestions,
        unknownTerms: uncorrected(result),
        notes: readingNotes(result),
      };
    }, isUnwanted);
  }

  /** `names` are the spellings by which the page may have been published. */
  async related(names: readonly string[], options: { readonly limit?: number }): Promise<RelatedResult> {
    const limit = wholeNumber("limit", checkOptions(options, optionNames("limit")).limit ?? 10);
    const hits = await this.#shelf.run(() => {
      const { relatedShards } = this.#shelf.get(FILES.base, parseJson<Base>);
      for (const key of names.map(pageKey)) {
        const shard = this.#shelf.get(
          FILES.related(relatedShardOf(key, relatedShards)),
          parseJson<RelatedShard>,
        );
        const found = shard.find(([other]) => other === key);
        if (found) return found[1].slice(0, limit);
      }
      throw unknownId(names[0], "Give a hit's id, or the URL of a page that was exported.");
    });
    return { hits: hits ?? [] };
  }

  #open(): { snapshot: Snapshot; texts: SiteTexts } {
    const base = this.#shelf.get(FILES.base, parseJson<Base>);
    const texts = new SiteTexts(this.#shelf, base);
    const reader = siteReader(this.#shelf, base, this.#shelf.get(FILES.rows, asBytes), texts, this.#stemmers);
    return { snapshot: new Snapshot(reader, 1), texts };
  }
}
