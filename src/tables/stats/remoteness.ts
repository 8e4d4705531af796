/**
 * Outliers in wide data, where a row's Mahalanobis distance cannot be large: it makes a component of its own.
 * Each row is measured against the others instead, under their covariance plus a ridge γ·I. With
 * h = Σ score²/((n − 1)·(λ + γ)), that squared distance is h for a row outside the fit, and h/(1 − h·n/(n − 1)) for one in it.
 * Two alike would vouch for each other, so rows that are far from the median to begin with stay outside.
 */
import { row, transpose } from "../../linalg/matrix/dense.js";
import { type AxesOptions, principalAxes, type PrincipalAxes } from "./axes.js";
import { at, type Data, dot, isSparse, leadingRows, range, selectRows, sum } from "./data.js";
import { median, robustSpread } from "./distributions.js";
import { columnMoments, standardise } from "./moments.js";
import { project, squaredErrors } from "./projection.js";

export interface Remoteness {
  /** Each row's distance from the others, as a multiple of the median row's. */
  readonly distances: readonly number[];
  readonly cutoff: number;
}

const LEAST_ROWS = 6;
/** An outlier lies so many robust standard deviations out on a log scale, and at least so many times as far as the median. */
const DEVIATIONS = 5;
const LEAST_RATIO = 1.5;
/** The spread of a few distances can be small by chance, so the least ratio is also 1 + this/n. */
const FEW_ROWS = 12;
/** A row stays outside the fit from so many deviations on. */
const SUSPECT_DEVIATIONS = 3;

/** `whole` is the fit of all the rows. */
export async function remoteness(
  data: Data,
  whole: PrincipalAxes,
  options: AxesOptions,
): Promise<Remoteness | undefined> {
  if (data.rows < LEAST_ROWS) return undefined;
  const first = relative(lengthsOf(data, whole, options.scale), SUSPECT_DEVIATIONS);
  const core = range(data.rows).filter((i) => !first || first.distances[i] <= first.cutoff);
  const rest = core.length < data.rows ? selectRows(data, core) : undefined;
  if (rest && !columnMoments(rest).variances.some((variance) => variance > 0)) return undefined;
  const fit = rest
    ? await principalAxes(rest, whole.axes.rows, { ...options, onProgress: undefined })
    : whole;
  const { eigenvalues, complete, axes } = fit;
  const n = core.length;
  const fitted = new Set(core);
  // No eigenvalue that was not computed exceeds the last one that was.
  const beyond = complete ? 0 : eigenvalues[eigenvalues.length - 1];
  const ridge = beyond || median(eigenvalues);
  const scores = project(data, fit, axes);
  const distances = squaredErrors(data, fit, axes, scores).map((error, i) => {
    const within = sum(eigenvalues.map((value, c) => at(scores, i, c) ** 2 / (value + ridge)));
    const h = (within + error / (ridge + (fitted.has(i) ? beyond : 0))) / (n - 1);
    return Math.sqrt(fitted.has(i) ? h / Math.max(1e-12, 1 - (h * n) / (n - 1)) : h);
  });
  return relative(distances, DEVIATIONS);
}

/** Undefined if most of the distances are zero. */
function relative(distances: readonly number[], deviations: number): Remoteness | undefined {
  const usual = median(distances);
  if (!(usual > 0)) return undefined;
  return {
    distances: distances.map((distance) => distance / usual),
    cutoff: Math.max(
      LEAST_RATIO,
      1 + FEW_ROWS / distances.length,
      Math.exp(deviations * robustSpread(distances.map(Math.log))),
    ),
  };
}

/** Each row's distance from the columns' medians, in units that no outlier has stretched. Sparse data has only its means. */
function lengthsOf(data: Data, whole: PrincipalAxes, scaled: boolean): number[] {
  if (isSparse(data)) {
    const none = leadingRows(whole.axes, 0);
    return squaredErrors(data, whole, none, project(data, whole, none)).map(Math.sqrt);
  }
  const columns = transpose(data);
  const centre = whole.centre.map((_, j) => median(row(columns, j)));
  const scale = whole.scale.map((spread, j) => (scaled && robustSpread(row(columns, j))) || spread);
  const z = standardise(data, { centre, scale });
  return range(z.rows).map((i) => Math.sqrt(dot(row(z, i), row(z, i))));
}
