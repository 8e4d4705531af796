import { invalidInput, limitExceeded } from "../../errors.js";
import { type DenseMatrix, row, transpose, zeros } from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import type { JobOptions } from "../../progress.js";
import { checkpoint } from "../../workers/checkpoint.js";
import { at, range, sum, tabulate } from "./data.js";
import { checkFiniteVariances, columnMoments } from "./moments.js";

export interface Pairwise {
  readonly means: Float64Array;
  /** The covariance matrix, with each entry computed from the rows in which both variables are present. */
  readonly covariance: DenseMatrix;
  /**
   * The pairwise correlations, rescaled to covariances with each variable's standard deviation over all of
   * its non-missing values.
   */
  readonly scaledCorrelations: DenseMatrix;
  /** The harmonic mean, over pairs of variables, of the number of rows in which both are present. */
  readonly effectiveSampleSize: number;
  readonly note: string;
}

const MIN_PAIRS = 3;
const MAX_VARIABLES = 2000;

/** Estimates means and covariances by pairwise deletion, as R's `cor` and `cov` do. NaN is a missing value. */
export async function pairwiseMoments(
  data: DenseMatrix,
  variables: readonly string[],
  job: JobOptions,
): Promise<Pairwise> {
  const size = data.columns;
  if (size > MAX_VARIABLES)
    throw limitExceeded(`Pairwise deletion takes up to ${MAX_VARIABLES} variables, not ${size}.`);
  const columns = transpose(data);
  const means = new Float64Array(size);
  const variances = new Float64Array(size);
  for (const j of range(size)) {
    const values = row(columns, j).filter((value) => !Number.isNaN(value));
    const own = columnMoments({ rows: values.length, columns: 1, values });
    means[j] = own.means[0];
    variances[j] = own.variances[0] || 0;
    row(columns, j).set(row(columns, j).map((value) => value - means[j]));
  }
  checkFiniteVariances(variances);
  const covariance = zeros(size, size);
  const correlation = zeros(size, size);
  const counts: number[] = [];
  for (const a of range(size).filter((j) => variances[j] > 0)) {
    for (const b of range(a + 1).filter((j) => variances[j] > 0)) {
      const { count, product, squares } = completePairSums(row(columns, a), row(columns, b));
      if (
        a !== b &&
        (count < MIN_PAIRS || !(squares[0] > 1e-12 * variances[a] && squares[1] > 1e-12 * variances[b]))
      ) {
        throw invalidInput(
          `${variables[b]} and ${variables[a]} have no correlation: ${count} rows have both${count < MIN_PAIRS ? "" : ", and one is constant in them"}. Leave one out with ${mention("exclude")}.`,
        );
      }
      if (a !== b || size === 1) counts.push(count);
      covariance.values[a * size + b] = product / (count - 1);
      correlation.values[a * size + b] = product / Math.sqrt(squares[0] * squares[1]);
    }
    await checkpoint(job, { phase: "decomposing", done: a + 1, total: size });
  }
  const mirrored = (lower: DenseMatrix, a: number, b: number): number =>
    at(lower, Math.max(a, b), Math.min(a, b));
  const minCount = counts.reduce((x, y) => Math.min(x, y), counts[0]);
  const maxCount = counts.reduce((x, y) => Math.max(x, y), counts[0]);
  return {
    means,
    covariance: tabulate(size, size, (a, b) => mirrored(covariance, a, b)),
    scaledCorrelations: tabulate(
      size,
      size,
      (a, b) => mirrored(correlation, a, b) * Math.sqrt(variances[a] * variances[b]),
    ),
    effectiveSampleSize: Math.round(counts.length / sum(counts.map((count) => 1 / count))) || data.rows,
    note: `Each pair of variables has ${minCount} to ${maxCount} of the ${data.rows} rows. For scores, a gap counts as its column's mean.`,
  };
}

/**
 * Returns the number of positions at which neither `x` nor `y` is NaN and, over those positions, the centred
 * cross product and the two centred sums of squares.
 */
function completePairSums(
  x: Float64Array,
  y: Float64Array,
): { count: number; product: number; squares: [number, number] } {
  let count = 0;
  let sumX = 0;
  let sumY = 0;
  let xx = 0;
  let yy = 0;
  let xy = 0;
  for (let i = 0; i < x.length; i++) {
    const product = x[i] * y[i];
    if (Number.isNaN(product)) continue;
    count++;
    sumX += x[i];
    sumY += y[i];
    xx += x[i] * x[i];
    yy += y[i] * y[i];
    xy += product;
  }
  return {
    count,
    product: xy - (sumX * sumY) / count,
    squares: [xx - (sumX * sumX) / count, yy - (sumY * sumY) / count],
  };
}

/**
 * Returns advice for the error about a correlation matrix that is not positive semi-definite. The advice
 * depends on whether the matrix came from pairwise deletion or from the user.
 */
export function indefiniteMatrixAdvice(isPairwise: boolean): string {
  return isPairwise
    ? `They come from different rows, and do not fit together. Use ${mention('missing: "drop"')}, or ${mention("exclude")} the columns with the most gaps.`
    : "Check it for a mistyped entry or a redundant variable.";
}
