// Answers a web page's search, related and list calls from an exported site's files. The URLs in results are
// as published, and may be relative; page/calls.ts resolves them.
import { filterOf } from "../corpus/filter.js";
import { list } from "../corpus/list.js";
import { Snapshot } from "../corpus/snapshot.js";
import { unknownId } from "../model/reader.js";
import { checkOptions, optionNames, wholeNumber } from "../options.js";
import { interpretationNotes, uncorrected } from "../search/notes.js";
import { search } from "../search/search.js";
import type { StemmerSource } from "../text/stemmers.js";
import { splitNatively, withWordSplitter, type WordSplitter } from "../text/unspaced.js";
import { dictionarySplitter, splitsAsExporter } from "./dictionary.js";
import {
  type Base,
  FILES,
  listedPage,
  type NeighbourShard,
  type Page,
  pageKey,
  type RelatedShard,
  relatedShardOf,
} from "./format.js";
import type {
  Hit,
  ListOptions,
  ListResult,
  RelatedOptions,
  RelatedResult,
  SearchOptions,
  SearchResult,
} from "./page/api.js";
import { siteReader } from "./reader.js";
import { type Fetch, parseJson, FetchCache } from "./fetch-cache.js";
import { SiteTexts } from "./texts.js";

const SEARCH_OPTIONS = optionNames("limit", "mode", "where", "typing", "exact", "passages", "minRelevance");
const STEPS = { expandsQuery: false, findsContributions: false };
const parseDictionary = (bytes: Uint8Array): WordSplitter =>
  dictionarySplitter(new Map(parseJson<[string, number][]>(bytes)));
const asBytes = (bytes: Uint8Array): Uint8Array => bytes;

/**
 * Removes a hit's heading from the start of its snippet, and shifts the highlights to match, because the
 * heading is displayed separately.
 */
function withoutHeading(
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
  readonly #cache: FetchCache;
  readonly #stemmers: StemmerSource;
  readonly #kernels: () => Promise<void>;
  #opened: { snapshot: Snapshot; texts: SiteTexts } | undefined;
  #splitsAsExporter: boolean | undefined;

  /** `kernels` must load and install the WebAssembly kernels, and do nothing if they are already installed. */
  constructor(fetch: Fetch, stemmers: StemmerSource, kernels: () => Promise<void>) {
    this.#cache = new FetchCache(fetch);
    this.#stemmers = stemmers;
    this.#kernels = kernels;
  }

  /** Fetches the files that every search needs: base.bin, the passage vectors and the WebAssembly kernels. */
  async prepare(): Promise<void> {
    await Promise.all([
      this.#cache.load(FILES.base, parseJson),
      this.#cache.load(FILES.rows, asBytes),
      this.#kernels(),
    ]);
  }

  /**
   * Runs a search, and fetches the files that it needs. Resolves to undefined if `isCancelled` returns true
   * before they have arrived.
   */
  async search(
    query: string,
    options: Omit<SearchOptions, "signal">,
    isCancelled?: () => boolean,
  ): Promise<SearchResult | undefined> {
    checkOptions(options, SEARCH_OPTIONS);
    await this.prepare();
    return this.#cache.run(() => {
      const { snapshot, texts } = (this.#opened ??= this.#open());
      const result = withWordSplitter(this.#splitter(), () =>
        search(snapshot, query, { ...options, count: false }, STEPS),
      );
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
            ...withoutHeading(snippet, highlights, heading),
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
        notes: interpretationNotes(result),
      };
    }, isCancelled);
  }

  /**
   * Returns the pages related to one page. `names` lists the ids and URLs under which that page may have been
   * published, in the order to try them.
   */
  async related(names: readonly string[], options: RelatedOptions): Promise<RelatedResult> {
    const { where, limit: asked = 10 } = checkOptions(options, optionNames("limit", "where"));
    const limit = wholeNumber("limit", asked);
    if (where !== undefined) await this.prepare();
    const hits = await this.#cache.run(() => {
      if (where === undefined) return this.#listOf<RelatedShard>(FILES.related, names).slice(0, limit);
      const { snapshot, texts } = (this.#opened ??= this.#open());
      const passes = filterOf(snapshot, where);
      const pages = new Map(texts.heads().map((page) => [page.key, page]));
      return this.#listOf<NeighbourShard>(FILES.neighbours, names)
        .filter(([key]) => passes?.(key) ?? true)
        .slice(0, limit)
        .map(([key, score]) => ({ ...listedPage(snapshot.reader, pages.get(key) as Page), score }));
    });
    return { hits: hits ?? [] };
  }

  async list(options: ListOptions): Promise<ListResult | undefined> {
    await this.prepare();
    return this.#cache.run(() => {
      const { snapshot, texts } = (this.#opened ??= this.#open());
      const urls = new Map(texts.heads().map(({ id, url }) => [id, url]));
      const { documents, total, facets } = list(snapshot, options);
      return {
        documents: documents.map((page) => ({ ...page, url: urls.get(page.id) ?? null })),
        total,
        facets,
      };
    });
  }

  /**
   * Looks up a page's list of related pages in the shards that `file` names. Throws UNKNOWN_ID if none of
   * `names` is the id or URL of a published page.
   */
  #listOf<Shard extends RelatedShard | NeighbourShard>(
    file: (shard: number) => string,
    names: readonly string[],
  ): Shard[number][1] {
    const { relatedShards } = this.#cache.get(FILES.base, parseJson<Base>);
    for (const key of names.map(pageKey)) {
      const shard = this.#cache.get(file(relatedShardOf(key, relatedShards)), parseJson<Shard>);
      const found = shard.find(([other]) => other === key);
      if (found) return found[1];
    }
    throw unknownId(names[0], "Give a hit's id, or the URL of a page that was exported.");
  }

  #splitter(): WordSplitter {
    this.#splitsAsExporter ??= splitsAsExporter(this.#cache.get(FILES.base, parseJson<Base>).splitSamples);
    if (this.#splitsAsExporter) return splitNatively;
    // The dictionary is fetched lazily, only when a query or a hit contains text in a script without spaces.
    return (run) => this.#cache.get(FILES.dictionary, parseDictionary)(run);
  }

  #open(): { snapshot: Snapshot; texts: SiteTexts } {
    const base = this.#cache.get(FILES.base, parseJson<Base>);
    const texts = new SiteTexts(this.#cache, base);
    const reader = siteReader(this.#cache, base, this.#cache.get(FILES.rows, asBytes), texts, this.#stemmers);
    return { snapshot: new Snapshot(reader, 1), texts };
  }
}
