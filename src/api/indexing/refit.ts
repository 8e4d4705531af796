import { Heap } from "../../kernels/heap.js";
import { Team } from "../../kernels/team.js";
import { type CsrMatrix, squaredNorm, transposeCsr } from "../../matrix/csr.js";
import type { DenseMatrix, Floats } from "../../matrix/dense.js";
import { checkpoint, type JobOptions } from "../../progress.js";
import { projectChunks, projectionBytes } from "../../query/projection.js";
import { codeSize } from "../../query/resolutions.js";
import { MatrixStore, TERMS_PER_BUCKET } from "../../store/matrix-store.js";
import type { IndexState } from "../../store/state.js";
import { truncatedSvd } from "../../svd/truncated.js";
import { rowLengths } from "../../terms/counts.js";
import { globalWeights, weigh } from "../../terms/weighting.js";
import { isStopTerm } from "../../text/analyser.js";
import { threadCount } from "../../workers/threads.js";
import { defaultDimensions } from "../settings.js";
import type { Write } from "./context.js";
import { countCorpus } from "./corpus.js";
import { checkFit } from "./limits.js";

/** Multiplications below which projecting the rows is over before a thread has started. */
const THREADED_WORK = 2e8;

/** Fits the model to all documents, and writes every block anew. */
export async function refit(write: Write): Promise<Omit<IndexState, "documents" | "nextKey">> {
  const { blocks, settings, job } = write;
  const { weighted, wanted, state } = await saveCounts(write);
  const { tolerance, seed } = settings;
  const options = { ...job, dimensions: wanted, tolerance, seed, leftVectors: false };
  const { singularValues, v, convergence } = await truncatedSvd(weighted, options);
  const k = singularValues.length;
  const model = { ...state.model, singularValues, convergence, codeSize: codeSize(k) };
  const extent = {
    rows: 0,
    termIds: 0,
    modelTerms: 0,
    dimensions: k,
    codeSize: model.codeSize,
    buckets: model.buckets,
  };
  await saveVectors(new MatrixStore(blocks, extent), weighted, v, job);

  if (settings.dimensions !== null && k < settings.dimensions) {
    write.warnings.push(`The matrix has rank ${k}, so k was lowered from ${settings.dimensions} to ${k}.`);
  }
  if (model.cappedTerms > 0) {
    write.warnings.push(
      `The model keeps the ${model.terms} commonest terms; ${model.cappedTerms} rarer ones are found by keyword only. --max-terms changes that.`,
    );
  }
  return { ...state, model };
}

type Counted = Omit<IndexState, "documents" | "nextKey" | "model"> & {
  model: Omit<IndexState["model"], "singularValues" | "convergence" | "codeSize">;
};

/** Stores all that does not depend on the SVD, so that its memory is free again while the solver runs. */
async function saveCounts(
  write: Write,
): Promise<{ weighted: CsrMatrix<Float32Array>; wanted: number; state: Counted }> {
  const { blocks, settings } = write;
  const { counts, entries, modelTerms, cappedTerms, analysis, owners, spans } = await countCorpus(write);
  const { rows } = counts;
  const wanted = settings.dimensions ?? defaultDimensions(rows);
  const dimensions = Math.min(wanted, rows, modelTerms);
  checkFit({ passages: rows, terms: modelTerms, entries: counts.values.length, dimensions });

  const stops = new Uint8Array(entries.map(({ term }) => Number(isStopTerm(term))));
  const weights = globalWeights(counts, settings.weighting).map((weight, id) => (stops[id] ? 0 : weight));
  const lengths = rowLengths(counts, (id) => stops[id] === 1);
  const buckets = Math.max(1, Math.ceil(entries.length / TERMS_PER_BUCKET));
  blocks.clear();
  const store = new MatrixStore(blocks, {
    rows: 0,
    termIds: 0,
    modelTerms: 0,
    dimensions: 0,
    codeSize: 0,
    buckets,
  });
  store.terms.writeAll(entries);
  store.weights.append(weights);
  store.counts.append(counts);
  store.postings.writeAll(transposeCsr(counts));
  store.owners.append(owners);
  store.lengths.append(lengths);
  store.spans.append(spans);

  const weighted = weigh(counts, weights.subarray(0, modelTerms), settings.weighting);
  const state = {
    settings,
    analysis,
    model: { rows, terms: modelTerms, cappedTerms, squaredNorm: squaredNorm(weighted), buckets },
    rows,
    liveRows: rows,
    changedRows: 0,
    termIds: entries.length,
    liveTerms: entries.length,
    entries: counts.values.length,
    words: lengths.reduce((sum, length) => sum + length, 0),
  };
  return { weighted, wanted, state };
}

async function saveVectors(
  store: MatrixStore,
  rows: CsrMatrix<Float32Array>,
  v: DenseMatrix<Floats>,
  job: JobOptions,
): Promise<void> {
  const team = new Team(rows.values.length * v.columns < THREADED_WORK ? 1 : threadCount(job.threads));
  try {
    store.termVectors.append(v.values instanceof Float32Array ? v.values : Float32Array.from(v.values));
    for (const { vectors, codes } of projectChunks(rows, v, new Heap(projectionBytes(v)), team)) {
      store.rowVectors.append(vectors);
      store.rowCodes.append(codes);
      await checkpoint(job, { phase: "saving", done: store.rowCodes.length, total: rows.rows });
    }
  } finally {
    team.close();
  }
}
