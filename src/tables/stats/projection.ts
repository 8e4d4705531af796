import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import { type DenseMatrix, row, zeros } from "../../linalg/matrix/dense.js";
import { at, type Data, dot, isSparse, range, rowProducts, sum, tabulate } from "./data.js";
import { type Standardisation, standardise } from "./moments.js";

/** Standardises the data to Z, and returns its scores Z·Vᵀ (n × k). V is `axes`, with one axis in each row. */
export function project(data: Data, standardisation: Standardisation, axes: DenseMatrix): DenseMatrix {
  if (!isSparse(data)) return rowProducts(standardise(data, standardisation), axes);
  // Centring would make sparse data X dense. With W = diag(1/scale)·axesᵀ, the scores are X·W − centre·W.
  const { centre, scale } = standardisation;
  const k = axes.rows;
  const weights = tabulate(data.columns, k, (j, c) => (scale[j] > 0 ? at(axes, c, j) / scale[j] : 0)).values;
  const origin = new Float64Array(k);
  weights.forEach((weight, entry) => {
    origin[entry % k] -= centre[Math.floor(entry / k)] * weight;
  });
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

/** Reconstructs one row from its scores, in the data's original units: centre + scale·(scores·axes). */
export function reconstructRow(
  scores: ArrayLike<number>,
  { centre, scale }: Standardisation,
  axes: DenseMatrix,
): Float64Array {
  return combine(scores, axes).map((z, j) => centre[j] + scale[j] * z);
}

/**
 * Returns each row's squared orthogonal distance from the span of the axes, ‖z − scores·axes‖², where z is
 * the standardised row.
 */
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

/** Adds the linear combination scores·axes to `out`, and returns `out`. */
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

/**
 * Returns the squared norm of each standardised row of a sparse matrix. It starts from the value for an
 * all-zero row, and corrects that at each stored entry.
 */
function squaredLengths(data: CsrMatrix, { centre, scale }: Standardisation): number[] {
  const square = (value: number, j: number): number =>
    scale[j] > 0 ? ((value - centre[j]) / scale[j]) ** 2 : 0;
  const zeroRowLength = sum(centre.map((_, j) => square(0, j)));
  return range(data.rows).map((i) => {
    let length = zeroRowLength;
    for (let entry = data.rowStarts[i]; entry < data.rowStarts[i + 1]; entry++) {
      const j = data.columnIndices[entry];
      length += square(data.values[entry], j) - square(0, j);
    }
    return length;
  });
}
