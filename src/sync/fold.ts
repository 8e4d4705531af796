// Changes the stored matrix without a new fit. New rows are projected with the model as it is, and new words
// are found by keyword. The cost follows the size of the change.
import type { Counted } from "../build/builder.js";
import type { Staging } from "../build/threads/staging.js";
import type { ListedStatistics } from "../build/vocabulary.js";
import { transposeCsr } from "../linalg/matrix/csr.js";
import { foldIn } from "../model/projection.js";
import type { CountList } from "../model/reader.js";
import type { IndexState } from "../model/state.js";
import { EMPTY_LIST, listAt } from "../store/lists.js";
import type { MatrixStore } from "../store/matrix-store.js";
import type { StoredIndex } from "../store/stored-index.js";
import type { TermStore } from "../store/term-store.js";
import { formBit, formsIn, replaceForms } from "../terms/cell.js";
import { type Counts, measureRows } from "../terms/counts.js";
import { countSpelling, NO_SPELLINGS, placeOfForm, type TermEntry } from "../terms/term.js";
import { newTermWeight } from "../terms/weighting.js";
import { isStem, isWordTerm } from "../text/marks.js";

const sum = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);

/** Counts some documents under the index's model. Their boilerplate is that of the fit, and what repeats among them. */
export async function countUnder(
  { state, boilerplate: runs }: StoredIndex,
  { builder }: Staging,
  keys: Iterable<number>,
): Promise<Counted<ListedStatistics>> {
  const { analysis, titleSuffixes, liveRows: passages, settings } = state;
  await builder.run("arrange", Uint32Array.from(keys));
  await builder.run("findBoilerplate", { settings, runs, titleSuffixes, passages });
  return builder.run("countFew", { analysis, settings });
}

/** Adds the spellings of new text to the stored terms, and gives its counts their numbers and their forms. */
function enterTerms(
  terms: TermStore,
  { counts, statistics: { entries } }: Counted<ListedStatistics>,
): Counts {
  const { columnIndices, values } = counts;
  const entered = new Map<number, { id: number; places: number[] }>();
  for (const column of new Set(columnIndices)) {
    const { term, spellings } = entries[column];
    const id = terms.find(term) ?? terms.add({ term, frequency: 0, spellings: NO_SPELLINGS });
    for (const [word, count] of spellings) countSpelling(terms.edit(id), word, count);
    entered.set(column, { id, places: spellings.map(([word]) => placeOfForm(terms.edit(id), word)) });
  }
  columnIndices.forEach((column, at) => {
    const { id, places } = entered.get(column) as { id: number; places: number[] };
    const held = formsIn(values[at]);
    const forms = places.reduce(
      (bits, place, own) => (held & formBit(own) ? bits | formBit(place) : bits),
      0,
    );
    values[at] = replaceForms(values[at], forms || 1);
    columnIndices[at] = id;
  });
  return { ...counts, columns: terms.size };
}

/** `departed` are the versions that were replaced or removed. */
export function foldChanges(
  index: StoredIndex,
  arrived: Counted<ListedStatistics>,
  departed: Counted<ListedStatistics>,
  missedRows: number,
): IndexState {
  const { store, state: before } = index;
  const { terms } = store;
  const termOf = (id: number): string => (terms.get(id) as TermEntry).term;
  const words = (ids: readonly number[]): number => ids.filter((id) => isWordTerm(termOf(id))).length;
  const gone = eraseRows(store, new Set(departed.owners));
  const goneWordEntries = words(gone.entries);
  const goneStemEntries = gone.entries.filter((id) => isStem(termOf(id))).length;
  for (const { term, spellings } of departed.statistics.entries) {
    const id = terms.find(term);
    if (id !== undefined) for (const [word, count] of spellings) countSpelling(terms.edit(id), word, -count);
  }

  const { lengths, titleLengths, wordEntries, stemEntries } = measureRows(
    arrived.counts,
    arrived.statistics.roles,
  );
  const counts = enterTerms(terms, arrived);
  const weight = newTermWeight(before.model.rows, before.settings.weighting);
  const fresh = Array.from({ length: terms.size - before.termIds }, (_, i) => before.termIds + i);
  store.weights.append(Float32Array.from(fresh, (id) => (isStem(termOf(id)) ? weight : 0)));
  store.appendVectors(foldIn(counts, index));
  store.counts.append(counts);
  store.owners.append(arrived.owners);
  store.lengths.append(lengths);
  store.titleLengths.append(titleLengths);
  store.spans.append(arrived.spans);

  const byTerm = transposeCsr(counts);
  const unused: number[] = [];
  store.postings.update(new Set([...gone.entries, ...counts.columnIndices]), (term, list) => {
    const added = term < byTerm.rows ? listAt(byTerm, term) : EMPTY_LIST;
    const merged = merge(list, gone.marks, added, before.rows);
    const entry = terms.edit(term);
    entry.frequency = merged.indices.length;
    if (entry.frequency === 0 && !entry.lent) unused.push(term);
    return merged;
  });
  const liveTerms = before.liveTerms + words(fresh) - words(unused);
  for (const term of unused) terms.delete(term);
  store.termVectors.erase(unused.filter((term) => term < before.model.terms));
  terms.flush();

  return {
    ...before,
    rows: before.rows + counts.rows,
    liveRows: before.liveRows + counts.rows - gone.rows,
    changedRows: before.changedRows + counts.rows + gone.rows,
    missedRows: before.missedRows + missedRows,
    termIds: terms.size,
    liveTerms,
    entries: before.entries + counts.values.length - gone.entries.length,
    wordEntries: before.wordEntries + wordEntries - goneWordEntries,
    stemEntries: before.stemEntries + stemEntries - goneStemEntries,
    words: before.words + sum(lengths) - gone.words,
  };
}

interface Erased {
  readonly rows: number;
  /** The term of each of their non-zero counts. */
  readonly entries: number[];
  readonly words: number;
  /** 1 for each row that was erased. */
  readonly marks: Uint8Array;
}

function eraseRows(store: MatrixStore, keys: ReadonlySet<number>): Erased {
  const marks = new Uint8Array(store.owners.length);
  const rows: number[] = [];
  if (keys.size > 0) {
    new Uint32Array(store.owners.all()).forEach((owner, row) => keys.has(owner) && rows.push(row));
  }
  for (const row of rows) marks[row] = 1;
  const words = sum(rows.map((row) => store.lengths.get(row, Uint32Array)[0]));
  const lists = store.counts.erase(rows);
  for (const records of store.rowArrays) records.erase(rows);
  return { rows: rows.length, entries: lists.flatMap(({ indices }) => [...indices]), words, marks };
}

/** A posting list without its erased rows, followed by new rows, which are numbered from `first`. */
function merge(old: CountList, erased: Uint8Array, added: CountList, first: number): CountList {
  const most = old.indices.length + added.indices.length;
  const [indices, counts] = [new Uint32Array(most), new Uint32Array(most)];
  let end = 0;
  for (let at = 0; at < old.indices.length; at++) {
    if (erased[old.indices[at]]) continue;
    indices[end] = old.indices[at];
    counts[end++] = old.counts[at];
  }
  for (let at = 0; at < added.indices.length; at++) {
    indices[end] = first + added.indices[at];
    counts[end++] = added.counts[at];
  }
  return { indices: indices.subarray(0, end), counts: counts.subarray(0, end) };
}
