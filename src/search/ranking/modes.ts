import { RANKING } from "../../corpus/scoring/parameters.js";
import { QueryVector } from "../../corpus/scoring/query-vector.js";
import { SCAN_ERROR, type Scanner } from "../../corpus/scoring/scanner.js";
import { byScore, type Estimates, NO_SCORE, refine, type Scored } from "../../corpus/top-k.js";
import type { Clause } from "../../corpus/words/clauses.js";
import { projectCounts } from "../../model/projection.js";
import { type IndexReader, rowsAround } from "../../model/reader.js";
import type { Mode } from "../options.js";
import type { Query } from "../query/query.js";
import { type HybridScoring, scoreHybrid } from "./hybrid.js";
import { scoreKeywords } from "./keywords.js";

export interface Request {
  /** It has a clause. */
  readonly query: Query;
  readonly mode: Mode;
  /** Groups of rows that go first, in this order, whatever their score. It is told how many of the query's words each title holds, and each row's keyword score. */
  readonly pinned: (titled: ReadonlyMap<number, number>, scores: Float32Array) => number[][];
  /** Whether the best rows of a first pass lend the query their terms. */
  readonly expandsQuery: boolean;
}

export interface Ranking {
  /** The query's place in the latent space, and each row's keyword score as a share of the best. Valid until the scanner's next query. */
  readonly probe: QueryVector;
  readonly keyword: (row: number) => number;
  /** The query's own place in the latent space, before any feedback. */
  readonly vector: Float32Array;
  /** The passage to show for a row: itself, unless its title has lifted it above one that answers the rest of the query. */
  readonly standIn: (row: number) => number;
  /** The rows that come first, in order. The others follow by their scores, as far as those are above the floor. */
  readonly top: readonly Scored[];
  readonly floor: number;
  /** The scores of some rows or of all. They are valid until the scanner's next scan. */
  readonly estimates: (wanted?: readonly number[]) => Estimates;
}

export function rank(reader: IndexReader, scanner: Scanner, request: Request): Ranking {
  const { query, mode } = request;
  const vector = projectCounts(query.counts, reader);
  const bm25 = scanner.begin();
  const titled = scoreKeywords(
    reader,
    bm25,
    query,
    mode === "hybrid" ? RANKING.bm25.b : RANKING.bm25.keywordB,
  );
  const favourites = request.pinned(titled, bm25.scores);
  const standIn = (row: number): number =>
    mode !== "semantic" && titled.has(row) ? passageForTheRest(reader, query, row, bm25.scores) : row;
  if (mode === "hybrid") {
    const scoring = scoreHybrid(reader, scanner, bm25, vector, request.expandsQuery);
    const top = favourites.reduceRight<Scored[]>(
      (rows, pinned) => pin(rows, pinned, scoring.exact),
      withLeaders(scoring),
    );
    return { ...scoring, vector, standIn, top, floor: NO_SCORE };
  }
  for (const rows of favourites.toReversed()) {
    const { highest } = bm25;
    for (const row of rows) bm25.raise(row, highest);
  }
  const keyword = (row: number): number => bm25.scores[row] / bm25.scale;
  const probe = new QueryVector(vector, "plain");
  const cosine = (row: number): number => probe.similarity(scanner.vector(row));
  const estimates = (wanted?: readonly number[]): Estimates =>
    mode === "keyword"
      ? {
          rough: bm25.scores.map((_, row) => keyword(row)),
          error: 0,
          exact: (row) => Math.fround(keyword(row)),
        }
      : { rough: scanner.scan(probe, undefined, wanted), error: SCAN_ERROR, exact: cosine };
  return { probe, keyword, vector, standIn, top: [], floor: mode === "keyword" ? 0 : NO_SCORE, estimates };
}

/** Which rows may be hits. It changes no score. */
export interface Admission {
  readonly allows: ((row: number) => boolean) | undefined;
  /** If they are known, the only rows that it can allow. */
  readonly among?: readonly number[];
}

/**
 * The rows with a positive score, best first. They are worked out as they are read, and `expected` is how many will probably
 * be. A row that is no longer allowed when its turn comes is passed over.
 */
export function* rankedRows(
  ranking: Ranking,
  { allows, among }: Admission,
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

/** Those of some rows that `rankedRows` would come to. */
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

/** So many of a document's best passages are looked at. */
const MOST_STAND_INS = 50;

/** The passage of a row's document that holds most of the query's words and names which that row lacks; else the row. */
function passageForTheRest(
  reader: IndexReader,
  { clauses }: Query,
  row: number,
  scores: Float32Array,
): number {
  const lackedBy = (other: number, among: readonly Clause[]): Clause[] =>
    among.filter(
      ({ role, lookups }) =>
        role !== "part" && !lookups.some(({ term }) => reader.cell(other, term) !== undefined),
    );
  const rest = lackedBy(row, clauses);
  let best = row;
  let least = rest.length;
  const others = least === 0 ? [] : rowsAround(reader, row).sort((a, b) => scores[b] - scores[a]);
  for (const other of others.slice(0, MOST_STAND_INS)) {
    const lacked = least === 0 ? 0 : lackedBy(other, rest).length;
    if (lacked < least) {
      best = other;
      least = lacked;
    }
  }
  return best;
}

/** The top rows behind the leaders that keep their places. Those take the best scores, so that scores still fall with rank. */
function withLeaders({ top, kept }: HybridScoring): Scored[] {
  const order = new Set([...kept, ...top].map(({ index }) => index));
  return [...order].slice(0, top.length).map((index, place) => ({ index, score: top[place].score }));
}

/** Lifts the pinned rows into the gap between the best other score and 1, keeping their order. */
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
