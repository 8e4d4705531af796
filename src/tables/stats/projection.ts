import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import { type DenseMatrix, row, zeros } from "../../linalg/matrix/dense.js";
import { at, type Data, dot, isSparse, range, rowProducts, sum, tabulate } from "./data.js";
import { type Standardisation, standardise } from "./moments.js";

/** The scores Z·Vᵀ (n × k) of the standardised data Z, on the axes in the rows of V (k × p). */
export function project(data: Data, standardisation: Standardisation, axes: DenseMatrix): DenseMatrix {
  if (!isSparse(data)) return rowProducts(standardise(data, standardisation), axes);
  // With W = diag(1/scale)·Vᵀ, the scores are X·W − centre·W, and X stays sparse.
  const { centre, scale } = standardisation;
  const k = axes.rows;
  const weights = tabulate(data.columns, k, (j, c) => (scale[j] > 0 ? at(axes, c, j) / scale[j] : 0)).values;
  const origin = new Float64Array(k);
  weights.forEach((weight, entry) => (origin[entry % k] -= centre[Math.floor(entry / k)] * weight));
  const scores = zeros(data.rows, k);
  for (let i = 0; i < data.rows; i++) {
    const out = row(scores, i);
    out.set(origin);
    for (let entry = data.rowStarts[i]; entry < data.rowStarts[i + 1]; entry++) {
      const value = data.values[entry];
      for (let c = 0, from = data.columnIndices[entry] * k; c < k; c++) out[c] += value * weights[from + c];
    }
  }
  return scores;
}

/** The row centre + scale·(scores·V), in the data's own units. */
export function restore(
  scores: ArrayLike<number>,
  { centre, scale }: Standardisation,
  axes: DenseMatrix,
): Float64Array {
  return combine(scores, axes).map((z, j) => centre[j] + scale[j] * z);
}

/** ‖z − scores·V‖² of each row: its squared distance from the retained space, in standardised units. */
export function squaredErrors(
  data: Data,
  standardisation: Standardisation,
  axes: DenseMatrix,
  scores: DenseMatrix,
): number[] {
  if (isSparse(data)) {
    return squaredLengths(data, standardisation).map((length, i) =>
      Math.max(0, length - dot(row(scores, i), row(scores, i))),
    );
  }
  const { centre, scale } = standardisation;
  const fitted = new Float64Array(data.columns);
  return range(data.rows).map((i) => {
    combine(row(scores, i), axes, fitted.fill(0));
    let error = 0;
    for (let j = 0; j < fitted.length; j++) {
      if (scale[j] > 0) error += ((at(data, i, j) - centre[j]) / scale[j] - fitted[j]) ** 2;
    }
    return error;
  });
}

function combine(
  scores: ArrayLike<number>,
  axes: DenseMatrix,
  out: Float64Array = new Float64Array(axes.columns),
): Float64Array {
  const { columns, values } = axes;
  for (let c = 0; c < scores.length; c++) {
    const score = scores[c];
    for (let j = 0, from = c * columns; j < columns; j++) out[j] += score * values[from + j];
  }
  return out;
}

/** ‖z‖² of each row: that of an all-zero row, corrected at the stored entries. */
function squaredLengths(data: CsrMatrix, { centre, scale }: Standardisation): number[] {
  const square = (value: number, j: number): number =>
    scale[j] > 0 ? ((value - centre[j]) / scale[j]) ** 2 : 0;
  const empty = sum(centre.map((_, j) => square(0, j)));
  return range(data.rows).map((i) => {
    let length = empty;
    for (let entry = data.rowStarts[i]; entry < data.rowStarts[i + 1]; entry++) {
      const j = data.columnIndices[entry];
      length += square(data.values[entry], j) - square(0, j);
    }
    return length;
  });
}
