import { listedTitle, type Metadata } from "../model/reader.js";
import { checkOptions } from "../options.js";
import { filterOf, unmetConditions } from "./filter.js";
import { type Facets, facetsOf, PAGE_OPTIONS, pageOf, type PageOptions, sortedGroups } from "./pages.js";
import type { Snapshot } from "./snapshot.js";

/** The options of `list`: a page, a filter, facets and a sort order. */
export type ListOptions<Fields = Metadata> = PageOptions<Fields>;

/** A document in the result of `list`, without its text. */
export interface ListedDocument<Fields = Metadata> {
  /** The document's id, which `show` accepts. */
  readonly id: string;
  /**
   * The document's title. A file's title is given without a trailing site name, such as " — Django
   * documentation".
   */
  readonly title: string;
  /** The document's metadata. */
  readonly metadata: Fields;
  /** For a file, its modification time when it was last indexed, in ISO 8601. */
  readonly modified?: string;
}

/** The result of `list`. */
export interface DocumentList<Fields = Metadata> {
  /** The documents on the requested page. */
  readonly documents: ListedDocument<Fields>[];
  /** The number of documents that pass the filter, on all pages together. */
  readonly total: number;
  /** The value counts of each field named in the `facets` option, over all the documents that pass the filter. */
  readonly facets: Facets;
  /** Sentences that explain why no document passes the filter. It is present only in that case. */
  readonly warnings?: string[];
}

/**
 * Returns one page of the documents that pass a filter. Without `sort`, and among ties, the documents are
 * ordered by file path and then by position in the file.
 */
export function list(snapshot: Snapshot, options: ListOptions): DocumentList {
  const { reader } = snapshot;
  const { where, sort, facets = [] } = checkOptions(options, PAGE_OPTIONS);
  const passes = filterOf(snapshot, where);
  const all = snapshot.memoise("source order", () => reader.keysInSourceOrder());
  const keys = passes ? all.filter(passes) : all;
  const page = (sort === undefined ? keys : sortedGroups(snapshot, sort, keys).flat()).slice(
    ...pageOf(options),
  );
  const documents = page.map((key): ListedDocument => {
    const head = reader.head(key);
    const time = head.locator && snapshot.memoise("file times", () => reader.fileTimes?.())?.get(key);
    const metadata = JSON.parse(head.metadata) as Metadata;
    const modified = typeof time === "number" && { modified: new Date(time).toISOString() };
    return { id: head.id, title: listedTitle(reader, head), metadata, ...modified };
  });
  const warnings = keys.length === 0 ? unmetConditions(snapshot, where) : [];
  return {
    documents,
    total: keys.length,
    facets: facetsOf(snapshot, facets, keys),
    ...(warnings.length > 0 && { warnings }),
  };
}
