/**
 * Rotation of principal components. For unrotated loadings L and a transform T, the rotated loadings are L·T,
 * the component correlations are Φ = (Tᵀ·T)⁻¹, and the scores are the whitened scores times T·Φ.
 */
import { limitExceeded } from "../../errors.js";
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
    throw limitExceeded(
      `Up to ${MAX_ROTATED} components can be rotated, not ${k}. Keep fewer with ${mention("dimensions")}.`,
    );
  // The rotations' tolerances assume loadings of about the size of correlations. Unscaled data gives loadings
  // in its own units, so the eigenvalues are first divided by the mean variance of the variables.
  const meanVariance = sum(fit.variances) / fit.variances.length;
  const lengths = fit.eigenvalues.slice(0, k).map((value) => Math.sqrt(value / meanVariance));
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
    variance: pattern.variances.map((variance) => variance * meanVariance),
  };
}

/**
 * Converts raw scores on the k components to the scores that a result reports, by applying the model's
 * whitening and rotation.
 */
export function toReportedScores(model: PcaModel, raw: DenseMatrix): DenseMatrix {
  const units = scoreUnits(model);
  const { rotation } = model;
  const whitenedScores = tabulate(raw.rows, units.length, (i, c) => at(raw, i, c) / units[c]);
  return rotation
    ? multiply(whitenedScores, multiply(fromRows(rotation.transform), fromRows(rotation.correlations)))
    : whitenedScores;
}

/** Undoes the model's rotation and whitening, which `toReportedScores` applies to component scores. */
export function toRawScores(model: PcaModel, reported: DenseMatrix): DenseMatrix {
  const units = scoreUnits(model);
  const { rotation } = model;
  const whitenedScores = rotation ? multiply(reported, transpose(fromRows(rotation.transform))) : reported;
  return tabulate(reported.rows, units.length, (i, c) => at(whitenedScores, i, c) * units[c]);
}

function scoreUnits({ spectrum: { k, eigenvalues, whitened } }: PcaModel): number[] {
  return eigenvalues.slice(0, k).map((value) => (whitened ? Math.sqrt(value) : 1));
}
