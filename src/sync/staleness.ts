// When a refit is due.
//
// Text on a new subject can be a small part of the corpus, and still be invisible to the model: its words have no
// vectors. Text on the old subjects brings new words too, but each in a passage or two. So what counts is the weight
// of the words that the model lacks although many passages now hold them.
import type { Counted } from "../build/builder.js";
import type { ListedStatistics } from "../build/vocabulary.js";
import { REFIT_SHARE } from "../model/settings.js";
import type { MatrixState } from "../model/state.js";
import { TERMS_PER_BUCKET } from "../store/matrix-store.js";
import type { StoredIndex } from "../store/stored-index.js";
import { SCRAP, WORD } from "../terms/term.js";
import { newTermWeight, OWN_FREQUENCY, SUMS, weigh } from "../terms/weighting.js";

/** "Many" is this many times the passages that a term needs to join the model, and at least five. */
const MARGIN = 2.5;
const LEAST_HOLDERS = 5;
/** A refit is due when the missed text comes to this share of the fitted rows, and at least to two rows. */
const MISSED_SHARE = 0.002;
const LEAST_MISSED_ROWS = 2;

/** How many rows' worth of the arriving text is in such words: the sum of their share of each row's squared weight. */
export function missedRows(
  { counts, statistics: { entries, roles, sums } }: Counted<ListedStatistics>,
  before: StoredIndex,
): number {
  const { model, settings } = before.state;
  const rarestKept = model.cappedTerms > 0 ? before.term(model.terms - 1)?.documentFrequency : undefined;
  const many = Math.max(LEAST_HOLDERS, MARGIN * (rarestKept ?? settings.minFrequency));

  const weights = new Float32Array(counts.columns);
  const isMissed = new Uint8Array(counts.columns);
  for (const [column, { term }] of entries.entries()) {
    if (roles[column] < SCRAP) continue;
    const id = before.findTerm(term);
    weights[column] = id === undefined ? newTermWeight(model.rows, settings.weighting) : before.weights[id];
    if (id !== undefined && id < model.terms) continue;
    const documentFrequency =
      sums[SUMS * column + OWN_FREQUENCY] +
      (id === undefined ? 0 : (before.term(id)?.documentFrequency ?? 0));
    isMissed[column] = Number(documentFrequency >= many && roles[column] === WORD);
  }

  const { rows, rowStarts, columnIndices, values } = weigh(counts, weights, settings.weighting);
  let total = 0;
  for (let row = 0; row < rows; row++) {
    let all = 0;
    let missed = 0;
    for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++) {
      all += values[at] ** 2;
      missed += isMissed[columnIndices[at]] * values[at] ** 2;
    }
    if (missed > 0) total += missed / all;
  }
  return total;
}

/** Whether an index has changed enough since its fit to need another. */
export function isRefitDue({
  model,
  liveRows,
  changedRows,
  termIds,
  missedRows: missed,
}: MatrixState): boolean {
  return (
    changedRows > REFIT_SHARE * (model.isBorrowed ? liveRows : model.rows) ||
    missed > Math.max(LEAST_MISSED_ROWS, MISSED_SHARE * model.rows) ||
    // The vocabulary's hash buckets were sized at the fit, and slow down once they are several times too few.
    termIds > 4 * TERMS_PER_BUCKET * model.buckets + 1000
  );
}

/** An index of up to so many words is refitted in less time than a worker takes to start. */
const TINY_WORDS = 10_000;

export function isTiny({ words, model }: MatrixState): boolean {
  return words + model.terms <= TINY_WORDS;
}

/** In a tiny index of up to so many rows, a few new documents change the model much, and a refit takes a moment. */
const FEW_ROWS = 100;
/** Folding in so many rows takes about as long as a refit of an index that they are a large part of. */
const BULK_ROWS = 2500;

/** Whether a write that changes so many rows may leave a due refit to the background. */
export function mayDeferRefit(state: MatrixState, rows: number): boolean {
  const isBulk = rows >= BULK_ROWS && 2 * rows >= state.liveRows;
  return !isBulk && !(state.liveRows <= FEW_ROWS && isTiny(state));
}
