// Hybrid ranking, the default mode. LSA finds the subject but loses the detail, and BM25 does the reverse, so
// a passage scores
//
//   0.3 · latent similarity + 0.7 · BM25 score / best BM25 score.
//
// The top passages of a first pass provide Rocchio pseudo-relevance feedback, which moves the query vector
// toward their centroid, and query expansion, which adds their highest-weighted terms to the BM25 query.
// After the second pass, the top scores are smoothed over their nearest neighbours. In a small corpus, where
// one passage is usually the answer, the top passages of the first pass keep their ranks.
import { profileOf } from "../../corpus/documents.js";
import type { Bm25 } from "../../corpus/scoring/bm25.js";
import { isSmall, RANKING } from "../../corpus/scoring/parameters.js";
import { QueryVector, similarities, sumOfDirections } from "../../corpus/scoring/query-vector.js";
import { SCAN_ERROR, type Scanner } from "../../corpus/scoring/scanner.js";
import {
  best,
  byScore,
  type Estimates,
  NO_SCORE,
  type Scored,
  topOfEachRow,
  topScores,
} from "../../corpus/top-k.js";
import type { IndexReader } from "../../model/reader.js";

export interface HybridScoring {
  /** The query's vector in the latent space, after Rocchio feedback. */
  readonly queryVector: QueryVector;
  /** Returns a passage's keyword score, after query expansion, divided by the best passage's. */
  readonly keyword: (row: number) => number;
  /** Returns a passage's exact hybrid score, before smoothing. */
  readonly exact: (row: number) => number;
  /** The top passages, best first, with their scores smoothed over their nearest neighbours. */
  readonly top: Scored[];
  /** The passages that led before Rocchio feedback, which keep their ranks. It is empty in a large corpus. */
  readonly firstPassTop: Scored[];
  /** Estimates the scores of the `wanted` passages, or of all, to continue the ranking beyond `top`. */
  readonly estimates: (wanted?: readonly number[]) => Estimates;
}

/**
 * Ranks passages by the blend of latent similarity and BM25, with Rocchio pseudo-relevance feedback. `vector`
 * is the query in the latent space. `bm25` must contain the query's keyword scores, and query expansion adds
 * to them.
 */
export function scoreHybrid(
  reader: IndexReader,
  scanner: Scanner,
  bm25: Bm25,
  vector: Float32Array,
  expandsQuery: boolean,
): HybridScoring {
  const k = reader.dimensions;
  const { latentShare, firstPass, keptTopRows } = RANKING.hybrid;
  const { feedback, smoothing } = RANKING;
  let queryVector = new QueryVector(vector);
  const keyword = (row: number): number => bm25.scores[row] / bm25.scale;
  const exact = (row: number): number =>
    latentShare * queryVector.similarity(scanner.vector(row)) + (1 - latentShare) * keyword(row);

  // The first pass gives a hybrid score to only the best keyword matches, to choose the passages for
  // feedback.
  const first = topScores(bm25.scores, firstPass, 0)
    .map(({ index }) => ({ index, score: exact(index) }))
    .sort(byScore);
  const firstPassTop = isSmall(reader) ? first.slice(0, keptTopRows) : [];
  // Rocchio feedback: assume that the top passages are relevant, weight each by score² / rank, and move the
  // query vector toward their centroid.
  const feedbackRows = first
    .slice(0, feedback.rows)
    .map(({ index, score }, rank) => ({ index, score: Math.max(score, 0) ** 2 / (rank + 1) }));
  const centroid = sumOfDirections(
    k,
    feedbackRows.map(({ index, score }) => [scanner.vector(index), score]),
  );
  queryVector = new QueryVector(
    sumOfDirections(k, [
      [vector, 1],
      [centroid, feedback.centroidWeight],
    ]),
  );
  // Query expansion: add the feedback passages' highest-weighted terms to the BM25 scores.
  for (const [term, weight] of expandsQuery ? expansionTerms(reader, feedbackRows) : [])
    bm25.add([{ term, weight: 1 }], { weight, b: RANKING.bm25.b });

  // The second pass scores all passages against the query after Rocchio feedback and expansion.
  const mix = { latent: latentShare, keyword: (1 - latentShare) / bm25.scale };
  const error = latentShare * SCAN_ERROR;
  const exactScores = new Map<number, number>();
  const exactOnce = (row: number): number => {
    let score = exactScores.get(row);
    if (score === undefined) {
      score = exact(row);
      exactScores.set(row, score);
    }
    return score;
  };
  const rough = scanner.scanBest(queryVector, mix, smoothing.rows, exactOnce);
  const top = best({ rough, error, exact: exactOnce }, NO_SCORE, smoothing.rows);
  const estimates = (wanted?: readonly number[]): Estimates => ({
    rough: scanner.scan(queryVector, mix, wanted),
    error,
    exact,
  });
  return { queryVector, keyword, exact, estimates, firstPassTop, top: smooth(scanner, k, top) };
}

/**
 * Chooses the terms for query expansion: those with the highest total weight in the feedback passages. The
 * returned weights sum to `RANKING.feedback.termWeight`.
 */
function expansionTerms(
  reader: IndexReader,
  feedbackRows: readonly Scored[],
): [term: number, weight: number][] {
  const sums = new Map<number, number>();
  for (const { index, score } of feedbackRows) {
    const { terms, values } = profileOf(reader, reader.counts(index));
    terms.forEach((term, at) => sums.set(term, (sums.get(term) ?? 0) + score * values[at]));
  }
  const heaviest = [...sums].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, RANKING.feedback.terms);
  const total = heaviest.reduce((sum, [, weight]) => sum + weight, 0);
  return total > 0
    ? heaviest.map(([term, weight]) => [term, (RANKING.feedback.termWeight * weight) / total])
    : [];
}

/**
 * Blends each top passage's score with the similarity-weighted mean score of its nearest neighbours, since
 * relevant passages tend to resemble each other (the cluster hypothesis). Scores are averaged only within
 * `top`, so these passages all stay above the rest.
 */
function smooth(scanner: Scanner, k: number, top: readonly Scored[]): Scored[] {
  const { neighbours, share } = RANKING.smoothing;
  const pairSimilarities = similarities(
    top.map(({ index }) => scanner.vector(index)),
    k,
  );
  const nearest = topOfEachRow(pairSimilarities, top.length, neighbours, NO_SCORE);
  const smoothed = top.map(({ index, score }, i) => {
    let sum = 0;
    let weights = 0;
    for (const neighbour of nearest[i]) {
      sum += neighbour.score * top[neighbour.index].score;
      weights += neighbour.score;
    }
    return {
      index,
      score: weights > 0 ? (1 - share) * score + (share * sum) / weights : score,
    };
  });
  return smoothed.sort(byScore);
}
