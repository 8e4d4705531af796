import { limitExceeded } from "../../errors.js";
import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import { type DenseMatrix, row, zeros } from "../../linalg/matrix/dense.js";

/** A dense or sparse data matrix, with a row for each observation and a column for each variable. */
export type Data = DenseMatrix | CsrMatrix;

const MAX_DENSE_CELLS = 100_000_000;

export function isSparse(data: object): data is CsrMatrix {
  return "rowStarts" in data;
}

/** Returns [0, 1, …, count − 1]. */
export function range(count: number): number[] {
  return Array.from({ length: count }, (_, i) => i);
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function dot(x: ArrayLike<number>, y: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < x.length; i++) total += x[i] * y[i];
  return total;
}

/** Returns the index of the largest value, or of the first one if several are equal. */
export function argmax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** Builds the dense matrix whose entry (i, j) is `entry(i, j)`. */
export function tabulate(
  rows: number,
  columns: number,
  entry: (i: number, j: number) => number,
): DenseMatrix {
  const result = zeros(rows, columns);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) result.values[i * columns + j] = entry(i, j);
  }
  return result;
}

export function at(matrix: DenseMatrix, i: number, j: number): number {
  return matrix.values[i * matrix.columns + j];
}

export function diagonal(matrix: DenseMatrix): number[] {
  return range(matrix.rows).map((i) => at(matrix, i, i));
}

/** Returns a view of the first `count` rows of a matrix, without copying them. */
export function leadingRows({ columns, values }: DenseMatrix, count: number): DenseMatrix {
  return { rows: count, columns, values: values.subarray(0, count * columns) };
}

export function selectRows(data: DenseMatrix, rows: readonly number[]): DenseMatrix;
export function selectRows(data: Data, rows: readonly number[]): Data;
export function selectRows(data: Data, rows: readonly number[]): Data {
  if (!isSparse(data)) {
    const result = zeros(rows.length, data.columns);
    rows.forEach((from, to) => result.values.set(row(data, from), to * data.columns));
    return result;
  }
  const rowStarts = new Uint32Array(rows.length + 1);
  rows.forEach((from, to) => {
    rowStarts[to + 1] = rowStarts[to] + data.rowStarts[from + 1] - data.rowStarts[from];
  });
  const columnIndices = new Uint32Array(rowStarts[rows.length]);
  const values = new Float64Array(columnIndices.length);
  rows.forEach((from, to) => {
    const start = data.rowStarts[from];
    const end = data.rowStarts[from + 1];
    columnIndices.set(data.columnIndices.subarray(start, end), rowStarts[to]);
    values.set(data.values.subarray(start, end), rowStarts[to]);
  });
  return { rows: rows.length, columns: data.columns, rowStarts, columnIndices, values };
}

/**
 * Converts sparse data to a dense matrix, and returns dense data unchanged. Throws `LIMIT_EXCEEDED` if the
 * conversion would need more than 100 million entries.
 */
export function toDense(data: Data): DenseMatrix {
  if (!isSparse(data)) return data;
  if (data.rows * data.columns > MAX_DENSE_CELLS) {
    throw limitExceeded(
      `This job needs every cell, and ${data.rows} × ${data.columns} is more than 100 million. Use fewer rows or columns.`,
    );
  }
  const result = zeros(data.rows, data.columns);
  for (let i = 0; i < data.rows; i++) {
    for (let entry = data.rowStarts[i]; entry < data.rowStarts[i + 1]; entry++) {
      result.values[i * data.columns + data.columnIndices[entry]] += data.values[entry];
    }
  }
  return result;
}

/** Computes A·Bᵀ, the dot product of each row of A with each row of B, four rows of B at a time. */
export function rowProducts(a: DenseMatrix, b: DenseMatrix): DenseMatrix {
  const result = zeros(a.rows, b.rows);
  const left = a.values;
  const right = b.values;
  const out = result.values;
  const width = a.columns;
  for (let i = 0; i < a.rows; i++) {
    let j = 0;
    for (; j + 4 <= b.rows; j += 4) {
      let first = 0;
      let second = 0;
      let third = 0;
      let fourth = 0;
      for (let from = i * width, end = from + width, other = j * width; from < end; from++, other++) {
        const value = left[from];
        first += value * right[other];
        second += value * right[other + width];
        third += value * right[other + 2 * width];
        fourth += value * right[other + 3 * width];
      }
      const to = i * b.rows + j;
      out[to] = first;
      out[to + 1] = second;
      out[to + 2] = third;
      out[to + 3] = fourth;
    }
    for (; j < b.rows; j++) out[i * b.rows + j] = dot(row(a, i), row(b, j));
  }
  return result;
}
