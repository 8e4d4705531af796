import { expect, test } from "vitest";
import { Heap } from "../../src/linalg/kernels/heap.js";
import { Team } from "../../src/linalg/kernels/team.js";
import { csrFromDense } from "../../src/linalg/matrix/csr.js";
import { fromRows, toRows } from "../../src/linalg/matrix/dense.js";
import { Panels } from "../../src/linalg/matrix/panels.js";
import { SINGLE } from "../../src/linalg/matrix/precision.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { projectChunks, projectionBytes } from "../../src/model/projection.js";
import { codeSizes, decoderFor } from "../../src/model/resolutions.js";
import { range } from "../support/matrices.js";

const ROWS = 70;
const random = uniformStream(1);
const table = (columns, entry) => range(ROWS).map((i) => range(columns).map((j) => Math.fround(entry(i, j))));
const worst = (a, b) => Math.max(...a.flatMap((row, i) => row.map((value, j) => Math.abs(value - b[i][j]))));

/** The first `columns` columns of these rows, after a kernel has run on them. */
function after(rows, columns, kernel, shared, argumentsFor) {
  const panels = new Panels(ROWS, rows[0].length / 16, SINGLE, new Team(1));
  panels.write(fromRows(rows));
  panels.eachPart(kernel, shared, argumentsFor);
  return toRows(panels.read(ROWS, new Float64Array(columns).fill(1)));
}

test("logRatios agrees with Math.log1p, and gives 0 where there is nothing to divide by", () => {
  const rows = table(32, (i, j) => (j >= 16 && i % 9 === 0 ? 0 : Math.exp(16 * random() - 8)));
  const factors = range(16).map((j) => j + 1);
  const found = after(rows, 16, "logRatios", factors, (at, shared, from, to) => [
    at(0),
    at(1),
    shared,
    from,
    to,
  ]);
  const expected = rows.map((row) =>
    factors.map((f, j) => row[16 + j] && Math.log1p((f * row[j]) / row[16 + j])),
  );
  expect(worst(found, expected)).toBeLessThan(1e-5);
});

test("softmaxRows agrees with Math.exp across two panels, and leaves a row of zeros", () => {
  const count = 21;
  const rows = table(48, (i, j) => (j === 32 ? 0.2 + random() : j < count && i > 0 ? random() : 0));
  const found = after(rows, count, "softmaxRows", [], (at, _, from, to) => [
    at(0),
    count,
    at(1) - at(0),
    at(2),
    12,
    from,
    to,
  ]);
  const expected = rows.map((row, i) => {
    const powers = row.slice(0, count).map((value) => Math.exp((12 * value) / row[32]));
    return powers.map((power) => (i > 0 ? power / powers.reduce((a, b) => a + b) : 0));
  });
  expect(worst(found, expected)).toBeLessThan(1e-5);
});

test("descendPanel moves each entry in turn, and none below zero", () => {
  const rows = table(32, (_, j) => (j < 16 ? random() : 2 * random() - 1.2));
  const couplings = range(256).map(() => Math.fround(random() / 4));
  const found = after(rows, 16, "descendPanel", couplings, (at, ...rest) => [at(0), at(1), ...rest]);
  const expected = rows.map((row) => {
    const x = [];
    for (const j of range(16)) {
      const felt = x.reduce((sum, moved, p) => sum + couplings[16 * j + p] * (moved - row[p]), 0);
      x.push(Math.max(0, row[j] + row[16 + j] - felt));
    }
    return x;
  });
  expect(expected.flat()).toContain(0);
  expect(worst(found, expected)).toBeLessThan(1e-5);
});

test.each([2, 37, 256])(
  "a stored vector of %i dimensions is off by at most 1 / 64,000 of its largest entry",
  (k) => {
    const rows = table(k, (_, j) => (random() - 0.5) / (1 + j));
    const slabs = [csrFromDense(fromRows(rows))];
    const heap = new Heap(projectionBytes(slabs, k));
    const identity = heap.allocate(Float32Array, k * k);
    for (const j of range(k)) identity[j * k + j] = 1;
    const [{ heads, tails, rests }] = projectChunks(slabs, identity, k, heap);
    const sizes = codeSizes(k);
    rows.forEach((row, i) => {
      const part = (bytes, size) => new Int8Array(bytes.subarray(i * size, (i + 1) * size));
      const code = {
        head: part(heads, sizes.head),
        tail: part(tails, sizes.tail),
        rest: part(rests, sizes.rest),
      };
      expect(worst([[...decoderFor(k)(code)]], [row])).toBeLessThan(Math.max(...row.map(Math.abs)) / 64_000);
    });
  },
);
