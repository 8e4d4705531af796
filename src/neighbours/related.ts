import { documentsMeeting, unmetConditions } from "../corpus/filter.js";
import { opening } from "../corpus/hits/snippet.js";
import { type NarrowOptions, neighbourLimits, rounded } from "../corpus/options.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { Ranked, Scored } from "../corpus/top-k.js";
import { listedTitle } from "../model/reader.js";
import { checkOptions, optionNames } from "../options.js";
import type { JobOptions } from "../progress.js";
import { approximates, findRelated } from "./all-documents.js";
import { Copies } from "./copies.js";
import { withUnrelated } from "./document-similarity.js";

/** From this score on, two documents are near-duplicates, unless another is given. */
const DUPLICATE_SCORE = 0.9;

export interface Neighbour extends Ranked {
  /** If it has one. */
  readonly title?: string;
}

export interface RelatedResult {
  /** An object without a prototype, so that any id is an ordinary key. */
  readonly related: Record<string, Neighbour[]>;
  /** Set if there were too many documents to compare every pair. A few neighbours may then be missing, but no copy. */
  readonly approximate?: true;
  /** Set if the conditions leave no document. */
  readonly warnings?: string[];
}

export interface DuplicateGroups {
  /** The ids of each set, in order. The largest sets come first. */
  readonly groups: string[][];
  /** The title of each of their documents, or else its opening words. */
  readonly titles: Record<string, string>;
  readonly approximate?: true;
  readonly warnings?: string[];
}

export interface RelatedOptions extends NarrowOptions, Pick<JobOptions, "threads" | "onProgress"> {
  /** Compares every pair, however many documents there are. */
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
  const approximate = !options.exact && approximates(chosen.length, limit);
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

/** Each set of near-duplicates once. A document is in a set if it is a near-duplicate of one of its members. */
export function duplicateGroups(snapshot: Snapshot, options: Omit<RelatedOptions, "limit">): DuplicateGroups {
  checkOptions(options, optionNames("minScore", "where", "exact", "threads", "onProgress"));
  const { related: lists, ...remarks } = related(snapshot, {
    ...options,
    minScore: options.minScore ?? DUPLICATE_SCORE,
  });
  const sets = new Map<string, string[]>();
  const titles = Object.create(null) as Record<string, string>;
  const setOf = (id: string): string[] => sets.get(id) ?? (sets.set(id, [id]).get(id) as string[]);
  for (const [id, neighbours] of Object.entries(lists)) {
    for (const other of neighbours) {
      const [large, small] = [setOf(id), setOf(other.id)].sort((a, b) => b.length - a.length);
      for (const member of large === small ? [] : small) {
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
