import { invalidInput } from "../../errors.js";
import { type DenseMatrix, row, transpose } from "../../linalg/matrix/dense.js";
import { uniformStream } from "../../linalg/matrix/random.js";
import { mention } from "../../mentions.js";
import { type AxesOptions, principalAxes, type PrincipalAxes } from "./axes.js";
import { at, type Data, dot, isSparse, leadingRows, range, selectRows, tabulate } from "./data.js";
import { chiSquareTail, median, robustSpread, shuffled, upperQuantile } from "./distributions.js";
import { enoughRows, squaredCutoffs, squaredDistances, whitening } from "./gaussian.js";
import { columnMoments, scatter, standardise } from "./moments.js";
import { project, squaredErrors } from "./projection.js";
import { remoteness } from "./remoteness.js";

const MIN_ROWS = 8;
const MAX_FULL_COLUMNS = 100;
const MAX_RETAINED = 20;
/** The standard normal's upper quantile at the outlier probability, 0.001. */
const NORMAL_CUTOFF = 3.090232;

/** The rows that a robust fit keeps, given the ordinary `fit` of all rows and its `k`. */
export async function robustRows(
  data: Data,
  fit: PrincipalAxes,
  k: number,
  options: AxesOptions,
): Promise<number[]> {
  if (data.rows < MIN_ROWS) {
    throw invalidInput(
      `A robust fit needs at least ${MIN_ROWS} rows, and there are ${data.rows}. Leave out ${mention("robust")}.`,
    );
  }
  if (!isSparse(data) && data.columns <= MAX_FULL_COLUMNS && enoughRows(data.rows - 2, data.columns)) {
    return mcdInliers(data, fit.eigenvalues.length, options.seed);
  }
  const count = Math.min(k, MAX_RETAINED, data.rows >> 2);
  const remote = await remoteness(data, fit, options);
  const isNear = (i: number): boolean => !remote || remote.distances[i] <= remote.cutoff;
  const first = ordinaryRows(data, fit, count, options.seed).filter(isNear);
  if (first.length === data.rows) return first;
  // The outliers drew those axes towards themselves, so every row is judged again by axes fitted without them.
  const cleaner = await principalAxes(selectRows(data, first), count, options);
  return ordinaryRows(data, cleaner, count, options.seed).filter(isNear);
}

/** The same, with each row judged within its class. Rows with no class are one group. One too small to judge stays whole. */
export async function robustRowsByClass(
  data: Data,
  classes: readonly string[],
  k: number,
  options: AxesOptions,
): Promise<number[]> {
  const groups = new Map<string, number[]>(classes.map((name) => [name, []]));
  classes.forEach((name, i) => groups.get(name)!.push(i));
  const kept: number[][] = [];
  for (const rows of groups.values()) {
    const members = selectRows(data, rows);
    const canJudge =
      rows.length >= MIN_ROWS && columnMoments(members).variances.some((variance) => variance > 0);
    const fit =
      canJudge && (await principalAxes(members, MAX_FULL_COLUMNS, { ...options, onProgress: undefined }));
    kept.push(fit ? (await robustRows(members, fit, k, options)).map((i) => rows[i]) : rows);
  }
  return kept.flat().sort((a, b) => a - b);
}

/**
 * Where a full covariance is out of reach, a row must be ordinary both within the retained space
 * and in its distance from it, as in ROBPCA (Hubert, Rousseeuw and Vanden Branden 2005).
 */
function ordinaryRows(data: Data, fit: PrincipalAxes, count: number, seed: number): number[] {
  const axes = leadingRows(fit.axes, Math.min(count, fit.axes.rows));
  const scores = project(data, fit, axes);
  // The cube root of a sum of squares is close to normal (Wilson and Hilferty).
  const offsets = squaredErrors(data, fit, axes, scores).map(Math.cbrt);
  const rounding = Math.cbrt(1e-12 * fit.eigenvalues[0]);
  const limit = median(offsets) + NORMAL_CUTOFF * robustSpread(offsets) + rounding;
  return mcdInliers(scores, axes.rows, seed).filter((i) => offsets[i] <= limit);
}

/** The rows in `subset`, the log determinant of their covariance, and every row's squared distance from them. */
interface Candidate {
  readonly subset: readonly number[];
  readonly logDeterminant: number;
  readonly distances: readonly number[];
}

/** Robustly standardised data, and what is added to the diagonal of each covariance to keep it regular. */
interface Problem {
  readonly data: DenseMatrix;
  readonly ridge: readonly number[];
}

const SEARCH_ROWS = 1500;
const LEAST_RIDGE = 1e-9;

/**
 * The rows that are not outliers, by the minimum covariance determinant (Rousseeuw and Van Driessen
 * 1999): find the half of the rows with the tightest covariance, then let in every row that could
 * belong with them, until no more can. `rank` is the dimension that the rows span.
 */
function mcdInliers(original: DenseMatrix, rank: number, seed: number): number[] {
  const problem = prepare(original);
  const { rows } = problem.data;
  const uniform = uniformStream(seed);
  const sample = shuffled(uniform, rows).slice(0, SEARCH_ROWS);
  const start = search({ ...problem, data: selectRows(problem.data, sample) }, uniform).subset.map(
    (i) => sample[i],
  );
  let { subset, distances } = concentrate(problem, assess(problem, start), 30);

  // The central share of normal data understates its variance by this known factor.
  const edge = upperQuantile((x) => chiSquareTail(x, rank), 1 - subset.length / rows);
  let inflation = subset.length / rows / (1 - chiSquareTail(edge, rank + 2));
  for (let round = 0; round < 50; round++, inflation = 1) {
    const limit = squaredCutoffs(subset.length, rank).unseen * inflation;
    const admitted = range(rows).filter((i) => distances[i] <= limit);
    if (admitted.length < half(problem) || (round > 0 && admitted.length === subset.length)) break;
    ({ subset, distances } = assess(problem, admitted));
  }
  // The ridge has done its work, and would now only hide outliers in the columns that it widens.
  const plain = assess({ ...problem, ridge: problem.ridge.map(() => LEAST_RIDGE) }, subset).distances;
  const { fitted } = squaredCutoffs(subset.length, rank);
  return subset.filter((i) => plain[i] <= fitted).sort((a, b) => a - b);
}

/** Starts from the rows nearest the median, from all rows, and from as many small random subsets as are cheap. */
function search(problem: Problem, uniform: () => number): Candidate {
  const { data } = problem;
  const lengths = range(data.rows).map((i) => dot(row(data, i), row(data, i)));
  const draws = Math.min(200, Math.floor(5e7 / (data.rows * data.columns ** 2)));
  const random = range(draws).map(() => shuffled(uniform, data.rows).slice(0, data.columns + 1));
  const tightest = (a: Candidate, b: Candidate): number => a.logDeterminant - b.logDeterminant;
  return [smallest(lengths, half(problem)), range(data.rows), ...random]
    .map((subset) => concentrate(problem, assess(problem, subset), 2))
    .sort(tightest)
    .slice(0, 5)
    .map((candidate) => concentrate(problem, candidate, 30))
    .sort(tightest)[0];
}

/** Refitting to the nearest half never raises the determinant. */
function concentrate(problem: Problem, start: Candidate, steps: number): Candidate {
  let current = start;
  for (let step = 0; step < steps; step++) {
    const next = assess(problem, smallest(current.distances, half(problem)));
    if (step > 0 && next.logDeterminant > current.logDeterminant - 1e-4) break;
    current = next;
  }
  return current;
}

function assess({ data, ridge }: Problem, subset: readonly number[]): Candidate {
  const members = selectRows(data, subset);
  const { means } = columnMoments(members);
  const covariance = scatter(members, means, subset.length - 1);
  ridge.forEach((extra, j) => (covariance.values[j * data.columns + j] += extra));
  const white = whitening(covariance);
  return { subset, logDeterminant: white.logDeterminant, distances: squaredDistances(data, means, white) };
}

function half({ data }: Problem): number {
  return (data.rows + data.columns + 1) >> 1;
}

function smallest(values: readonly number[], count: number): number[] {
  return range(values.length)
    .sort((a, b) => values[a] - values[b])
    .slice(0, count);
}

/**
 * Half of the rows can agree exactly on a rating or a yes/no column, which would make every other row
 * an outlier. So a column's ridge is the variance of its rounding, step²/12, or its whole variance if
 * most of its values are one value.
 */
function prepare(original: DenseMatrix): Problem {
  const { variances } = columnMoments(original);
  const varying = range(original.columns).filter((j) => variances[j] > 0);
  const data = tabulate(original.rows, varying.length, (i, j) => at(original, i, varying[j]));
  const byColumn = transpose(data);
  const columns = varying.map((_, j) => row(byColumn, j).sort());
  const spreads = columns.map(robustSpread);
  const ridge = columns.map((sorted, j) => {
    const step = sorted.reduce(
      (least, value, i) => (value > sorted[i - 1] ? Math.min(least, value - sorted[i - 1]) : least),
      Infinity,
    );
    return spreads[j] === 0 ? 1 : Math.max((step / spreads[j]) ** 2 / 12, LEAST_RIDGE);
  });
  const scale = Float64Array.from(spreads, (spread, j) => spread || Math.sqrt(variances[varying[j]]));
  return { data: standardise(data, { centre: Float64Array.from(columns, median), scale }), ridge };
}
