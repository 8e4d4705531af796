import { Heap } from "../linalg/kernels/heap.js";
import { Team } from "../linalg/kernels/team.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { slabOperator } from "../linalg/matrix/operator.js";
import type { SvdOptions } from "../linalg/svd/options.js";
import { svdInto } from "../linalg/svd/truncated.js";
import { mention } from "../mentions.js";
import { projectChunks, projectionBytes } from "../model/projection.js";
import type { Settings } from "../model/settings.js";
import type { Model } from "../model/state.js";
import type { JobOptions } from "../progress.js";
import { type BlockBatch, BlockCollector } from "../store/blocks.js";
import { EMPTY_EXTENT, MatrixStore } from "../store/matrix-store.js";
import { checkpoint } from "../workers/checkpoint.js";
import { discard } from "../workers/discard.js";
import { threadCount } from "../workers/threads.js";

/**
 * The number of non-zero entries from which the passage vectors A · V are computed on several threads. Below
 * it, one thread finishes before a second could start.
 */
const THREADED_ENTRIES = 4_000_000;

export interface Solved extends Pick<Model, "singularValues" | "convergence"> {
  readonly termVectors: Float32Array;
}

export interface FitProblem extends Required<Pick<SvdOptions, "dimensions" | "tolerance" | "seed">> {
  /** The weighted matrix, split into groups of consecutive rows. The fit may free their arrays. */
  readonly slabs: CsrMatrix<Float32Array>[];
  /** A model that was fitted on another corpus. If it is given, no SVD is computed. */
  readonly borrowed?: Solved;
}

/**
 * Computes the truncated SVD. Yields the singular values, then the index file's blocks for V, and then those
 * for the passage vectors. The blocks are streamed, so they are never all in memory.
 */
export async function* fit(
  { slabs, borrowed, ...options }: FitProblem,
  job: JobOptions,
): AsyncGenerator<Omit<Solved, "termVectors"> | BlockBatch> {
  const operator = slabOperator(slabs, ({ columnIndices, values }) => discard([columnIndices, values]));
  const maxDimensions =
    borrowed?.singularValues.length ?? Math.min(options.dimensions, operator.rows, operator.columns);
  const heap = new Heap(projectionBytes(slabs, maxDimensions));
  const v = heap.allocate(Float32Array, operator.columns * maxDimensions);
  v.set(borrowed?.termVectors ?? []);
  const { singularValues, convergence } =
    borrowed ?? (await svdInto(operator, { ...job, ...options, leftVectors: false }, v));
  yield { singularValues, convergence };
  const dimensions = singularValues.length;
  const blocks = new BlockCollector();
  const store = new MatrixStore(blocks, { ...EMPTY_EXTENT, dimensions });
  store.termVectors.append(v.subarray(0, operator.columns * dimensions));
  yield* blocks.take();
  const team = new Team(operator.entries < THREADED_ENTRIES ? 1 : threadCount(job.threads));
  try {
    for (const chunk of projectChunks(slabs, v, dimensions, heap, team)) {
      store.appendVectors(chunk);
      yield* blocks.take();
      await checkpoint(job, { phase: "saving", done: store.codes.heads.length, total: operator.rows });
    }
  } finally {
    team.close();
  }
}

/** Yields a warning if the model has fewer dimensions than were asked for, or if `maxTerms` left terms out. */
export function* warningsOn(
  { singularValues, terms, cappedTerms }: Pick<Model, "singularValues" | "terms" | "cappedTerms">,
  { dimensions }: Settings,
): Generator<string> {
  const k = singularValues.length;
  if (k < (dimensions ?? 0)) yield `The matrix has rank ${k}, so k was lowered from ${dimensions} to ${k}.`;
  if (cappedTerms > 0)
    yield `The model keeps the ${terms} commonest terms; ${cappedTerms} rarer ones are found by keyword only. ${mention("maxTerms")} changes that.`;
}
