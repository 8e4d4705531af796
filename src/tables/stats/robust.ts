import { LatentError } from "../../errors.js";
import { type AxesOptions, principalAxes, type PrincipalAxes } from "./axes.js";
import { type Data, isSparse, leadingRows, selectRows } from "./data.js";
import { median, robustSpread } from "./distributions.js";
import { enoughRows } from "./gaussian.js";
import { mcdInliers } from "./mcd.js";
import { project, squaredErrors } from "./projection.js";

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
    throw new LatentError(
      "INVALID_INPUT",
      `A robust fit needs at least ${MIN_ROWS} rows, and there are ${data.rows}. Leave out --robust.`,
    );
  }
  if (!isSparse(data) && data.columns <= MAX_FULL_COLUMNS && enoughRows(data.rows - 2, data.columns)) {
    return mcdInliers(data, fit.eigenvalues.length, options.seed);
  }
  const count = Math.min(k, MAX_RETAINED, data.rows >> 2);
  const first = ordinaryRows(data, fit, count, options.seed);
  if (first.length === data.rows) return first;
  // The outliers drew those axes towards themselves, so every row is judged again by axes fitted without them.
  return ordinaryRows(
    data,
    await principalAxes(selectRows(data, first), count, options),
    count,
    options.seed,
  );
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
