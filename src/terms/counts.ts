import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { carriesMeaning, type TermEntry } from "./term.js";

/** Rows of counts in CSR form. Within a row, columns come in the order in which the text first uses them. */
export interface CountRows {
  readonly rowStarts: Uint32Array;
  readonly columnIndices: Uint32Array;
  readonly values: Uint32Array;
}

export type Counts = CsrMatrix<Uint32Array>;

/** One row of a batch, and the term of each of the batch's columns if they are words. */
export type RowVisitor = (batch: CountRows, row: number, termOf: Uint32Array | undefined) => void;

/**
 * Builds the document–term matrix from the rows that `visitRows` presents, which hold at most `size` entries.
 * Words of one term are merged.
 */
export function gatherCounts(
  rows: number,
  columns: number,
  size: number,
  visitRows: (visit: RowVisitor) => void,
): Counts {
  const rowStarts = new Uint32Array(rows + 1);
  const columnIndices = new Uint32Array(size);
  const values = new Uint32Array(size);
  const places = new Uint32Array(columns);
  let done = 0;
  visitRows((batch, row, termOf) => {
    const start = rowStarts[done];
    let end = start;
    for (let at = batch.rowStarts[row], stop = batch.rowStarts[row + 1]; at < stop; at++) {
      const term = termOf ? termOf[batch.columnIndices[at]] : batch.columnIndices[at];
      if (places[term] <= start) {
        columnIndices[end] = term;
        places[term] = ++end;
      }
      values[places[term] - 1] += batch.values[at];
    }
    rowStarts[++done] = end;
  });
  const used = rowStarts[rows];
  return {
    rows,
    columns,
    rowStarts,
    columnIndices: columnIndices.subarray(0, used),
    values: values.subarray(0, used),
  };
}

/** The number of rows that hold each column. */
export function frequencies({ columns, columnIndices }: Counts): Uint32Array {
  const totals = new Uint32Array(columns);
  for (let at = 0; at < columnIndices.length; at++) totals[columnIndices[at]]++;
  return totals;
}

/** The words in each row, stop words aside. */
export function rowLengths(
  { rows, rowStarts, columnIndices, values }: Counts,
  isStop: (id: number) => boolean,
): Uint32Array {
  const lengths = new Uint32Array(rows);
  for (let i = 0; i < rows; i++) {
    for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++)
      if (!isStop(columnIndices[at])) lengths[i] += values[at];
  }
  return lengths;
}

export interface TermChoice {
  readonly language: string;
  readonly minFrequency: number;
  readonly maxTerms: number;
}

export interface OrderedTerms {
  /** With its columns numbered as the entries are. */
  readonly counts: Counts;
  /** The terms of the model come first. Both groups run from the commonest down. */
  readonly entries: TermEntry[];
  readonly modelTerms: number;
  /** Terms that only `maxTerms` kept out of the model. */
  readonly cappedTerms: number;
}

/** The columns in use, commonest first; equals in the order in which the rows first use them. A counting sort. */
function byFrequency({ rows, columns, columnIndices }: Counts, totals: Uint32Array): Uint32Array {
  const starts = new Uint32Array(rows + 2);
  for (let id = 0; id < columns; id++) starts[rows - totals[id] + 1]++;
  for (let rank = 0; rank <= rows; rank++) starts[rank + 1] += starts[rank];
  const order = new Uint32Array(starts[rows]);
  const placed = new Uint8Array(columns);
  for (let at = 0; at < columnIndices.length; at++) {
    const id = columnIndices[at];
    if (placed[id] === 0) order[starts[rows - totals[id]]++] = id;
    placed[id] = 1;
  }
  return order;
}

/** Numbers the terms in an order that depends on the corpus alone, and drops unused ones. Reuses the arrays. */
export function orderTerms(
  counts: Counts,
  all: readonly (TermEntry | undefined)[],
  choice: TermChoice,
): OrderedTerms {
  const totals = frequencies(counts);
  const used = byFrequency(counts, totals);

  const inside: number[] = [];
  const outside: number[] = [];
  let eligible = 0;
  for (const id of used) {
    const entry = all[id] as TermEntry;
    entry.frequency = totals[id];
    const wanted = entry.frequency >= choice.minFrequency && carriesMeaning(entry.term, choice.language);
    (wanted && ++eligible <= choice.maxTerms ? inside : outside).push(id);
  }
  const order = inside.concat(outside);
  const renumbered = new Uint32Array(all.length);
  order.forEach((id, place) => (renumbered[id] = place));
  renumber(counts.columnIndices, renumbered);
  return {
    counts: { ...counts, columns: order.length },
    entries: order.map((id) => all[id] as TermEntry),
    modelTerms: inside.length,
    cappedTerms: eligible - inside.length,
  };
}

function renumber(indices: Uint32Array, numbers: Uint32Array): void {
  for (let at = 0; at < indices.length; at++) indices[at] = numbers[indices[at]];
}
