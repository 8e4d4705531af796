import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as library from "../src/index.js";
import { root, scratch } from "./support/cli.js";
import { indexOf, NINE, openIndex } from "./support/corpora.js";

const TABLE = join(root, "corpora/tables/USArrests.csv");
const ROWS = Array.from({ length: 30 }, (_, i) => [i, i + (i % 3), i + (i % 5), i + (i % 7)]);

type Call = (index: library.LatentIndex, options) => unknown;

describe.each<[string, Call]>([
  ["open", (_, options) => library.LatentIndex.open(":memory:", options).then((index) => index.close())],
  ["add", (index, options) => index.add(NINE, options)],
  ["sync", (index, options) => index.sync(scratch({ "a.txt": "trees" }), options)],
  ["remove", (index, options) => index.remove("c1", options)],
  ["what to remove", (index, options) => index.remove({ ids: ["c1"], ...options })],
  ["refit", (index, options) => index.refit(options)],
  ["search", (index, options) => index.search("trees", options)],
  ["rank", (index, options) => index.rank("trees", options)],
  ["show", (index, options) => index.show("c1", options)],
  ["values", (index, options) => index.values("id", options)],
  ["similar", (index, options) => index.similar("c1", options)],
  ["what to be similar to", (index, options) => index.similar({ text: "trees", ...options })],
  ["related", (index, options) => index.related(options)],
  ["terms", (index, options) => index.terms("trees", options)],
  ["topics", (index, options) => index.topics(options)],
  ["compareTopics", (index, options) => index.compareTopics([2], options)],
  ["termsBy", (index, options) => index.termsBy("id", options)],
  ["duplicates", (index, options) => index.duplicates(options)],
  ["classify", (index, options) => index.classify("id", options)],
  [
    "score",
    async (index, options) => {
      await index.add(NINE.map((one, n) => ({ ...one, metadata: { n } })));
      return index.score("n", options);
    },
  ],
  ["compare", (index, options) => index.compare(["graph", "trees"], options)],
  ["termsOf", (index, options) => index.termsOf("c1", options)],
  ["editTopics", (index, options) => index.editTopics({ keep: true }, options)],
  ["what to edit", (index, options) => index.editTopics({ keep: true, ...options })],
  ["topicShares", (index, options) => index.topicShares("c1", options)],
  ["map", (index, options) => index.map(options)],
  ["export", (index, options) => index.export("terms", join(scratch(), "a.csv"), options)],
  ["truncatedSvd", (_, options) => library.truncatedSvd(ROWS, { dimensions: 1, ...options })],
  ["pca", (_, options) => library.pca(ROWS, options)],
  ["applyPca", async (_, options) => library.applyPca((await library.pca(ROWS)).model, ROWS, options)],
  ["factorAnalysis", (_, options) => library.factorAnalysis(ROWS, options)],
  [
    "applyFactors",
    async (_, options) => library.applyFactors((await library.factorAnalysis(ROWS)).model, ROWS, options),
  ],
  ["pcaFile", (_, options) => library.pcaFile(TABLE, options)],
  ["factorAnalysisFile", (_, options) => library.factorAnalysisFile(TABLE, options)],
  ["svdFile", (_, options) => library.svdFile(TABLE, { dimensions: 1, ...options })],
])("%s", (_, call) => {
  test("refuses an unknown option, unless it is undefined", async () => {
    const index = await indexOf(NINE);
    await expect((async () => call(index, { k: 2 }))()).rejects.toMatchObject({
      code: "INVALID_OPTION",
      option: "k",
    });
    await call(index, { k: undefined });
  });
});

test.each<[string | undefined, Call]>([
  ["dimensions", (index) => index.refit({ dimensions: 0 })],
  ["text", (index) => index.sync(TABLE, { text: ["none"] })],
  ["format", (index) => index.sync(TABLE, { format: "none" })],
  ["where", (index) => index.search("trees", { where: "none" })],
  ["by", (index) => index.topics({ by: "none" })],
  ["precision", () => library.truncatedSvd(ROWS, { dimensions: 1, precision: "none" })],
  ["label", () => library.pcaFile(TABLE, { label: "none" })],
  ["exclude", () => library.pca(ROWS, { exclude: ["none"] })],
  [undefined, (index) => index.show("my `limit` note")],
])("an error carries the name of its option: %s", async (option, call) => {
  const failure = (async () => call(await indexOf(NINE), {}))();
  await expect(failure).rejects.toMatchObject({ name: "LatentError", option });
});

test("a lone string is a list of one", async () => {
  const folder = scratch({ "a.txt": "Green tea", "drafts/b.txt": "Secret" });
  expect((await (await openIndex()).sync(folder, { exclude: "drafts" })).added).toBe(1);
});

test("columns of data in memory are chosen as those of a file are", async () => {
  const expected = await library.pca(
    ROWS.map((cells) => cells.slice(1)),
    { variables: ["b", "c", "d"] },
  );
  for (const choice of [{ exclude: ["a"] }, { columns: ["b", "c", "d"] }])
    expect(await library.pca(ROWS, { variables: ["a", "b", "c", "d"], ...choice })).toEqual(expected);
  await expect(library.pca(ROWS, { columns: [] })).rejects.toThrow(/no column left/);
});

test.each([library.pcaFile, library.factorAnalysisFile])("%o writes a report", async (analyse) => {
  const report = join(scratch(), "report.html");
  await analyse(TABLE, { report });
  expect(readFileSync(report, "utf8")).toMatch(/USArrests[^]*<svg/);
});

test("an index with no documents answers a condition and a breakdown", async () => {
  const index = await openIndex();
  expect(index.search("trees", { where: "year>1" }).hits).toEqual([]);
  expect(await index.topics({ by: "year", count: 3 })).toMatchObject({ topics: [], warnings: [] });
});
