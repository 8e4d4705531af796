import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { COUNT, IN_TITLE, mergeCells } from "./cell.js";
import { NON_WORD, FRAGMENT } from "./term.js";

/**
 * Rows of the count matrix in compressed sparse row (CSR) form. The values are count cells (see cell.ts).
 * Within a row, terms are in order of first occurrence in the text, not sorted.
 */
export interface CountRows {
  readonly rowStarts: Uint32Array;
  readonly columnIndices: Uint32Array;
  readonly values: Uint32Array;
}

/** The count matrix: a row for each passage, a column for each term, and values as described in cell.ts. */
export type Counts = CsrMatrix<Uint32Array>;

/** Builds a count matrix row by row. Count cells added to the same row and column are merged. */
export class CountsBuilder {
  readonly #rowStarts: Uint32Array;
  readonly #columnIndices: Uint32Array;
  readonly #values: Uint32Array;
  /** For each column, 1 + the index of its most recent entry, or 0 if it has none. */
  readonly #latestEntries: Uint32Array;
  #rows: number = 0;
  #rowStart: number = 0;
  #end: number = 0;

  /** `capacity` is the maximum number of entries that the matrix will have. */
  constructor(rows: number, columns: number, capacity: number) {
    this.#rowStarts = new Uint32Array(rows + 1);
    this.#columnIndices = new Uint32Array(capacity);
    this.#values = new Uint32Array(capacity);
    this.#latestEntries = new Uint32Array(columns);
  }

  add(column: number, cell: number): void {
    const latest = this.#latestEntries[column];
    if (latest > this.#rowStart) this.#values[latest - 1] = mergeCells(this.#values[latest - 1], cell);
    else {
      this.#columnIndices[this.#end] = column;
      this.#values[this.#end] = cell;
      this.#latestEntries[column] = ++this.#end;
    }
  }

  endRow(): void {
    this.#rowStart = this.#end;
    this.#rowStarts[++this.#rows] = this.#end;
  }

  finish(): Counts {
    return {
      rows: this.#rows,
      columns: this.#latestEntries.length,
      rowStarts: this.#rowStarts,
      columnIndices: this.#columnIndices.subarray(0, this.#end),
      values: this.#values.subarray(0, this.#end),
    };
  }
}

export interface RowSizes {
  /** The number of words in each passage, excluding stop words and boilerplate. */
  readonly lengths: Uint32Array;
  /** The number of distinct title terms in each passage, excluding stop words. */
  readonly titleLengths: Uint32Array;
  /** The number of matrix entries whose term is a stem with no prefix (see text/marks.ts). */
  readonly stemEntries: number;
  /** The number of matrix entries whose term is a stop word or a stem, from the body field. */
  readonly wordEntries: number;
}

/** Computes the lengths of the passages in a count matrix. `roles` has the result of `roleOf` for each column. */
export function measureRows({ rowStarts, columnIndices, values }: CountRows, roles: Uint8Array): RowSizes {
  const rows = rowStarts.length - 1;
  const lengths = new Uint32Array(rows);
  const titleLengths = new Uint32Array(rows);
  let stemEntries = 0;
  let wordEntries = 0;
  for (let i = 0; i < rows; i++) {
    let length = 0;
    let titleLength = 0;
    for (let at = rowStarts[i], end = rowStarts[i + 1]; at < end; at++) {
      const role = roles[columnIndices[at]];
      if (role !== NON_WORD) wordEntries++;
      if (role < FRAGMENT) continue;
      stemEntries++;
      length += values[at] & COUNT;
      if (values[at] & IN_TITLE) titleLength++;
    }
    lengths[i] = length;
    titleLengths[i] = titleLength;
  }
  return { lengths, titleLengths, stemEntries, wordEntries };
}

export function renumber(indices: Uint32Array, numbers: Uint32Array): void {
  for (let at = 0; at < indices.length; at++) indices[at] = numbers[indices[at]];
}
