/**
 * Outliers in wide data, where a row's Mahalanobis distance cannot be large: it makes a component of its own.
 * Each row is measured against the others instead, under their covariance plus a ridge γ·I. With the row's leverage
 * h = Σ score²/((n − 1)·(λ + γ)), that squared distance is proportional to h/(1 − h·n/(n − 1)).
 */
import type { DenseMatrix } from "../../linalg/matrix/dense.js";
import { type AxesOptions, principalAxes, type PrincipalAxes } from "./axes.js";
import { at, type Data, isSparse, range, sum } from "./data.js";
import { median, robustSpread } from "./distributions.js";
import { standardise } from "./moments.js";
import { project, squaredErrors } from "./projection.js";

export interface Remoteness {
  /** Each row's distance from the others, as a multiple of the median row's. */
  readonly distances: readonly number[];
  readonly cutoff: number;
}

const LEAST_ROWS = 6;
/** An outlier lies so many robust standard deviations out on a log scale, and at least so many times as far as the median. */
const [DEVIATIONS, LEAST_RATIO] = [5, 1.5];
/** The spread of a few distances can be small by chance, so the least ratio is also 1 + this/n. */
const FEW_ROWS = 12;

/** `fit` is that of all the rows. */
export async function remoteness(
  data: Data,
  fit: PrincipalAxes,
  options: AxesOptions,
): Promise<Remoteness | undefined> {
  const n = data.rows;
  if (n < LEAST_ROWS) return undefined;
  const rescaled = options.scale && !isSparse(data) ? withoutMasking(data, fit) : undefined;
  const own = rescaled
    ? await principalAxes(rescaled, fit.axes.rows, { ...options, scale: false, onProgress: undefined })
    : fit;
  const { eigenvalues, complete, axes } = own;
  const last = eigenvalues[eigenvalues.length - 1];
  const ridge = complete ? median(eigenvalues) : last;
  const scores = project(rescaled ?? data, own, axes);
  // No eigenvalue that was not computed exceeds the last one that was.
  const rest = complete ? undefined : squaredErrors(rescaled ?? data, own, axes, scores);
  const plain = range(n).map((i) => {
    const within = sum(eigenvalues.map((value, c) => at(scores, i, c) ** 2 / (value + ridge)));
    const leverage = (within + (rest?.[i] ?? 0) / (last + ridge)) / (n - 1);
    return Math.sqrt(leverage / Math.max(1e-12, 1 - (leverage * n) / (n - 1)));
  });
  const usual = median(plain);
  if (!(usual > 0)) return undefined;
  return {
    distances: plain.map((distance) => distance / usual),
    cutoff: Math.max(LEAST_RATIO, 1 + FEW_ROWS / n, Math.exp(DEVIATIONS * robustSpread(plain.map(Math.log)))),
  };
}

/**
 * One wild cell makes its column's standard deviation so large that scaling hides it. This scales such a column
 * by the deviation of its other cells. Undefined if there is no such column.
 */
function withoutMasking(data: DenseMatrix, { centre, scale }: PrincipalAxes): DenseMatrix | undefined {
  const n = data.rows;
  const trimmed = scale.map((spread, j) => {
    let farthest = 0;
    for (let i = 0; i < n; i++) farthest = Math.max(farthest, (at(data, i, j) - centre[j]) ** 2);
    const others = Math.sqrt(((n - 1) * spread ** 2 - (farthest * n) / (n - 1)) / (n - 2));
    return others < spread / 3 && others > 1e-7 * spread ? others : spread;
  });
  return trimmed.some((spread, j) => spread !== scale[j])
    ? standardise(data, { centre, scale: trimmed })
    : undefined;
}
