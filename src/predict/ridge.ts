// Kernel ridge regression by conjugate gradients: for each column y of the targets, (X·Xᵀ + λ·I) · α = y over the rows
// that count for that column. The weights are then Xᵀ · α. Time and memory grow with X's entries, not with its rows squared.
import { zeros32 } from "../linalg/matrix/dense.js";
import type { Factor, Multiplier } from "../linalg/matrix/products.js";

/** It stops at this share of the first residual, or after so many steps. Stopping early only adds to the ridge. */
const TOLERANCE = 1e-2;
const MOST_STEPS = 30;

/** A target of NaN leaves that row out for that column. Each column has its own λ. Returns the weights, features × columns. */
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
  const first = dots(residual, residual);
  const p = direction.values;
  for (
    let step = 0, squares = first;
    step < MOST_STEPS && squares.some((square, j) => square > TOLERANCE ** 2 * first[j]);
    step++
  ) {
    const product = x.times(x.transposedTimes(direction)).values;
    for (let at = 0; at < p.length; at++)
      product[at] = Number.isNaN(targets.values[at]) ? 0 : product[at] + lambdas[at % columns] * p[at];
    const lengths = dots(p, product).map((curvature, j) => (curvature > 0 ? squares[j] / curvature : 0));
    for (let at = 0; at < p.length;) {
      for (let j = 0; j < columns; j++, at++) {
        alpha.values[at] += lengths[j] * p[at];
        residual[at] -= lengths[j] * product[at];
      }
    }
    const next = dots(residual, residual);
    const kept = next.map((square, j) => (squares[j] > 0 ? square / squares[j] : 0));
    for (let at = 0; at < p.length;)
      for (let j = 0; j < columns; j++, at++) p[at] = residual[at] + kept[j] * p[at];
    squares = next;
  }
  return x.transposedTimes(alpha);
}
