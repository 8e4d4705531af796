import { expect } from "vitest";
import { fromRows, multiply, toRows, transpose } from "../../src/linalg/matrix/dense.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";

export const range = (count: number) => Array.from({ length: count }, (_, i) => i);

/** A CSR matrix from each row's [column, value] pairs. */
export function sparse(columns: number, rows: [number, number][][]) {
  const rowStarts = new Uint32Array(rows.length + 1);
  rows.forEach((entries, i) => (rowStarts[i + 1] = rowStarts[i] + entries.length));
  const entries = rows.flat();
  return {
    rows: rows.length,
    columns,
    rowStarts,
    columnIndices: Uint32Array.from(entries, ([j]) => j),
    values: Float64Array.from(entries, ([, value]) => value),
  };
}

export const diagonal = (values: number[]) =>
  sparse(
    values.length,
    values.map((value, i) => [[i, value]]),
  );

/** `count` orthonormal vectors of `size` entries, by Gram–Schmidt done twice. */
function orthonormalVectors(size: number, count: number, random: () => number) {
  const vectors: number[][] = [];
  while (vectors.length < count) {
    const x = range(size).map(() => random() - 0.5);
    for (const q of [...vectors, ...vectors]) {
      const overlap = q.reduce((sum, value, i) => sum + value * x[i], 0);
      for (let i = 0; i < size; i++) x[i] -= overlap * q[i];
    }
    const length = Math.hypot(...x);
    vectors.push(x.map((value) => value / length));
  }
  return vectors;
}

/** A dense matrix that has exactly these singular values, by construction. */
export function withSpectrum(rows: number, columns: number, values: number[], seed = 1) {
  const random = uniformStream(~seed);
  const u = orthonormalVectors(rows, values.length, random).map((x, j) =>
    x.map((entry) => entry * values[j]),
  );
  return multiply(transpose(fromRows(u)), fromRows(orthonormalVectors(columns, values.length, random)));
}

/** Checks the whole accuracy promise with plain float64 loops that share nothing with the solver. */
export function expectPromise(matrix, svd, expected: number[], tolerance = 1e-3) {
  const { singularValues } = svd;
  expect(singularValues).toHaveLength(expected.length);
  const [u, v] = [toRows(transpose(svd.u)), toRows(transpose(svd.v))];
  singularValues.forEach((sigma, j) => {
    const allowed = Math.max(tolerance, (1e-13 * expected[0]) / expected[j]);
    expect(Math.abs(sigma / expected[j] - 1), `value ${j}`).toBeLessThanOrEqual(allowed / 10);
    const left = u[j].map((entry) => -entry);
    const right = v[j].map((entry) => -entry);
    for (let i = 0; i < matrix.rows; i++) {
      for (let at = matrix.rowStarts[i]; at < matrix.rowStarts[i + 1]; at++) {
        left[i] += (matrix.values[at] / sigma) * v[j][matrix.columnIndices[at]];
        right[matrix.columnIndices[at]] += (matrix.values[at] / sigma) * u[j][i];
      }
    }
    expect(Math.max(Math.hypot(...left), Math.hypot(...right)), `residual ${j}`).toBeLessThanOrEqual(allowed);
    expect(Math.max(...v[j]) + Math.min(...v[j]), `sign ${j}`).toBeGreaterThan(-1e-6);
  });
  for (const side of [svd.u, svd.v]) {
    const { values } = multiply(transpose(side), side);
    const errors = values.map((value, at) => Math.abs(value - (at % (side.columns + 1) === 0 ? 1 : 0)));
    expect(errors.reduce((a, b) => Math.max(a, b), 0)).toBeLessThanOrEqual(tolerance);
  }
}
