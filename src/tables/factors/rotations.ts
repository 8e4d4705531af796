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

/** Pattern loadings L and factor correlations Φ. Every rotation keeps L·Φ·Lᵀ. */
export interface Pattern {
  readonly loadings: DenseMatrix;
  readonly correlations: DenseMatrix;
}

/**
 * The columns of `loadings` must be independent. As in R, the rotated ones are ordered by the variance that they explain,
 * which is the diagonal of Φ·Lᵀ·L, and each one's loadings sum to more than 0.
 */
export function rotate(unrotated: DenseMatrix, rotation: Rotation): Pattern & { variances: number[] } {
  const k = unrotated.columns;
  const { loadings, correlations } = turn(unrotated, rotation);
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

/** The structure matrix L·Φ: each variable's covariance with each factor. Null unless the factors may correlate. */
export function structureOf(rotation: Rotation, loadings: Rows, correlations: Rows): number[][] | null {
  const isOblique = rotation === "oblimin" || rotation === "promax";
  return isOblique ? toRows(multiply(fromRows(loadings), fromRows(correlations))) : null;
}

function turn(loadings: DenseMatrix, rotation: Rotation): Pattern {
  if (rotation === "none" || loadings.columns === 1)
    return { loadings, correlations: identity(loadings.columns) };
  if (rotation === "varimax")
    return { loadings: varimax(loadings).loadings, correlations: identity(loadings.columns) };
  return rotation === "promax" ? promax(loadings) : oblimin(loadings);
}

/** Regresses the signed fourth powers of the varimax loadings on those loadings (Hendrickson and White 1964). */
function promax(unrotated: DenseMatrix): Pattern {
  const loadings = promaxStart(unrotated);
  const target = { ...loadings, values: loadings.values.map((value) => value * Math.abs(value) ** 3) };
  const byFactor = transpose(loadings);
  const regression = multiply(inverse(rowProducts(byFactor, byFactor)), multiply(byFactor, target));
  return oblique(loadings, unitRows(inverse(regression)));
}

/**
 * R's promax starts from a varimax that stops early: it repeats T ← the orthogonal factor of the gradient
 * until the gradient's singular values grow by less than 1e-5. Stopping at the same point gives R's figures.
 * That rule can also stall far from the optimum, as on two equal blocks of variables; then the optimum is used.
 */
function promaxStart(loadings: DenseMatrix): DenseMatrix {
  const unit = unitRows(loadings);
  let rotation = identity(loadings.columns);
  for (let iteration = 0, size = 0, growing = true; growing && iteration < 1000; iteration++) {
    const turned = transpose(multiply(unit, rotation));
    const meanSquares = range(turned.rows).map((c) => dot(row(turned, c), row(turned, c)) / unit.rows);
    const slope = tabulate(
      unit.rows,
      unit.columns,
      (i, c) => at(turned, c, i) * (at(turned, c, i) ** 2 - meanSquares[c]),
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
 * Direct oblimin with γ = 0 and no row normalisation: minimises Σ l²ᵢₐ·l²ᵢᵦ over the pairs of factors.
 * The unrotated axes can be a saddle or lead to a poorer minimum, so the varimax axes are tried too.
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
    // From L = A·T⁻¹, the gradient in T is −Lᵀ·slope·T⁻ᵀ. Only its part across each unit row counts.
    const descent = rowProducts(multiply(transpose(pattern), slope), inverted);
    const gradient = tabulate(size, size, (a, b) => {
      const across = at(descent, a, b) - at(axes, a, b) * dot(row(descent, a), row(axes, a));
      return -across / Math.hypot(...row(asAxes(x), a));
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

/** For new factors along the unit rows of T: L = A·T⁻¹ and Φ = T·Tᵀ. */
function oblique(loadings: DenseMatrix, axes: DenseMatrix): Pattern {
  return { loadings: multiply(loadings, inverse(axes)), correlations: rowProducts(axes, axes) };
}

const require = createRequire(builtFile("."));

/** The inverse of a small matrix, which must be regular: mathjs does not reliably say when it is not. */
export function inverse(matrix: DenseMatrix): DenseMatrix {
  // Loaded on first use, as mathjs's single-file build, which the build copies to dist/.
  const math = require("./math.cjs") as typeof MathJs;
  return fromRows(math.inv(toRows(matrix)));
}
