// Decides when the model is stale enough to need a refit.
//
// Text on a new subject can be a small part of the corpus and still be invisible to the model, because its
// words have no vectors. Text on the old subjects brings new words too, but each occurs in only a passage or
// two. So staleness is measured by the weight of the "missed" words: those that the model lacks although many
// passages contain them.
import type { Counted } from "../build/builder.js";
import type { ListedStatistics } from "../build/vocabulary.js";
import { REFIT_SHARE } from "../model/settings.js";
import type { MatrixState } from "../model/state.js";
import { TERMS_PER_BUCKET } from "../store/matrix-store.js";
import type { StoredIndex } from "../store/stored-index.js";
import { FRAGMENT, WORD } from "../terms/term.js";
import { newTermWeight, OWN_FREQUENCY, SUMS, weigh } from "../terms/weighting.js";

/**
 * A word outside the model counts towards a refit once its document frequency is this multiple of the minimum
 * for entering the model, and at least `MIN_MISSED_FREQUENCY`.
 */
const MISSED_FREQUENCY_FACTOR = 2.5;
/** The minimum document frequency at which a word outside the model counts towards a refit. */
const MIN_MISSED_FREQUENCY = 5;
/**
 * A refit is due when the new text that the model misses (see `missedRows`) exceeds this share of the fitted
 * passages, and also exceeds `MIN_MISSED_ROWS`.
 */
const MISSED_SHARE = 0.002;
const MIN_MISSED_ROWS = 2;

/**
 * Measures how much of the new text the model misses, in passages. It sums, over the new passages, the share
 * of each one's squared weight that is in frequent words which the model lacks.
 */
export function missedRows(
  { counts, statistics: { entries, roles, sums } }: Counted<ListedStatistics>,
  before: StoredIndex,
): number {
  const { model, settings } = before.state;
  const rarestKept = model.cappedTerms > 0 ? before.term(model.terms - 1)?.documentFrequency : undefined;
  const frequencyThreshold = Math.max(
    MIN_MISSED_FREQUENCY,
    MISSED_FREQUENCY_FACTOR * (rarestKept ?? settings.minFrequency),
  );

  const weights = new Float32Array(counts.columns);
  const isMissed = new Uint8Array(counts.columns);
  for (const [column, { term }] of entries.entries()) {
    if (roles[column] < FRAGMENT) continue;
    const id = before.findTerm(term);
    weights[column] = id === undefined ? newTermWeight(model.rows, settings.weighting) : before.weights[id];
    if (id !== undefined && id < model.terms) continue;
    const documentFrequency =
      sums[SUMS * column + OWN_FREQUENCY] +
      (id === undefined ? 0 : (before.term(id)?.documentFrequency ?? 0));
    isMissed[column] = Number(documentFrequency >= frequencyThreshold && roles[column] === WORD);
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

export function isRefitDue({
  model,
  liveRows,
  changedRows,
  termIds,
  missedRows: missed,
}: MatrixState): boolean {
  return (
    changedRows > REFIT_SHARE * (model.isBorrowed ? liveRows : model.rows) ||
    missed > Math.max(MIN_MISSED_ROWS, MISSED_SHARE * model.rows) ||
    // The vocabulary's hash table was sized at the fit, and becomes slow once it has several times too many
    // terms.
    termIds > 4 * TERMS_PER_BUCKET * model.buckets + 1000
  );
}

/**
 * The maximum number of word occurrences plus model terms in an index that counts as tiny. Refitting a tiny
 * index is faster than starting a worker.
 */
const TINY_WORDS = 10_000;

export function isTiny({ words, model }: MatrixState): boolean {
  return words + model.terms <= TINY_WORDS;
}

/**
 * An index within both this number of passages and `TINY_WORDS` never defers a refit that is due: a few new
 * documents change its model a lot, and a refit takes only a moment.
 */
const MAX_ALWAYS_FRESH_ROWS = 100;
/**
 * A write does not defer a due refit if it changes at least this many passages, and at least half as many as
 * the index has. Folding so many in takes about as long as the refit.
 */
const BULK_ROWS = 2500;

/** Returns true if a write that adds and removes `rows` passages may leave a due refit to the background. */
export function mayDeferRefit(state: MatrixState, rows: number): boolean {
  const isBulk = rows >= BULK_ROWS && 2 * rows >= state.liveRows;
  return !isBulk && !(state.liveRows <= MAX_ALWAYS_FRESH_ROWS && isTiny(state));
}
