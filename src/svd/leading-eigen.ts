import { Heap, withHeap } from "../kernels/heap.js";
import { Team } from "../kernels/team.js";
import { type DenseMatrix, zeros } from "../matrix/dense.js";
import { Eigensystem } from "./eigen.js";

/** All eigenvalues of the symmetric matrix with these entries, descending, and the leading eigenvectors as columns. */
export type LeadingEigen = (entry: (i: number, j: number) => number) => {
  values: Float64Array;
  vectors: DenseMatrix;
};

/** Up to this size, a decomposition fits the heap that all small jobs share. */
const SMALL = 256;

/** A fit or a simulation decomposes many matrices of one size. They share a heap, since a dropped one is slow to be collected. */
export function leadingEigen(size: number, count: number): LeadingEigen {
  const bytes = Eigensystem.bytes(size);
  const own = size > SMALL ? new Heap(bytes) : undefined;
  const alone = new Team(1);
  return (entry) => {
    const matrix = zeros(size, size);
    for (let i = 0; i < size; i++) for (let j = 0; j <= i; j++) matrix.values[i * size + j] = entry(i, j);
    const solve = (heap: Heap): ReturnType<LeadingEigen> => {
      const system = new Eigensystem(matrix, size, heap, alone);
      return { values: system.values, vectors: system.vectors(count) };
    };
    own?.clear();
    return own ? solve(own) : withHeap(bytes, solve);
  };
}
