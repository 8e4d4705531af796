// The types of latent.js, the script that searches a static site in the browser. Importing latent.js also
// defines the custom element <latent-search>.

/** A page's published metadata, by field name. */
export type Metadata = Record<string, unknown>;

/** The options of `search`. */
export interface SearchOptions {
  /** The maximum number of hits to return. Default 10. */
  readonly limit?: number;
  /**
   * How to rank the pages: by meaning ("semantic"), by the query's words ("keyword"), or by both ("hybrid").
   * Default "hybrid".
   */
  readonly mode?: "hybrid" | "semantic" | "keyword";
  /** Conditions on the published fields, such as "year>=2020". A page must meet all of them. */
  readonly where?: string | readonly string[];
  /**
   * If true, the query's last word is treated as unfinished and is completed, unless a space follows it. Use
   * this to search as the visitor types. Default false.
   */
  readonly typing?: boolean;
  /** If true, misspelt words are not corrected. Default false. */
  readonly exact?: boolean;
  /** The maximum number of hits from one page, each for a different passage. Default 1. */
  readonly passages?: number;
  /** The minimum `relevance` of a hit, from 0 to 1. Default 0. */
  readonly minRelevance?: number;
  /** Aborting this signal rejects the call with the signal's reason, and stops further fetches for it. */
  readonly signal?: AbortSignal;
}

/** The options of `related`. */
export interface RelatedOptions {
  /** The maximum number of pages to return. Default 10. Without `where`, at most 10 are available. */
  readonly limit?: number;
  /** Conditions on the published fields, such as "tags=travel". They filter the 100 most similar pages. */
  readonly where?: SearchOptions["where"];
}

/** The options of `list`. */
export interface ListOptions extends Pick<SearchOptions, "limit" | "where"> {
  /** The number of pages to skip before the first result. Default 0. */
  readonly offset?: number;
  /** The field to sort by. A leading minus sign sorts in descending order, as in "-date". */
  readonly sort?: string;
  /** The fields whose values are counted in the result's `facets`, such as "tags". */
  readonly facets?: readonly string[];
}

/** A page of the site. Its strings are plain text and not HTML, so insert them with `textContent`. */
export interface ListedPage<Fields = Metadata> {
  /** The page's file path relative to the site's root, or the id of a record. */
  readonly id: string;
  /** The page's absolute URL, or null for a record (such as a CSV row) that has none. */
  readonly url: string | null;
  /** The page's title, which may be empty. */
  readonly title: string;
  /** The page's values of the metadata fields that were published. */
  readonly metadata: Fields;
}

/** A page with a score, as `related` returns it. */
export interface RelatedHit<Fields = Metadata> extends ListedPage<Fields> {
  /** The score by which the hits are ranked, from 0 to 1. Higher is a closer match. */
  readonly score: number;
}

/** The result of `list`. */
export interface ListResult<Fields = Metadata> {
  /** The pages that meet the `where` conditions, after `sort`, `offset` and `limit` are applied. */
  readonly documents: ListedPage<Fields>[];
  /** The number of pages that meet the `where` conditions, regardless of `offset` and `limit`. */
  readonly total: number;
  /**
   * The values of each field in the `facets` option, commonest first. They are counted over all the pages
   * that meet the `where` conditions.
   */
  readonly facets: Record<
    string,
    {
      /** One value of the field. */
      readonly value: string;
      /** The number of pages that have the value. */
      readonly documents: number;
    }[]
  >;
}

/**
 * A passage of a page that matches a search. Where possible, its `url` links to the heading above the
 * passage, or to its page of a PDF.
 */
export interface Hit<Fields = Metadata> extends RelatedHit<Fields> {
  /**
   * How much of the query the passage covers, from 0 to 1. Unlike `score`, it can be compared between
   * queries.
   */
  readonly relevance: number;
  /** True if the hit's relevance is so low that it probably does not answer the query. */
  readonly weak: boolean;
  /** The start and end offsets of each matched word in `title`. */
  readonly titleHighlights: [start: number, end: number][];
  /** The nearest heading above the passage, if there is one. */
  readonly heading?: string;
  /** A short excerpt of the passage, as plain text. */
  readonly snippet: string;
  /** The start and end offsets of each query word, or related word, in `snippet`. */
  readonly highlights: [start: number, end: number][];
}

/** The result of `search`. */
export interface SearchResult<Fields = Metadata> {
  /** The matching passages, best first. */
  readonly hits: Hit<Fields>[];
  /** The query words that were corrected or completed. */
  readonly corrections: {
    /** The query word that was replaced. */
    readonly word: string;
    /** The corrected or completed text that was searched for instead. */
    readonly used: string;
  }[];
  /** The query words that do not occur on the site, and were not corrected. */
  readonly unknownTerms: string[];
  /** Similar spellings for the query words that do not occur on the site. */
  readonly suggestions: {
    /** The query word that does not occur on the site. */
    readonly word: string;
    /** Words on the site that have a similar spelling. */
    readonly alternatives: string[];
  }[];
  /** English sentences that say how the query was interpreted, such as which words were corrected. */
  readonly notes: string[];
}

/** The result of `related`. */
export interface RelatedResult<Fields = Metadata> {
  /** The related pages, most similar first. */
  readonly hits: RelatedHit<Fields>[];
}

/** The error with which a failed call rejects. */
export interface SearchError extends Error {
  /**
   * The kind of failure. "UNREADABLE" means that a fetch failed or took over 30 seconds, and the call can be
   * retried. Other codes include "INVALID_OPTION", "UNKNOWN_FIELD" and "UNKNOWN_ID".
   */
  readonly code: string;
}

/**
 * Searches the site by meaning and by keyword.
 *
 * @param query - The words to search for. It may include "quoted phrases" and -excluded words.
 * @param options - How many hits to return, and how to filter and rank them.
 * @returns The hits, and how the query was interpreted.
 * @throws A `SearchError` with the code `UNREADABLE` if a fetch fails, `INVALID_OPTION` if an option is
 * invalid, or `UNKNOWN_FIELD` if a condition names a field that no page has.
 */
export function search<Fields = Metadata>(
  query: string,
  options?: SearchOptions,
): Promise<SearchResult<Fields>>;

/**
 * Finds the pages that are most similar to one page.
 *
 * @param page - The page's URL or id. Default: the page that is open.
 * @param options - How many pages to return, and the conditions that they must meet.
 * @returns The related pages, most similar first.
 * @throws A `SearchError` with the code `UNKNOWN_ID` if the page was left out of the search, `UNREADABLE` if
 * a fetch fails, `INVALID_OPTION` if an option is invalid, or `UNKNOWN_FIELD` if a condition names a field
 * that no page has.
 */
export function related<Fields = Metadata>(
  page?: string,
  options?: RelatedOptions,
): Promise<RelatedResult<Fields>>;

/**
 * Lists the pages that meet some conditions, without a query, as in
 * `list({ where: "tags=travel", sort: "-date" })`.
 *
 * @param options - The conditions, the order, the range of pages to return and the fields to count.
 * @returns The pages, their total number and the counts of the facets.
 * @throws A `SearchError` with the code `UNREADABLE` if a fetch fails, `INVALID_OPTION` if an option is
 * invalid, or `UNKNOWN_FIELD` if a condition names a field that no page has.
 */
export function list<Fields = Metadata>(options?: ListOptions): Promise<ListResult<Fields>>;

/**
 * Fetches the files that every search needs, so that the first search is faster. Calling it is optional.
 *
 * @throws A `SearchError` with the code `UNREADABLE` if a fetch fails.
 */
export function prepare(): Promise<void>;

/**
 * Sets the site's root, against which the pages' URLs are resolved. Call it only if the root that latent.js
 * infers from its own address is wrong.
 *
 * @param url - The root's URL, either absolute or relative to the open page, such as "/docs/".
 */
export function setRoot(url: string): void;
