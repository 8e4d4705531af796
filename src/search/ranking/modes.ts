import { RANKING } from "../../corpus/scoring/parameters.js";
import { QueryVector } from "../../corpus/scoring/query-vector.js";
import { SCAN_ERROR, type Scanner } from "../../corpus/scoring/scanner.js";
import { byScore, type Estimates, NO_SCORE, refine, type Scored } from "../../corpus/top-k.js";
import type { Clause } from "../../corpus/words/clauses.js";
import { projectCounts } from "../../model/projection.js";
import { type IndexReader, rowsOfSameDocument } from "../../model/reader.js";
import type { Mode } from "../options.js";
import type { Query } from "../query/query.js";
import { type HybridScoring, scoreHybrid } from "./hybrid.js";
import { scoreKeywords } from "./keywords.js";

export interface Request {
  /** The analysed query. The index must match at least one of its words, so that `clauses` is not empty. */
  readonly query: Query;
  readonly mode: Mode;
  /**
   * Returns groups of passages to rank first whatever their scores, with earlier groups ahead of later ones.
   * It receives the number of query words in each matching title, by row, and each passage's keyword score.
   */
  readonly pinned: (titleMatches: ReadonlyMap<number, number>, scores: Float32Array) => number[][];
  /** True if query expansion adds terms from the top passages of a first pass. */
  readonly expandsQuery: boolean;
}

/** The scores of the passages for one query. They are valid until the scanner starts its next query. */
export interface Ranking {
  /** The query's vector in the latent space, after Rocchio feedback in hybrid mode. */
  readonly queryVector: QueryVector;
  /** Returns a passage's keyword score divided by the best passage's. */
  readonly keyword: (row: number) => number;
  /** The query's original vector in the latent space, before any feedback. */
  readonly vector: Float32Array;
  /**
   * Returns the passage to show for a ranked passage. That is the passage itself, unless its title matched
   * and another passage of the document contains query words that it lacks.
   */
  readonly passageToShow: (row: number) => number;
  /** The passages that rank first, in order. All others follow in order of score. */
  readonly top: readonly Scored[];
  /** The score that a passage outside `top` must exceed to be ranked. */
  readonly floor: number;
  /**
   * Estimates the scores of the `wanted` passages, or of all. The result is valid until the scanner's next
   * scan.
   */
  readonly estimates: (wanted?: readonly number[]) => Estimates;
}

/** Scores the passages for a query in `request.mode`, and moves those of `request.pinned` to the top. */
export function rank(reader: IndexReader, scanner: Scanner, request: Request): Ranking {
  const { query, mode } = request;
  const vector = projectCounts(query.counts, reader);
  const bm25 = scanner.begin();
  const titleMatches = scoreKeywords(
    reader,
    bm25,
    query,
    mode === "hybrid" ? RANKING.bm25.b : RANKING.bm25.keywordB,
  );
  const pinnedGroups = request.pinned(titleMatches, bm25.scores);
  const passageToShow = (row: number): number =>
    mode !== "semantic" && titleMatches.has(row)
      ? passageWithMissingWords(reader, query, row, bm25.scores)
      : row;
  if (mode === "hybrid") {
    const scoring = scoreHybrid(reader, scanner, bm25, vector, request.expandsQuery);
    const top = pinnedGroups.reduceRight<Scored[]>(
      (rows, pinned) => pin(rows, pinned, scoring.exact),
      withFirstPassOnTop(scoring),
    );
    return { ...scoring, vector, passageToShow, top, floor: NO_SCORE };
  }
  for (const rows of pinnedGroups.toReversed()) {
    const { highest } = bm25;
    for (const row of rows) bm25.raise(row, highest);
  }
  const keyword = (row: number): number => bm25.scores[row] / bm25.scale;
  const queryVector = new QueryVector(vector, "plain");
  const cosine = (row: number): number => queryVector.similarity(scanner.vector(row));
  const estimates = (wanted?: readonly number[]): Estimates =>
    mode === "keyword"
      ? {
          rough: bm25.scores.map((_, row) => keyword(row)),
          error: 0,
          exact: (row) => Math.fround(keyword(row)),
        }
      : { rough: scanner.scan(queryVector, undefined, wanted), error: SCAN_ERROR, exact: cosine };
  return {
    queryVector,
    keyword,
    vector,
    passageToShow,
    top: [],
    floor: mode === "keyword" ? 0 : NO_SCORE,
    estimates,
  };
}

/** A filter on the passages that may be hits. It does not change any score. */
export interface RowFilter {
  /** Returns true if a passage may be a hit. Undefined allows every passage. */
  readonly allows: ((row: number) => boolean) | undefined;
  /** A list that includes every passage that `allows` accepts, if one is known. Only these are scanned. */
  readonly among?: readonly number[];
}

/**
 * Lazily yields the allowed passages that have a positive score, best first. `expected` is the number that
 * the caller will probably consume. `allows` may change its answers during the iteration, and a passage that
 * it rejects before being scored exactly is skipped.
 */
export function* rankedRows(
  ranking: Ranking,
  { allows, among }: RowFilter,
  expected: number,
): Generator<Scored> {
  for (const row of ranking.top) if (allows?.(row.index) ?? true) yield row;
  const { rough, error, exact } = ranking.estimates(among);
  for (const { index } of ranking.top) rough[index] = 0;
  if (allows) for (let row = 0; row < rough.length; row++) if (rough[row] > 0 && !allows(row)) rough[row] = 0;
  yield* refine(
    { rough, error, exact: (row) => ((allows?.(row) ?? true) ? exact(row) : 0) },
    ranking.floor,
    expected,
  );
}

/** Returns the subset of `rows` that score high enough to appear in the ranking, without sorting them. */
export function rankedAmong({ top, floor, estimates }: Ranking, rows: readonly number[]): number[] {
  const first = new Set(top.map(({ index }) => index));
  if (rows.every((row) => first.has(row))) return [...rows];
  const { rough, error, exact } = estimates(rows);
  return rows.filter(
    (row) =>
      rough[row] > floor + error ||
      first.has(row) ||
      (rough[row] > Math.max(0, floor - error) && exact(row) > floor),
  );
}

/** The maximum number of a document's passages that `passageWithMissingWords` examines. */
const MAX_ALTERNATIVE_PASSAGES = 50;

/**
 * Returns the passage of the same document that contains the most of the query words that `row` lacks, or
 * `row` itself if no passage contains any.
 */
function passageWithMissingWords(
  reader: IndexReader,
  { clauses }: Query,
  row: number,
  scores: Float32Array,
): number {
  const missingFrom = (other: number, among: readonly Clause[]): Clause[] =>
    among.filter(
      ({ role, lookups }) =>
        role !== "part" && !lookups.some(({ term }) => reader.cell(other, term) !== undefined),
    );
  const rest = missingFrom(row, clauses);
  let best = row;
  let fewestMissing = rest.length;
  const others =
    fewestMissing === 0 ? [] : rowsOfSameDocument(reader, row).sort((a, b) => scores[b] - scores[a]);
  for (const other of others.slice(0, MAX_ALTERNATIVE_PASSAGES)) {
    const missing = fewestMissing === 0 ? 0 : missingFrom(other, rest).length;
    if (missing < fewestMissing) {
      best = other;
      fewestMissing = missing;
    }
  }
  return best;
}

/**
 * Returns the top passages, with those that led before Rocchio feedback moved to the front. The scores are
 * reassigned by position, so that they still fall with rank.
 */
function withFirstPassOnTop({ top, firstPassTop }: HybridScoring): Scored[] {
  const order = new Set([...firstPassTop, ...top].map(({ index }) => index));
  return [...order].slice(0, top.length).map((index, place) => ({ index, score: top[place].score }));
}

/**
 * Moves the `pinned` passages to the front, by rescaling their scores into the gap between the best other
 * score and 1. Their order by score is preserved.
 */
function pin(top: readonly Scored[], pinned: readonly number[], exact: (row: number) => number): Scored[] {
  const isPinned = new Set(pinned);
  const others = top.filter(({ index }) => !isPinned.has(index));
  const base = others[0]?.score ?? 0;
  const scores = new Map(top.map(({ index, score }) => [index, score]));
  const lifted = pinned.map((index) => ({
    index,
    score: base + (1 - base) * Math.max(scores.get(index) ?? exact(index), NO_SCORE),
  }));
  return [...lifted.sort(byScore), ...others];
}
