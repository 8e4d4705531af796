import { createRequire } from "node:module";
import type * as MathJs from "mathjs";
import { builtFile } from "../../built-file.js";
import { LatentError } from "../../errors.js";
import {
  type DenseMatrix,
  fromRows,
  identity,
  multiply,
  row,
  toRows,
  transpose,
} from "../../linalg/matrix/dense.js";
import { smallSvd } from "../../linalg/svd/jacobi.js";
import { unitRows, varimax } from "../../linalg/varimax.js";
import { mention } from "../../mentions.js";
import type { Rotation } from "../options.js";
import { at, diagonal, dot, range, rowProducts, sum, tabulate } from "../stats/data.js";
import { minimise, type Objective } from "./minimise.js";

type Rows = readonly (readonly number[])[];

/** Pattern loadings L and factor correlations Φ. Every rotation leaves L·Φ·Lᵀ unchanged. */
export interface Pattern {
  readonly loadings: DenseMatrix;
  readonly correlations: DenseMatrix;
}

/**
 * Rotates a loading matrix, whose columns must be linearly independent. As in R, the rotated factors are
 * sorted by the variance that they explain (the diagonal of Φ·Lᵀ·L), and each factor's sign is chosen so that
 * its loadings have a positive sum.
 */
export function rotate(unrotated: DenseMatrix, rotation: Rotation): Pattern & { variances: number[] } {
  const k = unrotated.columns;
  const { loadings, correlations } = applyRotation(unrotated, rotation);
  const columns = transpose(loadings);
  const variances = diagonal(multiply(correlations, multiply(columns, loadings)));
  const order = range(k).sort((a, b) => variances[b] - variances[a]);
  const signs = order.map((c) => (sum(row(columns, c)) < 0 ? -1 : 1));
  return {
    loadings: tabulate(loadings.rows, k, (i, c) => signs[c] * at(loadings, i, order[c])),
    correlations: tabulate(k, k, (a, b) =>
      a === b ? 1 : signs[a] * signs[b] * at(correlations, order[a], order[b]) || 0,
    ),
    variances: order.map((c) => variances[c]),
  };
}

/**
 * Returns the structure matrix, loadings × factor correlations, which contains each variable's covariance
 * with each factor. Returns null unless the rotation is oblique.
 */
export function structureOf(rotation: Rotation, loadings: Rows, correlations: Rows): number[][] | null {
  const isOblique = rotation === "oblimin" || rotation === "promax";
  return isOblique ? toRows(multiply(fromRows(loadings), fromRows(correlations))) : null;
}

function applyRotation(loadings: DenseMatrix, rotation: Rotation): Pattern {
  if (rotation === "none" || loadings.columns === 1)
    return { loadings, correlations: identity(loadings.columns) };
  if (rotation === "varimax")
    return { loadings: varimax(loadings).loadings, correlations: identity(loadings.columns) };
  return rotation === "promax" ? promax(loadings) : oblimin(loadings);
}

/**
 * Applies the promax rotation (Hendrickson and White 1964), which regresses the signed fourth powers of the
 * varimax loadings on those loadings.
 */
function promax(unrotated: DenseMatrix): Pattern {
  const loadings = promaxStart(unrotated);
  const target = { ...loadings, values: loadings.values.map((value) => value * Math.abs(value) ** 3) };
  const byFactor = transpose(loadings);
  const regression = multiply(inverse(rowProducts(byFactor, byFactor)), multiply(byFactor, target));
  return oblique(loadings, unitRows(inverse(regression)));
}

/**
 * Returns the varimax loadings from which promax starts. To reproduce R's results, it uses R's iteration,
 * which stops early: the rotation is replaced by the orthogonal polar factor of the gradient until the sum of
 * the gradient's singular values grows by less than 1e-5, relatively. That rule can stall far from the
 * optimum, for example on two equal blocks of variables, and the fully converged varimax is then used
 * instead.
 */
function promaxStart(loadings: DenseMatrix): DenseMatrix {
  const unit = unitRows(loadings);
  let rotation = identity(loadings.columns);
  for (let iteration = 0, size = 0, growing = true; growing && iteration < 1000; iteration++) {
    const rotated = transpose(multiply(unit, rotation));
    const meanSquares = range(rotated.rows).map((c) => dot(row(rotated, c), row(rotated, c)) / unit.rows);
    const slope = tabulate(
      unit.rows,
      unit.columns,
      (i, c) => at(rotated, c, i) * (at(rotated, c, i) ** 2 - meanSquares[c]),
    );
    const { values, u, v } = smallSvd(multiply(transpose(unit), slope));
    if (values[values.length - 1] < 1e-10) break;
    rotation = rowProducts(u, v);
    growing = sum(values) >= size * (1 + 1e-5);
    size = sum(values);
  }
  const early = multiply(loadings, rotation);
  const optimum = varimax(early);
  return diagonal(optimum.rotation).every((cosine) => cosine > Math.cos(0.3)) ? early : optimum.loadings;
}

/**
 * Applies the direct oblimin rotation with γ = 0 (quartimin) and no Kaiser normalisation. It minimises
 * Σ l²ᵢₐ·l²ᵢᵦ over variables i and pairs of factors a, b. The search starts from both the unrotated and the
 * varimax axes, because the unrotated ones can be a saddle point or lead to a worse local minimum.
 */
function oblimin(loadings: DenseMatrix): Pattern {
  const size = loadings.columns;
  const asAxes = (values: Float64Array): DenseMatrix => ({ rows: size, columns: size, values });
  const quartimin: Objective = (x) => {
    const axes = unitRows(asAxes(x));
    const inverted = inverse(axes);
    const pattern = multiply(loadings, inverted);
    const totals = range(pattern.rows).map((i) => dot(row(pattern, i), row(pattern, i)));
    const slope = tabulate(
      pattern.rows,
      size,
      (i, c) => at(pattern, i, c) * (totals[i] - at(pattern, i, c) ** 2),
    );
    // `slope` is the gradient with respect to the pattern L = A·T⁻¹, for unrotated loadings A and axes T. The
    // gradient with respect to T is then −Lᵀ·slope·T⁻ᵀ. The rows of T are normalised, so only the component
    // orthogonal to each row is kept.
    const descent = rowProducts(multiply(transpose(pattern), slope), inverted);
    const gradient = tabulate(size, size, (a, b) => {
      const tangential = at(descent, a, b) - at(axes, a, b) * dot(row(descent, a), row(axes, a));
      return -tangential / Math.hypot(...row(asAxes(x), a));
    });
    return { value: dot(pattern.values, slope.values) / 4, gradient: gradient.values };
  };
  const [best] = [identity(size), transpose(varimax(loadings).rotation)]
    .flatMap((start) => minimise(quartimin, start.values) ?? [])
    .sort((a, b) => a.value - b.value);
  if (best) return oblique(loadings, unitRows(asAxes(best.x)));
  throw new LatentError(
    "NOT_CONVERGED",
    `The oblimin rotation did not converge. Try fewer factors, or ${mention('rotate: "promax"')}.`,
  );
}

/**
 * Applies an oblique transform to the loadings A. The new factors lie along the unit rows of T (`axes`), so
 * the pattern is L = A·T⁻¹ and the factor correlations are Φ = T·Tᵀ.
 */
function oblique(loadings: DenseMatrix, axes: DenseMatrix): Pattern {
  return { loadings: multiply(loadings, inverse(axes)), correlations: rowProducts(axes, axes) };
}

const require = createRequire(builtFile("."));

/**
 * Inverts a small matrix. The caller must ensure that it is non-singular, because mathjs does not reliably
 * report a singular one.
 */
export function inverse(matrix: DenseMatrix): DenseMatrix {
  // mathjs is loaded on first use, from its single-file bundle, which the build copies to dist/.
  const math = require("./math.cjs") as typeof MathJs;
  return fromRows(math.inv(toRows(matrix)));
}
