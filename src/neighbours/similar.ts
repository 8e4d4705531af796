import {
  mergeCounts,
  profileOf,
  type TermProfile,
  type TextVectors,
  toCountList,
} from "../corpus/documents.js";
import { documentsMeeting, unmetConditions } from "../corpus/filter.js";
import { describeHit, type Hit } from "../corpus/hits/hits.js";
import { type NarrowOptions, neighbourLimits, rounded } from "../corpus/options.js";
import { generalVectorsOf, latentShareOf, similarityProfilesOf } from "../corpus/profiles.js";
import { QueryVector, sumOfDirections } from "../corpus/scoring/query-vector.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { Scored } from "../corpus/top-k.js";
import { checkQuery, stemsOf } from "../corpus/words/stems.js";
import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import { projectCounts } from "../model/projection.js";
import { type Metadata, stripBoilerplate } from "../model/reader.js";
import { optionNames, rejectOptions } from "../options.js";
import { contrast } from "./contrast.js";
import { Copies } from "./copies.js";
import { type Candidates, mostSimilar, withUnrelated } from "./document-similarity.js";

/** The options of `similar`, which finds the documents most like some example documents or a text. */
export interface SimilarOptions extends NarrowOptions {
  /**
   * The ids of documents that the hits should be unlike. All other documents are then ranked from 0 to 1,
   * where ½ means equally similar to the wanted and the unwanted examples. It cannot be used with a text
   * query.
   */
  readonly unlike?: string | readonly string[];
}

/** The result of `similar`: the documents most like the examples or the text. */
export interface SimilarResult<Fields = Metadata> {
  /** The most similar documents, best first. The documents that were given as examples are left out. */
  readonly hits: Hit<Fields>[];
  /** Messages for the user. Present only if no document meets the `where` conditions. */
  readonly warnings?: string[];
}

/**
 * Turns the scores from `rank` into hits, applying `limit`, `minScore` and `where`. `rank` receives the
 * documents that meet `where`, or undefined for all. A negative `minScore` pads the hits with unrelated
 * documents other than the `examples`.
 */
function hitsOf(
  snapshot: Snapshot,
  examples: readonly number[],
  options: SimilarOptions,
  rank: (among: number[] | undefined, limit: number) => Scored[],
): SimilarResult {
  const { limit, minScore } = neighbourLimits(options, optionNames("where", "unlike"));
  const among = documentsMeeting(snapshot, options.where);
  const ranked = rank(among, limit);
  const hits = (
    minScore < 0
      ? withUnrelated(ranked, limit, among ?? snapshot.wholeDocuments.firstRows.keys(), examples)
      : ranked
  )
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
    return hitsOf(snapshot, [...examples], options, (among = [...wholeDocuments.firstRows.keys()], limit) =>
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
    similarityProfilesOf,
  );
  return hitsOf(snapshot, chosen, options, (among, limit) =>
    new Copies(wholeDocuments).bestOf(chosen.length === 1 ? chosen[0] : undefined, limit, (asked) =>
      findSimilar(snapshot, { vector, profile }, chosen, among, asked),
    ),
  );
}

export function similarToText(snapshot: Snapshot, text: string, options: SimilarOptions): SimilarResult {
  const { reader } = snapshot;
  rejectOptions(options, ["unlike"], "needs the ids of documents to be like, and not a text");
  const own = stripBoilerplate(reader, checkQuery(text));
  const { counts } = stemsOf(snapshot, own, { withStopWords: true });
  const query = {
    vector: projectCounts(counts, reader),
    profile: profileOf(reader, toCountList(counts), similarityProfilesOf),
  };
  return hitsOf(snapshot, [], options, (among, limit) =>
    new Copies(snapshot.wholeDocuments).bestOf(text, limit, (asked) =>
      findSimilar(snapshot, query, [], among, asked),
    ),
  );
}

/** Returns the `limit` documents most similar to a text, from `among` (or all documents), skipping `except`. */
function findSimilar(
  snapshot: Snapshot,
  query: TextVectors,
  except: readonly number[],
  among: readonly number[] | undefined,
  limit: number,
): Scored[] {
  const { wholeDocuments: documents, scanner } = snapshot;
  const { reader, firstRows, endRows } = documents;
  const queryVector = new QueryVector(query.vector);
  scanner.begin();
  const rows = scanner.scan(queryVector);
  const latentOf = (document: number): number =>
    endRows[document] === firstRows[document] + 1
      ? rows[firstRows[document]]
      : queryVector.similarity(documents.vector(document));

  const excepted = new Set(except);
  const candidates = Uint32Array.from(among ?? firstRows.keys()).filter(
    (document) => !excepted.has(document),
  );
  const latentEstimates = new Float32Array(candidates.length).map((_, at) => latentOf(candidates[at]));
  const cosines = (generalVectorsOf(reader) ? everyCosine : boundedCosines)(
    snapshot,
    query.profile,
    candidates,
  );
  const latentSide = {
    vectorOf: (document: number) => documents.vector(document),
    latentShare: latentShareOf(reader),
  };
  return mostSimilar(query.vector, { documents: candidates, latentEstimates, ...cosines }, limit, latentSide);
}

type Cosines = Pick<Candidates, "cosines" | "cosineOf">;

function cosineWith(profile: TermProfile): (other: TermProfile) => number {
  const weights = new Map(Array.from(profile.terms, (term, at) => [term, profile.values[at]]));
  return ({ terms, values }) =>
    values.reduce((sum, value, at) => sum + value * (weights.get(terms[at]) ?? 0), 0);
}

/**
 * Computes the exact cosine of each candidate's profile (see corpus/profiles.ts) with `profile`. In a small
 * corpus a profile includes a mean word vector, so even documents with no term in common have a non-zero
 * cosine, which `boundedCosines` would miss.
 */
function everyCosine(snapshot: Snapshot, profile: TermProfile, candidates: Uint32Array): Cosines {
  const { rowStarts, columnIndices, values } = snapshot.memoise("profiles", () =>
    similarityProfilesOf(snapshot.reader, snapshot.wholeDocuments.allCounts()),
  );
  const cosine = cosineWith(profile);
  const cosines = Float32Array.from(candidates, (document) => {
    const row = [rowStarts[document], rowStarts[document + 1]] as const;
    return cosine({ terms: columnIndices.subarray(...row), values: values.subarray(...row) });
  });
  return { cosines };
}

/**
 * Computes from the postings an upper bound on the cosine of each candidate's weighted terms with the
 * query's. By the Cauchy–Schwarz inequality, it is at most the norm of the query's weights for the terms that
 * they share.
 */
function boundedCosines(
  { reader, wholeDocuments: documents }: Snapshot,
  profile: TermProfile,
  candidates: Uint32Array,
): Cosines {
  const { ofRow } = documents;
  const sharedSquares = new Float32Array(documents.count);
  profile.terms.forEach((term, at) => {
    const square = profile.values[at] ** 2;
    let last = -1;
    for (const row of reader.postings(term).indices) {
      if (ofRow[row] === last) continue;
      last = ofRow[row];
      sharedSquares[last] += square;
    }
  });
  const cosine = cosineWith(profile);
  return {
    cosines: new Float32Array(candidates.length).map((_, at) => Math.sqrt(sharedSquares[candidates[at]])),
    cosineOf: (document) => cosine(profileOf(reader, documents.counts(document), similarityProfilesOf)),
  };
}
