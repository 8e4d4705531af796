// The distributed fit, with every task run in this process.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mergeSettings } from "../../../src/build/settings.js";
import { fitDistributed } from "../../../src/build/spark/fit.js";
import { csrFromDense, slabsOf } from "../../../src/linalg/matrix/csr.js";
import { fromRows, multiply, transpose } from "../../../src/linalg/matrix/dense.js";
import { DOUBLE } from "../../../src/linalg/matrix/precision.js";
import { StreamedGram } from "../../../src/linalg/matrix/streamed.js";
import { DEFAULT_SETTINGS } from "../../../src/model/settings.js";
import { scratch } from "../../support/cli.js";
import { jsonLines, NINE, openIndex, PLAIN_COUNTS } from "../../support/corpora.js";
import { range } from "../../support/matrices.js";
import { expectSameValues, linesOf, mixedRecords, neighboursIn } from "./support.js";

async function distributed(files, options = {}, cores = 3) {
  const job = {
    inputs: ["corpus"],
    fields: {},
    settings: mergeSettings(DEFAULT_SETTINGS, options),
    threads: 1,
  };
  const fitted = await fitDistributed({ cores: () => cores }, linesOf(files), job, () => undefined);
  const vectors = new Map();
  for (const blob of await fitted.vectors.collect()) {
    const end = blob.indexOf("\n");
    const [values, k] = [
      new Float32Array(Uint8Array.from(blob.subarray(end + 1)).buffer),
      fitted.report.dimensions,
    ];
    JSON.parse(blob.subarray(0, end)).forEach((id, i) =>
      vectors.set(id, [...values.subarray(i * k, (i + 1) * k)]),
    );
  }
  return { ...fitted, vectors };
}

async function local(files, options = {}) {
  const folder = scratch(files);
  const index = await openIndex(join(folder, "latent.db"));
  const report = await index.sync(
    Object.keys(files).map((name) => join(folder, name)),
    options,
  );
  const exported = async (what) => {
    await index.export(what, join(folder, "out.jsonl"));
    return readFileSync(join(folder, "out.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  };
  const vectors = new Map((await exported("documents")).map(({ id, vector }) => [id, vector]));
  return { report, info: index.info(), vectors, words: (await exported("terms")).map(({ term }) => term) };
}

const records = mixedRecords(600);
const FILES = { "a.jsonl": jsonLines(records.slice(0, 350)), "b.jsonl": jsonLines(records.slice(350)) };

test.each([
  [{ dimensions: 12 }, 1],
  [{ dimensions: 12 }, 5],
  [{ dimensions: 12, maxTerms: 700, weighting: "tfidf" }, 3],
  [{ dimensions: 12, boilerplate: "keep", minFrequency: 4, stopWords: ["harbour"], tolerance: 1e-9 }, 3],
])("with %j in %i partitions, the model and the neighbours are an index's", async (options, cores) => {
  const [found, expected] = [await distributed(FILES, options, cores), await local(FILES, options)];
  expect(found.space.terms.map(({ borrowed: [word] }) => word)).toEqual(expected.words);
  expectSameValues(found.report.singularValues, expected.info.singularValues, options.tolerance && 1e-9);
  expect(neighboursIn(found.vectors)).toEqual(neighboursIn(expected.vectors));
  expect(found.report.boilerplate?.documents).toBe(expected.report.boilerplate?.documents);
  expect(found.report.warnings.length).toBe(expected.report.warnings.length);
});

test("that corpus has boilerplate, a quoted text, a site's name and foreign function words", async () => {
  const words = (await distributed(FILES, { dimensions: 2 })).space.terms.map(({ borrowed: [word] }) => word);
  expect(["office", "lighthouse", "gazette", "nicht"].filter((word) => words.includes(word))).toEqual([
    "lighthouse",
  ]);
});

test("the language is that of the whole corpus", async () => {
  const nouns = "Hund Garten Wagen Haus Brief Wald Kinder Schule Wasser Fenster Straße".split(" ");
  const text = (i) =>
    `Der ${nouns[i % 11]} steht nicht mehr vor dem ${nouns[i % 7]}, weil wir ihn gestern zum ${nouns[i % 5]} gebracht haben.`;
  const files = { "a.jsonl": jsonLines(range(60).map((i) => ({ id: i, text: text(i) }))) };
  const [found, expected] = [
    await distributed(files, { dimensions: 4 }),
    await local(files, { dimensions: 4 }),
  ];
  expect(found.report.language).toBe("de");
  expectSameValues(found.report.singularValues, expected.info.singularValues);
});

test.each([
  ["Deerwester's nine titles", NINE, { ...PLAIN_COUNTS, dimensions: 9 }],
  ["copies of them", range(40).map((i) => ({ id: `d${i}`, text: NINE[i % 4].text })), { dimensions: 8 }],
  ["fewer documents than terms", records.slice(2, 22), { dimensions: 50 }],
  ["copies of those", range(200).map((i) => ({ ...records[2 + (i % 20)], id: `d${i}` })), { dimensions: 50 }],
])("%s have an index's rank and values", async (_, documents, options) => {
  const files = { "a.jsonl": jsonLines(documents) };
  expectSameValues(
    (await distributed(files, options)).report.singularValues,
    (await local(files, options)).info.singularValues,
  );
});

test("ids that are guessed or made from the content are an index's, repeats too", async () => {
  const texts = range(300).map((i) => NINE[i % 9].text);
  for (const documents of [
    texts.map((text) => ({ text })),
    texts.map((text, i) => ({ url: `u${i % 7}`, text })),
  ]) {
    const files = { "a.jsonl": jsonLines(documents) };
    const [found, expected] = [
      await distributed(files, { dimensions: 3 }),
      await local(files, { dimensions: 3 }),
    ];
    expect([...found.vectors.keys()].sort()).toEqual([...expected.vectors.keys()].sort());
    for (const [id, vector] of expected.vectors) expect(found.vectors.get(id)[0]).toBeCloseTo(vector[0], 4);
  }
});

test.each([
  [
    "INVALID_INPUT",
    /b\.jsonl, line 251: not valid JSON/,
    { ...FILES, "b.jsonl": `${FILES["b.jsonl"]}{"id": oops}` },
  ],
  [
    "DUPLICATE_ID",
    /a\.jsonl, line 3 and in \/c\.jsonl, line 1/,
    { ...FILES, "c.jsonl": jsonLines([records[2]]) },
  ],
  ["INVALID_INPUT", /README\.md is not JSON Lines/, { ...FILES, "README.md": "# The corpus" }],
  ["EMPTY_CORPUS", /no documents in corpus/, { "a.jsonl": "\n\n" }],
  ["EMPTY_CORPUS", /no word is in 2 or more/, { "a.jsonl": jsonLines([NINE[0], NINE[6]]) }],
])("%s: %s", async (code, message, files) => {
  await expect(distributed(files)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test("a streamed product is Aᵀ · A · X, however the rows are cut and gathered", () => {
  const a = fromRows(range(90).map((i) => range(11).map((j) => ((i * j) % 4 === 1 ? Math.sin(i + j) : 0))));
  const x = fromRows(range(11).map((i) => range(DOUBLE.width).map((j) => Math.cos(i * j))));
  const expected = multiply(transpose(a), multiply(a, x)).values;
  for (const [room, slab] of [
    [12, 40],
    [50, 7],
    [1000, 1000],
  ]) {
    const product = new StreamedGram(11, DOUBLE, room);
    product.multiply([csrFromDense(a)], x.values);
    const found = product.multiply(slabsOf(csrFromDense(a), slab), x.values);
    expect(Math.max(...found.map((value, at) => Math.abs(value - expected[at])))).toBeLessThan(1e-12);
  }
});
