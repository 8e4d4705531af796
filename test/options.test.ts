import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as library from "../src/index.js";
import { root, scratch } from "./support/cli.js";
import { indexOf, NINE } from "./support/corpora.js";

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
  ["similar", (index, options) => index.similar("c1", options)],
  ["related", (index, options) => index.related(options)],
  ["terms", (index, options) => index.terms("trees", options)],
  ["topics", (index, options) => index.topics(options)],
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

test.each([
  [{ dimensions: 0 }, "dimensions"],
  [{ weighting: "heavy" }, "weighting"],
  [{ minFrequency: 1.5 }, "minFrequency"],
])("the error for %j carries the option's name", async (options, option) => {
  await expect(indexOf(NINE, options)).rejects.toMatchObject({ code: "INVALID_OPTION", option });
});
