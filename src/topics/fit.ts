// Fits topics to passages in three steps: a varimax rotation of the leading right singular vectors,
// non-negative matrix factorisation (NMF) started from those, and a mixture of multinomials that gives each
// passage's share in each topic.
import { withTeam } from "../linalg/kernels/team.js";
import { type CsrMatrix, squaredNorm } from "../linalg/matrix/csr.js";
import { fromRows, row, zeros, zeros32 } from "../linalg/matrix/dense.js";
import { varimax } from "../linalg/varimax.js";
import { type Factors, allocateFactors } from "./factors.js";
import { memberships, STEPS } from "./membership.js";
import { refineByNmf, SWEEPS } from "./nmf.js";
import type { Factor } from "../linalg/matrix/products.js";
import type { JobOptions } from "../progress.js";
import { leadingSpace } from "./subspace.js";

const MAX_DEFAULT_TOPICS = 50;
/**
 * A passage gets no topic if the topics explain less of it than this fraction of what they explain of the
 * median passage.
 */
const MIN_RELATIVE_FIT = 0.03;
/** A fit uses several threads once the matrix's non-zero entries times the number of topics reach this value. */
const THREADED_WORK = 1e7;

export interface TopicModel {
  /** A passages × topics matrix of how much of each passage each topic explains. This is the NMF factor W. */
  readonly weights: Factor;
  /** A passages × topics matrix of each passage's share in each topic. */
  readonly shares: Factor;
}

/**
 * Returns the default number of topics, which grows slowly with the number of passages: 5 topics for 40 to
 * about 400 passages, and 20 for 20,000. Gaps between singular values are no guide to the number of topics in
 * text.
 */
export function defaultTopicCount(rows: number): number {
  return Math.min(MAX_DEFAULT_TOPICS, Math.round(Math.max(2, Math.min(5, rows / 8), 0.75 * Math.cbrt(rows))));
}

/**
 * Fits topics to the rows of `weighted`. `start` is either the leading columns of V, or the number of topics,
 * in which case the leading singular vectors of `weighted` are computed. `logCounts` contains ln(1 + count)
 * for the same terms as `weighted`. The result is deterministic.
 */
export function fitTopics(
  weighted: CsrMatrix,
  logCounts: CsrMatrix,
  start: Factor | number,
  { threads, onProgress }: JobOptions,
): TopicModel {
  const count = typeof start === "number" ? start : start.columns;
  if (count === 0 || weighted.values.length === 0)
    return { weights: zeros32(weighted.rows, count), shares: zeros32(weighted.rows, count) };
  return withTeam(threads, weighted.values.length * count >= THREADED_WORK, (team) => {
    let done = 0;
    const report = (): void => onProgress?.({ phase: "fitting", done, total: SWEEPS + STEPS });
    const step = (): void => {
      report();
      done++;
    };
    const factors = allocateFactors(weighted, count, team);
    const v =
      typeof start === "number"
        ? factors.byTerm.read(weighted.columns, leadingSpace(factors, weighted.rows).map(Math.sign))
        : start;
    rotateToTopics(v, factors, report);
    const weights = refineByNmf(factors, weighted.rows, step);
    const unexplained = unexplainedRows(weighted, weights);
    const shares = memberships(allocateFactors(logCounts, count, team), weights, step);
    for (const i of unexplained) row(shares, i).fill(0);
    return { weights, shares };
  });
}

/**
 * Returns the rows of which the topics explain almost nothing. Unless they are excluded, rounding error alone
 * would give each of them a topic.
 */
function unexplainedRows({ rows, rowStarts, values }: CsrMatrix, weights: Factor): number[] {
  const explained = new Float32Array(rows).map((_, i) =>
    Math.sqrt(
      squaredNorm({ values: row(weights, i) }) /
        squaredNorm({ values: values.subarray(rowStarts[i], rowStarts[i + 1]) }),
    ),
  );
  const sorted = explained.filter(Number.isFinite).sort();
  return [...explained.keys()].filter((i) => explained[i] < MIN_RELATIVE_FIT * sorted[sorted.length >> 1]);
}

/**
 * The varimax rotation is computed from only this number of terms, those with the longest vectors. Varimax
 * weights loadings by their fourth power, so the other terms hardly affect it.
 */
const VARIMAX_TERMS = 3000;

/**
 * Turns the leading singular vectors `v` (terms × topics) into a non-negative starting point for NMF, and
 * writes it to `byTerm`. The vectors are rotated by varimax, negated where their skew is negative, and
 * clipped at zero.
 */
function rotateToTopics(v: Factor, { byTerm, panels }: Factors, onSweep: () => void): void {
  const squares = new Float64Array(v.rows).map((_, i) => squaredNorm({ values: row(v, i) }));
  const minSquare = squares.toSorted()[Math.max(0, v.rows - VARIMAX_TERMS)];
  const longest = Array.from(squares.keys()).filter((i) => squares[i] >= minSquare && squares[i] > 0);
  const { rotation } = varimax(fromRows(longest.map((i) => row(v, i))), {
    normalise: false,
    tolerance: 1e-5,
    onSweep,
  });
  const { width } = byTerm;
  const padded = zeros(panels * width, rotation.columns);
  padded.values.set(rotation.values);
  byTerm.write(v);
  byTerm.combine(0, panels, padded, 0);
  for (let index = 0; index < panels; index++) {
    const panel = byTerm.panel(index);
    const skews = new Float64Array(width);
    for (let at = 0; at < panel.length; at++) skews[at & (width - 1)] += panel[at] * panel[at] * panel[at];
    const signs = skews.map((skew) => (skew < 0 ? -1 : 1));
    for (let at = 0; at < panel.length; at++) panel[at] = Math.max(0, signs[at & (width - 1)] * panel[at]);
  }
}
