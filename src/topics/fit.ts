import { withTeam } from "../linalg/kernels/team.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { type DenseMatrix, fromRows, multiply, row, zeros32 } from "../linalg/matrix/dense.js";
import { varimax } from "../linalg/varimax.js";
import { memberships } from "./membership.js";
import { polish } from "./polish.js";
import { type Factor, multiplier, normaliseColumns } from "./products.js";

/** How much a term's rank depends on its being the topic's own. Higher brings in rarer words. */
const SPECIFICITY = 1.5;
const MOST_BY_DEFAULT = 50;
const THREADED_WORK = 1e7;

export interface TopicModel {
  /** terms × topics: how well a term describes a topic. Each column sums to 1. */
  readonly terms: Factor;
  /** rows × topics: how much of a row the topic explains, and the row's share in the topic. */
  readonly weights: Factor;
  readonly shares: Factor;
}

/** Slowly more topics for more rows: 5 for 40 to 400, 20 for 20,000. Gaps in the spectrum are no guide on text. */
export function defaultTopicCount(rows: number): number {
  return Math.min(MOST_BY_DEFAULT, Math.round(Math.max(2, Math.min(5, rows / 8), 0.75 * Math.cbrt(rows))));
}

/**
 * Topics from the leading columns of V. `weighted` is the matrix that was decomposed, and `counts` has the
 * raw counts of the same terms. Nothing here is random.
 */
export function fitTopics(
  weighted: CsrMatrix,
  counts: CsrMatrix,
  v: DenseMatrix,
  threads: number | undefined,
): TopicModel {
  if (v.columns === 0)
    return {
      terms: zeros32(v.rows, 0),
      weights: zeros32(weighted.rows, 0),
      shares: zeros32(weighted.rows, 0),
    };
  return withTeam(threads, weighted.values.length * v.columns >= THREADED_WORK, (team) => {
    const weights = polish(multiplier(weighted, team), weighted.rows, rotateToTopics(v));
    const damped = { ...counts, values: new Float32Array(counts.values).map(Math.log1p) };
    const shares = memberships(damped, multiplier(damped, team), weights);

    // A term's mass is the topic's weight in the rows that hold it; mass per holder is how much it is the topic's own.
    const presence = { ...counts, values: damped.values.fill(1) };
    const terms = multiplier(presence, team).transposedTimes(weights);
    const holders = new Uint32Array(counts.columns);
    for (const term of counts.columnIndices) holders[term]++;
    for (let at = 0; at < terms.values.length; at++) {
      const mass = terms.values[at];
      if (mass > 0) terms.values[at] = mass * (mass / holders[Math.floor(at / terms.columns)]) ** SPECIFICITY;
    }
    normaliseColumns(terms, 1);
    return { terms, weights, shares };
  });
}

/** Varimax weighs loadings to the fourth power, so the terms with the longest vectors settle it alone. */
const DECIDING_TERMS = 3000;

/** Turns leading singular vectors (terms × topics) into first topics: rotated, heavy tail up, clipped at zero. */
function rotateToTopics(v: DenseMatrix): Factor {
  const { rows, columns } = v;
  const squares = Float64Array.from({ length: rows }, (_, i) => row(v, i).reduce((sum, x) => sum + x * x, 0));
  const least = squares.toSorted()[Math.max(0, rows - DECIDING_TERMS)];
  const deciding = Array.from(squares.keys()).filter((i) => squares[i] >= least);
  const { rotation } = varimax(fromRows(deciding.map((i) => row(v, i))), {
    normalise: false,
    tolerance: 1e-5,
  });
  const { values } = multiply(v, rotation);
  const skews = new Float64Array(columns);
  values.forEach((x, at) => (skews[at % columns] += x * x * x));
  return {
    rows,
    columns,
    values: new Float32Array(values).map((x, at) => Math.max(0, skews[at % columns] < 0 ? -x : x)),
  };
}
