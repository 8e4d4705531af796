import { Heap } from "../linalg/kernels/heap.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { slabOperator } from "../linalg/matrix/operator.js";
import type { SvdOptions } from "../linalg/svd/options.js";
import { svdInto } from "../linalg/svd/truncated.js";
import { mention } from "../mentions.js";
import { projectChunks, type Projected, projectionBytes, projectWith } from "../model/projection.js";
import type { Settings } from "../model/settings.js";
import type { Model } from "../model/state.js";
import type { JobOptions } from "../progress.js";
import { discard } from "../workers/discard.js";

export interface Solved extends Pick<Model, "singularValues" | "convergence"> {
  readonly termVectors: Float32Array;
}

export interface FitProblem extends Required<Pick<SvdOptions, "dimensions" | "tolerance" | "seed">> {
  /** The matrix, in slabs of rows. The fit uses them up. */
  readonly slabs: CsrMatrix<Float32Array>[];
  /** A model that takes the place of the SVD. */
  readonly borrowed?: Solved;
}

/** The model comes first. Then come the rows' vectors, a chunk at a time, so that they are never all in memory. */
export type FitPiece = Solved | Omit<Projected, "vectors">;

/** The SVD, and then each row's place in its space. */
export async function* fit(
  { slabs, borrowed, ...options }: FitProblem,
  job: JobOptions,
): AsyncGenerator<FitPiece> {
  if (borrowed) {
    yield borrowed;
    return yield* projectWith(slabs, borrowed.termVectors);
  }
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

export function* warningsOn(
  { singularValues, terms, cappedTerms }: Pick<Model, "singularValues" | "terms" | "cappedTerms">,
  { dimensions }: Settings,
): Generator<string> {
  const k = singularValues.length;
  if (k < (dimensions ?? 0)) yield `The matrix has rank ${k}, so k was lowered from ${dimensions} to ${k}.`;
  if (cappedTerms > 0)
    yield `The model keeps the ${terms} commonest terms; ${cappedTerms} rarer ones are found by keyword only. ${mention("maxTerms")} changes that.`;
}
