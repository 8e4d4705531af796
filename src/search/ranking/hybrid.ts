// The default ranking. Plain LSA finds the subject but loses the detail, and BM25 the reverse, so a row scores
//
//   0.3 · latent similarity + 0.7 · keyword score / the best
//
// after the best few rows of a first pass have pulled the query toward them, in the latent space and by
// lending it their heaviest terms. The top rows then share some of their score with their nearest neighbours.
import type { IndexReader } from "../../model/reader.js";
import { profileOf } from "../documents.js";
import type { Bm25 } from "./bm25.js";
import { Probe, similarities, sumOfDirections } from "./probe.js";
import { SCAN_ERROR, type Scanner } from "./scanner.js";
import { best, byScore, type Estimates, NO_SCORE, type Scored, topScores } from "./select.js";

const LATENT_SHARE = 0.3;
/** BM25's b. */
export const LENGTH_EFFECT = 0.6;
/** The first pass looks only at the best keyword matches, which leaves one full scan. */
const FIRST_PASS = 50;
const FEEDBACK_ROWS = 5;
const FEEDBACK_PULL = 2;
const LENT_TERMS = 20;
/** The weight of the lent terms together, beside 1 for the query's own. */
const LENT_WEIGHT = 1 / 3;
const SMOOTHED_ROWS = 100;
const NEIGHBOURS = 10;
const NEIGHBOUR_SHARE = 0.3;

export interface HybridScoring {
  /** The query's place in the latent space after feedback, and each row's keyword score as a share of the best. */
  readonly probe: Probe;
  readonly keyword: (row: number) => number;
  readonly exact: (row: number) => number;
  /** The best rows, smoothed. */
  readonly top: Scored[];
  /** Estimates for all rows, for reading on past the top. */
  readonly estimates: () => Estimates;
}

/** `bm25` holds the query's keyword scores, and `vector` is its place in the latent space. */
export function scoreHybrid(
  reader: IndexReader,
  scanner: Scanner,
  bm25: Bm25,
  vector: Float32Array,
  lendsTerms: boolean,
): HybridScoring {
  const k = reader.dimensions;
  let probe = new Probe(vector);
  const keyword = (row: number): number => bm25.scores[row] / bm25.scale;
  const exact = (row: number): number =>
    LATENT_SHARE * probe.similarity(scanner.vector(row)) + (1 - LATENT_SHARE) * keyword(row);

  const leaders = topScores(bm25.scores, FIRST_PASS, 0)
    .map(({ index }) => ({ index, score: exact(index) }))
    .sort(byScore)
    .slice(0, FEEDBACK_ROWS)
    .map(({ index, score }, rank) => ({ index, score: Math.max(score, 0) ** 2 / (rank + 1) }));
  const pull = sumOfDirections(
    k,
    leaders.map(({ index, score }) => [scanner.vector(index), score]),
  );
  probe = new Probe(
    sumOfDirections(k, [
      [vector, 1],
      [pull, FEEDBACK_PULL],
    ]),
  );
  for (const [term, weight] of lendsTerms ? lentTerms(reader, leaders) : [])
    bm25.add([{ term, weight: 1 }], { weight, lengthEffect: LENGTH_EFFECT });

  const mix = { latent: LATENT_SHARE, keyword: (1 - LATENT_SHARE) / bm25.scale };
  const error = LATENT_SHARE * SCAN_ERROR;
  const known = new Map<number, number>();
  const exactOnce = (row: number): number =>
    known.get(row) ?? (known.set(row, exact(row)).get(row) as number);
  const rough = scanner.scanBest(probe, mix, SMOOTHED_ROWS, exactOnce);
  const top = best({ rough, error, exact: exactOnce }, NO_SCORE, SMOOTHED_ROWS);
  const estimates = (): Estimates => ({ rough: scanner.scan(probe, mix), error, exact });
  return { probe, keyword, exact, estimates, top: smooth(scanner, k, top) };
}

/** The heaviest terms of the leading rows. */
function lentTerms(reader: IndexReader, leaders: readonly Scored[]): [term: number, weight: number][] {
  const sums = new Map<number, number>();
  for (const { index, score } of leaders) {
    const { terms, values } = profileOf(reader, reader.counts(index));
    terms.forEach((term, at) => sums.set(term, (sums.get(term) ?? 0) + score * values[at]));
  }
  const heaviest = [...sums].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, LENT_TERMS);
  const total = heaviest.reduce((sum, [, weight]) => sum + weight, 0);
  return total > 0 ? heaviest.map(([term, weight]) => [term, (LENT_WEIGHT * weight) / total]) : [];
}

/** Relevant rows resemble each other. Scores are only averaged among these rows, so they all stay above the rest. */
function smooth(scanner: Scanner, k: number, top: readonly Scored[]): Scored[] {
  const likeness = similarities(
    top.map(({ index }) => scanner.vector(index)),
    k,
  );
  const smoothed = top.map(({ index, score }, i) => {
    let [sum, weights] = [0, 0];
    for (const neighbour of topScores(
      likeness.subarray(i * top.length, (i + 1) * top.length),
      NEIGHBOURS,
      NO_SCORE,
    )) {
      sum += neighbour.score * top[neighbour.index].score;
      weights += neighbour.score;
    }
    return {
      index,
      score: weights > 0 ? (1 - NEIGHBOUR_SHARE) * score + (NEIGHBOUR_SHARE * sum) / weights : score,
    };
  });
  return smoothed.sort(byScore);
}
