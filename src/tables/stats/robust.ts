/** Outlier detection for robust PCA, by the minimum covariance determinant (FAST-MCD). */
import { invalidInput } from "../../errors.js";
import { type DenseMatrix, row, transpose } from "../../linalg/matrix/dense.js";
import { uniformStream } from "../../linalg/matrix/random.js";
import { mention } from "../../mentions.js";
import { type AxesOptions, principalAxes, type PrincipalAxes } from "./axes.js";
import { at, type Data, dot, isSparse, leadingRows, range, selectRows, tabulate } from "./data.js";
import { chiSquareTail, median, scaledMad, shuffled, upperQuantile } from "./distributions.js";
import { enoughRows, squaredCutoffs, squaredDistances, whitening } from "./gaussian.js";
import { columnMoments, scatter, standardise } from "./moments.js";
import { project, squaredErrors } from "./projection.js";
import { remoteness } from "./remoteness.js";

const MIN_ROWS = 8;
const MAX_FULL_COLUMNS = 100;
const MAX_RETAINED = 20;
/** The upper 0.001 quantile of the standard normal distribution. 0.001 is the significance level for outliers. */
const NORMAL_CUTOFF = 3.090232;

/**
 * Returns the indices of the rows that are not outliers, which a robust fit keeps. `fit` is the ordinary PCA
 * of all the rows, and `k` is the number of components that it retains.
 */
export async function inlierRows(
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
  const first = subspaceInliers(data, fit, count, options.seed).filter(isNear);
  if (first.length === data.rows) return first;
  // The outliers pulled the first fit's axes towards themselves, so every row is tested again with axes that
  // are fitted without them.
  const refit = await principalAxes(selectRows(data, first), count, options);
  return subspaceInliers(data, refit, count, options.seed).filter(isNear);
}

/**
 * Returns the indices of the rows that are not outliers within their own class. Rows with no class form one
 * group. A class that is too small to test, or has no variance, keeps all its rows.
 */
export async function inlierRowsByClass(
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
    kept.push(fit ? (await inlierRows(members, fit, k, options)).map((i) => rows[i]) : rows);
  }
  return kept.flat().sort((a, b) => a - b);
}

/**
 * Finds the inliers when a full covariance matrix cannot be estimated. As in ROBPCA (Hubert, Rousseeuw and
 * Vanden Branden 2005), an inlier must have both a small score distance within the first `count` components
 * and a small orthogonal distance from them.
 */
function subspaceInliers(data: Data, fit: PrincipalAxes, count: number, seed: number): number[] {
  const axes = leadingRows(fit.axes, Math.min(count, fit.axes.rows));
  const scores = project(data, fit, axes);
  // The cube root of a squared distance is approximately normal (the Wilson–Hilferty transformation).
  const orthogonalDistances = squaredErrors(data, fit, axes, scores).map(Math.cbrt);
  const rounding = Math.cbrt(1e-12 * fit.eigenvalues[0]);
  const limit = median(orthogonalDistances) + NORMAL_CUTOFF * scaledMad(orthogonalDistances) + rounding;
  return mcdInliers(scores, axes.rows, seed).filter((i) => orthogonalDistances[i] <= limit);
}

/**
 * A candidate subset of rows for the minimum covariance determinant, with the log determinant of its
 * covariance, and every row's squared Mahalanobis distance under its mean and covariance.
 */
interface Candidate {
  readonly subset: readonly number[];
  readonly logDeterminant: number;
  readonly distances: readonly number[];
}

/**
 * The input of the minimum covariance determinant search: robustly standardised data, and a ridge that is
 * added to the diagonal of each covariance to keep it non-singular.
 */
interface Problem {
  readonly data: DenseMatrix;
  readonly ridge: readonly number[];
}

const SEARCH_ROWS = 1500;
const MIN_RIDGE = 1e-9;

/**
 * Returns the indices of the inliers by the minimum covariance determinant (Rousseeuw and Van Driessen 1999).
 * It finds the half of the rows whose covariance has the smallest determinant, and then repeatedly refits to
 * all the rows within the outlier cutoff until their number is stable. `rank` is the rank of the centred
 * data.
 */
function mcdInliers(original: DenseMatrix, rank: number, seed: number): number[] {
  const problem = prepare(original);
  const { rows } = problem.data;
  const uniform = uniformStream(seed);
  const sample = shuffled(uniform, rows).slice(0, SEARCH_ROWS);
  const start = search({ ...problem, data: selectRows(problem.data, sample) }, uniform).subset.map(
    (i) => sample[i],
  );
  let { subset, distances } = concentrate(problem, fitSubset(problem, start), 30);

  // The covariance of the central half of a normal sample is too small, which inflates the distances. The
  // first round's cutoff is therefore multiplied by the MCD consistency factor.
  const edge = upperQuantile((x) => chiSquareTail(x, rank), 1 - subset.length / rows);
  let consistencyFactor = subset.length / rows / (1 - chiSquareTail(edge, rank + 2));
  for (let round = 0; round < 50; round++, consistencyFactor = 1) {
    const limit = squaredCutoffs(subset.length, rank).unseen * consistencyFactor;
    const admitted = range(rows).filter((i) => distances[i] <= limit);
    if (admitted.length < halfSize(problem) || (round > 0 && admitted.length === subset.length)) break;
    ({ subset, distances } = fitSubset(problem, admitted));
  }
  // The ridge inflates the variances of coarsely rounded columns and can hide outliers there, so the final
  // test uses `MIN_RIDGE` instead.
  const finalDistances = fitSubset(
    { ...problem, ridge: problem.ridge.map(() => MIN_RIDGE) },
    subset,
  ).distances;
  const { fitted } = squaredCutoffs(subset.length, rank);
  return subset.filter((i) => finalDistances[i] <= fitted).sort((a, b) => a - b);
}

/**
 * Searches for the half of the rows with the smallest covariance determinant (FAST-MCD). The starting subsets
 * are the rows nearest the median, all the rows, and up to 200 small random subsets, depending on their cost.
 */
function search(problem: Problem, uniform: () => number): Candidate {
  const { data } = problem;
  const lengths = range(data.rows).map((i) => dot(row(data, i), row(data, i)));
  const draws = Math.min(200, Math.floor(5e7 / (data.rows * data.columns ** 2)));
  const random = range(draws).map(() => shuffled(uniform, data.rows).slice(0, data.columns + 1));
  const byDeterminant = (a: Candidate, b: Candidate): number => a.logDeterminant - b.logDeterminant;
  return [smallest(lengths, halfSize(problem)), range(data.rows), ...random]
    .map((subset) => concentrate(problem, fitSubset(problem, subset), 2))
    .sort(byDeterminant)
    .slice(0, 5)
    .map((candidate) => concentrate(problem, candidate, 30))
    .sort(byDeterminant)[0];
}

/**
 * Runs up to `steps` concentration steps (C-steps) of FAST-MCD. Each step refits to the half of the rows with
 * the smallest distances, which never increases the determinant.
 */
function concentrate(problem: Problem, start: Candidate, steps: number): Candidate {
  let current = start;
  for (let step = 0; step < steps; step++) {
    const next = fitSubset(problem, smallest(current.distances, halfSize(problem)));
    if (step > 0 && next.logDeterminant > current.logDeterminant - 1e-4) break;
    current = next;
  }
  return current;
}

function fitSubset({ data, ridge }: Problem, subset: readonly number[]): Candidate {
  const members = selectRows(data, subset);
  const { means } = columnMoments(members);
  const covariance = scatter(members, means, subset.length - 1);
  ridge.forEach((extra, j) => {
    covariance.values[j * data.columns + j] += extra;
  });
  const white = whitening(covariance);
  return { subset, logDeterminant: white.logDeterminant, distances: squaredDistances(data, means, white) };
}

function halfSize({ data }: Problem): number {
  return (data.rows + data.columns + 1) >> 1;
}

/** Returns the indices of the `count` smallest values. */
function smallest(values: readonly number[], count: number): number[] {
  return range(values.length)
    .sort((a, b) => values[a] - values[b])
    .slice(0, count);
}

/**
 * Standardises the non-constant columns by their median and MAD, and chooses a ridge to add to each variance.
 * In a rating or yes/no column, half of the rows can be equal, and their zero variance would make all the
 * rest outliers. The ridge is therefore the variance of rounding, step²/12, where step is the smallest gap
 * between the column's values. If the MAD is 0, it is the column's whole variance.
 */
function prepare(original: DenseMatrix): Problem {
  const { variances } = columnMoments(original);
  const varying = range(original.columns).filter((j) => variances[j] > 0);
  const data = tabulate(original.rows, varying.length, (i, j) => at(original, i, varying[j]));
  const byColumn = transpose(data);
  const columns = varying.map((_, j) => row(byColumn, j).sort());
  const spreads = columns.map(scaledMad);
  const ridge = columns.map((sorted, j) => {
    const step = sorted.reduce(
      (min, value, i) => (value > sorted[i - 1] ? Math.min(min, value - sorted[i - 1]) : min),
      Infinity,
    );
    return spreads[j] === 0 ? 1 : Math.max((step / spreads[j]) ** 2 / 12, MIN_RIDGE);
  });
  const scale = Float64Array.from(spreads, (spread, j) => spread || Math.sqrt(variances[varying[j]]));
  return { data: standardise(data, { centre: Float64Array.from(columns, median), scale }), ridge };
}
