// Non-negative factorisation A ≈ W · Hᵀ by hierarchical alternating least squares (Cichocki and Phan, 2009).
// A is rows × terms, W is rows × topics, and H is terms × topics.
import { zeros32 } from "../linalg/matrix/dense.js";
import { type Factor, type Multiplier, normaliseColumns } from "../linalg/matrix/products.js";

export const SWEEPS = 12;

/** Improves H in place, and returns W for H with columns of length 1. */
export function polish(a: Multiplier, rows: number, h: Factor, onSweep: () => void): Factor {
  const w = zeros32(rows, h.columns);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    onSweep();
    descend(w, a.times(h), gram(h));
    descend(h, a.transposedTimes(w), gram(w));
  }
  const lengths = normaliseColumns(h, 2);
  for (let at = 0; at < w.values.length; at++) w.values[at] *= lengths[at % w.columns];
  return w;
}

/** XᵀX. Most entries of a factor are zero. */
function gram({ rows, columns, values }: Factor): Float64Array {
  const result = new Float64Array(columns * columns);
  const used = new Uint32Array(columns);
  for (let i = 0; i < rows; i++) {
    let count = 0;
    for (let j = 0; j < columns; j++) if (values[i * columns + j] > 0) used[count++] = j;
    for (let a = 0; a < count; a++) {
      const value = values[i * columns + used[a]];
      for (let b = 0; b <= a; b++)
        result[used[a] * columns + used[b]] += value * values[i * columns + used[b]];
    }
  }
  for (let a = 0; a < columns; a++)
    for (let b = 0; b < a; b++) result[b * columns + a] = result[a * columns + b];
  return result;
}

/** One pass of coordinate descent on each row x of X, toward the x ≥ 0 that minimises ½·xᵀGx − bᵀx. */
function descend({ rows, columns, values }: Factor, b: Factor, g: Float64Array): void {
  const slack = new Float64Array(columns);
  const shift = (j: number, change: number, from: number): void => {
    for (let p = from; p < columns; p++) slack[p] -= change * g[j * columns + p];
  };
  for (let i = 0, at = 0; i < rows; i++, at += columns) {
    for (let j = 0; j < columns; j++) slack[j] = b.values[at + j];
    for (let j = 0; j < columns; j++) if (values[at + j] > 0) shift(j, values[at + j], 0);
    for (let j = 0; j < columns; j++) {
      const curvature = g[j * columns + j];
      const next = curvature > 0 ? Math.max(0, values[at + j] + slack[j] / curvature) : 0;
      if (next !== values[at + j]) shift(j, next - values[at + j], j + 1);
      values[at + j] = next;
    }
  }
}
