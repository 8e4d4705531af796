/**
 * Outlier detection for wide data, which has few rows for its number of variables. There, a gross outlier
 * gets a principal component of its own and sets its variance, so its Mahalanobis distance cannot be large.
 *
 * "Remoteness" is instead a leave-one-out Mahalanobis distance: each row is measured against the other rows,
 * under their covariance plus a ridge γ·I. Let h = Σ score²/((n − 1)·(λ + γ)), summed over the components
 * with eigenvalues λ. The squared distance is proportional to h for a row outside the fit, and to
 * h/(1 − h·n/(n − 1)) for a row in it. Two similar outliers would mask each other, so rows that are far from
 * the column medians are left out of the fit.
 */
import { row, transpose } from "../../linalg/matrix/dense.js";
import { type AxesOptions, principalAxes, type PrincipalAxes } from "./axes.js";
import { at, type Data, dot, isSparse, leadingRows, range, selectRows, sum } from "./data.js";
import { median, scaledMad } from "./distributions.js";
import { columnMoments, standardise } from "./moments.js";
import { project, squaredErrors } from "./projection.js";

/**
 * An outlier measure for data with few rows and many variables: each row's Mahalanobis distance from the
 * other rows, under their covariance plus a ridge.
 */
export interface Remoteness {
  /** Each row's distance from the other rows, as a multiple of the median of those distances. */
  readonly distances: readonly number[];
  /** The relative distance above which a row is an outlier. It is at least 1.5. */
  readonly cutoff: number;
}

const MIN_ROWS = 6;
/** An outlier's log distance must exceed the median log distance by this number of robust standard deviations. */
const OUTLIER_DEVIATIONS = 5;
/** The minimum outlier cutoff, as a multiple of the median distance. */
const MIN_RATIO = 1.5;
/**
 * With few rows, the spread of the distances can be small by chance. For n rows, the outlier cutoff is
 * therefore at least 1 + SMALL_SAMPLE_CORRECTION / n times the median distance.
 */
const SMALL_SAMPLE_CORRECTION = 12;
/**
 * Like `OUTLIER_DEVIATIONS`, but for the first screening, by distance from the column medians. The rows that
 * fail it are left out of the covariance against which all rows are measured.
 */
const SUSPECT_DEVIATIONS = 3;

/**
 * Computes each row's regularised leave-one-out Mahalanobis distance, relative to the median row's.
 * `fitOfAllRows` is the ordinary PCA of `data`. Returns undefined if the rows are too few or mostly
 * identical.
 */
export async function remoteness(
  data: Data,
  fitOfAllRows: PrincipalAxes,
  options: AxesOptions,
): Promise<Remoteness | undefined> {
  if (data.rows < MIN_ROWS) return undefined;
  const screening = relativeToMedian(
    distancesFromCentre(data, fitOfAllRows, options.scale),
    SUSPECT_DEVIATIONS,
  );
  const core = range(data.rows).filter((i) => !screening || screening.distances[i] <= screening.cutoff);
  const coreData = core.length < data.rows ? selectRows(data, core) : undefined;
  if (coreData && !columnMoments(coreData).variances.some((variance) => variance > 0)) return undefined;
  const fit = coreData
    ? await principalAxes(coreData, fitOfAllRows.axes.rows, { ...options, onProgress: undefined })
    : fitOfAllRows;
  const { eigenvalues, complete, axes } = fit;
  const n = core.length;
  const fitted = new Set(core);
  // The last computed eigenvalue is an upper bound on those that were not computed.
  const uncomputedBound = complete ? 0 : eigenvalues[eigenvalues.length - 1];
  const ridge = uncomputedBound || median(eigenvalues);
  const scores = project(data, fit, axes);
  const distances = squaredErrors(data, fit, axes, scores).map((error, i) => {
    const within = sum(eigenvalues.map((value, c) => at(scores, i, c) ** 2 / (value + ridge)));
    const h = (within + error / (ridge + (fitted.has(i) ? uncomputedBound : 0))) / (n - 1);
    return Math.sqrt(fitted.has(i) ? h / Math.max(1e-12, 1 - (h * n) / (n - 1)) : h);
  });
  return relativeToMedian(distances, OUTLIER_DEVIATIONS);
}

/**
 * Divides the distances by their median, and sets the outlier cutoff `deviations` robust standard deviations
 * above it on a log scale. Returns undefined if the median is zero.
 */
function relativeToMedian(distances: readonly number[], deviations: number): Remoteness | undefined {
  const medianDistance = median(distances);
  if (!(medianDistance > 0)) return undefined;
  return {
    distances: distances.map((distance) => distance / medianDistance),
    cutoff: Math.max(
      MIN_RATIO,
      1 + SMALL_SAMPLE_CORRECTION / distances.length,
      Math.exp(deviations * scaledMad(distances.map(Math.log))),
    ),
  };
}

/**
 * Returns each row's Euclidean distance from the column medians. If `scaled`, each column is divided by its
 * robust standard deviation, which outliers cannot inflate. Sparse data uses the ordinary means and scales.
 */
function distancesFromCentre(data: Data, fitOfAllRows: PrincipalAxes, scaled: boolean): number[] {
  if (isSparse(data)) {
    const none = leadingRows(fitOfAllRows.axes, 0);
    return squaredErrors(data, fitOfAllRows, none, project(data, fitOfAllRows, none)).map(Math.sqrt);
  }
  const columns = transpose(data);
  const centre = fitOfAllRows.centre.map((_, j) => median(row(columns, j)));
  const scale = fitOfAllRows.scale.map((spread, j) => (scaled && scaledMad(row(columns, j))) || spread);
  const z = standardise(data, { centre, scale });
  return range(z.rows).map((i) => Math.sqrt(dot(row(z, i), row(z, i))));
}
