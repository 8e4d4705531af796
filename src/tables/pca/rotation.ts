/** Rotated components. Their loadings are L·T, their correlations Φ = (Tᵀ·T)⁻¹, and their scores the whitened ones times T·Φ. */
import { pastLimit } from "../../errors.js";
import { type DenseMatrix, fromRows, multiply, toRows, transpose } from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import { rotate } from "../factors/rotations.js";
import type { Rotation } from "../options.js";
import type { PrincipalAxes } from "../stats/axes.js";
import { at, leadingRows, sum, tabulate } from "../stats/data.js";
import type { PcaModel } from "./types.js";

const MAX_ROTATED = 100;

export function rotateComponents(fit: PrincipalAxes, k: number, method: Rotation): PcaModel["rotation"] {
  if (method === "none" || k === 1) return undefined;
  if (k > MAX_ROTATED)
    throw pastLimit(
      `Up to ${MAX_ROTATED} components can be rotated, not ${k}. Keep fewer with ${mention("dimensions")}.`,
    );
  // The rotations' tolerances suit loadings of about the size of correlations.
  const unit = sum(fit.variances) / fit.variances.length;
  const lengths = fit.eigenvalues.slice(0, k).map((value) => Math.sqrt(value / unit));
  const axes = leadingRows(fit.axes, k);
  const pattern = rotate(
    tabulate(axes.columns, k, (j, c) => at(axes, c, j) * lengths[c]),
    method,
  );
  const stretched = multiply(axes, pattern.loadings);
  return {
    method,
    transform: toRows(tabulate(k, k, (a, b) => at(stretched, a, b) / lengths[a])),
    correlations: toRows(pattern.correlations),
    variance: pattern.variances.map((variance) => variance * unit),
  };
}

/** From the plain scores on the k components to those that a result holds, which may be whitened or rotated. */
export function shownScores(model: PcaModel, plain: DenseMatrix): DenseMatrix {
  const units = scoreUnits(model);
  const { rotation } = model;
  const white = tabulate(plain.rows, units.length, (i, c) => at(plain, i, c) / units[c]);
  return rotation
    ? multiply(white, multiply(fromRows(rotation.transform), fromRows(rotation.correlations)))
    : white;
}

/** The way back. */
export function plainScores(model: PcaModel, shown: DenseMatrix): DenseMatrix {
  const units = scoreUnits(model);
  const { rotation } = model;
  const white = rotation ? multiply(shown, transpose(fromRows(rotation.transform))) : shown;
  return tabulate(shown.rows, units.length, (i, c) => at(white, i, c) * units[c]);
}

function scoreUnits({ spectrum: { k, eigenvalues, whitened } }: PcaModel): number[] {
  return eigenvalues.slice(0, k).map((value) => (whitened ? Math.sqrt(value) : 1));
}
