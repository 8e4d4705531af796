import { RANKING } from "../../corpus/scoring/parameters.js";
import { Probe } from "../../corpus/scoring/probe.js";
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
  /** Groups of rows that go first, in this order, whatever their score. It is told how many of the query's words each title holds. */
  readonly favourites: (titled: ReadonlyMap<number, number>) => number[][];
  /** Whether a row may be a hit. It changes no score. */
  readonly allows: ((row: number) => boolean) | undefined;
  /** How many rows will probably be read. */
  readonly expected: number;
  /** Whether the best rows of a first pass lend the query their terms. */
  readonly lendsTerms: boolean;
}

export interface Ranking {
  /** The query's place in the latent space, and each row's keyword score as a share of the best. Valid until the scanner's next query. */
  readonly probe: Probe;
  readonly keyword: (row: number) => number;
  /** The query's own place in the latent space, before any feedback. */
  readonly vector: Float32Array;
  /** The passage to show for a row: itself, unless its title has lifted it above one that answers the rest of the query. */
  readonly standIn: (row: number) => number;
  /** Rows with a positive score, best first. Worked out as they are read. */
  readonly rows: Iterable<Scored>;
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
  const favourites = request.favourites(titled);
  const standIn = (row: number): number =>
    mode !== "semantic" && titled.has(row) ? passageForTheRest(reader, query, row, bm25.scores) : row;
  if (mode === "hybrid") {
    const scoring = scoreHybrid(reader, scanner, bm25, vector, request.lendsTerms);
    return {
      probe: scoring.probe,
      keyword: scoring.keyword,
      vector,
      standIn,
      rows: hybridRows(scoring, favourites, request),
    };
  }
  for (const rows of favourites.toReversed()) {
    const { highest } = bm25;
    for (const row of rows) bm25.raise(row, highest);
  }
  const keyword = (row: number): number => bm25.scores[row] / bm25.scale;
  const probe = new Probe(vector, "plain");
  const cosine = (row: number): number => probe.similarity(scanner.vector(row));
  const rows =
    mode === "keyword"
      ? asShares(
          allowedRows({ rough: bm25.scores, error: 0, exact: (row) => bm25.scores[row] }, 0, request),
          bm25.highest,
        )
      : allowedRows({ rough: scanner.scan(probe), error: SCAN_ERROR, exact: cosine }, NO_SCORE, request);
  return { probe, keyword, vector, standIn, rows };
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
  let [best, least] = [row, rest.length];
  const others = least === 0 ? [] : rowsAround(reader, row).sort((a, b) => scores[b] - scores[a]);
  for (const other of others.slice(0, MOST_STAND_INS)) {
    const lacked = least === 0 ? 0 : lackedBy(other, rest).length;
    if (lacked < least) [best, least] = [other, lacked];
  }
  return best;
}

function* asShares(rows: Iterable<Scored>, highest: number): Generator<Scored> {
  for (const { index, score } of rows) yield { index, score: score / highest };
}

function allowedRows(estimates: Estimates, floor: number, { allows, expected }: Request): Iterable<Scored> {
  const { rough } = estimates;
  if (allows) for (let row = 0; row < rough.length; row++) if (rough[row] > 0 && !allows(row)) rough[row] = 0;
  return refine(estimates, floor, expected);
}

function* hybridRows(
  scoring: HybridScoring,
  favourites: readonly number[][],
  request: Request,
): Generator<Scored> {
  const top = favourites.reduceRight<Scored[]>(
    (rows, pinned) => pin(rows, pinned, scoring.exact),
    withLeaders(scoring),
  );
  yield* top.filter(({ index }) => request.allows?.(index) ?? true);
  const estimates = scoring.estimates();
  for (const { index } of top) estimates.rough[index] = 0;
  yield* allowedRows(estimates, NO_SCORE, request);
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
