import { join } from "node:path";
import { expect } from "vitest";
import type { ErrorCode } from "../../src/errors.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { normal } from "../../src/tables/stats/distributions.js";
import { root, scratch } from "../support/cli.js";
import { gap } from "./reference.js";

export const TAB = [
  [1, 2, 7],
  [2, 1, 7],
  [3, 4, 7],
  [4, 3, 7],
];

export const corpus = (name: string) => join(root, "corpora/tables", `${name}.csv`);

export const sample = (name: string) => join(root, "test/fixtures/tables/cases", `${name}.csv`);

/** The path of a scratch file with this content. */
export const saved = (content: string | Uint8Array, name = "table.csv") =>
  join(scratch({ [name]: content }), name);

export function noise(seed: number, rows: number, columns: number) {
  const uniform = uniformStream(seed);
  return Array.from({ length: rows }, () => Array.from({ length: columns }, () => normal(uniform)));
}

export function covariance(x: readonly number[], y: readonly number[]) {
  const mean = (values: readonly number[]) => values.reduce((a, b) => a + b) / values.length;
  const [meanX, meanY] = [mean(x), mean(y)];
  return x.reduce((total, value, i) => total + (value - meanX) * (y[i] - meanY), 0) / (x.length - 1);
}

export function expectNear(actual: readonly number[], expected: readonly number[], tolerance = 1e-9) {
  expect(actual).toHaveLength(expected.length);
  expect(gap(actual, expected)).toBeLessThanOrEqual(tolerance);
}

export async function expectFailure(job: Promise<unknown>, code: ErrorCode, message: RegExp = /./) {
  await expect(job).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
}
