// The types of latent.js. Importing it also defines the element <latent-search>.

export type Metadata = Record<string, unknown>;

export interface SearchOptions {
  /** Default 10. */
  readonly limit?: number;
  /** Default "hybrid". */
  readonly mode?: "hybrid" | "semantic" | "keyword";
  /** Conditions on the exported fields, such as "year>=2020". All must hold. */
  readonly where?: string | readonly string[];
  /** Takes the last word as unfinished, unless a space follows it. */
  readonly typing?: boolean;
  /** Corrects no word. */
  readonly exact?: boolean;
  /** The most hits from one page. Default 1. */
  readonly passages?: number;
  /** Leaves out the hits whose relevance is lower. Default 0. */
  readonly minRelevance?: number;
  /** Rejects the call, and fetches no more for it. */
  readonly signal?: AbortSignal;
}

export interface RelatedOptions {
  /** Default 10, which without `where` is also the most. */
  readonly limit?: number;
  /** Conditions on the exported fields. They choose among the hundred nearest pages. */
  readonly where?: SearchOptions["where"];
}

export interface ListOptions extends Pick<SearchOptions, "limit" | "where"> {
  /** How many pages to pass over. Default 0. */
  readonly offset?: number;
  /** A field to sort by, with a minus before it for descending order, as in "-date". */
  readonly sort?: string;
  /** The fields whose values are to be counted, such as "tags". */
  readonly facets?: readonly string[];
}

/** All of its text is plain text, and never markup. */
export interface ListedPage<Fields = Metadata> {
  /** A file's path from the site's root, or a record's id. */
  readonly id: string;
  /** Absolute. Null for a record that names none. */
  readonly url: string | null;
  readonly title: string;
  /** The fields that were exported. */
  readonly metadata: Fields;
}

export interface RelatedHit<Fields = Metadata> extends ListedPage<Fields> {
  /** From 0 to 1. */
  readonly score: number;
}

export interface ListResult<Fields = Metadata> {
  readonly documents: ListedPage<Fields>[];
  /** All the pages that meet the conditions. The facets count those too. */
  readonly total: number;
  readonly facets: Record<string, { readonly value: string; readonly documents: number }[]>;
}

/** Its URL leads to the heading that the snippet stands under. */
export interface Hit<Fields = Metadata> extends RelatedHit<Fields> {
  /** From 0 to 1, and comparable between queries. A weak hit is probably no answer. */
  readonly relevance: number;
  readonly weak: boolean;
  /** Where each of the query's words starts and ends in the title. */
  readonly titleHighlights: [start: number, end: number][];
  readonly heading?: string;
  readonly snippet: string;
  /** Where each of the query's words, or a related word, starts and ends in the snippet. */
  readonly highlights: [start: number, end: number][];
}

export interface SearchResult<Fields = Metadata> {
  readonly hits: Hit<Fields>[];
  /** The words that were corrected or completed. */
  readonly corrections: { readonly word: string; readonly used: string }[];
  /** The words that the site lacks, and near spellings of them that it has. */
  readonly unknownTerms: string[];
  readonly suggestions: { readonly word: string; readonly alternatives: string[] }[];
  /** Sentences in English on how the query was read. */
  readonly notes: string[];
}

export interface RelatedResult<Fields = Metadata> {
  readonly hits: RelatedHit<Fields>[];
}

/** What a call rejects with. After "UNREADABLE", which is a failed fetch, the same call can be made again. */
export interface SearchError extends Error {
  readonly code: string;
}

export function search<Fields = Metadata>(
  query: string,
  options?: SearchOptions,
): Promise<SearchResult<Fields>>;

/** Up to ten pages like the one with this URL or id; by default, like the one that is open. */
export function related<Fields = Metadata>(
  page?: string,
  options?: RelatedOptions,
): Promise<RelatedResult<Fields>>;

/** The pages that meet some conditions, with no query: `list({ where: "tags=travel", sort: "-date" })`. */
export function list<Fields = Metadata>(options?: ListOptions): Promise<ListResult<Fields>>;

/** Starts fetching what every search needs. */
export function prepare(): Promise<void>;

/** Says where the site's root is, if it is not where the export took it to be. */
export function setRoot(url: string): void;
