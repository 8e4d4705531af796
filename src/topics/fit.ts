import { withTeam } from "../linalg/kernels/team.js";
import { type CsrMatrix, squaredNorm } from "../linalg/matrix/csr.js";
import { fromRows, row, zeros, zeros32 } from "../linalg/matrix/dense.js";
import { varimax } from "../linalg/varimax.js";
import { type Factors, factorsBeside } from "./factors.js";
import { memberships, STEPS } from "./membership.js";
import { refineByNmf, SWEEPS } from "./nmf.js";
import type { Factor } from "../linalg/matrix/products.js";
import type { JobOptions } from "../progress.js";
import { leadingSpace } from "./subspace.js";

const MOST_BY_DEFAULT = 50;
/** A row has a topic if they explain this share of what they explain of the median row. */
const LEAST_FIT = 0.03;
const THREADED_WORK = 1e7;

export interface TopicModel {
  /** rows × topics: how much of a row the topic explains, and the row's share in the topic. */
  readonly weights: Factor;
  readonly shares: Factor;
}

/** Slowly more topics for more rows: 5 for 40 to 400, 20 for 20,000. Gaps in the spectrum are no guide on text. */
export function defaultTopicCount(rows: number): number {
  return Math.min(MOST_BY_DEFAULT, Math.round(Math.max(2, Math.min(5, rows / 8), 0.75 * Math.cbrt(rows))));
}

/**
 * Topics from the leading columns of V; or, given only their number, from those of the matrix itself. `damped` has
 * ln(1 + count) for the same terms as `weighted`. The result is the same on every run.
 */
export function fitTopics(
  weighted: CsrMatrix,
  damped: CsrMatrix,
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
    const factors = factorsBeside(weighted, count, team);
    const v =
      typeof start === "number"
        ? factors.byTerm.read(weighted.columns, leadingSpace(factors, weighted.rows).map(Math.sign))
        : start;
    rotateToTopics(v, factors, report);
    const weights = refineByNmf(factors, weighted.rows, step);
    const misfits = misfitsOf(weighted, weights);
    const shares = memberships(factorsBeside(damped, count, team), weights, step);
    for (const i of misfits) row(shares, i).fill(0);
    return { weights, shares };
  });
}

/** The rows that the topics explain next to nothing of. Rounding error alone would give each of them a topic. */
function misfitsOf({ rows, rowStarts, values }: CsrMatrix, weights: Factor): number[] {
  const explained = new Float32Array(rows).map((_, i) =>
    Math.sqrt(
      squaredNorm({ values: row(weights, i) }) /
        squaredNorm({ values: values.subarray(rowStarts[i], rowStarts[i + 1]) }),
    ),
  );
  const sorted = explained.filter(Number.isFinite).sort();
  return [...explained.keys()].filter((i) => explained[i] < LEAST_FIT * sorted[sorted.length >> 1]);
}

/** Varimax weighs loadings to the fourth power, so the terms with the longest vectors settle it alone. */
const DECIDING_TERMS = 3000;

/** Turns leading singular vectors (terms × topics) into first topics, in `byTerm`: rotated, heavy tail up, clipped at zero. */
function rotateToTopics(v: Factor, { byTerm, panels }: Factors, onSweep: () => void): void {
  const squares = new Float64Array(v.rows).map((_, i) => squaredNorm({ values: row(v, i) }));
  const least = squares.toSorted()[Math.max(0, v.rows - DECIDING_TERMS)];
  const deciding = Array.from(squares.keys()).filter((i) => squares[i] >= least && squares[i] > 0);
  const { rotation } = varimax(fromRows(deciding.map((i) => row(v, i))), {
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
