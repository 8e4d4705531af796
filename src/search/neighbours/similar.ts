import { invalidOption } from "../../errors.js";
import { mention } from "../../mentions.js";
import { optionNames, refuse } from "../../options.js";
import { contrast } from "../examples/contrast.js";
import { documentsMeeting, unmetConditions } from "../filter.js";
import { projectCounts } from "../../model/projection.js";
import { type Metadata, ownText } from "../../model/reader.js";
import { likenessProfilesOf, mergeCounts, profileOf, type TextVectors, toCountList } from "../documents.js";
import { describeHit, type Hit } from "../hits.js";
import { checkQuery, stemsOf } from "../query/stems.js";
import { Probe, sumOfDirections } from "../ranking/probe.js";
import type { Scored } from "../ranking/select.js";
import type { Snapshot } from "../snapshot.js";
import { mostAlike, neighbourLimits, type NarrowOptions, rounded } from "./likeness.js";

export interface SimilarOptions extends NarrowOptions {
  /** The ids of documents that the hits should be unlike. All others are then ranked, with ½ for one that is as like both. */
  readonly unlike?: string | readonly string[];
}

export interface SimilarResult<Fields = Metadata> {
  readonly hits: Hit<Fields>[];
  /** Set if the conditions leave no document. */
  readonly warnings?: string[];
}

/** `rank` is given the documents that may be hits, or undefined for all. */
function hitsOf(
  snapshot: Snapshot,
  options: SimilarOptions,
  rank: (among: number[] | undefined, limit: number) => Scored[],
): SimilarResult {
  const { limit, minScore } = neighbourLimits(options, optionNames("where", "unlike"));
  const hits = rank(documentsMeeting(snapshot, options.where), limit)
    .map(({ index, score }) => ({ index: snapshot.wholeDocuments.firstRows[index], score: rounded(score) }))
    .filter(({ score }) => score >= minScore)
    .map((row) => describeHit(snapshot.reader, row));
  const warnings = unmetConditions(snapshot, options.where);
  return warnings.length > 0 ? { hits, warnings } : { hits };
}

export function similarToIds(
  snapshot: Snapshot,
  ids: readonly string[],
  options: SimilarOptions,
): SimilarResult {
  const { wholeDocuments, reader } = snapshot;
  const [chosen, unwanted] = [ids, [options.unlike ?? []].flat()].map((list) => [
    ...new Set(list.map((id) => snapshot.numberOf(id))),
  ]);
  if (unwanted.length > 0) {
    const examples = new Set([...chosen, ...unwanted]);
    if (examples.size < chosen.length + unwanted.length)
      throw invalidOption(
        `A document cannot be an example both of what is wanted and of ${mention("unlike")}.`,
        { option: "unlike" },
      );
    return hitsOf(snapshot, options, (among = [...wholeDocuments.firstRows.keys()], limit) =>
      contrast(
        wholeDocuments,
        chosen,
        unwanted,
        among.filter((document) => !examples.has(document)),
      ).slice(0, limit),
    );
  }
  const vector = sumOfDirections(
    reader.dimensions,
    chosen.map((document) => [wholeDocuments.vector(document), 1]),
  );
  const profile = profileOf(
    reader,
    mergeCounts(chosen.map((document) => wholeDocuments.counts(document))),
    likenessProfilesOf,
  );
  return hitsOf(snapshot, options, (among, limit) =>
    findSimilar(snapshot, { vector, profile }, chosen, among, limit),
  );
}

export function similarToText(snapshot: Snapshot, text: string, options: SimilarOptions): SimilarResult {
  const { reader } = snapshot;
  refuse(options, ["unlike"], "needs the ids of documents to be like, and not a text");
  const { counts } = stemsOf(snapshot, ownText(reader, checkQuery(text)));
  const query = {
    vector: projectCounts(counts, reader),
    profile: profileOf(reader, toCountList(counts), likenessProfilesOf),
  };
  return hitsOf(snapshot, options, (among, limit) => findSimilar(snapshot, query, [], among, limit));
}

/** The documents most like one text, apart from those in `except`. */
function findSimilar(
  snapshot: Snapshot,
  query: TextVectors,
  except: readonly number[],
  among: readonly number[] | undefined,
  limit: number,
): Scored[] {
  const { wholeDocuments: documents, scanner } = snapshot;
  const { reader, firstRows, endRows, ofRow } = documents;
  const probe = new Probe(query.vector);
  scanner.begin();
  const rows = scanner.scan(probe);
  const latentOf = (document: number): number =>
    endRows[document] === firstRows[document] + 1
      ? rows[firstRows[document]]
      : probe.similarity(documents.vector(document));

  // By the Cauchy–Schwarz inequality, a term cosine is at most the norm of the query's weights for the shared terms.
  const sharedSquares = new Float32Array(documents.count);
  query.profile.terms.forEach((term, at) => {
    const square = query.profile.values[at] ** 2;
    let last = -1;
    for (const row of reader.postings(term).indices) {
      // A stop word is in a profile only if its text has no other words.
      if (ofRow[row] === last || (reader.weights[term] === 0 && reader.lengths[row] > 0)) continue;
      sharedSquares[(last = ofRow[row])] += square;
    }
  });
  const weights = new Map(Array.from(query.profile.terms, (term, at) => [term, query.profile.values[at]]));
  const cosineOf = (document: number): number => {
    const { terms, values } = profileOf(reader, documents.counts(document), likenessProfilesOf);
    return values.reduce((sum, value, at) => sum + value * (weights.get(terms[at]) ?? 0), 0);
  };
  const excepted = new Set(except);
  const candidates = Uint32Array.from(among ?? firstRows.keys()).filter(
    (document) => !excepted.has(document),
  );
  const rough = new Float32Array(candidates.length).map((_, at) => latentOf(candidates[at]));
  const cosines = rough.map((_, at) => Math.sqrt(sharedSquares[candidates[at]]));
  const pool = { documents: candidates, rough, cosines, cosineOf };
  return mostAlike(query.vector, pool, limit, (document) => documents.vector(document));
}
