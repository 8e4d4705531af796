// Selects one page of a search's hits, and counts the strong hits (those that are not `weak`) on all pages.
import type { ScoredPassage } from "../corpus/hits/hits.js";
import { type Facets, facetsOf, pageOf, type PageOptions, sortedGroups } from "../corpus/pages.js";
import { RANKING } from "../corpus/scoring/parameters.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { share } from "../options.js";
import { HitList, type Search } from "./hit-list.js";

/** Options that filter hits by their relevance. */
export interface RelevanceOptions {
  /** The minimum `relevance` of a hit, from 0 to 1. The default is 0. */
  readonly minRelevance?: number;
  /**
   * If true, the hits that would be marked `weak` are left out, so that the pages contain exactly the hits
   * that `total` counts. The default is false.
   */
  readonly strong?: boolean;
}

/** The option that controls whether a search counts its hits. */
export interface CountOptions {
  /**
   * If false, the hits are not counted and `total` is NaN, which saves time in a large index. A search with
   * `sort` or `facets` counts them regardless. The default is true.
   */
  readonly count?: boolean;
}

type Options = PageOptions & RelevanceOptions & CountOptions;

export interface Page {
  readonly rows: ScoredPassage[];
  readonly total: number;
  readonly facets: Facets;
  /** True if the search has a hit on this page or any other. */
  readonly hasHits: boolean;
}

export function selectPage(snapshot: Snapshot, search: Search, options: Options): Page {
  const { minRelevance = 0, sort, facets = [] } = options;
  const [start, end] = pageOf(options);
  const strong = new HitList(search, Math.max(share("minRelevance", minRelevance), RANKING.relevance.weak));
  const isCounted = options.count !== false || sort !== undefined || facets.length > 0;
  const counts = isCounted ? strong.count() : new Map<number, number>();
  const ranked =
    sort === undefined ? (options.strong ? strong : new HitList(search, minRelevance)).first(end) : [];
  const keys = facets.length > 0 ? Array.from(counts.keys(), (row) => snapshot.reader.owners[row]) : [];
  return {
    rows: sort === undefined ? ranked.slice(start) : sortedPage(snapshot, strong, counts, options),
    total: isCounted ? [...counts.values()].reduce((sum, hits) => sum + hits, 0) : NaN,
    facets: facetsOf(snapshot, facets, keys),
    hasHits: ranked.length + counts.size > 0,
  };
}

/**
 * Returns one page of hits sorted by a field, with ties in order of rank. Only the groups of ties that
 * overlap the page are ranked.
 */
function sortedPage(
  snapshot: Snapshot,
  hits: HitList,
  counts: ReadonlyMap<number, number>,
  options: Options,
): ScoredPassage[] {
  const { owners } = snapshot.reader;
  const [start, end] = pageOf(options);
  const firstRows = new Map(Array.from(counts.keys(), (row) => [owners[row], row]));
  const places = new Map<number, number>();
  let passed = 0;
  let skipped = 0;
  for (const keys of sortedGroups(snapshot, options.sort as string, [...firstRows.keys()])) {
    const place = passed;
    for (const key of keys) passed += counts.get(firstRows.get(key) as number) as number;
    if (passed <= start) skipped = passed;
    else if (place < end) for (const key of keys) places.set(key, place);
  }
  const documents = Array.from(places.keys(), (key) => firstRows.get(key) as number);
  const placeOf = ({ index }: ScoredPassage): number => places.get(owners[index]) as number;
  return hits
    .first(passed, documents)
    .sort((a, b) => placeOf(a) - placeOf(b))
    .slice(start - skipped, end - skipped);
}
