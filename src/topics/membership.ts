// Least squares gives a short text to whichever topic shares its one rare word. A few steps of a mixture of
// multinomials over X = ln(1 + count) weigh all of its words:
//
//   P = Xᵀ · R, each column summing to 1;   R[i] = softmax(sharpness · mean over row i of ln((P + background) / 2))
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { zeros32 } from "../linalg/matrix/dense.js";
import { type Factor, type Multiplier, normaliseColumns } from "../linalg/matrix/products.js";

/** More steps gain little, and let a small topic drift away from the terms that it is shown with. */
export const STEPS = 5;
const SHARPNESS = 10;

/** Each row's share in each topic, starting from the weights W. A row without terms has none. */
export function memberships(x: CsrMatrix, products: Multiplier, w: Factor, onStep: () => void): Factor {
  const { rows, columns: topics } = w;
  const lengths = new Float64Array(rows);
  const background = zeros32(x.columns, 1);
  for (let i = 0; i < rows; i++) {
    for (let at = x.rowStarts[i]; at < x.rowStarts[i + 1]; at++) {
      lengths[i] += x.values[at];
      background.values[x.columnIndices[at]] += x.values[at];
    }
  }
  normaliseColumns(background, 1);

  let shares: Factor = normaliseRows({ ...w, values: w.values.slice() });
  for (let step = 0; step < STEPS; step++) {
    onStep();
    const p = products.transposedTimes(shares);
    normaliseColumns(p, 1);
    for (let term = 0, at = 0; term < p.rows; term++) {
      // Dividing by the background changes every topic's likelihood alike, and keeps the logarithms small.
      const usual = background.values[term] || 1;
      for (let j = 0; j < topics; j++, at++) p.values[at] = Math.log(1 + p.values[at] / usual);
    }
    shares = products.times(p);
    const { values } = shares;
    for (let i = 0, at = 0; i < rows; i++, at += topics) {
      let best = 0;
      for (let j = 0; j < topics; j++) best = Math.max(best, values[at + j]);
      for (let j = 0; j < topics; j++)
        values[at + j] = best > 0 ? Math.exp((SHARPNESS * (values[at + j] - best)) / lengths[i]) : 0;
    }
    normaliseRows(shares);
  }
  return shares;
}

function normaliseRows(matrix: Factor): Factor {
  const { columns, values } = matrix;
  for (let at = 0; at < values.length; at += columns) {
    let sum = 0;
    for (let j = 0; j < columns; j++) sum += values[at + j];
    for (let j = 0; j < columns && sum > 0; j++) values[at + j] /= sum;
  }
  return matrix;
}
