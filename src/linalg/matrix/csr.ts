import type { DenseMatrix, Floats } from "./dense.js";

/** The typed arrays in which a sparse matrix can store its values. */
export type Entries = Floats | Uint32Array;

/**
 * A sparse matrix in compressed sparse row (CSR) format. The entries of row i are at the positions from
 * `rowStarts[i]` up to, but not including, `rowStarts[i + 1]` in `columnIndices` and `values`.
 */
export interface CsrMatrix<Values extends Entries = Entries> {
  /** The number of rows, including empty ones. */
  readonly rows: number;
  /** The number of columns. Every entry of `columnIndices` must be less than this. */
  readonly columns: number;
  /** The position of each row's first entry, starting at 0, and then the number of entries: `rows + 1` in all. */
  readonly rowStarts: Uint32Array;
  /** The column of each stored entry, counted from 0. */
  readonly columnIndices: Uint32Array;
  /** The value of each stored entry. */
  readonly values: Values;
}

export function csrFromDense({ rows, columns, values }: DenseMatrix<Floats>): CsrMatrix<Float64Array> {
  let size = 0;
  for (let at = 0; at < values.length; at++) if (values[at] !== 0) size++;
  const rowStarts = new Uint32Array(rows + 1);
  const columnIndices = new Uint32Array(size);
  const entries = new Float64Array(size);
  for (let i = 0, next = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      if (values[i * columns + j] === 0) continue;
      columnIndices[next] = j;
      entries[next++] = values[i * columns + j];
    }
    rowStarts[i + 1] = next;
  }
  return { rows, columns, rowStarts, columnIndices, values: entries };
}

/** Returns the transpose, computed by a counting sort. Each row of the result has ascending column indices. */
export function transposeCsr<Values extends Entries>(matrix: CsrMatrix<Values>): CsrMatrix<Values> {
  const { rows, columns, rowStarts, columnIndices, values } = matrix;
  const size = rowStarts[rows];
  const starts = new Uint32Array(columns + 1);
  for (let at = 0; at < size; at++) starts[columnIndices[at] + 1]++;
  for (let j = 0; j < columns; j++) starts[j + 1] += starts[j];
  const next = starts.slice(0, columns);
  const indices = new Uint32Array(size);
  const entries = new (values.constructor as new (length: number) => Values)(size);
  for (let i = 0; i < rows; i++) {
    for (let at = rowStarts[i], end = rowStarts[i + 1]; at < end; at++) {
      const to = next[columnIndices[at]]++;
      indices[to] = i;
      entries[to] = values[at];
    }
  }
  return { rows: columns, columns: rows, rowStarts: starts, columnIndices: indices, values: entries };
}

/**
 * Splits a CSR matrix into slabs: views of consecutive rows, each with at most `maxRows` rows and at most
 * `entries` entries (unless a single row has more). The slabs share the original arrays, so their row starts
 * need not begin at 0.
 */
export function slabsOf<Values extends Entries>(
  matrix: CsrMatrix<Values>,
  entries: number = 2 ** 25,
  maxRows: number = 2 ** 23,
): CsrMatrix<Values>[] {
  const { rows, rowStarts } = matrix;
  const slabs: CsrMatrix<Values>[] = [];
  for (let from = 0, to = 1; from < rows; from = to++) {
    while (to < rows && to - from < maxRows && rowStarts[to + 1] - rowStarts[from] <= entries) to++;
    slabs.push({ ...matrix, rows: to - from, rowStarts: rowStarts.subarray(from, to + 1) });
  }
  return rows > 0 ? slabs : [matrix];
}

/** Returns the squared Frobenius norm of a matrix: the sum of the squares of its entries. */
export function squaredNorm({ values }: { readonly values: Entries }): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at] * values[at];
  return sum;
}

/** Returns a copy of the matrix, of the same shape, in which every row that `keeps` rejects is empty. */
export function keepRows<Values extends Entries>(
  matrix: CsrMatrix<Values>,
  keeps: (row: number) => boolean,
): CsrMatrix<Values> {
  const { rows, rowStarts, columnIndices, values } = matrix;
  const starts = new Uint32Array(rows + 1);
  for (let i = 0; i < rows; i++) starts[i + 1] = starts[i] + (keeps(i) ? rowStarts[i + 1] - rowStarts[i] : 0);
  const indices = new Uint32Array(starts[rows]);
  const entries = new (values.constructor as new (length: number) => Values)(starts[rows]);
  for (let i = 0; i < rows; i++) {
    if (starts[i + 1] === starts[i]) continue;
    indices.set(columnIndices.subarray(rowStarts[i], rowStarts[i + 1]), starts[i]);
    entries.set(values.subarray(rowStarts[i], rowStarts[i + 1]), starts[i]);
  }
  return { ...matrix, rowStarts: starts, columnIndices: indices, values: entries };
}

/**
 * Returns the sum of two sparse matrices. They must have the same shape, and no position may be stored in
 * both.
 */
export function overlay(a: CsrMatrix<Float32Array>, b: CsrMatrix<Float32Array>): CsrMatrix<Float32Array> {
  const rowStarts = a.rowStarts.map((start, i) => start + b.rowStarts[i]);
  const columnIndices = new Uint32Array(rowStarts[a.rows]);
  const values = new Float32Array(rowStarts[a.rows]);
  for (let i = 0, to = 0; i < a.rows; i++) {
    for (const part of [a, b]) {
      for (let at = part.rowStarts[i]; at < part.rowStarts[i + 1]; at++, to++) {
        columnIndices[to] = part.columnIndices[at];
        values[to] = part.values[at];
      }
    }
  }
  return { ...a, rowStarts, columnIndices, values };
}
