import { LatentError, wholeNumber } from "../../errors.js";
import type { Whole } from "../../query/documents.js";
import { projectCounts } from "../../query/projection.js";
import { findRelated } from "../../query/related.js";
import { sumOfDirections } from "../../query/probe.js";
import { findSimilar } from "../../query/similar.js";
import { mergeCounts, profileOf, toCountList } from "../../query/term-profile.js";
import type { JobOptions } from "../../progress.js";
import { threadCount } from "../../workers/threads.js";
import type { Snapshot } from "../snapshot.js";
import { describeHit, type Hit } from "./hits.js";
import { analyseQuery } from "./query-terms.js";
import { DEFAULT_LIMIT, type Ranked } from "./search.js";

export interface NeighbourOptions {
  /** Default 10. */
  readonly limit?: number;
  /** Leaves out lower scores. */
  readonly minScore?: number;
}

export interface SimilarResult {
  readonly hits: Hit[];
}

export interface RelatedResult {
  /** An object without a prototype, so that any id is an ordinary key. */
  readonly related: Record<string, Ranked[]>;
}

/** Scores are float32 at heart. Rounding them lets a copy score exactly 1. */
export const rounded = (score: number): number => Math.round(score * 1e6) / 1e6;

export function neighbourLimits({
  limit = DEFAULT_LIMIT,
  minScore = 0,
}: NeighbourOptions): Required<NeighbourOptions> {
  if (!Number.isFinite(minScore))
    throw new LatentError("INVALID_OPTION", `The least score must be a number, not ${minScore}.`);
  return { limit: wholeNumber("The number of neighbours", limit), minScore };
}

function hitsLike(
  snapshot: Snapshot,
  query: Whole,
  except: readonly number[],
  options: NeighbourOptions,
): SimilarResult {
  const { limit, minScore } = neighbourLimits(options);
  const { wholes, scanner } = snapshot;
  const frequency = (term: number): number => snapshot.term(term).frequency;
  const hits = findSimilar(wholes, scanner, query, { limit, except, frequency })
    .map(({ index, score }) => ({ index: wholes.firstRows[index], score: rounded(score) }))
    .filter(({ score }) => score >= minScore)
    .map((row) => describeHit(snapshot, row));
  return { hits };
}

export function similarToIds(
  snapshot: Snapshot,
  ids: readonly string[],
  options: NeighbourOptions,
): SimilarResult {
  const { wholes, corpus } = snapshot;
  const chosen = [
    ...new Set(ids.map((id) => wholes.ofRow[corpus.owners.indexOf(snapshot.document(id).key)])),
  ];
  const vector = sumOfDirections(
    corpus.dimensions,
    chosen.map((document) => [wholes.vector(document), 1]),
  );
  const profile = profileOf(corpus, mergeCounts(chosen.map((document) => wholes.counts(document))));
  return hitsLike(snapshot, { vector, profile }, chosen, options);
}

export function similarToText(snapshot: Snapshot, text: string, options: NeighbourOptions): SimilarResult {
  const { corpus } = snapshot;
  const { counts } = analyseQuery(snapshot, text);
  return hitsLike(
    snapshot,
    { vector: projectCounts(counts, corpus), profile: profileOf(corpus, toCountList(counts)) },
    [],
    options,
  );
}

export type RelatedOptions = NeighbourOptions & Pick<JobOptions, "threads" | "onProgress">;

export function related(snapshot: Snapshot, options: RelatedOptions): RelatedResult {
  const { limit, minScore } = neighbourLimits(options);
  const [wholes, ids] = [snapshot.wholes, snapshot.ids()];
  const lists: [string, Ranked[]][] = [];
  findRelated(
    wholes,
    limit,
    { threads: threadCount(options.threads), onRead: snapshot.release },
    (neighbours) => {
      const ranked = neighbours.map(({ index, score }) => ({ id: ids[index], score: rounded(score) }));
      lists.push([ids[lists.length], ranked.filter(({ score }) => score >= minScore)]);
      if (lists.length % 1024 === 0)
        options.onProgress?.({ phase: "comparing", done: lists.length, total: ids.length });
    },
  );
  const result = Object.create(null) as Record<string, Ranked[]>;
  for (const [id, ranked] of lists.sort((a, b) => (a[0] < b[0] ? -1 : 1))) result[id] = ranked;
  return { related: result };
}
