import { expect, test } from "vitest";
import { fromRows, identity, multiply, toRows, transpose } from "../../src/linalg/matrix/dense.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { symmetricEigen } from "../../src/linalg/svd/eigen.js";
import { smallSvd } from "../../src/linalg/svd/jacobi.js";
import { range, withSpectrum } from "../support/matrices.js";

const distance = (a, b) =>
  a.values.reduce((worst, value, at) => Math.max(worst, Math.abs(value - b.values[at])), 0);
const rebuilt = (u, values, v) =>
  multiply(fromRows(toRows(u).map((x) => x.map((entry, j) => entry * values[j]))), transpose(v));

test.each([
  [1, 0, 1],
  [2, 1, 1],
  [9, 0, 1],
  [40, 1, 1e-200],
  [40, 39, 1e200],
  [101, 16, 1],
])("Z·Λ·Zᵀ rebuilds a symmetric matrix of size %i, bandwidth %i and scale %d", (size, band, scale) => {
  const random = uniformStream(size);
  const rows = range(size).map(() => Array(size).fill(0));
  for (const i of range(size)) {
    for (let j = Math.max(0, i - band); j <= i; j++) rows[i][j] = rows[j][i] = (random() - 0.5) * scale;
  }
  const { values, vectors } = symmetricEigen(fromRows(rows));
  expect([...values]).toEqual([...values].sort((a, b) => b - a));
  expect(distance(rebuilt(vectors, values, vectors), fromRows(rows)) / scale).toBeLessThan(1e-13);
  expect(distance(multiply(transpose(vectors), vectors), identity(size))).toBeLessThan(1e-13);
});

test.each([
  [30, 11],
  [11, 30],
  [11, 11],
])("Jacobi recovers a planted spectrum at %i × %i", (rows, columns) => {
  const spectrum = [9, 4, 4, 4, 2, 1, 1e-3, 1e-6, 0, 0, 0];
  const matrix = withSpectrum(rows, columns, spectrum);
  const { values, u, v } = smallSvd(matrix);
  expect(distance({ values }, { values: spectrum })).toBeLessThan(1e-13);
  expect(distance(rebuilt(u, values, v), matrix)).toBeLessThan(1e-13);
});
