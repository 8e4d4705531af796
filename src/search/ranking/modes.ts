import { projectCounts } from "../../model/projection.js";
import type { IndexReader } from "../../model/reader.js";
import type { Mode } from "../options.js";
import { LENGTH_EFFECT } from "./bm25.js";
import { type HybridScoring, scoreHybrid } from "./hybrid.js";
import { Probe } from "./probe.js";
import { SCAN_ERROR, type Scanner } from "./scanner.js";
import { byScore, type Estimates, NO_SCORE, refine, type Scored } from "./select.js";

export interface Request {
  /** The count of each query term; not empty. */
  readonly counts: ReadonlyMap<number, number>;
  readonly mode: Mode;
  /** Rows that go first, whatever their score. */
  readonly pinned: readonly number[];
  /** Whether a row may be a hit. It changes no score. */
  readonly allows: ((row: number) => boolean) | undefined;
  /** How many rows will probably be read. */
  readonly expected: number;
}

export interface Ranking {
  /** The query's place in the latent space, and each row's keyword score. Valid until the scanner's next query. */
  readonly probe: Probe;
  readonly keyword: (row: number) => number;
  /** Rows with a positive score, best first. Worked out as they are read. */
  readonly rows: Iterable<Scored>;
}

export function rank(reader: IndexReader, scanner: Scanner, request: Request): Ranking {
  const { counts, mode } = request;
  const vector = projectCounts(counts, reader);
  if (mode === "hybrid") {
    const scoring = scoreHybrid(reader, scanner, counts, vector);
    return { probe: scoring.probe, keyword: scoring.keyword, rows: hybridRows(scoring, request) };
  }
  const bm25 = scanner.begin();
  bm25.add(counts, LENGTH_EFFECT);
  const keyword = (row: number): number => bm25.scores[row];
  const probe = new Probe(vector, "plain");
  const cosine = (row: number): number => probe.similarity(reader.rowVector(row));
  const rows =
    mode === "keyword"
      ? allowedRows({ rough: bm25.scores, error: 0, exact: keyword }, 0, request)
      : allowedRows({ rough: scanner.scan(probe), error: SCAN_ERROR, exact: cosine }, NO_SCORE, request);
  return { probe, keyword, rows };
}

function allowedRows(estimates: Estimates, floor: number, { allows, expected }: Request): Iterable<Scored> {
  const { rough } = estimates;
  if (allows) for (let row = 0; row < rough.length; row++) if (rough[row] > 0 && !allows(row)) rough[row] = 0;
  return refine(estimates, floor, expected);
}

function* hybridRows(scoring: HybridScoring, request: Request): Generator<Scored> {
  const top = pin(scoring.top, request.pinned, scoring.exact);
  yield* top.filter(({ index }) => request.allows?.(index) ?? true);
  const estimates = scoring.estimates();
  for (const { index } of top) estimates.rough[index] = 0;
  yield* allowedRows(estimates, NO_SCORE, request);
}

/** Lifts the pinned rows into the gap between the best other score and 1, keeping their order. */
function pin(top: readonly Scored[], pinned: readonly number[], exact: (row: number) => number): Scored[] {
  const others = top.filter(({ index }) => !pinned.includes(index));
  const base = others[0]?.score ?? 0;
  const lifted = pinned.map((index) => {
    const own = top.find((scored) => scored.index === index)?.score ?? exact(index);
    return { index, score: base + (1 - base) * Math.max(own, NO_SCORE) };
  });
  return [...lifted.sort(byScore), ...others];
}
