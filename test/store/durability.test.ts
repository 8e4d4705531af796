import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { LatentIndex } from "../../src/index.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { bin, latent, latentJson, scratch } from "../support/cli.js";
import { indexOf, jsonLines, NINE, ON_THIS_THREAD, subjectDocuments } from "../support/corpora.js";

const MANY = 4000;
const padded = (count) =>
  subjectDocuments(count).map((document) => ({ ...document, text: `${document.text} `.repeat(12) }));

/** A folder with a small index, old.db, and a corpus to add to it. */
function setUp() {
  const folder = scratch({ "nine.jsonl": jsonLines(NINE), "many.jsonl": jsonLines(padded(MANY)) });
  latentJson(folder, ["index", "nine.jsonl", "--db", "old.db"]);
  return folder;
}

/** The documents of an index that passes its check; 0 if there is no index yet. */
async function documentsIn(path) {
  const index = await LatentIndex.open(path);
  try {
    return (await index.check()).documents;
  } finally {
    index.close();
  }
}

test.each([
  ["an update", 9],
  ["a first build", 0],
])("%s that is killed at any moment leaves the old index or the new", async (_, old) => {
  const folder = setUp();
  const start = (name) => {
    if (old > 0) copyFileSync(join(folder, "old.db"), join(folder, name));
    const child = spawn(process.execPath, [bin, "index", "many.jsonl", "--db", name], {
      cwd: folder,
      stdio: "ignore",
    });
    return { child, exit: once(child, "exit") };
  };
  const began = performance.now();
  await start("whole.db").exit;
  const length = performance.now() - began;
  const outcomes = new Set([await documentsIn(join(folder, "whole.db"))]);
  for (let moment = 0; moment < 16; moment++) {
    const { child, exit } = start(`${moment}.db`);
    await setTimeout((length * moment) / 14);
    child.kill("SIGKILL");
    await exit;
    outcomes.add(await documentsIn(join(folder, `${moment}.db`)));
  }
  expect(outcomes).toEqual(new Set([old, old + MANY]));
  expect(latentJson(folder, ["index", "many.jsonl", "--db", "7.db"]).documents).toBe(old + MANY);
});

test.skipIf(process.platform === "win32")(
  "a disk that fills at any point leaves the old index or the new",
  async () => {
    const folder = setUp();
    const outcomes = new Set();
    for (const blocks of [100, 600, 2000, 5000, 8000, 10_000, 12_000, 16_000, 100_000]) {
      for (const old of [0, 9]) {
        const name = `${blocks}-${old}.db`;
        if (old > 0) copyFileSync(join(folder, "old.db"), join(folder, name));
        // A limit on the size of files makes writes fail as they do on a full disk.
        const command = [
          "-c",
          `ulimit -f ${blocks}; exec "$@"`,
          "sh",
          process.execPath,
          bin,
          "index",
          "many.jsonl",
          "--db",
          name,
        ];
        const { status, stderr } = spawnSync("sh", command, { cwd: folder, encoding: "utf8" });
        expect(await documentsIn(join(folder, name)), name).toBe(status === 0 ? old + MANY : old);
        if (status !== 0) expect(stderr).toMatch(/^error: .*disk/);
        outcomes.add(status);
      }
    }
    expect(outcomes).toEqual(new Set([0, 1]));
  },
);

test("another process keeps answering during a write", async () => {
  const folder = scratch();
  const index = await indexOf(NINE, {}, join(folder, "latent.db"), ON_THIS_THREAD);
  const seen = {};
  const onProgress = ({ phase }) =>
    (seen[phase] ??= latentJson(folder, ["search", "minors ship", "--mode", "keyword"]).hits.length);
  await index.add(padded(MANY), { onProgress });
  expect(seen).toEqual({ reading: 2, decomposing: 2, saving: 2 });
});

test("a damaged file is reported, never searched wrongly", async () => {
  const folder = scratch();
  const ask = (index) =>
    JSON.stringify([
      index.search("ship oven", { where: "year>2002", explain: true }),
      index.similar("sea-3"),
      index.terms("comet"),
    ]);
  const sound = await indexOf(subjectDocuments(500), {}, join(folder, "sound.db"));
  const expected = ask(sound);
  sound.close();
  const [bytes, random] = [readFileSync(join(folder, "sound.db")), uniformStream(1)];
  const used = [...bytes.keys()].filter((at) => at > 100 && bytes[at] !== 0);
  let reported = 0;
  for (let trial = 0; trial < 150; trial++) {
    const [copy, at, path] = [
      Buffer.from(bytes),
      used[Math.floor(random() * used.length)],
      join(folder, `${trial}.db`),
    ];
    copy[at] ^= 1 << (trial % 8);
    writeFileSync(
      path,
      trial % 10 === 0
        ? bytes.subarray(0, at)
        : trial % 10 === 1
          ? copy.fill(0, at, Math.min(copy.length, at + 4096))
          : copy,
    );
    let index;
    try {
      index = await LatentIndex.open(path);
      expect(ask(index)).toBe(expected);
      await index.check();
    } catch (error) {
      expect(error.code, error.message).toBe("INDEX_DAMAGED");
      reported++;
    }
    index?.close();
  }
  expect(reported).toBeGreaterThan(120);
});

test.each([
  ["a stored --exclude", '["drafts"]'],
  ["a file's stamp", ".md14:"],
  ["a document's kind", "line"],
  ["a column's name", "options TEXT"],
])("a flipped bit in %s fails the check", (_, stored) => {
  const folder = scratch({ "notes/a.md": "Green tea leaf", "notes/drafts/b.md": "Secret" });
  latentJson(folder, ["index", "notes", "--exclude", "drafts"]);
  const bytes = readFileSync(join(folder, "latent.db"));
  bytes[bytes.indexOf(stored, stored.endsWith("TEXT") ? 0 : 16384) + 3] ^= 1;
  writeFileSync(join(folder, "latent.db"), bytes);
  expect(latent(folder, ["check"])).toMatchObject({ status: 1, stderr: expect.stringMatching(/damaged/) });
  if (stored !== "line") expect(latent(folder, ["index", "notes"]).stderr).toMatch(/damaged/);
});

test("a file that is not an index is never written to", () => {
  const folder = scratch({
    "nine.jsonl": jsonLines(NINE),
    "text.db": "my notes\n".repeat(99),
    "one.db": "x",
  });
  new Database(join(folder, "other.db")).exec("CREATE TABLE mine (x)").close();
  latentJson(folder, ["index", "nine.jsonl", "--db", "newer.db"]);
  new Database(join(folder, "newer.db")).exec("PRAGMA user_version = 99").close();
  const contents = () =>
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "latin1")]);
  const before = contents();
  for (const name of ["text.db", "one.db", "other.db", "newer.db"]) {
    for (const command of [
      ["index", "nine.jsonl"],
      ["search", "graph"],
    ]) {
      const message = name === "newer.db" ? /format 99.*Upgrade/ : /not a Latent index/;
      expect(latent(folder, [...command, "--db", name])).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(message),
      });
    }
  }
  expect(contents()).toEqual(before);
});

test.skipIf(process.platform === "win32")(
  "an index is private to its owner, and an empty file counts as new",
  () => {
    const folder = scratch({ "nine.jsonl": jsonLines(NINE), "empty.db": "" });
    for (const name of ["new.db", "empty.db"]) {
      expect(latentJson(folder, ["index", "nine.jsonl", "--db", name]).added).toBe(9);
      expect([statSync(join(folder, name)).mode & 0o777, existsSync(join(folder, `${name}-wal`))]).toEqual([
        0o600,
        false,
      ]);
    }
  },
);
