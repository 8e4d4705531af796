import { documentsMeeting, unmetConditions } from "../corpus/filter.js";
import { opening } from "../corpus/hits/snippet.js";
import { DEFAULT_LIMIT, type NarrowOptions, neighbourLimits, rounded } from "../corpus/options.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { Ranked, Scored } from "../corpus/top-k.js";
import { listedTitle } from "../model/reader.js";
import { checkOptions, optionNames } from "../options.js";
import type { JobOptions } from "../progress.js";
import { needsApproximation, findRelated } from "./all-documents.js";
import { Copies } from "./copies.js";
import { withUnrelated } from "./document-similarity.js";

/** The default minimum score at which two documents count as near-duplicates. */
const DUPLICATE_SCORE = 0.9;

/** A document similar to another. Its score blends their similarity in the latent space and in their terms. */
export interface Neighbour extends Ranked {
  /** The document's title. Absent if it has none. */
  readonly title?: string;
}

/** The result of `related`: the most similar documents for every document. */
export interface RelatedResult {
  /**
   * Maps each document's id to its neighbours, best first. The object has no prototype, so that any id is an
   * ordinary key.
   */
  readonly related: Record<string, Neighbour[]>;
  /**
   * True if there were too many documents to compare every pair. A few neighbours may then be missing, but
   * never an exact copy.
   */
  readonly approximate?: true;
  /** Messages for the user. Present only if no document meets the `where` conditions. */
  readonly warnings?: string[];
}

/** The groups of near-duplicate documents in an index. */
export interface DuplicateGroups {
  /** The sorted document ids of each group. The largest groups come first. */
  readonly groups: string[][];
  /** Maps the id of each document in `groups` to its title, or to its opening words if it has no title. */
  readonly titles: Record<string, string>;
  /**
   * True if there were too many documents to compare every pair, so that a few near-duplicates may be
   * missing.
   */
  readonly approximate?: true;
  /** Messages for the user. Present only if no document meets the `where` conditions. */
  readonly warnings?: string[];
}

/** The options of `related`, which finds the most similar documents for every document. */
export interface RelatedOptions extends NarrowOptions, Pick<JobOptions, "threads" | "onProgress"> {
  /**
   * If true, compares every pair of documents. By default, more than 50,000 documents are searched
   * approximately.
   */
  readonly exact?: boolean;
}

/** Lists each document's most similar documents. If `among` is given, only those ids are compared. */
export function related(
  snapshot: Snapshot,
  options: RelatedOptions,
  among?: ReadonlySet<string>,
): RelatedResult {
  const { limit, minScore } = neighbourLimits(
    options,
    optionNames("where", "exact", "threads", "onProgress"),
  );
  const { wholeDocuments, reader } = snapshot;
  const keys = wholeDocuments.keys();
  const warnings = unmetConditions(snapshot, options.where);
  const byKey = new Map(
    Array.from(reader.heads(), (head) => [head.key, { id: head.id, title: listedTitle(reader, head) }]),
  );
  const headOf = (document: number): { id: string; title: string } =>
    byKey.get(keys[document]) as { id: string; title: string };
  const chosen = (documentsMeeting(snapshot, options.where) ?? [...keys.keys()]).filter(
    (document) => !among || among.has(headOf(document).id),
  );
  const heads = chosen.map(headOf);
  const approximate = !options.exact && needsApproximation(chosen.length, limit);
  const found = new Array<Scored[]>(chosen.length);
  findRelated(wholeDocuments, chosen, { ...options, limit, approximate }, (place, neighbours) => {
    found[place] = neighbours.map(({ index, score }) => ({ index: chosen[index], score: rounded(score) }));
  });
  const lists = new Copies(wholeDocuments).amongAll(chosen, found, limit).map((neighbours, place) =>
    (minScore < 0 ? withUnrelated(neighbours, limit, chosen, [chosen[place]]) : neighbours)
      .filter(({ score }) => score >= minScore)
      .map(({ index, score }): Neighbour => {
        const { id, title } = headOf(index);
        return title === "" ? { id, score } : { id, score, title };
      }),
  );
  const result = Object.create(null) as Record<string, Neighbour[]>;
  for (const place of [...heads.keys()].sort((a, b) => (heads[a].id < heads[b].id ? -1 : 1)))
    result[heads[place].id] = lists[place];
  return { related: result, ...(approximate && { approximate }), ...(warnings.length > 0 && { warnings }) };
}

/**
 * Returns the groups of near-duplicates: the connected components of the graph that links each document to
 * those of its `DEFAULT_LIMIT` best neighbours that reach `minScore`. Exact copies count as one neighbour.
 */
export function duplicateGroups(snapshot: Snapshot, options: Omit<RelatedOptions, "limit">): DuplicateGroups {
  checkOptions(options, optionNames("minScore", "where", "exact", "threads", "onProgress"));
  const listOptions = { ...options, minScore: options.minScore ?? DUPLICATE_SCORE };
  const { related: lists, ...remarks } = related(snapshot, listOptions);
  const sets = new Map<string, string[]>();
  joinSets(sets, lists, 1);
  // Copies can fill a list and crowd near-duplicates out of it, so the documents with full lists are compared
  // again, with only one copy of each text.
  const crowded = Object.keys(lists).filter((id) => lists[id].length === DEFAULT_LIMIT);
  const distinct = new Set(crowded.map((id) => sets.get(id)?.[0] ?? id));
  if (distinct.size > 1 && distinct.size < crowded.length)
    joinSets(sets, related(snapshot, listOptions, distinct).related);
  joinSets(sets, lists);
  const titles = Object.create(null) as Record<string, string>;
  for (const id of sets.keys()) {
    const document = snapshot.document(id);
    titles[id] = listedTitle(snapshot.reader, document) || opening(document.text);
  }
  const groups = [...new Set(sets.values())]
    .map((ids) => ids.sort())
    .sort((a, b) => b.length - a.length || (a[0] < b[0] ? -1 : 1));
  return { groups, titles, ...remarks };
}

/** Merges each document's set with the sets of its neighbours that score at least `minScore`. */
function joinSets(
  sets: Map<string, string[]>,
  lists: RelatedResult["related"],
  minScore: number = -Infinity,
): void {
  const setOf = (id: string): string[] => {
    if (!sets.has(id)) sets.set(id, [id]);
    return sets.get(id) as string[];
  };
  for (const [id, neighbours] of Object.entries(lists)) {
    for (const other of neighbours.filter(({ score }) => score >= minScore)) {
      const [large, small] = [setOf(id), setOf(other.id)].sort((a, b) => b.length - a.length);
      if (large === small) continue;
      for (const member of small) {
        sets.set(member, large);
        large.push(member);
      }
    }
  }
}
