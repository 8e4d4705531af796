// Kernel ridge regression by conjugate gradients. For each column y of the targets, it solves
// (X·Xᵀ + λ·I) · α = y over the rows that have a target in that column. The weights are then Xᵀ · α. Time and
// memory grow with the number of X's non-zero entries, not with the square of its rows.
import { zeros32 } from "../linalg/matrix/dense.js";
import type { Factor, Multiplier } from "../linalg/matrix/products.js";

/**
 * Conjugate gradients stop once every residual's norm has fallen to this fraction of its initial value.
 * Stopping early only adds regularisation.
 */
const TOLERANCE = 1e-2;
const MAX_STEPS = 30;

/**
 * Solves one ridge regression for each column of `targets`, with that column's λ from `lambdas`. A target of
 * NaN excludes its row from that regression. Returns the weights, as a features × columns matrix.
 */
export function ridge(x: Multiplier, targets: Factor, lambdas: readonly number[]): Factor {
  const { rows, columns } = targets;
  const residual = targets.values.map((value) => value || 0);
  const alpha = zeros32(rows, columns);
  const direction = { rows, columns, values: residual.slice() };
  const dots = (a: Float32Array, b: Float32Array): Float64Array => {
    const sums = new Float64Array(columns);
    for (let at = 0; at < a.length;) for (let j = 0; j < columns; j++, at++) sums[j] += a[at] * b[at];
    return sums;
  };
  const initialSquares = dots(residual, residual);
  const p = direction.values;
  for (
    let step = 0, squares = initialSquares;
    step < MAX_STEPS && squares.some((square, j) => square > TOLERANCE ** 2 * initialSquares[j]);
    step++
  ) {
    const product = x.times(x.transposedTimes(direction)).values;
    for (let at = 0; at < p.length; at++)
      product[at] = Number.isNaN(targets.values[at]) ? 0 : product[at] + lambdas[at % columns] * p[at];
    const stepSizes = dots(p, product).map((curvature, j) => (curvature > 0 ? squares[j] / curvature : 0));
    for (let at = 0; at < p.length;) {
      for (let j = 0; j < columns; j++, at++) {
        alpha.values[at] += stepSizes[j] * p[at];
        residual[at] -= stepSizes[j] * product[at];
      }
    }
    const next = dots(residual, residual);
    const betas = next.map((square, j) => (squares[j] > 0 ? square / squares[j] : 0));
    for (let at = 0; at < p.length;)
      for (let j = 0; j < columns; j++, at++) p[at] = residual[at] + betas[j] * p[at];
    squares = next;
  }
  return x.transposedTimes(alpha);
}
