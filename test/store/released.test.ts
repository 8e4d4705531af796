import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { latentJson, root, scratch } from "../support/cli.js";
import { ids, openIndex } from "../support/corpora.js";

const RELEASE = join(root, "test/fixtures/release-0.1.0");
const expected = JSON.parse(readFileSync(join(RELEASE, "expected.json"), "utf8"));

/** The value, with each number allowed to differ by rounding. */
const about = (value) =>
  JSON.parse(JSON.stringify(value), (_, item) => (typeof item === "number" ? expect.closeTo(item, 5) : item));

async function releasedIndex() {
  const folder = scratch();
  cpSync(RELEASE, folder, { recursive: true });
  return { folder, index: await openIndex(join(folder, "index.sqlite")) };
}

function expectWhole(index) {
  expect(index.check().ok).toBe(true);
  expect(expected.documents.map(({ id }) => index.show(id))).toEqual(expected.documents);
  for (const [word, hits] of Object.entries(expected.keyword))
    expect(index.search(word, { mode: "keyword" }).hits.map(({ id, line }) => ({ id, line }))).toEqual(hits);
  for (const [text, vector] of Object.entries(expected.vectors))
    expect(index.project(text).vector).toEqual(about(vector));
}

test("an index of format 1 opens whole, and reading it changes no byte", async () => {
  const { index } = await releasedIndex();
  expect(index.info()).toMatchObject(expected.info);
  expectWhole(index);
  index.close();
  expect(readFileSync(index.path).equals(readFileSync(join(RELEASE, "index.sqlite")))).toBe(true);
});

test("an index of format 1 takes writes, with the options that its sources were read with", async () => {
  const { folder, index } = await releasedIndex();
  expect(await index.sync([join(folder, "notes"), join(folder, "papers.csv")])).toMatchObject({
    ...{ added: 0, updated: 0, removed: 0, unchanged: 27 },
    warnings: [],
  });
  expectWhole(index);
  expect(index.info()).toMatchObject({ ...expected.info, formatVersion: 2 });
  await index.add([{ id: "later", text: "A narwhal beside the ship" }]);
  expect(ids(index.search("narwhal"))[0]).toBe("later");
  expect(await index.refit()).toMatchObject({ documents: 46, dimensions: 6 });
  expect(index.check().ok).toBe(true);
});

test.each([
  ["pca", "iris.csv"],
  ["fa", "decathlon.csv"],
])("a model that %s saved gives the same results", (command, table) => {
  expect(
    latentJson(RELEASE, [command, join(root, "corpora/tables", table), "--model", `${command}.json`]),
  ).toMatchObject(about(expected[command]));
});
