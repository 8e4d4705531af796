import { squaredNorm, transposeCsr } from "../linalg/matrix/csr.js";
import { CHUNKS_IN_USE, type Projected } from "../model/projection.js";
import { codeSizes } from "../model/resolutions.js";
import { defaultDimensions } from "../model/settings.js";
import type { IndexState, Model } from "../model/state.js";
import { checkpoint } from "../progress.js";
import { EMPTY_EXTENT, MatrixStore, TERMS_PER_BUCKET } from "../store/matrix-store.js";
import { rowLengths } from "../terms/counts.js";
import { globalWeights, weigh } from "../terms/weighting.js";
import { isStopTerm } from "../text/analyser.js";
import { discard } from "../workers/discard.js";
import { Remote } from "../workers/remote.js";
import { type Producer, streamFrom } from "../workers/stream.js";
import { threadCount } from "../workers/threads.js";
import type { Write } from "./context.js";
import { countCorpus } from "./count.js";
import { decompose, type Decomposition, type Fitted } from "./fit.js";
import { checkFit } from "./limits.js";

/** Counts from which on the solver gets a thread of its own, and runs while this one stores the counts. */
const REMOTE_ENTRIES = 400_000;

type Matrix = Omit<IndexState, "documents" | "nextKey">;
type Pieces = AsyncIterable<Fitted | Projected>;
type Solver = Producer<Decomposition, Fitted | Projected>;
type Unfitted = Omit<Model, "singularValues" | "convergence" | "codeSizes">;

/** Fits the model to all documents, and writes every block anew. */
export async function refit(write: Write): Promise<Matrix> {
  const { before, changes, settings, job, warnings } = write;
  const large =
    (before?.entries ?? 0) + changes.arrived.entries >= REMOTE_ENTRIES && threadCount(job.threads) > 1;
  const solver: Solver | undefined = large ? new Remote("fit.worker.cjs") : undefined;
  try {
    const { pieces, unfitted, state } = await saveCounts(write, solver);
    const model = await saveVectors(write, unfitted, pieces);
    const k = model.singularValues.length;
    if (k < (settings.dimensions ?? 0)) {
      warnings.push(`The matrix has rank ${k}, so k was lowered from ${settings.dimensions} to ${k}.`);
    }
    if (model.cappedTerms > 0) {
      warnings.push(
        `The model keeps the ${model.terms} commonest terms; ${model.cappedTerms} rarer ones are found by keyword only. --max-terms changes that.`,
      );
    }
    return { ...state, model };
  } finally {
    void solver?.close();
  }
}

/** Sets the solver going, and stores all that does not depend on it. */
async function saveCounts(
  write: Write,
  solver: Solver | undefined,
): Promise<{ pieces: Pieces; unfitted: Unfitted; state: Omit<Matrix, "model"> }> {
  const { blocks, settings, job } = write;
  const { counts, entries, modelTerms, cappedTerms, analysis, owners, spans, spell } =
    await countCorpus(write);
  const { rows } = counts;
  const dimensions = settings.dimensions ?? defaultDimensions(rows);
  checkFit({
    passages: rows,
    terms: modelTerms,
    entries: counts.values.length,
    dimensions: Math.min(dimensions, rows, modelTerms),
  });
  const weights = globalWeights(counts, settings.weighting);
  const weighted = weigh(counts, weights.subarray(0, modelTerms), settings.weighting);
  const buckets = Math.max(1, Math.ceil(entries.length / TERMS_PER_BUCKET));
  const unfitted = { rows, terms: modelTerms, cappedTerms, squaredNorm: squaredNorm(weighted), buckets };
  const lentCore = new Int32Array(new SharedArrayBuffer(4)).fill(1);
  const problem = { weighted, lentCore, dimensions, tolerance: settings.tolerance, seed: settings.seed };
  const buffers = [weighted.columnIndices.buffer, weighted.values.buffer] as ArrayBuffer[];
  const pieces = solver
    ? streamFrom(solver, { input: problem, buffers, window: CHUNKS_IN_USE }, job)
    : decompose(problem, job);

  spell();
  const stops = new Uint8Array(entries.length).map((_, id) => Number(isStopTerm(entries[id].term)));
  const lengths = rowLengths(counts, (id) => stops[id] === 1);
  blocks.clear();
  const store = new MatrixStore(blocks, { ...EMPTY_EXTENT, buckets });
  store.terms.writeAll(entries);
  store.weights.append(weights.map((weight, id) => (stops[id] ? 0 : weight)));
  store.counts.append(counts);
  const [size, byTerm] = [counts.values.length, transposeCsr(counts)];
  store.postings.writeAll(byTerm);
  discard([counts.columnIndices, counts.values, byTerm.columnIndices, byTerm.values]);
  store.owners.append(owners);
  store.lengths.append(lengths);
  store.spans.append(spans);
  Atomics.store(lentCore, 0, 0);
  Atomics.notify(lentCore, 0);
  const state = {
    settings,
    analysis,
    rows,
    liveRows: rows,
    changedRows: 0,
    missedRows: 0,
    termIds: entries.length,
    liveTerms: entries.length,
    entries: size,
    words: lengths.reduce((sum, length) => sum + length, 0),
  };
  return { pieces, unfitted, state };
}

async function saveVectors({ blocks, job }: Write, unfitted: Unfitted, pieces: Pieces): Promise<Model> {
  let model!: Model;
  let store!: MatrixStore;
  for await (const piece of pieces) {
    if ("termVectors" in piece) {
      const { singularValues, convergence, termVectors } = piece;
      model = { ...unfitted, singularValues, convergence, codeSizes: codeSizes(singularValues.length) };
      store = new MatrixStore(blocks, {
        ...EMPTY_EXTENT,
        dimensions: singularValues.length,
        codeSizes: model.codeSizes,
      });
      store.termVectors.append(termVectors);
    } else store.appendVectors(piece);
    await checkpoint(job, { phase: "saving", done: store.codes.heads.length, total: unfitted.rows });
  }
  return model;
}
