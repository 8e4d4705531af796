// The likeness of two documents is  λ · max(latent similarity, 0) + (1 − λ) · cosine of their profiles,  where λ is ½ or, in a
// small corpus, less: see profiles.ts. The first part finds the same subject in other words. The second keeps two texts on
// one subject below a near-duplicate. Without a latent vector on both sides, it is the second alone. A long file counts as one whole.
import { QueryVector } from "../corpus/scoring/query-vector.js";
import { SCAN_ERROR } from "../corpus/scoring/scanner.js";
import { byScore, NO_SCORE, type Scored, topScores } from "../corpus/top-k.js";

/** Documents that may be a text's neighbours. */
export interface Candidates {
  readonly documents: ArrayLike<number>;
  /** The rough latent similarity of each, or 1 where it is not known. */
  readonly rough: ArrayLike<number>;
  /** The term cosine of each, or an upper bound on it if `cosineOf` is given. */
  readonly cosines: ArrayLike<number>;
  readonly cosineOf?: (document: number) => number;
}

export interface LatentSide {
  readonly vectorOf: (document: number) => Float32Array;
  readonly latentShare: number;
}

/** The `limit` most alike. Only a candidate that could still reach the list has its exact latent similarity worked out. */
export function mostAlike(
  vector: Float32Array,
  { documents, rough, cosines, cosineOf }: Candidates,
  limit: number,
  { vectorOf, latentShare }: LatentSide,
): Scored[] {
  const probe = new QueryVector(vector);
  const blend = (cosine: number, latent: number): number =>
    (1 - latentShare) * cosine + latentShare * Math.max(latent, 0);
  const bounds = new Float32Array(documents.length);
  // A document with no latent vector has a rough similarity of 0, and scores its cosine whole.
  for (let i = 0; i < bounds.length; i++)
    bounds[i] = (rough[i] === 0 ? cosines[i] : blend(cosines[i], rough[i])) + SCAN_ERROR;
  const exact = (i: number): number => {
    const other = vectorOf(documents[i]);
    const cosine = cosineOf && cosines[i] > 0 ? cosineOf(documents[i]) : cosines[i];
    const latent = probe.similarity(other);
    const unplaced = latent === 0 && (probe.isZero || new QueryVector(other).isZero);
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

/** Fills a list of neighbours up with documents that score 0. A negative least score asks for those too. */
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

/** The positive scores from the highest down. Only as many are sorted as are read, within a factor. */
function* bestFirst(scores: Float32Array): Generator<Scored> {
  for (let done = 0, count = 256; done < scores.length; done = count, count *= 8)
    yield* topScores(scores, count, 0).slice(done);
}
