import { Heap } from "../linalg/kernels/heap.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { placedSvd, type Svd } from "../linalg/svd/truncated.js";
import { projectChunks, type Projected, projectionBytes } from "../model/projection.js";
import type { JobOptions } from "../progress.js";

export interface Decomposition {
  readonly weighted: CsrMatrix<Float32Array>;
  readonly dimensions: number;
  readonly tolerance: number;
  readonly seed: number;
  /** Holds 1 while the thread that asked is busy itself. */
  readonly lentCore: Int32Array;
}

export interface Fitted extends Pick<Svd, "singularValues" | "convergence"> {
  readonly termVectors: Float32Array;
}

/** The numerical half of a fit: the model, then the rows' vectors a chunk at a time. */
export async function* decompose(
  { weighted, lentCore, ...options }: Decomposition,
  job: JobOptions,
): AsyncGenerator<Fitted | Projected> {
  const most = Math.min(options.dimensions, weighted.rows, weighted.columns);
  const heap = new Heap(projectionBytes(weighted, most));
  const room = heap.allocate(Float32Array, weighted.columns * most);
  const { singularValues, v, convergence } = await placedSvd(
    weighted,
    {
      ...job,
      ...options,
      leftVectors: false,
    },
    { rightVectors: room, lentCore },
  );
  yield { singularValues, convergence, termVectors: room.subarray(0, v.values.length) };
  yield* projectChunks(weighted, room, v.columns, heap);
}
