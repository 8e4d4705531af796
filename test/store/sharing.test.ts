import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { bin, bytesIn, latentJson, root, scratch } from "../support/cli.js";
import { ids, indexOf, jsonLines, NINE, openIndex, subjectDocuments } from "../support/corpora.js";

const FORMAT_1 = join(root, "test/fixtures/release-0.1.0/index.sqlite");

describe("an index that is open follows its file", () => {
  const REPLACEMENTS = {
    "built again": (folder) => {
      rmSync(join(folder, "latent.db"));
      latentJson(folder, ["index", "many.jsonl"]);
    },
    "replaced by a move": (folder) => renameSync(join(folder, "other.db"), join(folder, "latent.db")),
    "restored by a copy": (folder) => copyFileSync(join(folder, "other.db"), join(folder, "latent.db")),
  };

  test.each(Object.keys(REPLACEMENTS))("when it is %s", async (how) => {
    const folder = scratch({ "nine.jsonl": jsonLines(NINE), "many.jsonl": jsonLines(subjectDocuments(900)) });
    latentJson(folder, ["index", "many.jsonl", "--db", "other.db"]);
    latentJson(folder, ["index", "nine.jsonl"]);
    const [index, idle] = [
      await openIndex(join(folder, "latent.db")),
      await openIndex(join(folder, "latent.db")),
    ];
    latentJson(folder, ["remove", "c1"]);
    expect([index.info().documents, idle.info().documents]).toEqual([8, 8]);
    REPLACEMENTS[how](folder);
    expect(latentJson(folder, ["check"]).documents).toBe(900);
    expect([index.info().documents, (await index.check()).documents]).toEqual([900, 900]);
  });

  test("when a copy that differs only in its metadata is put in its place", async () => {
    const folder = scratch();
    const tagged = (tag) => NINE.map((document) => ({ ...document, tag }));
    const index = await indexOf(tagged("old"), {}, join(folder, "a.db"));
    (await indexOf(tagged("new"), {}, join(folder, "b.db"))).close();
    expect(index.search("graph", { where: "tag=new" }).hits).toEqual([]);
    copyFileSync(join(folder, "b.db"), join(folder, "a.db"));
    expect(ids(index.search("graph", { where: "tag=new" }))).toContain("m2");
  });
});

/** The superuser is bound by a file's mode only without these capabilities. */
const BOUND =
  process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : ["env"];
const bound = (cwd, ...command) =>
  spawnSync(BOUND[0], [...BOUND.slice(1), ...command], { cwd, encoding: "utf8" });

describe.skipIf(bound(".", "true").status !== 0)("permissions", () => {
  const run = (folder, ...args) => bound(folder, process.execPath, bin, ...args, "--db", "a.db");
  const succeeds = { status: 0, stdout: expect.stringMatching(/\w/) };

  test.each([1, 2])(
    "a search of a read-only file of format %i leaves nothing that blocks a write",
    async (format) => {
      const folder = scratch();
      if (format === 1) copyFileSync(FORMAT_1, join(folder, "a.db"));
      else (await indexOf(subjectDocuments(30), {}, join(folder, "a.db"))).close();
      chmodSync(join(folder, "a.db"), 0o400);
      expect(run(folder, "search", "ship")).toMatchObject(succeeds);
      expect(run(folder, "refit")).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/can write to/),
      });
      expect(readdirSync(folder)).toEqual(["a.db"]);
      chmodSync(join(folder, "a.db"), 0o600);
      expect(run(folder, "refit")).toMatchObject(succeeds);
    },
  );

  test("a read-only log that another program has left blocks no write", () => {
    const folder = scratch();
    copyFileSync(FORMAT_1, join(folder, "a.db"));
    writeFileSync(join(folder, "a.db-wal"), "", { mode: 0o400 });
    writeFileSync(join(folder, "a.db-shm"), new Uint8Array(32768), { mode: 0o400 });
    expect(run(folder, "refit")).toMatchObject(succeeds);
  });

  test.each(["at rest", "left in write-ahead mode", "of format 1"])(
    "an index %s can be searched where nothing can be written",
    async (kind) => {
      const folder = scratch();
      const path = join(folder, "a.db");
      if (kind === "of format 1") copyFileSync(FORMAT_1, path);
      else (await indexOf(subjectDocuments(30), {}, path)).close();
      if (kind === "left in write-ahead mode") writeFileSync(path, readFileSync(path).fill(2, 18, 20));
      const before = readFileSync(path);
      chmodSync(path, 0o400);
      chmodSync(folder, 0o500);
      const result = run(folder, "search", "ship");
      chmodSync(folder, 0o700);
      expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining("1. ") });
      expect([readdirSync(folder), readFileSync(path).equals(before)]).toEqual([["a.db"], true]);
    },
  );

  test("--prune drops the records of a file that may no longer be read", () => {
    const folder = scratch({ "nine.jsonl": jsonLines(NINE) });
    run(folder, "index", "nine.jsonl");
    chmodSync(join(folder, "nine.jsonl"), 0);
    expect(run(folder, "index", "nine.jsonl").status).toBe(1);
    expect(run(folder, "index", "nine.jsonl", "--prune").stdout).toContain("9 removed");
  });
});

test("during a large first build, the index reads as empty in the same process", async () => {
  const path = join(scratch(), "a.db");
  const [index, other] = [await openIndex(path), await openIndex(path)];
  const seen = new Set();
  // More than SQLite's cache holds, so that it has to lock the file.
  const documents = subjectDocuments(600).map((document) => ({ ...document, padding: "x".repeat(200_000) }));
  const onProgress = () => seen.add(index.search("ship").hits.length + other.info().documents);
  await index.add(documents, { onProgress });
  expect([[...seen], other.info().documents]).toEqual([[0], 600]);
});

describe("an edit while another process reads", () => {
  const withWord = (word) => [{ id: "edited", text: `harbour ${word}` }];
  const READER = `
    const db = new (require("better-sqlite3${process.versions.node.startsWith("20.") ? "" : "-13"}"))(process.argv[1]);
    db.exec("BEGIN; SELECT count(*) FROM documents");
    console.log("reading");
    setTimeout(() => db.exec("COMMIT"), Number(process.argv[2]));
    setInterval(() => {}, 1000);`;

  /** Starts a program that reads for a while, and then keeps the file open. */
  async function startReader(path, milliseconds) {
    const child = spawn(process.execPath, ["-e", READER, path, String(milliseconds)], { cwd: root });
    onTestFinished(() => void child.kill());
    await once(child.stdout, "data");
    return child;
  }

  test("leaves no old text, if the read began before it", async () => {
    const folder = scratch();
    const index = await indexOf([...subjectDocuments(100), ...withWord("quokka")], {}, join(folder, "a.db"));
    await startReader(index.path, 6000);
    expect((await index.add(withWord("wombat"))).warnings).toEqual([]);
    expect(bytesIn(folder)).not.toContain("quokka");
  });

  test("leaves no old text if the read began during it, and says so if it cannot be sure", async () => {
    const folder = scratch();
    const index = await indexOf([...subjectDocuments(100), ...withWord("quokka")], {}, join(folder, "a.db"));
    let reader;
    async function* documents() {
      // A whole batch starts the write.
      yield* subjectDocuments(256);
      await vi.waitFor(() => expect(existsSync(`${index.path}-wal`)).toBe(true), 10_000);
      reader = await startReader(index.path, 1000);
      yield* withWord("wombat");
    }
    expect((await index.add(documents())).warnings).toEqual([expect.stringContaining("`refit()`")]);
    expect(bytesIn(folder)).not.toContain("quokka");
    reader.kill();
    await once(reader, "exit");
    expect([(await index.refit()).warnings, readdirSync(folder)]).toEqual([[], ["a.db"]]);
  });

  test("does not wait for a long computation, which answers for one version", async () => {
    const folder = scratch();
    const index = await indexOf(
      [...subjectDocuments(1100), ...withWord("quokka")],
      {},
      join(folder, "latent.db"),
    );
    const before = await index.related({ limit: 1 });
    let report;
    const onProgress = () => (report ??= latentJson(folder, ["index", "-"], jsonLines(withWord("wombat"))));
    expect(await index.related({ limit: 1, onProgress })).toEqual(before);
    expect(report).toMatchObject({ updated: 1, warnings: [] });
    expect(bytesIn(folder)).not.toContain("quokka");
  });
});
