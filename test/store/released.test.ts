import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { LatentError, LatentIndex } from "../../src/index.js";
import { JobThread } from "../../src/jobs/job-thread.js";
import { Connection, formatVersion } from "../../src/store/connection.js";
import { latentJson, root, scratch } from "../support/cli.js";
import { ids, indexOf, openIndex } from "../support/corpora.js";

const formatOf = (path) => new Connection(path).use(formatVersion);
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

async function expectWhole(index) {
  expect((await index.check()).ok).toBe(true);
  expect(expected.documents.map(({ id }) => index.show(id))).toEqual(expected.documents);
  for (const [word, hits] of Object.entries(expected.keyword))
    expect(index.search(word, { mode: "keyword" }).hits.map(({ id, line }) => ({ id, line }))).toEqual(hits);
  const { documents, passages, vocabulary, entries, dimensions, settings, language, sources } = expected.info;
  expect(index.info()).toMatchObject({
    documents,
    passages,
    vocabulary,
    entries,
    dimensions,
    settings,
    language,
    sources,
  });
}

test("an index of format 1 is upgraded as it opens, whole, and without its sources", async () => {
  const path = join(scratch(), "index.sqlite");
  cpSync(join(RELEASE, "index.sqlite"), path);
  let upgrades = 0;
  for (let time = 0; time < 2; time++) {
    const index = await LatentIndex.open(path, { onUpgrade: () => upgrades++ });
    await expectWhole(index);
    expect(index.search("te", { typing: true }).hits[0].id).toBe("notes/tea.md");
    expect(ids(index.search("drink", { mode: "keyword" }))).toEqual(["notes/tea.md"]);
    index.close();
  }
  expect([upgrades, formatOf(path)]).toEqual([1, 3]);
});

test("a kill during the upgrade leaves format 1, which the next run upgrades", async () => {
  const folder = scratch();
  cpSync(RELEASE, folder, { recursive: true });
  const { signal } = spawnSync(
    process.execPath,
    [
      "--input-type=module",
      "-e",
      `
    import ${JSON.stringify(join(root, "dist/index.js"))};
    import { writeIndex } from ${JSON.stringify(join(root, "dist/sync/write.js"))};
    import { Blocks } from ${JSON.stringify(join(root, "dist/store/blocks.js"))};
    const { put } = Blocks.prototype;
    Blocks.prototype.put = function (kind, ...others) {
      if (kind === "state") process.kill(process.pid, "SIGKILL");
      put.call(this, kind, ...others);
    };
    await writeIndex({ path: "index.sqlite", forceRefit: false }, {}, () => {});`,
    ],
    { cwd: folder },
  );
  expect([signal, formatOf(join(folder, "index.sqlite"))]).toEqual(["SIGKILL", 1]);
  await expectWhole(await openIndex(join(folder, "index.sqlite")));
});

test("an index of format 1 that cannot be written is read from an upgraded copy", async () => {
  const refusal = new LatentError("UNWRITABLE", "The file is read-only.");
  vi.spyOn(JobThread.prototype, "run").mockRejectedValueOnce(refusal);
  const { index } = await releasedIndex();
  await expectWhole(index);
  index.close();
  expect(readFileSync(index.path).equals(readFileSync(join(RELEASE, "index.sqlite")))).toBe(true);
});

test("an index of format 1 takes writes, with the options that its sources were read with", async () => {
  const { folder, index } = await releasedIndex();
  expect(await index.sync([join(folder, "notes"), join(folder, "papers.csv")])).toMatchObject({
    ...{ added: 0, updated: 0, removed: 0, unchanged: 27 },
    warnings: [],
  });
  await expectWhole(index);
  await index.add([{ id: "later", text: "A narwhal beside the ship" }]);
  expect(ids(index.search("narwhal"))[0]).toBe("later");
  expect(await index.refit()).toMatchObject({ documents: 46, dimensions: 6 });
  expect((await index.check()).ok).toBe(true);
});

test.each([
  ["pca", "iris.csv"],
  ["fa", "decathlon.csv"],
])("a model that %s saved gives the same results", (command, table) => {
  expect(
    latentJson(RELEASE, [command, join(root, "corpora/tables", table), "--model", `${command}.json`]),
  ).toMatchObject(about(expected[command]));
});

describe("the files of release 0.2.0", () => {
  const FOLDER = join(root, "test/fixtures/release-0.2.0");
  const recorded = JSON.parse(readFileSync(join(FOLDER, "expected.json"), "utf8"));
  function copied() {
    const folder = scratch();
    cpSync(FOLDER, folder, { recursive: true });
    return folder;
  }

  test("its index opens whole, without its sources", async () => {
    const path = join(scratch(), "index.sqlite");
    cpSync(join(FOLDER, "index.sqlite"), path);
    const index = await openIndex(path);
    expect([(await index.check()).ok, formatOf(path)]).toEqual([true, 3]);
    expect(recorded.documents.map(({ id }) => index.show(id))).toEqual(recorded.documents);
    for (const [word, hits] of Object.entries(recorded.keyword))
      expect(index.search(word, { mode: "keyword", exact: true }).hits).toMatchObject(hits as object[]);
    const { documents, passages, dimensions, settings, language, sources } = recorded.info;
    expect(index.info()).toMatchObject({ documents, passages, dimensions, settings, language, sources });
  });

  test("its index takes writes, with the options that its sources were read with", async () => {
    const index = await openIndex(join(copied(), "index.sqlite"));
    expect(await index.sync()).toMatchObject({ added: 0, updated: 0, removed: 0, warnings: [] });
    await index.add([{ id: "later", text: "A narwhal beside the ship" }]);
    expect(ids(index.search("narwhal"))[0]).toBe("later");
    expect((await index.check()).documents).toBe(recorded.info.documents + 1);
  });

  test("its model places every word where it did, and can be borrowed", async () => {
    const model = await openIndex(join(copied(), "model.sqlite"));
    const { terms, singularValues, settings } = recorded.model.info;
    expect(model.info()).toMatchObject({ terms, singularValues, settings });
    const index = await indexOf(recorded.borrower.documents, { model: model.path });
    for (const [word, vector] of Object.entries(recorded.model.vectors))
      for (const one of [model, index]) expect(one.project(word).vector).toEqual(about(vector));
  });

  test("an index that borrows its model stays in that space", async () => {
    const index = await openIndex(join(copied(), "borrower.sqlite"));
    const { documents, info, semantic } = recorded.borrower;
    expect(documents.map(({ id }) => index.show(id))).toEqual(documents);
    expect(index.info()).toMatchObject({ singularValues: info.singularValues, borrowed: info.borrowed });
    for (const [word, hits] of Object.entries(semantic))
      expect(index.search(word, { mode: "semantic", limit: 1 }).hits).toMatchObject(about(hits));
  });
});

test("a search from the command upgrades an old index", () => {
  const folder = scratch();
  cpSync(RELEASE, folder, { recursive: true });
  expect(ids(latentJson(folder, ["search", "tea", "--db", "index.sqlite"]))[0]).toBe("notes/tea.md");
  expect(formatOf(join(folder, "index.sqlite"))).toBe(3);
});
