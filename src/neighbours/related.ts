import { documentsMeeting, unmetConditions } from "../corpus/filter.js";
import { opening } from "../corpus/hits/snippet.js";
import { type NarrowOptions, neighbourLimits, rounded } from "../corpus/options.js";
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

export function related(snapshot: Snapshot, options: RelatedOptions): RelatedResult {
  const { limit, minScore } = neighbourLimits(
    options,
    optionNames("where", "exact", "threads", "onProgress"),
  );
  const { wholeDocuments, reader } = snapshot;
  const keys = wholeDocuments.keys();
  const warnings = unmetConditions(snapshot, options.where);
  const chosen = documentsMeeting(snapshot, options.where) ?? [...keys.keys()];
  const byKey = new Map(
    Array.from(reader.heads(), (head) => [head.key, { id: head.id, title: listedTitle(reader, head) }]),
  );
  const heads = chosen.map((document) => byKey.get(keys[document]) as { id: string; title: string });
  const approximate = !options.exact && needsApproximation(chosen.length, limit);
  const found = new Array<Scored[]>(chosen.length);
  findRelated(wholeDocuments, chosen, { ...options, limit, approximate }, (place, neighbours) => {
    found[place] = neighbours.map(({ index, score }) => ({ index: chosen[index], score: rounded(score) }));
  });
  const lists = new Copies(wholeDocuments).amongAll(chosen, found, limit).map((neighbours, place) =>
    (minScore < 0 ? withUnrelated(neighbours, limit, chosen, [chosen[place]]) : neighbours)
      .filter(({ score }) => score >= minScore)
      .map(({ index, score }): Neighbour => {
        const { id, title } = byKey.get(keys[index]) as { id: string; title: string };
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
 * those of its `DEFAULT_LIMIT` best neighbours that reach `minScore`.
 */
export function duplicateGroups(snapshot: Snapshot, options: Omit<RelatedOptions, "limit">): DuplicateGroups {
  checkOptions(options, optionNames("minScore", "where", "exact", "threads", "onProgress"));
  const { related: lists, ...remarks } = related(snapshot, {
    ...options,
    minScore: options.minScore ?? DUPLICATE_SCORE,
  });
  const sets = new Map<string, string[]>();
  const titles = Object.create(null) as Record<string, string>;
  const setOf = (id: string): string[] => {
    if (!sets.has(id)) sets.set(id, [id]);
    return sets.get(id) as string[];
  };
  for (const [id, neighbours] of Object.entries(lists)) {
    for (const other of neighbours) {
      const [large, small] = [setOf(id), setOf(other.id)].sort((a, b) => b.length - a.length);
      if (large === small) continue;
      for (const member of small) {
        sets.set(member, large);
        large.push(member);
      }
    }
  }
  for (const id of sets.keys()) {
    const document = snapshot.document(id);
    titles[id] = listedTitle(snapshot.reader, document) || opening(document.text);
  }
  const groups = [...new Set(sets.values())]
    .map((ids) => ids.sort())
    .sort((a, b) => b.length - a.length || (a[0] < b[0] ? -1 : 1));
  return { groups, titles, ...remarks };
}
