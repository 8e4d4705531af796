/** A typed array of single-precision or double-precision numbers. */
export type Floats = Float32Array | Float64Array;

/** A dense matrix in row-major order: entry (i, j) is `values[i * columns + j]`. */
export interface DenseMatrix<Values extends Floats = Float64Array> {
  /** The number of rows. */
  readonly rows: number;
  /** The number of columns. */
  readonly columns: number;
  /** The `rows × columns` entries, one row after another. */
  readonly values: Values;
}

export function zeros(rows: number, columns: number): DenseMatrix {
  return { rows, columns, values: new Float64Array(rows * columns) };
}

export function zeros32(rows: number, columns: number): DenseMatrix<Float32Array> {
  return { rows, columns, values: new Float32Array(rows * columns) };
}

export function identity(size: number): DenseMatrix {
  const matrix = zeros(size, size);
  for (let i = 0; i < size; i++) matrix.values[i * size + i] = 1;
  return matrix;
}

export function fromRows(rows: readonly ArrayLike<number>[]): DenseMatrix {
  const matrix = zeros(rows.length, rows[0]?.length ?? 0);
  rows.forEach((values, i) => matrix.values.set(values, i * matrix.columns));
  return matrix;
}

/** Returns row `i` of a matrix as a view, without copying it. */
export function row<Values extends Floats>(matrix: DenseMatrix<Values>, i: number): Values {
  return matrix.values.subarray(i * matrix.columns, (i + 1) * matrix.columns) as Values;
}

export function toRows(matrix: DenseMatrix<Floats>): number[][] {
  return Array.from({ length: matrix.rows }, (_, i) => Array.from(row(matrix, i)));
}

export function transpose({ rows, columns, values }: DenseMatrix<Floats>): DenseMatrix {
  const result = zeros(columns, rows);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) result.values[j * rows + i] = values[i * columns + j];
  }
  return result;
}

/** Returns A · B. This is a plain triple loop, meant for small matrices. */
export function multiply(a: DenseMatrix<Floats>, b: DenseMatrix<Floats>): DenseMatrix {
  const result = zeros(a.rows, b.columns);
  const left = a.values;
  const right = b.values;
  const out = result.values;
  const width = b.columns;
  for (let i = 0; i < a.rows; i++) {
    for (let p = 0; p < a.columns; p++) {
      const factor = left[i * a.columns + p];
      if (factor === 0) continue;
      for (let j = 0; j < width; j++) out[i * width + j] += factor * right[p * width + j];
    }
  }
  return result;
}

/** Returns a float64 copy of the first `count` columns of a matrix. */
export function leadingColumns(matrix: DenseMatrix<Floats>, count: number): DenseMatrix {
  const result = zeros(matrix.rows, count);
  for (let i = 0; i < matrix.rows; i++) result.values.set(row(matrix, i).subarray(0, count), i * count);
  return result;
}
