import { expect, test } from "vitest";
import { invert } from "../../src/store/inversion.js";
import { decodeLists, listIn } from "../../src/store/varint-lists.js";

const [ROWS, TERMS, BUCKETS] = [400, 90, 25];
const cell = (row, term) => (row % (term + 1) === 0 ? 1 + ((row * term) % 300) : 0);
const range = (length) => Array.from({ length }, (_, i) => i);

test.each([
  ["one pass", undefined],
  ["several passes", 1],
])("inverting in %s gives each term its column of the matrix", (_, fewBytes) => {
  const [rowStarts, columnIndices, values] = [[0], [], []];
  for (const row of range(ROWS)) {
    const terms = range(TERMS).filter((term) => cell(row, term) > 0);
    values.push(...terms.map((term) => cell(row, term)));
    rowStarts.push(columnIndices.push(...terms));
  }
  const counts = {
    rows: ROWS,
    columns: TERMS,
    rowStarts: new Uint32Array(rowStarts),
    columnIndices: new Uint32Array(columnIndices),
    values: new Uint32Array(values),
  };
  const blocks = [...invert(counts, BUCKETS, fewBytes)];
  expect(new Set(blocks.map(({ buffer }) => buffer)).size > 1).toBe(fewBytes !== undefined);
  for (const term of range(TERMS)) {
    const list = decodeLists([listIn(blocks[term % BUCKETS], Math.floor(term / BUCKETS))], true);
    const rows = range(ROWS).filter((row) => cell(row, term) > 0);
    expect([...list.indices]).toEqual(rows);
    expect([...list.counts]).toEqual(rows.map((row) => cell(row, term)));
  }
});
