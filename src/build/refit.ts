// A fit is a pipeline: count → weigh → fit → save. Each step takes values and returns values, and knows nothing of
// the others. This file alone knows which of them run at the same time.
import type { BoilerplateReport } from "../boilerplate/subtraction.js";
import { mention } from "../mentions.js";
import { CHUNKS_IN_USE } from "../model/projection.js";
import type { Settings } from "../model/settings.js";
import type { IndexState, Model } from "../model/state.js";
import type { Write } from "../sync/context.js";
import { discard } from "../workers/discard.js";
import { Remote } from "../workers/remote.js";
import { type Producer, streamFrom } from "../workers/stream.js";
import { threadCount } from "../workers/threads.js";
import { countAll } from "./count.js";
import { fit, type FitPiece, type FitProblem } from "./fit.js";
import { saveCounts, saveVectors } from "./save.js";
import { weighAll } from "./weigh.js";

/** From this many counts on, the solver gets a thread of its own. */
const REMOTE_ENTRIES = 400_000;

export interface Refitted {
  readonly state: Omit<IndexState, "documents" | "nextKey" | "digest" | "knowledge">;
  readonly boilerplate: BoilerplateReport | undefined;
}

/** Fits the model to all documents, and writes every block anew. */
export async function refit(write: Write): Promise<Refitted> {
  const { before, blocks, changes, settings, job, warnings } = write;
  const entries = (before?.state.entries ?? 0) + changes.arrived.entries;
  // The thread starts up while this one counts. Closing it frees all of the solver's memory at once.
  const solver: Producer<FitProblem, FitPiece> | undefined =
    entries >= REMOTE_ENTRIES && threadCount(job.threads) > 1 ? new Remote("fit.worker.cjs") : undefined;
  try {
    const counted = await countAll(write);
    write.pool.close();

    const { weights, problem, squaredNorm } = weighAll(counted, settings);

    // On its own thread the fit starts now, and runs while the counts are saved. Otherwise it starts when
    // `saveVectors` asks for its first piece.
    const buffers = problem.slabs.flatMap(
      ({ columnIndices, values }) => [columnIndices.buffer, values.buffer] as ArrayBuffer[],
    );
    const pieces = solver
      ? streamFrom(solver, { input: problem, buffers, window: CHUNKS_IN_USE }, job)
      : fit(problem, job);

    const { buckets, ...saved } = saveCounts(blocks, counted, weights);
    const { rows, values, columnIndices } = counted.counts;
    discard([columnIndices, values]);
    counted.entries.length = 0;
    const solved = await saveVectors(blocks, pieces, rows, job);

    const { modelTerms: terms, cappedTerms, analysis, titleSuffixes } = counted;
    const model = { rows, terms, cappedTerms, squaredNorm, buckets, ...solved };
    warnings.push(...warningsOn(model, settings));
    const state = { settings, analysis, titleSuffixes, ...saved, model };
    return { state, boilerplate: counted.boilerplate };
  } finally {
    void solver?.close();
  }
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
