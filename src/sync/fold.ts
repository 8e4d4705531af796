// Folding in: updates the stored matrix without computing the SVD again. New passages are projected with the
// existing model, and words that the model lacks can be found only by keyword. The cost is proportional to
// the size of the change.
import { Builder, type Counted } from "../build/builder.js";
import type { Partition } from "../build/partition.js";
import type { ListedStatistics } from "../build/vocabulary.js";
import { foldIn } from "../model/projection.js";
import type { IndexState, MatrixState } from "../model/state.js";
import type { StoredIndex } from "../store/stored-index.js";
import type { TermStore } from "../store/term-store.js";
import { formBit, formsIn, replaceForms } from "../terms/cell.js";
import { type Counts, measureRows } from "../terms/counts.js";
import { countSpelling, NO_SPELLINGS, indexOfForm, type TermEntry } from "../terms/term.js";
import { newTermWeight } from "../terms/weighting.js";
import { isStem, isWordTerm } from "../text/marks.js";

const sum = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);

/**
 * The maximum number of matrix entries that may wait to be merged into the postings. A process inverts the
 * waiting entries before its first search, and each write stores their terms' counts again.
 */
const MAX_PENDING_ENTRIES = 24_000;

/** This thread's term counter, which is reused because creating one costs more than folding in a small change. */
let builder: Builder | undefined;

/**
 * Counts the terms of batches of tokenised documents with the index's analysis settings, without modifying
 * the batches. It subtracts the boilerplate that the fit found, and any new boilerplate in the batches.
 */
export function countForFolding(
  { state, boilerplate: runs }: StoredIndex,
  partitions: readonly Partition[],
): Counted<ListedStatistics> {
  const { analysis, titleSuffixes, liveRows: passages, settings } = state;
  const own = builder ?? new Builder();
  builder = undefined;
  for (const partition of partitions) own.add({ ...partition, tokens: partition.tokens.slice() });
  own.arrange(Uint32Array.from(new Set(partitions.flatMap(({ owners }) => [...owners]))).sort());
  own.findBoilerplate({ settings, runs, titleSuffixes, passages });
  const counted = own.countAndReset({ analysis, settings });
  builder = own;
  return counted;
}

/**
 * Adds the terms and spellings of new text to the stored vocabulary. Returns the text's counts, rewritten in
 * place to use the stored term ids and the stored order of each term's unaccented spellings (`formsOf`).
 */
function addToVocabulary(
  terms: TermStore,
  { counts, statistics: { entries } }: Counted<ListedStatistics>,
): Counts {
  const { columnIndices, values } = counts;
  const entered = new Map<number, { id: number; places: number[] }>();
  for (const column of new Set(columnIndices)) {
    const { term, spellings } = entries[column];
    const id = terms.find(term) ?? terms.add({ term, documentFrequency: 0, spellings: NO_SPELLINGS });
    for (const [word, count] of spellings) countSpelling(terms.edit(id), word, count);
    entered.set(column, { id, places: spellings.map(([word]) => indexOfForm(terms.edit(id), word)) });
  }
  columnIndices.forEach((column, at) => {
    const { id, places } = entered.get(column) as { id: number; places: number[] };
    const localForms = formsIn(values[at]);
    const forms = places.reduce(
      (bits, place, own) => (localForms & formBit(own) ? bits | formBit(place) : bits),
      0,
    );
    values[at] = replaceForms(values[at], forms || 1);
    columnIndices[at] = id;
  });
  return { ...counts, columns: terms.size };
}

/**
 * Folds the `arrived` passages into the index, erases the `departed` (replaced or removed) documents, and
 * returns the new state. The new rows are not yet merged into the postings.
 */
export function foldChanges(
  index: StoredIndex,
  arrived: Counted<ListedStatistics>,
  departed: readonly Partition[],
  missedRows: number,
): IndexState {
  const { store } = index;
  const { terms } = store;
  const erased = departed.length > 0 ? eraseRows(index, countForFolding(index, departed)) : undefined;
  const before = erased?.state ?? index.state;
  const termOf = (id: number): string => (terms.get(id) as TermEntry).term;
  const words = (ids: readonly number[]): number => ids.filter((id) => isWordTerm(termOf(id))).length;

  const { lengths, titleLengths, wordEntries, stemEntries } = measureRows(
    arrived.counts,
    arrived.statistics.roles,
  );
  const counts = addToVocabulary(terms, arrived);
  for (const term of counts.columnIndices) terms.edit(term).documentFrequency++;
  const weight = newTermWeight(before.model.rows, before.settings.weighting);
  const newTerms = Array.from({ length: terms.size - before.termIds }, (_, i) => before.termIds + i);
  store.appendVectors(foldIn(counts, index));
  store.weights.append(Float32Array.from(newTerms, (id) => (isStem(termOf(id)) ? weight : 0)));
  store.counts.append(counts);
  store.postings.addPending(counts.values.length);
  store.owners.append(arrived.owners);
  store.lengths.append(lengths);
  store.titleLengths.append(titleLengths);
  store.spans.append(arrived.spans);

  const unused = [...new Set(erased?.terms)].filter(
    (id) => terms.edit(id).documentFrequency === 0 && !terms.edit(id).borrowed,
  );
  const liveTerms = before.liveTerms + words(newTerms) - words(unused);
  for (const term of unused) terms.delete(term);
  store.termVectors.erase(unused.filter((term) => term < before.model.terms));
  // After a removal, rewrite the edited vocabulary entries in place. Listing their new counts in a separate
  // block would reveal which terms the erased passages had.
  terms.flush(erased ? "edited" : "words");

  return {
    ...before,
    ...store.postings.extent,
    rows: before.rows + counts.rows,
    liveRows: before.liveRows + counts.rows,
    changedRows: before.changedRows + counts.rows,
    missedRows: before.missedRows + missedRows,
    termIds: terms.size,
    liveTerms,
    entries: before.entries + counts.values.length,
    wordEntries: before.wordEntries + wordEntries,
    stemEntries: before.stemEntries + stemEntries,
    words: before.words + sum(lengths),
  };
}

/**
 * Erases the passages of the `departed` documents from the store. Returns the updated state, and the term id
 * of every matrix entry that was erased.
 */
function eraseRows(
  { store, state, owners }: StoredIndex,
  departed: Counted<ListedStatistics>,
): { state: IndexState; terms: number[] } {
  const keys = new Set(departed.owners);
  const lowest = departed.owners[0];
  const highest = departed.owners[departed.owners.length - 1];
  const rows: number[] = [];
  for (let row = 0; row < owners.length; row++)
    if (owners[row] >= lowest && owners[row] <= highest && keys.has(owners[row])) rows.push(row);
  const terms = rows.flatMap((row) => [...store.counts.row(row).indices]);
  const words = sum(rows.map((row) => store.lengths.get(row, Uint32Array)[0]));
  store.postings.erase(rows);
  for (const records of [store.counts, ...store.rowArrays]) records.erase(rows);
  for (const id of terms) store.terms.edit(id).documentFrequency--;
  for (const { term, spellings } of departed.statistics.entries) {
    const id = store.terms.find(term);
    if (id !== undefined)
      for (const [word, count] of spellings) countSpelling(store.terms.edit(id), word, -count);
  }
  const entries = (test: (term: string) => boolean): number =>
    terms.filter((id) => test(store.terms.edit(id).term)).length;
  const remaining = {
    liveRows: state.liveRows - rows.length,
    changedRows: state.changedRows + rows.length,
    entries: state.entries - terms.length,
    wordEntries: state.wordEntries - entries(isWordTerm),
    stemEntries: state.stemEntries - entries(isStem),
    words: state.words - words,
  };
  return { state: { ...state, ...remaining }, terms };
}

export function isMergeDue(
  { pendingEntries }: MatrixState,
  maxEntries: number = MAX_PENDING_ENTRIES,
): boolean {
  return pendingEntries > maxEntries;
}

/**
 * Merges the newly added rows into the postings, and their terms' new counts into the vocabulary blocks, if
 * more than `maxEntries` (by default `MAX_PENDING_ENTRIES`) matrix entries are waiting. Returns the updated
 * state.
 */
export function mergeIfDue<State extends MatrixState>(
  { store }: StoredIndex,
  state: State,
  maxEntries?: number,
): State {
  if (!isMergeDue(state, maxEntries)) return state;
  store.postings.mergePending();
  store.terms.flush("all");
  return { ...state, ...store.postings.extent };
}
