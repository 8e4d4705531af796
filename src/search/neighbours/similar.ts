import { LatentError, wholeNumber } from "../../errors.js";
import { projectCounts } from "../../model/projection.js";
import type { Scored } from "../../model/reader.js";
import type { JobOptions } from "../../progress.js";
import { threadCount } from "../../workers/threads.js";
import { type Documents, mergeCounts, profileOf, toCountList, type Whole } from "../documents.js";
import { describeHit, type Hit } from "../hits.js";
import { analyseQuery } from "../query-terms.js";
import { Probe, sumOfDirections } from "../ranking/probe.js";
import type { Scanner } from "../ranking/scanner.js";
import { topScores } from "../ranking/select.js";
import { DEFAULT_LIMIT, type Ranked } from "../search.js";
import type { Snapshot } from "../snapshot.js";
import { mostAlike, poolSize, rarePartners } from "./likeness.js";
import { findRelated } from "./related.js";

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

/** The documents most like one text, apart from those in `except`. `frequency` is the rows that hold a term. */
export function findSimilar(
  documents: Documents,
  scanner: Scanner,
  query: Whole,
  {
    limit,
    except,
    frequency,
  }: { limit: number; except: readonly number[]; frequency: (term: number) => number },
): Scored[] {
  const { corpus, firstRows, endRows, ofRow } = documents;
  const probe = new Probe(query.vector);
  scanner.begin();
  const rows = scanner.scan(probe);
  const rough = new Float32Array(documents.count).map((_, document) =>
    endRows[document] === firstRows[document] + 1
      ? rows[firstRows[document]]
      : probe.similarity(documents.vector(document)),
  );
  const candidates = new Map(
    topScores(rough, poolSize(limit) + except.length, 0).map(({ index, score }) => [index, score]),
  );
  const own = new Map<number, number>();
  for (const document of except) {
    for (let row = firstRows[document]; row < endRows[document]; row++) {
      for (const term of corpus.counts(row).indices) own.set(term, (own.get(term) ?? 0) + 1);
    }
  }
  const holders = {
    count: (term: number): number => frequency(term) - (own.get(term) ?? 0),
    of: (term: number): number[] => [...new Set(corpus.postings(term).indices.map((row) => ofRow[row]))],
  };
  for (const partner of rarePartners(query.profile.terms, holders))
    if (!candidates.has(partner)) candidates.set(partner, 1);
  for (const document of except) candidates.delete(document);

  const weights = new Map(Array.from(query.profile.terms, (term, at) => [term, query.profile.values[at]]));
  const cosines = Array.from(candidates.keys(), (document) => {
    const { terms, values } = profileOf(corpus, documents.counts(document));
    return values.reduce((sum, value, at) => sum + value * (weights.get(terms[at]) ?? 0), 0);
  });
  const pool = { documents: [...candidates.keys()], rough: [...candidates.values()], cosines };
  return mostAlike(query.vector, pool, limit, (document) => documents.vector(document));
}
