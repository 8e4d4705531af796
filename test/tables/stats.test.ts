import { expect, test } from "vitest";
import { elbow } from "../../src/linalg/elbow.js";
import { fromRows, identity, multiply, toRows, transpose } from "../../src/linalg/matrix/dense.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { leadingEigen } from "../../src/linalg/svd/eigen.js";
import { varimax } from "../../src/linalg/varimax.js";
import { minimise } from "../../src/tables/factors/minimise.js";
import { range, sum } from "../../src/tables/stats/data.js";
import { betaTail, chiSquare, chiSquareTail, upperQuantile } from "../../src/tables/stats/distributions.js";
import { columnsOf, matchUp } from "./reference.js";
import { covariance, expectNear, noise } from "./support.js";

test.each([
  [[10, 9, 8, 1, 0.9, 0.8], 3],
  [[10, 1, 0.9, 0.8], 1],
  [[0.4, 0.3, 0.2, 0.1], 1],
  [[3], 1],
  [[], 1],
])("the elbow of %j keeps %i", (values, count) => expect(elbow(values)).toBe(count));

test.each([true, false])("varimax undoes a rotation of simple structure (normalise: %s)", (normalise) => {
  const simple = [
    ...range(12).map((i) => range(4).map((c) => (i % 4 === c ? 0.5 + i / 30 : 0))),
    [0, 0, 0, 0],
  ];
  const mixing = varimax(fromRows(noise(1, 9, 4))).rotation;
  const { loadings, rotation } = varimax(multiply(fromRows(simple), mixing), { normalise });
  expectNear([...multiply(transpose(rotation), rotation).values], [...identity(4).values]);
  for (const match of matchUp(columnsOf(toRows(loadings)), columnsOf(simple)))
    expect(match.gap).toBeLessThan(1e-6);
});

test("tails match their closed forms, however small", () => {
  for (const x of [0.01, 1, 5, 40, 900])
    expect(chiSquareTail(x, 4) / (Math.exp(-x / 2) * (1 + x / 2))).toBeCloseTo(1, 11);
  for (const x of [0.01, 0.3, 0.99]) {
    expect(betaTail(x, 1, 20) / (1 - x) ** 20).toBeCloseTo(1, 11);
    expect(betaTail(x, 0.5, 0.5)).toBeCloseTo(1 - (2 / Math.PI) * Math.asin(Math.sqrt(x)), 11);
  }
  expect(upperQuantile((x) => chiSquareTail(x, 1), 0.05)).toBeCloseTo(1.959963984540054 ** 2, 10);
});

test.each([1, 2, 30])("χ² draws with %i degrees of freedom have its mean and variance", (df) => {
  const uniform = uniformStream(df);
  const draws = range(40_000).map(() => chiSquare(uniform, df));
  expectNear([sum(draws) / draws.length / df, covariance(draws, draws) / (2 * df)], [1, 1], 0.05);
});

test("the minimiser follows a curved valley, stops at a bound, and reports a search that does not end", () => {
  const rosenbrock = ([x, y]: Float64Array) => ({
    value: (1 - x) ** 2 + 100 * (y - x * x) ** 2,
    gradient: Float64Array.of(2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)),
  });
  expectNear([...minimise(rosenbrock, Float64Array.of(-1.2, 1))!.x], [1, 1], 1e-6);
  expectNear([...minimise(rosenbrock, Float64Array.of(0, 0), -2, 0.5)!.x], [0.5, 0.25], 1e-6);
  expect(minimise(([x]) => ({ value: x, gradient: Float64Array.of(1) }), Float64Array.of(0))).toBeUndefined();
});

test.each([3, 260])("decompositions of size %i that share a heap do not disturb each other", (size) => {
  const eigen = leadingEigen(size, 1);
  const first = eigen((i, j) => (i === j ? 2 : 1));
  const second = eigen((i, j) => (i === j ? i + 1 : 0));
  expect(first.values[0]).toBeCloseTo(size + 1, 9);
  expect(Math.abs(first.vectors.values[0])).toBeCloseTo(size ** -0.5, 9);
  expect(second.values[0]).toBeCloseTo(size, 9);
  expect(Math.abs(second.vectors.values[size - 1])).toBeCloseTo(1, 9);
});
