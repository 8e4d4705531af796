// Coordinates a full build of the matrix and the model on one machine. Workers run the steps, and this thread
// writes the blocks that they return.
import { type BoilerplateReport, type PassagePlace, reportOf } from "../boilerplate/subtraction.js";
import { warningsOn } from "../build/fit.js";
import type { BuildThread } from "../build/threads/tasks.js";
import { movingSlabs } from "../build/threads/transport.js";
import type { Space } from "../model/space.js";
import type { MatrixState } from "../model/state.js";
import type { BlockBatch, Blocks } from "../store/blocks.js";
import type { DocumentStore, StoredDocument } from "../store/document-store.js";
import { sampleOf } from "../text/language.js";
import { discard } from "../workers/discard.js";
import { reportReading, type Write } from "./context.js";

/** The minimum number of tokens in a corpus for the SVD solver to run on a thread of its own. */
const MIN_TOKENS_FOR_SOLVER_THREAD = 700_000;
/** The number of stored documents that are read between two yields to the event loop. */
const DOCUMENTS_PER_YIELD = 256;
/** The maximum number of batches of blocks that a worker may produce ahead of their being written. */
const MAX_QUEUED_BATCHES = 8;

export interface Refitted {
  readonly state: MatrixState;
  readonly boilerplate?: BoilerplateReport;
  readonly coverage?: number;
}

/**
 * Rebuilds the matrix and the vectors from all the documents. It fits a new model, unless `space`, a model
 * from another corpus, is given.
 */
export async function refit(write: Write, space?: Space): Promise<Refitted> {
  const { blocks, documents, settings, arrived, pool, job } = write;
  const builder = await stageStored(write);
  pool.close(builder);
  // Start the SVD solver's thread now, so that it is ready when the terms have been counted. Closing that
  // thread later frees all of the solver's memory at once.
  const solver = pool.threadFor("solver", arrived.tokens >= MIN_TOKENS_FOR_SOLVER_THREAD && !space);
  const samples = builder.run("arrange", new Uint32Array(documents.keysInOrder()));
  const found = builder.run("findBoilerplate", { settings, runs: space?.runs });
  const analysis = await arrived.options.analysisOf(samplesAt(await samples, documents));
  const { runs, titleSuffixes } = await found;
  const borrowedSpace = space && { terms: space.terms, weights: space.weights };
  const weighing = builder.run("weigh", { analysis, settings, space: borrowedSpace });
  const batches = builder.stream("encode", undefined, MAX_QUEUED_BATCHES);
  blocks.clear();
  const { slabs, dimensions, subtracted, coverage, ...shape } = await weighing;

  // On a worker, `solver.stream` starts the SVD at once, so it runs while the counts are saved. On this
  // thread, the SVD starts only when the stream is first read.
  const borrowed = space && { ...space.fit, termVectors: space.termVectors };
  const { tolerance, seed } = settings;
  const problem = movingSlabs({ slabs, dimensions, tolerance, seed, borrowed });
  const pieces = solver.stream("fit", problem, MAX_QUEUED_BATCHES, job);
  const sizes = await writeBatches(blocks, batches);
  builder.close();
  blocks.put("boilerplate", 0, Uint32Array.from(runs).sort());
  const { singularValues, convergence } = await writeBatches(blocks, pieces);
  solver.close();

  const { buckets, rows } = sizes;
  const model = space
    ? { ...space.fit, terms: shape.terms, buckets, isBorrowed: true as const }
    : { ...shape, rows, buckets, singularValues, convergence };
  if (!space) write.warnings.push(...warningsOn(model, settings));
  const unchanged = { liveRows: rows, changedRows: 0, missedRows: 0, pendingRows: 0, pendingEntries: 0 };
  const state = { settings, analysis, titleSuffixes, ...sizes, ...unchanged, model };
  return { state, boilerplate: reportOf(subtracted, (key) => documents.get(key).text), coverage };
}

/** Tokenises the stored documents along with the new ones, and returns the thread that will count them all. */
async function stageStored(write: Write): Promise<BuildThread> {
  const { before, documents, arrived } = write;
  arrived.expectBuild();
  let done = 0;
  for (const document of documents.all(before?.state.nextKey ?? 0)) {
    arrived.add(document.key, document);
    done++;
    if (done % DOCUMENTS_PER_YIELD === 0) await reportReading(write, done);
  }
  return arrived.toBuilder();
}

function samplesAt(places: readonly PassagePlace[], documents: DocumentStore): string[] {
  let document: StoredDocument | undefined;
  return places.map(([key, start, end]) => {
    if (document?.key !== key) document = documents.get(key);
    return sampleOf(document, [start, end]);
  });
}

/** Writes each batch of blocks in a stream, and returns the stream's one other item, which is its summary. */
async function writeBatches<Summary extends object>(
  blocks: Blocks,
  pieces: AsyncIterable<BlockBatch | Summary>,
): Promise<Summary> {
  let summary!: Summary;
  for await (const piece of pieces) {
    if (!("bytes" in piece)) summary = piece;
    else {
      blocks.writeBatch(piece);
      discard([piece.bytes]);
    }
  }
  return summary;
}
