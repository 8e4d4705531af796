import { listedTitle, type Metadata } from "../model/reader.js";
import { checkOptions } from "../options.js";
import { filterOf, unmetConditions } from "./filter.js";
import { type Facets, facetsOf, PAGE_OPTIONS, pageOf, type PageOptions, sortedGroups } from "./pages.js";
import type { Snapshot } from "./snapshot.js";

export type ListOptions<Fields = Metadata> = PageOptions<Fields>;

export interface ListedDocument<Fields = Metadata> {
  readonly id: string;
  readonly title: string;
  readonly metadata: Fields;
  /** For a file, when it was last changed, in ISO 8601. */
  readonly modified?: string;
}

export interface DocumentList<Fields = Metadata> {
  readonly documents: ListedDocument<Fields>[];
  /** All the documents that meet the conditions, on any page. The facets count those too. */
  readonly total: number;
  readonly facets: Facets;
  /** Set if the conditions leave no document. */
  readonly warnings?: string[];
}

/** Without `sort`, and among equals, documents come as their sources have them. */
export function list(snapshot: Snapshot, options: ListOptions): DocumentList {
  const { reader } = snapshot;
  const { where, sort, facets = [] } = checkOptions(options, PAGE_OPTIONS);
  const passes = filterOf(snapshot, where);
  const all = snapshot.remember("source order", () => reader.keysInSourceOrder());
  const keys = passes ? all.filter(passes) : all;
  const page = (sort === undefined ? keys : sortedGroups(snapshot, sort, keys).flat()).slice(
    ...pageOf(options),
  );
  const documents = page.map((key): ListedDocument => {
    const head = reader.head(key);
    const time = head.locator && snapshot.remember("file times", () => reader.fileTimes?.())?.get(key);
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
