import { LatentError } from "../../errors.js";
import { roundUp, withHeap } from "../kernels/heap.js";
import { type DenseMatrix, transpose, zeros } from "../matrix/dense.js";
import { powerOfTwoScale } from "../matrix/precision.js";

const MAX_SWEEPS = 60;

export interface SmallSvd {
  readonly values: Float64Array;
  readonly u: DenseMatrix;
  readonly v: DenseMatrix;
}

/**
 * Computes A = U · diag(values) · Vᵀ for a small dense A by one-sided Jacobi, which keeps small singular
 * values accurate. Returns all min(rows, columns) triplets in descending order. A vector for a zero value may
 * be zero.
 */
export function smallSvd(matrix: DenseMatrix): SmallSvd {
  const { rows, columns } = matrix;
  if (rows < columns) {
    const { values, u, v } = smallSvd(transpose(matrix));
    return { values, u: v, v: u };
  }
  // Working vector j is column j of A followed by column j of the identity. The rotations turn these two
  // parts into σ·u and v.
  const length = roundUp(rows, 2);
  const width = length + roundUp(columns, 2);
  return withHeap(columns * width * 8, (heap) => {
    const unit = powerOfTwoScale(matrix.values);
    const vectors = heap.allocate(Float64Array, columns * width);
    for (let j = 0; j < columns; j++) {
      for (let i = 0; i < rows; i++) vectors[j * width + i] = matrix.values[i * columns + j] / unit;
      vectors[j * width + length + j] = 1;
    }
    for (let sweep = 0; heap.kernels.jacobiSweep(heap.at(vectors), columns, length, width) > 0; sweep++) {
      if (sweep === MAX_SWEEPS) {
        throw new LatentError(
          "NOT_CONVERGED",
          "The singular values did not converge. Check that all entries are finite.",
        );
      }
    }
    const norms = Array.from({ length: columns }, (_, j) =>
      Math.sqrt(vectors.subarray(j * width, j * width + rows).reduce((sum, x) => sum + x * x, 0)),
    );
    const order = Array.from(norms.keys()).sort((a, b) => norms[b] - norms[a]);
    const u = zeros(rows, columns);
    const v = zeros(columns, columns);
    order.forEach((from, j) => {
      const factor = norms[from] > 0 ? 1 / norms[from] : 0;
      for (let i = 0; i < rows; i++) u.values[i * columns + j] = vectors[from * width + i] * factor;
      for (let i = 0; i < columns; i++) v.values[i * columns + j] = vectors[from * width + length + i];
    });
    return { values: Float64Array.from(order, (j) => norms[j] * unit), u, v };
  });
}
