// The default ranking. Plain LSA finds the subject but loses the detail, and BM25 the reverse, so a row scores
//
//   0.3 · latent similarity + 0.7 · keyword score / the best
//
// after the best few rows of a first pass have pulled the query toward them, in the latent space and by
// lending it their heaviest terms. The top rows then share some of their score with their nearest neighbours.
// In a small corpus, where one passage is usually the answer, the best rows of the first pass keep their places.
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
  /** The query's place in the latent space after feedback, and each row's keyword score as a share of the best. */
  readonly probe: QueryVector;
  readonly keyword: (row: number) => number;
  readonly exact: (row: number) => number;
  /** The best rows, smoothed. */
  readonly top: Scored[];
  /** The rows that keep their places at the top, best first. */
  readonly kept: Scored[];
  /** Estimates for some rows or for all, for reading on past the top. */
  readonly estimates: (wanted?: readonly number[]) => Estimates;
}

/** `bm25` holds the query's keyword scores, and `vector` is its place in the latent space. */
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
  let probe = new QueryVector(vector);
  const keyword = (row: number): number => bm25.scores[row] / bm25.scale;
  const exact = (row: number): number =>
    latentShare * probe.similarity(scanner.vector(row)) + (1 - latentShare) * keyword(row);

  const first = topScores(bm25.scores, firstPass, 0)
    .map(({ index }) => ({ index, score: exact(index) }))
    .sort(byScore);
  const kept = isSmall(reader) ? first.slice(0, keptTopRows) : [];
  const feedbackRows = first
    .slice(0, feedback.rows)
    .map(({ index, score }, rank) => ({ index, score: Math.max(score, 0) ** 2 / (rank + 1) }));
  const centroid = sumOfDirections(
    k,
    feedbackRows.map(({ index, score }) => [scanner.vector(index), score]),
  );
  probe = new QueryVector(
    sumOfDirections(k, [
      [vector, 1],
      [centroid, feedback.centroidWeight],
    ]),
  );
  for (const [term, weight] of expandsQuery ? expansionTerms(reader, feedbackRows) : [])
    bm25.add([{ term, weight: 1 }], { weight, b: RANKING.bm25.b });

  const mix = { latent: latentShare, keyword: (1 - latentShare) / bm25.scale };
  const error = latentShare * SCAN_ERROR;
  const known = new Map<number, number>();
  const exactOnce = (row: number): number =>
    known.get(row) ?? (known.set(row, exact(row)).get(row) as number);
  const rough = scanner.scanBest(probe, mix, smoothing.rows, exactOnce);
  const top = best({ rough, error, exact: exactOnce }, NO_SCORE, smoothing.rows);
  const estimates = (wanted?: readonly number[]): Estimates => ({
    rough: scanner.scan(probe, mix, wanted),
    error,
    exact,
  });
  return { probe, keyword, exact, estimates, kept, top: smooth(scanner, k, top) };
}

/** The heaviest terms of the leading rows. */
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

/** Relevant rows resemble each other. Scores are only averaged among these rows, so they all stay above the rest. */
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
