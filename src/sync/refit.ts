// Leads a build on one machine. Workers run its steps, and this thread writes what they return.
import { type BoilerplateReport, type PassagePlace, reportOf } from "../boilerplate/subtraction.js";
import type { Sizes } from "../build/encode.js";
import { type FitPiece, type Solved, warningsOn } from "../build/fit.js";
import { Staging } from "../build/staging.js";
import { movingSlabs } from "../build/tasks.js";
import { CHUNKS_IN_USE } from "../model/projection.js";
import type { Space } from "../model/space.js";
import type { IndexState } from "../model/state.js";
import type { StoredDocument } from "../store/document-store.js";
import { EMPTY_EXTENT, MatrixStore } from "../store/matrix-store.js";
import type { Analysis } from "../text/analyser.js";
import { detectLanguage, sampleOf } from "../text/language.js";
import { analysisFor } from "../text/stop-words.js";
import { checkpoint } from "../workers/checkpoint.js";
import { discard } from "../workers/discard.js";
import { reportReading, type Write } from "./context.js";

/** From this many tokens on, the solver gets a thread of its own. */
const REMOTE_TOKENS = 700_000;
/** Documents between two turns of the event loop. */
const BETWEEN_TURNS = 256;
/** The batches of blocks that may wait to be written. */
const WINDOW = 8;

export interface Refitted {
  readonly state: Omit<IndexState, "documents" | "nextKey" | "digest" | "knowledge">;
  readonly boilerplate?: BoilerplateReport;
  readonly coverage?: number;
}

/**
 * Writes every block anew: with a model that is fitted to all documents, or else in a borrowed `space`. `arrived` has the new
 * documents, unless their partitions have been used up.
 */
export async function refit(write: Write, arrived: Staging | undefined, space?: Space): Promise<Refitted> {
  const { blocks, documents, settings, pool, job } = write;
  const { builder, tokens } = await stageAll(write, arrived);
  pool.close(builder);
  // The solver's thread starts up while the builder counts. Closing it frees all of the solver's memory at once.
  const solver = pool.threadFor("solver", tokens >= REMOTE_TOKENS && !space);
  const samples = builder.run("arrange", new Uint32Array(documents.keysInOrder()));
  const found = builder.run("subtractBoilerplate", {
    settled: { runs: space?.runs },
    choice: settings.boilerplate,
  });
  const analysis = space?.analysis ?? (await analysisOf(write, await samples));
  const { runs, titleSuffixes } = await found;
  const weighing = builder.run("weigh", {
    analysis,
    settings,
    space: space && { terms: space.terms, weights: space.weights },
  });
  const batches = builder.stream("encode", undefined, WINDOW);
  blocks.clear();
  const { slabs, dimensions, subtracted, coverage, ...shape } = await weighing;

  // On a worker the fit starts now, and runs while the counts are saved. Otherwise it starts when its first piece is asked for.
  const borrowed = space && { ...space.fit, termVectors: space.termVectors };
  const problem = movingSlabs({
    slabs,
    dimensions,
    tolerance: settings.tolerance,
    seed: settings.seed,
    borrowed,
  });
  const pieces = solver.stream("fit", problem, CHUNKS_IN_USE, job);
  let sizes!: Sizes;
  for await (const batch of batches) {
    if (!("bytes" in batch)) sizes = batch;
    else {
      blocks.writeBatch(batch);
      discard([batch.bytes]);
    }
  }
  builder.close();
  blocks.put("boilerplate", 0, Uint32Array.from(runs).sort());
  const { singularValues, convergence } = await saveVectors(write, pieces, sizes.rows);
  solver.close();

  const { buckets, rows } = sizes;
  const model = space
    ? { ...space.fit, terms: shape.terms, buckets, isBorrowed: true as const }
    : { ...shape, rows, buckets, singularValues, convergence };
  if (!space) write.warnings.push(...warningsOn(model, settings));
  return {
    state: {
      settings,
      analysis,
      titleSuffixes,
      ...sizes,
      liveRows: rows,
      changedRows: 0,
      missedRows: 0,
      model,
    },
    boilerplate: reportOf(subtracted, (key) => documents.get(key).text),
    coverage,
  };
}

/** Adds the stored documents to the new ones. If only a few are new, they start again with the rest, which may need workers. */
async function stageAll(write: Write, arrived: Staging | undefined): Promise<Staging> {
  const { before, documents, pool } = write;
  const staging =
    arrived && (!before || arrived.builder.isWorker || pool.size === 1) ? arrived : new Staging(pool);
  let done = 0;
  for (const document of documents.all(staging === arrived ? (before?.state.nextKey ?? 0) : Infinity)) {
    staging.add(document.key, document);
    if (++done % BETWEEN_TURNS === 0) await reportReading(write, done, undefined, staging);
  }
  await staging.finish();
  return staging;
}

async function analysisOf(
  { before, documents, settings, expected }: Write,
  samples: readonly PassagePlace[],
): Promise<Analysis> {
  let document: StoredDocument | undefined;
  const textOf = ([key, start, end]: PassagePlace): string => {
    if (document?.key !== key) document = documents.get(key);
    return sampleOf(document, [start, end]);
  };
  const language =
    settings.language === "auto" ? await detectLanguage(samples.map(textOf)) : settings.language;
  return !before && language === expected.language ? expected : analysisFor(language, settings);
}

async function saveVectors(
  { blocks, job }: Write,
  pieces: AsyncIterable<FitPiece>,
  rows: number,
): Promise<Solved> {
  let solved!: Solved;
  let store!: MatrixStore;
  for await (const piece of pieces) {
    if ("termVectors" in piece) {
      solved = piece;
      store = new MatrixStore(blocks, { ...EMPTY_EXTENT, dimensions: piece.singularValues.length });
      store.termVectors.append(piece.termVectors);
    } else store.appendVectors(piece);
    await checkpoint(job, { phase: "saving", done: store.codes.heads.length, total: rows });
  }
  return solved;
}
