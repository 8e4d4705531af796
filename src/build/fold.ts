// Changes the stored matrix without a new fit. New rows are projected with the model as it is, and new words
// are found by keyword. The cost follows the size of the change.
import { type Boilerplate, findBoilerplate } from "../boilerplate/subtraction.js";
import { transposeCsr } from "../linalg/matrix/csr.js";
import { foldIn } from "../model/projection.js";
import type { CountList } from "../model/reader.js";
import type { IndexState } from "../model/state.js";
import { EMPTY_LIST, listAt } from "../store/lists.js";
import type { MatrixStore } from "../store/matrix-store.js";
import type { StoredIndex } from "../store/stored-index.js";
import type { Changes } from "../sync/changes.js";
import type { Write } from "../sync/context.js";
import { measureRows, roleOf } from "../terms/counts.js";
import type { TermEntry } from "../terms/term.js";
import { enterTerms, withdrawSpellings } from "../terms/vocabulary.js";
import { newTermWeight } from "../terms/weighting.js";
import { isStem, isWordTerm } from "../text/marks.js";
import { RowOrder } from "./row-order.js";

const sum = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);

/** The new rows, and their boilerplate: that of the fit, and what repeats among them. */
export interface Arrivals {
  readonly order: RowOrder;
  readonly boilerplate: Boilerplate | undefined;
}

export async function arrivalsOf(write: Write, index: StoredIndex): Promise<Arrivals> {
  const { nextKey: first, liveRows: passages, titleSuffixes } = index.state;
  const keys = Array.from({ length: write.changes.nextKey - first }, (_, i) => first + i);
  const order = new RowOrder(write.changes.arrived.batches, keys);
  return {
    order,
    boilerplate: await findBoilerplate(write, order, { known: index.boilerplate, passages, titleSuffixes }),
  };
}

export function foldChanges(
  changes: Changes,
  { order, boilerplate }: Arrivals,
  index: StoredIndex,
  missedRows: number,
): IndexState {
  const { store, analyser, state: before } = index;
  const { terms } = store;
  const termOf = (id: number): string => (terms.get(id) as TermEntry).term;
  const words = (ids: readonly number[]): number => ids.filter((id) => isWordTerm(termOf(id))).length;
  const gone = eraseRows(store, changes.retired);
  const goneWordEntries = words(gone.entries);
  const goneStemEntries = gone.entries.filter((id) => isStem(termOf(id))).length;
  withdrawSpellings(terms, changes.departed.tally, analyser);

  const termsOf = enterTerms(terms, changes.arrived.tally, analyser);
  const counts = order.gather(terms.size, termsOf);
  order.release();
  boilerplate?.subtractFrom(counts, analyser, termsOf.idOf);
  const roles = new Uint8Array(terms.size);
  for (const id of termsOf.terms) roles[id] = roleOf(termOf(id));
  const { lengths, titleLengths, wordEntries, stemEntries } = measureRows(counts, roles);
  const weight = newTermWeight(before.model.rows, before.settings.weighting);
  const fresh = Array.from({ length: terms.size - before.termIds }, (_, i) => before.termIds + i);
  store.weights.append(Float32Array.from(fresh, (id) => (isStem(termOf(id)) ? weight : 0)));
  store.appendVectors(foldIn(counts, index));
  store.counts.append(counts);
  store.owners.append(order.owners);
  store.lengths.append(lengths);
  store.titleLengths.append(titleLengths);
  store.spans.append(order.spans);

  const byTerm = transposeCsr(counts);
  const unused: number[] = [];
  store.postings.update(new Set([...gone.entries, ...termsOf.terms]), (term, list) => {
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
