// The last step of a fit, in two halves: what is known before the solver has run, and what it finds.
import type { IndexState, Model } from "../model/state.js";
import type { JobOptions } from "../progress.js";
import type { Blocks } from "../store/blocks.js";
import { EMPTY_EXTENT, MatrixStore, TERMS_PER_BUCKET } from "../store/matrix-store.js";
import { measureRows, STOP_WORD, WORD } from "../terms/counts.js";
import { checkpoint } from "../workers/checkpoint.js";
import { discard } from "../workers/discard.js";
import type { Counted } from "./count.js";
import type { FitPiece } from "./fit.js";

type Saved = Pick<Model, "buckets"> &
  Omit<
    IndexState,
    "settings" | "analysis" | "titleSuffixes" | "model" | "documents" | "nextKey" | "digest" | "knowledge"
  >;

/** Replaces every block by the vocabulary and the counts. */
export function saveCounts(
  blocks: Blocks,
  { counts, entries, roles, owners, spans, runs }: Counted,
  weights: Float32Array,
): Saved {
  const buckets = Math.max(1, Math.ceil(entries.length / TERMS_PER_BUCKET));
  const { lengths, titleLengths, stemEntries, wordEntries } = measureRows(counts, roles);
  blocks.clear();
  const store = new MatrixStore(blocks, { ...EMPTY_EXTENT, buckets });
  store.terms.writeAll(entries);
  store.weights.append(weights);
  store.counts.append(counts);
  store.postings.writeAll(counts, discard);
  store.owners.append(owners);
  store.lengths.append(lengths);
  store.titleLengths.append(titleLengths);
  store.spans.append(spans);
  blocks.put("boilerplate", 0, Uint32Array.from(runs).sort());
  const words = lengths.reduce((sum, length) => sum + length, 0);
  const liveTerms = roles.filter((role) => role === WORD || role === STOP_WORD).length;
  const sizes = {
    rows: counts.rows,
    liveRows: counts.rows,
    entries: counts.values.length,
    termIds: weights.length,
  };
  return { ...sizes, buckets, words, wordEntries, stemEntries, liveTerms, changedRows: 0, missedRows: 0 };
}

type Solved = Pick<Model, "singularValues" | "convergence">;

export async function saveVectors(
  blocks: Blocks,
  pieces: AsyncIterable<FitPiece> | Iterable<FitPiece>,
  rows: number,
  job: JobOptions,
): Promise<Solved> {
  let solved!: Solved;
  let store!: MatrixStore;
  for await (const piece of pieces) {
    if ("termVectors" in piece) {
      const { singularValues, convergence, termVectors } = piece;
      const dimensions = singularValues.length;
      solved = { singularValues, convergence };
      store = new MatrixStore(blocks, { ...EMPTY_EXTENT, dimensions });
      store.termVectors.append(termVectors);
    } else store.appendVectors(piece);
    await checkpoint(job, { phase: "saving", done: store.codes.heads.length, total: rows });
  }
  return solved;
}
