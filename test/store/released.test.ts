import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { LatentError, LatentIndex } from "../../src/index.js";
import { Connection, formatVersion } from "../../src/store/connection.js";
import { transact } from "../../src/store/transaction.js";
import { latentJson, root, scratch } from "../support/cli.js";
import { ids, openIndex } from "../support/corpora.js";

vi.mock("../../src/store/transaction.js", { spy: true });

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

function expectWhole(index) {
  expect(index.check().ok).toBe(true);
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
    expectWhole(index);
    expect(index.search("te", { typing: true }).hits[0].id).toBe("notes/tea.md");
    expect(ids(index.search("drink", { mode: "keyword" }))).toEqual(["notes/tea.md"]);
    index.close();
  }
  expect([upgrades, formatOf(path)]).toEqual([1, 2]);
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
    import { LatentIndex } from ${JSON.stringify(join(root, "dist/index.js"))};
    import { Blocks } from ${JSON.stringify(join(root, "dist/store/blocks.js"))};
    const { put } = Blocks.prototype;
    Blocks.prototype.put = function (kind, ...others) {
      if (kind === "state") process.kill(process.pid, "SIGKILL");
      put.call(this, kind, ...others);
    };
    await LatentIndex.open("index.sqlite");`,
    ],
    { cwd: folder },
  );
  expect([signal, formatOf(join(folder, "index.sqlite"))]).toEqual(["SIGKILL", 1]);
  expectWhole(await openIndex(join(folder, "index.sqlite")));
});

test("an index of format 1 that cannot be written is read from an upgraded copy", async () => {
  const refusal = new LatentError("UNWRITABLE", "The file is read-only.");
  vi.mocked(transact).mockRejectedValueOnce(refusal);
  const { index } = await releasedIndex();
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
