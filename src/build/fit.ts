import { Heap } from "../linalg/kernels/heap.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { slabOperator } from "../linalg/matrix/operator.js";
import type { SvdOptions } from "../linalg/svd/options.js";
import { svdInto } from "../linalg/svd/truncated.js";
import { projectChunks, type Projected, projectionBytes } from "../model/projection.js";
import type { Model } from "../model/state.js";
import type { JobOptions } from "../progress.js";
import { discard } from "../workers/discard.js";

export interface FitProblem extends Required<Pick<SvdOptions, "dimensions" | "tolerance" | "seed">> {
  /** The matrix, in slabs of rows. The fit uses them up. */
  readonly slabs: CsrMatrix<Float32Array>[];
}

/** The model comes first. Then come the rows' vectors, a chunk at a time, so that they are never all in memory. */
export type FitPiece =
  | (Pick<Model, "singularValues" | "convergence"> & { readonly termVectors: Float32Array })
  | Omit<Projected, "vectors">;

/** The third step of a fit: the SVD, and then each row's place in its space. */
export async function* fit({ slabs, ...options }: FitProblem, job: JobOptions): AsyncGenerator<FitPiece> {
  const operator = slabOperator(slabs, ({ columnIndices, values }) => discard([columnIndices, values]));
  const most = Math.min(options.dimensions, operator.rows, operator.columns);
  const heap = new Heap(projectionBytes(slabs, most));
  const room = heap.allocate(Float32Array, operator.columns * most);
  const { singularValues, v, convergence } = await svdInto(
    operator,
    { ...job, ...options, leftVectors: false },
    room,
  );
  yield { singularValues, convergence, termVectors: room.subarray(0, v.values.length) };
  yield* projectChunks(slabs, room, v.columns, heap);
}
