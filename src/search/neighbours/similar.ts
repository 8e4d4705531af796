import { projectCounts } from "../../model/projection.js";
import { mergeCounts, profileOf, type TextVectors, toCountList } from "../documents.js";
import { describeHit, type Hit } from "../hits.js";
import { stemsOf } from "../query/stems.js";
import { Probe, sumOfDirections } from "../ranking/probe.js";
import { type Scored, topScores } from "../ranking/select.js";
import type { Snapshot } from "../snapshot.js";
import {
  mostAlike,
  neighbourLimits,
  type NeighbourOptions,
  poolSize,
  rarePartners,
  rounded,
} from "./likeness.js";

export interface SimilarResult {
  readonly hits: Hit[];
}

function hitsLike(
  snapshot: Snapshot,
  query: TextVectors,
  except: readonly number[],
  options: NeighbourOptions,
): SimilarResult {
  const { limit, minScore } = neighbourLimits(options);
  const hits = findSimilar(snapshot, query, except, limit)
    .map(({ index, score }) => ({ index: snapshot.wholeDocuments.firstRows[index], score: rounded(score) }))
    .filter(({ score }) => score >= minScore)
    .map((row) => describeHit(snapshot.reader, row));
  return { hits };
}

export function similarToIds(
  snapshot: Snapshot,
  ids: readonly string[],
  options: NeighbourOptions,
): SimilarResult {
  const { wholeDocuments, reader } = snapshot;
  const chosen = [...new Set(ids.map((id) => snapshot.numberOf(id)))];
  const vector = sumOfDirections(
    reader.dimensions,
    chosen.map((document) => [wholeDocuments.vector(document), 1]),
  );
  const profile = profileOf(reader, mergeCounts(chosen.map((document) => wholeDocuments.counts(document))));
  return hitsLike(snapshot, { vector, profile }, chosen, options);
}

export function similarToText(snapshot: Snapshot, text: string, options: NeighbourOptions): SimilarResult {
  const { reader } = snapshot;
  const { counts } = stemsOf(snapshot, text);
  const profile = profileOf(reader, toCountList(counts));
  return hitsLike(snapshot, { vector: projectCounts(counts, reader), profile }, [], options);
}

/** The documents most like one text, apart from those in `except`. */
function findSimilar(
  snapshot: Snapshot,
  query: TextVectors,
  except: readonly number[],
  limit: number,
): Scored[] {
  const { wholeDocuments: documents, scanner } = snapshot;
  const { reader, firstRows, endRows, ofRow } = documents;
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
      for (const term of reader.counts(row).indices) own.set(term, (own.get(term) ?? 0) + 1);
    }
  }
  const holders = {
    count: (term: number): number => snapshot.term(term).frequency - (own.get(term) ?? 0),
    of: (term: number): number[] => [...new Set(reader.postings(term).indices.map((row) => ofRow[row]))],
  };
  for (const partner of rarePartners(query.profile.terms, holders))
    if (!candidates.has(partner)) candidates.set(partner, 1);
  for (const document of except) candidates.delete(document);

  const weights = new Map(Array.from(query.profile.terms, (term, at) => [term, query.profile.values[at]]));
  const cosines = Array.from(candidates.keys(), (document) => {
    const { terms, values } = profileOf(reader, documents.counts(document));
    return values.reduce((sum, value, at) => sum + value * (weights.get(terms[at]) ?? 0), 0);
  });
  const pool = { documents: [...candidates.keys()], rough: [...candidates.values()], cosines };
  return mostAlike(query.vector, pool, limit, (document) => documents.vector(document));
}
