import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { COUNT, IN_TITLE, mergeCells } from "./cell.js";
import { NOTHING, SCRAP } from "./term.js";

/** Rows of cells in CSR form: see cell.ts. Within a row, columns come in the order in which the text first uses them. */
export interface CountRows {
  readonly rowStarts: Uint32Array;
  readonly columnIndices: Uint32Array;
  readonly values: Uint32Array;
}

export type Counts = CsrMatrix<Uint32Array>;

/** Builds a count matrix row by row, and merges the cells that a row is given for one column. */
export class CountsBuilder {
  readonly #rowStarts: Uint32Array;
  readonly #columnIndices: Uint32Array;
  readonly #values: Uint32Array;
  /** For each column, the number of entries up to and including its latest. */
  readonly #places: Uint32Array;
  #rows: number = 0;
  #rowStart: number = 0;
  #end: number = 0;

  /** `size` is the most entries that the matrix will have. */
  constructor(rows: number, columns: number, size: number) {
    this.#rowStarts = new Uint32Array(rows + 1);
    this.#columnIndices = new Uint32Array(size);
    this.#values = new Uint32Array(size);
    this.#places = new Uint32Array(columns);
  }

  add(column: number, cell: number): void {
    const place = this.#places[column];
    if (place > this.#rowStart) this.#values[place - 1] = mergeCells(this.#values[place - 1], cell);
    else {
      this.#columnIndices[this.#end] = column;
      this.#values[this.#end] = cell;
      this.#places[column] = ++this.#end;
    }
  }

  endRow(): void {
    this.#rowStarts[++this.#rows] = this.#rowStart = this.#end;
  }

  finish(): Counts {
    return {
      rows: this.#rows,
      columns: this.#places.length,
      rowStarts: this.#rowStarts,
      columnIndices: this.#columnIndices.subarray(0, this.#end),
      values: this.#values.subarray(0, this.#end),
    };
  }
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
  const lengths = new Uint32Array(rows);
  const titleLengths = new Uint32Array(rows);
  let stemEntries = 0;
  let wordEntries = 0;
  for (let i = 0; i < rows; i++) {
    let length = 0;
    let titleLength = 0;
    for (let at = rowStarts[i], end = rowStarts[i + 1]; at < end; at++) {
      const role = roles[columnIndices[at]];
      if (role !== NOTHING) wordEntries++;
      if (role < SCRAP) continue;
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
