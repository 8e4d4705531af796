import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { isStem, isStopTerm } from "../text/marks.js";
import { COUNT, IN_TITLE, mergeCells } from "./cell.js";
import { carriesMeaning, type TermEntry } from "./term.js";

/** Rows of cells in CSR form: see cell.ts. Within a row, columns come in the order in which the text first uses them. */
export interface CountRows {
  readonly rowStarts: Uint32Array;
  readonly columnIndices: Uint32Array;
  readonly values: Uint32Array;
}

export type Counts = CsrMatrix<Uint32Array>;

/** The terms of words: those of word w are `terms` from `starts[w]` to `starts[w + 1]`, with its own term first. */
export interface WordTerms {
  readonly starts: Uint32Array;
  readonly terms: Uint32Array;
  /** For each word, the bits that say which form of its own term it is. */
  readonly forms: Uint32Array;
  /** The most entries that the terms beside the words' own add to a matrix. */
  readonly extra: number;
}

/** For columns that are terms already. */
export function ownTerms(columns: number): WordTerms {
  const starts = new Uint32Array(columns + 1).map((_, column) => column);
  return { starts, terms: starts, forms: new Uint32Array(columns), extra: 0 };
}

/** One row of a batch, and the terms of the batch's columns. */
export type RowVisitor = (batch: CountRows, row: number, termsOf: WordTerms) => void;

/**
 * Builds the document–term matrix from the rows that `visitRows` presents, which hold at most `size` entries.
 * Words of one term are merged.
 */
export function gatherCounts(
  rows: number,
  columns: number,
  size: number,
  visitRows: (visit: RowVisitor) => void,
  allocate: (length: number) => Uint32Array = (length) => new Uint32Array(length),
): Counts {
  const rowStarts = new Uint32Array(rows + 1);
  const [columnIndices, values] = [allocate(size), allocate(size)];
  const places = new Uint32Array(columns);
  let done = 0;
  visitRows((batch, row, termsOf) => {
    const start = rowStarts[done];
    let end = start;
    const { starts, terms, forms } = termsOf;
    const { columnIndices: words, values: cells } = batch;
    for (let at = batch.rowStarts[row], stop = batch.rowStarts[row + 1]; at < stop; at++) {
      let cell = (cells[at] | forms[words[at]]) >>> 0;
      for (
        let each = starts[words[at]], last = starts[words[at] + 1];
        each < last;
        each++, cell = cells[at]
      ) {
        const term = terms[each];
        if (places[term] <= start) {
          columnIndices[end] = term;
          values[end] = cell;
          places[term] = ++end;
        } else values[places[term] - 1] = mergeCells(values[places[term] - 1], cell);
      }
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

/** The same, without the rows that have it only in boilerplate. */
export function ownFrequencies({ columns, columnIndices, values }: Counts): Uint32Array {
  const totals = new Uint32Array(columns);
  for (let at = 0; at < values.length; at++) if (values[at] & COUNT) totals[columnIndices[at]]++;
  return totals;
}

/** What a term counts towards. */
export const [NOTHING, STOP_WORD, WORD] = [0, 1, 2];

export function roleOf(term: string): number {
  return isStem(term) ? WORD : isStopTerm(term) ? STOP_WORD : NOTHING;
}

export function rolesOf(entries: readonly TermEntry[]): Uint8Array {
  const roles = new Uint8Array(entries.length);
  entries.forEach((entry, id) => (roles[id] = roleOf(entry.term)));
  return roles;
}

export interface RowSizes {
  /** The words in each row, and the different words in its title, stop words aside. */
  readonly lengths: Uint32Array;
  readonly titleLengths: Uint32Array;
  /** The non-zero counts of such words, and of those and the stop words. */
  readonly stemEntries: number;
  readonly wordEntries: number;
}

export function measureRows({ rowStarts, columnIndices, values }: CountRows, roles: Uint8Array): RowSizes {
  const rows = rowStarts.length - 1;
  const [lengths, titleLengths] = [new Uint32Array(rows), new Uint32Array(rows)];
  let [stemEntries, wordEntries] = [0, 0];
  for (let i = 0; i < rows; i++) {
    let [length, titleLength] = [0, 0];
    for (let at = rowStarts[i], end = rowStarts[i + 1]; at < end; at++) {
      const role = roles[columnIndices[at]];
      if (role !== NOTHING) wordEntries++;
      if (role !== WORD) continue;
      stemEntries++;
      length += values[at] & COUNT;
      if (values[at] & IN_TITLE) titleLength++;
    }
    [lengths[i], titleLengths[i]] = [length, titleLength];
  }
  return { lengths, titleLengths, stemEntries, wordEntries };
}

export interface TermChoice {
  readonly language: string;
  readonly minFrequency: number;
  readonly maxTerms: number;
  /** The role of each term. */
  readonly roles: Uint8Array;
  /** Terms to keep out, whatever their frequency. */
  readonly barred: ReadonlySet<number>;
}

export interface OrderedTerms {
  /** With its columns numbered as the entries are. */
  readonly counts: Counts;
  /** The terms of the model come first. Both groups run from the commonest down. */
  readonly entries: TermEntry[];
  readonly modelTerms: number;
  /** The role of each term, and those of them that were barred. */
  readonly roles: Uint8Array;
  readonly barred: number[];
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
export function orderTerms(counts: Counts, all: readonly TermEntry[], choice: TermChoice): OrderedTerms {
  const [totals, own] = [frequencies(counts), ownFrequencies(counts)];
  const used = byFrequency(counts, totals);

  all.forEach((entry, id) => (entry.frequency = totals[id]));

  const inside: number[] = [];
  const outside: number[] = [];
  let eligible = 0;
  for (const id of used) {
    const wanted =
      own[id] >= choice.minFrequency &&
      choice.roles[id] === WORD &&
      carriesMeaning(all[id].term, choice.language) &&
      !choice.barred.has(id);
    (wanted && ++eligible <= choice.maxTerms ? inside : outside).push(id);
  }
  const order = inside.concat(outside);
  const renumbered = new Uint32Array(all.length);
  order.forEach((id, place) => (renumbered[id] = place));
  renumber(counts.columnIndices, renumbered);
  return {
    counts: { ...counts, columns: order.length },
    entries: order.map((id) => all[id]),
    modelTerms: inside.length,
    roles: new Uint8Array(order.length).map((_, place) => choice.roles[order[place]]),
    barred: Array.from(choice.barred, (id) => renumbered[id]),
    cappedTerms: eligible - inside.length,
  };
}

export function renumber(indices: Uint32Array, numbers: Uint32Array): void {
  for (let at = 0; at < indices.length; at++) indices[at] = numbers[indices[at]];
}
