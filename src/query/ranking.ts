import { addBm25, LENGTH_EFFECT } from "./bm25.js";
import { byScore, type Corpus, NO_SCORE, type Scored } from "./corpus.js";
import { scoreHybrid, type Scoring, smooth, SMOOTHED_ROWS } from "./hybrid.js";
import { projectCounts } from "./projection.js";
import { PLAIN, Probe } from "./resolutions.js";
import { SCAN_ERROR, type Scanner } from "./scanner.js";
import { refine } from "./select.js";

export const MODES = ["hybrid", "semantic", "keyword"] as const;
export type Mode = (typeof MODES)[number];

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

export interface Ranking extends Pick<Scoring, "probe" | "keyword"> {
  /** Rows with a positive score, best first. Worked out as they are read. */
  readonly rows: Iterable<Scored>;
}

export function rank(corpus: Corpus, scanner: Scanner, request: Request): Ranking {
  const scoring = score(corpus, scanner, request);
  return { probe: scoring.probe, keyword: scoring.keyword, rows: order(corpus, scoring, request) };
}

function score(corpus: Corpus, scanner: Scanner, { counts, mode }: Request): Scoring {
  const vector = projectCounts(counts, corpus);
  if (mode === "hybrid") return scoreHybrid(corpus, scanner, counts, vector);
  let bm25: Float32Array | undefined;
  const keywords = (): Float32Array => {
    if (!bm25) addBm25(corpus, counts, LENGTH_EFFECT, (bm25 = new Float32Array(corpus.owners.length)));
    return bm25;
  };
  const keyword = (row: number): number => keywords()[row];
  const probe = new Probe(vector, PLAIN);
  if (mode === "keyword") return { rough: keywords(), error: 0, exact: keyword, probe, keyword };
  const exact = (row: number): number => probe.similarity(corpus.rowVector(row));
  return { rough: scanner.scan(probe), error: SCAN_ERROR, exact, probe, keyword };
}

function* order(corpus: Corpus, { rough, exact, error }: Scoring, request: Request): Generator<Scored> {
  const { mode, allows, expected } = request;
  const floor = mode === "keyword" ? 0 : NO_SCORE;
  if (mode === "hybrid") {
    const top: Scored[] = [];
    for (const scored of refine(rough, exact, { error, floor, expected: SMOOTHED_ROWS })) {
      if (top.push(scored) === SMOOTHED_ROWS) break;
    }
    for (const scored of pin(smooth(corpus, top), request.pinned, exact)) {
      rough[scored.index] = 0;
      if (allows?.(scored.index) ?? true) yield scored;
    }
  }
  if (allows) for (let row = 0; row < rough.length; row++) if (rough[row] > 0 && !allows(row)) rough[row] = 0;
  yield* refine(rough, exact, { error, floor, expected });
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
