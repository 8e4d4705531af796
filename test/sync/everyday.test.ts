import { spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { bin, latent, latentJson, root, scratch, writeFiles } from "../support/cli.js";
import { ids, jsonLines, openIndex } from "../support/corpora.js";

const FILES = {
  "notes/a.md": "The ship left the harbour.",
  "notes/deep/b.md": "Bread needs an oven.",
  "notes/deep/c.md": "A comet passed.",
  "posts/p.md": "The tide turned.",
  "posts/skip.md": "A secret.",
  "papers.jsonl": jsonLines([{ key: "x", body: "A sailor sang." }]),
};

function indexed() {
  const folder = scratch(FILES);
  latentJson(folder, ["index", "notes"]);
  latentJson(folder, ["index", "posts/*.md", "--exclude", "skip.md"]);
  latentJson(folder, ["index", "papers.jsonl", "--id", "key", "--text", "body", "--prefix", "paper-"]);
  return folder;
}

describe("an index in a folder above", () => {
  test("is found by reading commands and a bare index, but not by those that write otherwise", () => {
    const inside = join(indexed(), "notes/deep");
    expect(latentJson(inside, ["search", "ship"]).hits[0]).toMatchObject({
      id: "notes/a.md",
      path: "../a.md",
    });
    expect(latentJson(inside, ["show", "b.md"]).id).toBe("notes/deep/b.md");
    expect(latentJson(inside, ["index"]).unchanged).toBe(5);
    for (const args of [
      ["remove", "b.md"],
      ["search", "ship", "--db", "latent.db"],
    ])
      expect(latent(inside, args).stderr).toContain("There is no index");
    expect(existsSync(join(inside, "latent.db"))).toBe(false);
    expect(latentJson(inside, ["index", "."]).documents).toBe(2);
  });

  test.skipIf(process.getuid?.() !== 0)("is refused if it is another user's", () => {
    const folder = indexed();
    chownSync(join(folder, "latent.db"), 4321, 4321);
    expect(latent(join(folder, "notes"), ["search", "ship"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/another user.*--db/),
    });
  });
});

describe("a bare index", () => {
  test("syncs every source with its own options, as info has said it would", () => {
    const folder = indexed();
    expect(latent(folder, ["info"]).stdout).toContain("the index matches its sources");
    writeFiles(folder, {
      "posts/q.md": "New.",
      "papers.jsonl": jsonLines([{ key: "x", body: "A walrus sang." }]),
    });
    rmSync(join(folder, "notes/deep/c.md"));
    expect(latentJson(folder, ["info"]).changes).toEqual({
      added: ["posts/q.md"],
      changed: ["papers.jsonl"],
      removed: ["notes/deep/c.md"],
    });
    expect(latent(folder, ["info"]).stdout).toMatch(/sources have changed: 1 new .*1 changed .*1 gone/);
    expect(latentJson(folder, ["index"])).toMatchObject({ added: 1, updated: 1, removed: 1, documents: 5 });
    expect(ids(latentJson(folder, ["search", "walrus secret", "--mode", "keyword"]))).toEqual(["paper-x"]);
    expect(latentJson(folder, ["info"]).changes).toBeUndefined();
  });

  test("keeps the documents of a source that has gone, until it is told to prune", () => {
    const folder = indexed();
    renameSync(join(folder, "notes"), join(folder, "elsewhere"));
    writeFiles(folder, { "posts/q.md": "New." });
    expect(latentJson(folder, ["index"])).toMatchObject({
      added: 1,
      removed: 0,
      warnings: [expect.stringContaining("notes is no longer there")],
    });
    expect(latentJson(folder, ["index", "--prune"])).toMatchObject({ removed: 3, warnings: [] });
  });

  test("needs an index with sources, and takes no option that is for one of them", () => {
    const empty = scratch();
    expect(latent(empty, ["index"]).status).not.toBe(0);
    expect(existsSync(join(empty, "latent.db"))).toBe(false);
    expect(latent(indexed(), ["index", "--prefix", "x"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--prefix needs"),
    });
  });

  test("a file that cannot be read is no news until it changes", () => {
    const folder = scratch({ ...FILES, "notes/scan.pdf": "no PDF" });
    latentJson(folder, ["index", "notes"]);
    expect(latentJson(folder, ["info"]).changes).toBeUndefined();
    writeFiles(folder, { "notes/scan.pdf": "still no PDF" });
    expect(latentJson(folder, ["info"]).changes.added).toEqual(["notes/scan.pdf"]);
  });
});

describe("watching", () => {
  const SOON = { timeout: 20_000, interval: 50 };

  test("follows bursts, renames, new and replaced folders and a mended error, and stops at Ctrl+C", async () => {
    const folder = indexed();
    const [, recipe] = /^latent (.*--watch)$/m.exec(readFileSync(join(root, "docs/updating.md"), "utf8"))!;
    const child = spawn(process.execPath, [bin, ...recipe.split(" "), "--json"], { cwd: folder });
    onTestFinished(() => void child.kill("SIGKILL"));
    const said = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) child[name].on("data", (text) => (said[name] += text));
    const index = await openIndex(join(folder, "latent.db"));
    const finds = (word: string) =>
      expect.poll(() => ids(index.search(word, { mode: "keyword", exact: true, limit: 99 })).sort(), SOON);
    await expect.poll(() => said.stderr, SOON).toContain("Watching");

    writeFiles(
      folder,
      Object.fromEntries(
        Array.from({ length: 50 }, (_, i) => [`notes/new/er/${i}.md`, `A walrus, number ${i}.`]),
      ),
    );
    await finds("walrus").toHaveLength(50);
    expect(said.stdout.trim().split("\n").length).toBeLessThan(6);
    writeFiles(folder, { "notes/new/er/0.md": "A narwhal." });
    await finds("narwhal").toEqual(["notes/new/er/0.md"]);
    renameSync(join(folder, "notes/deep"), join(folder, "notes/moved"));
    await finds("comet").toEqual(["notes/moved/c.md"]);

    writeFiles(folder, { "papers.jsonl": '{"key": "x", "body": "A puffin.\n' });
    await expect.poll(() => said.stderr, SOON).toMatch(/error: .*papers\.jsonl/);
    writeFiles(folder, { "notes/meanwhile.md": "A gannet." });
    await finds("gannet").toEqual(["notes/meanwhile.md"]);
    writeFiles(folder, { "papers.tmp": jsonLines([{ key: "x", body: "A puffin." }]) });
    renameSync(join(folder, "papers.tmp"), join(folder, "papers.jsonl"));
    await finds("puffin").toEqual(["paper-x"]);

    rmSync(join(folder, "notes"), { recursive: true });
    await expect.poll(() => said.stderr, SOON).toContain("no longer there");
    mkdirSync(join(folder, "notes"));
    writeFiles(folder, { "notes/back.md": "A walrus." });
    await finds("walrus").toEqual(["notes/back.md"]);

    child.kill("SIGINT");
    expect((await once(child, "exit"))[0]).toBe(0);
    expect(said.stderr.match(/error:/g)).toHaveLength(1);
  }, 90_000);

  test("does not sync for its own output, and takes up a source that another process adds", async () => {
    const folder = scratch({ ...FILES, "notes/said.txt": "Said:\n" });
    latentJson(folder, ["index", "notes"]);
    const log = openSync(join(folder, "notes/said.txt"), "a");
    const child = spawn(process.execPath, [bin, "index", "--watch"], {
      cwd: folder,
      stdio: ["ignore", log, log],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const said = () => readFileSync(join(folder, "notes/said.txt"), "utf8");
    await expect.poll(said, SOON).toContain("Watching");
    latentJson(folder, ["index", "posts"]);
    writeFiles(folder, { "posts/p.md": "A gannet." });
    await expect.poll(() => ids(latentJson(folder, ["search", "gannet"])), SOON).toContain("posts/p.md");
    await setTimeout(1500);
    expect(said().match(/unchanged/g)).toHaveLength(2);
  }, 60_000);

  test("in a program, ends when the index is closed, or at a failure that nobody hears of", async () => {
    const folder = indexed();
    const index = await openIndex(join(folder, "latent.db"));
    writeFiles(folder, { "papers.jsonl": "{" });
    await expect(index.watch()).rejects.toMatchObject({ code: "INVALID_INPUT" });
    writeFiles(folder, { "papers.jsonl": jsonLines([{ key: "y", body: "New." }]) });
    const reports: unknown[] = [];
    await index.watch({ onSync: (report) => (reports.push(report), index.close()) });
    expect(reports).toMatchObject([{ added: 1, removed: 1 }]);
  });
});
