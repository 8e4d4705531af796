// Scores the similarity of two documents as
//
//   λ · max(latent similarity, 0) + (1 − λ) · cosine of their profiles
//
// where latent similarity is that of corpus/scoring/query-vector.ts, a profile is a unit vector of weighted
// terms (see corpus/profiles.ts), and λ is ½, or less in a small corpus. The first part finds the same
// subject in other words. The second ranks two texts on one subject below a near-duplicate. If either
// document has no latent vector, the score is the cosine alone. A document of several passages is compared as
// a whole.
import { QueryVector } from "../corpus/scoring/query-vector.js";
import { SCAN_ERROR } from "../corpus/scoring/scanner.js";
import { byScore, NO_SCORE, type Scored, topScores } from "../corpus/top-k.js";

/** The documents that may be a text's neighbours, with the estimates that bound their scores. */
export interface Candidates {
  readonly documents: ArrayLike<number>;
  /** Each candidate's approximate latent similarity, or 1 where it is unknown. */
  readonly latentEstimates: ArrayLike<number>;
  /** The cosine of each candidate's weighted terms with the text's, or an upper bound if `cosineOf` is set. */
  readonly cosines: ArrayLike<number>;
  readonly cosineOf?: (document: number) => number;
}

export interface LatentSide {
  readonly vectorOf: (document: number) => Float32Array;
  readonly latentShare: number;
}

/**
 * Returns the `limit` most similar candidates, best first. Candidates are visited in descending order of an
 * upper bound on their score, so exact scores are computed only for those that could still enter the list.
 */
export function mostSimilar(
  vector: Float32Array,
  { documents, latentEstimates, cosines, cosineOf }: Candidates,
  limit: number,
  { vectorOf, latentShare }: LatentSide,
): Scored[] {
  const queryVector = new QueryVector(vector);
  const blend = (cosine: number, latent: number): number =>
    (1 - latentShare) * cosine + latentShare * Math.max(latent, 0);
  const bounds = new Float32Array(documents.length);
  // A latent estimate of 0 may mean a document without a latent vector, whose score is the cosine of the
  // weighted terms alone.
  for (let i = 0; i < bounds.length; i++)
    bounds[i] = (latentEstimates[i] === 0 ? cosines[i] : blend(cosines[i], latentEstimates[i])) + SCAN_ERROR;
  const exact = (i: number): number => {
    const other = vectorOf(documents[i]);
    const cosine = cosineOf && cosines[i] > 0 ? cosineOf(documents[i]) : cosines[i];
    const latent = queryVector.similarity(other);
    const unplaced = latent === 0 && (queryVector.isZero || new QueryVector(other).isZero);
    return Math.min(1, unplaced ? cosine : blend(cosine, latent));
  };
  const kept: Scored[] = [];
  for (const { index: i, score: bound } of bestFirst(bounds)) {
    if (kept.length >= limit && bound < kept[limit - 1].score) break;
    const scored = { index: documents[i], score: exact(i) };
    if (scored.score <= NO_SCORE) continue;
    let place = kept.push(scored) - 1;
    for (; place > 0 && byScore(kept[place - 1], scored) > 0; place--) kept[place] = kept[place - 1];
    kept[place] = scored;
    if (kept.length > limit) kept.pop();
  }
  return kept;
}

/**
 * Pads a list of neighbours to `limit` with other `documents`, which get the score 0. It is used when a
 * negative `minScore` asks for unrelated documents too.
 */
export function withUnrelated(
  neighbours: readonly Scored[],
  limit: number,
  documents: Iterable<number>,
  except: readonly number[],
): Scored[] {
  const filled = [...neighbours];
  const taken = new Set([...except, ...neighbours.map(({ index }) => index)]);
  for (const index of documents) {
    if (filled.length >= limit) break;
    if (!taken.has(index)) filled.push({ index, score: 0 });
  }
  return filled;
}

/**
 * Yields the positive scores in descending order. They are sorted in batches that grow eightfold, so a caller
 * that stops early does not pay for a full sort.
 */
function* bestFirst(scores: Float32Array): Generator<Scored> {
  for (let done = 0, count = 256; done < scores.length; done = count, count *= 8)
    yield* topScores(scores, count, 0).slice(done);
}
