// Leads a build on one machine. Workers run its steps, and this thread writes what they return.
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

/** From this many tokens on, the solver gets a thread of its own. */
const REMOTE_TOKENS = 700_000;
/** Documents between two turns of the event loop. */
const BETWEEN_TURNS = 256;
/** The batches of blocks that may wait to be written. */
const WINDOW = 8;

export interface Refitted {
  readonly state: MatrixState;
  readonly boilerplate?: BoilerplateReport;
  readonly coverage?: number;
}

/** Writes every block anew: with a model that is fitted to all documents, or else in a borrowed `space`. */
export async function refit(write: Write, space?: Space): Promise<Refitted> {
  const { blocks, documents, settings, arrived, pool, job } = write;
  const builder = await stageStored(write);
  pool.close(builder);
  // The solver's thread starts up while the builder counts. Closing it frees all of the solver's memory at once.
  const solver = pool.threadFor("solver", arrived.tokens >= REMOTE_TOKENS && !space);
  const samples = builder.run("arrange", new Uint32Array(documents.keysInOrder()));
  const found = builder.run("findBoilerplate", { settings, runs: space?.runs });
  const analysis = await arrived.options.analysisOf(samplesAt(await samples, documents));
  const { runs, titleSuffixes } = await found;
  const borrowedSpace = space && { terms: space.terms, weights: space.weights };
  const weighing = builder.run("weigh", { analysis, settings, space: borrowedSpace });
  const batches = builder.stream("encode", undefined, WINDOW);
  blocks.clear();
  const { slabs, dimensions, subtracted, coverage, ...shape } = await weighing;

  // On a worker the fit starts now, and runs while the counts are saved. Otherwise it starts when its first piece is asked for.
  const borrowed = space && { ...space.fit, termVectors: space.termVectors };
  const { tolerance, seed } = settings;
  const problem = movingSlabs({ slabs, dimensions, tolerance, seed, borrowed });
  const pieces = solver.stream("fit", problem, WINDOW, job);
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

/** Adds the stored documents to the new ones, and returns the thread that has them all. */
async function stageStored(write: Write): Promise<BuildThread> {
  const { before, documents, arrived } = write;
  arrived.expectBuild();
  let done = 0;
  for (const document of documents.all(before?.state.nextKey ?? 0)) {
    arrived.add(document.key, document);
    if (++done % BETWEEN_TURNS === 0) await reportReading(write, done);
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

/** Returns the one piece that is no batch of blocks. */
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
