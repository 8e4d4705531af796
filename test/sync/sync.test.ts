import { renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import * as documents from "../../src/sources/document.js";
import { Lister } from "../../src/sources/listing.js";
import { xlsx } from "../sources/support.js";
import { latent, latentJson, scratch, writeFiles } from "../support/cli.js";
import { ids, jsonLines, ON_THIS_THREAD, openIndex } from "../support/corpora.js";

const NOTES = {
  "notes/a.md": "# Tea\nGreen tea leaves",
  "notes/b.txt": "Coffee beans",
  "notes/deep/c.md": "Cocoa beans",
};
const counts = (added, updated, removed, unchanged) => ({ added, updated, removed, unchanged });

async function setUp(files = NOTES, options = {}) {
  const folder = scratch(files);
  const index = await openIndex(join(folder, "latent.db"), options);
  return {
    folder,
    index,
    sync: (names, options) =>
      index.sync(
        [names].flat().map((name) => join(folder, name)),
        options,
      ),
  };
}

test("a source is synchronised, unchanged files are not read, and other sources stay", async () => {
  const { folder, index, sync } = await setUp({ ...NOTES, "other/d.txt": "Barley" }, ON_THIS_THREAD);
  expect(await sync(["notes", "other"])).toMatchObject(counts(4, 0, 0, 0));
  writeFiles(folder, { "notes/a.md": "# Tea\nBlack tea", "notes/e.txt": "Chicory" });
  rmSync(join(folder, "notes/b.txt"));
  const read = vi.spyOn(documents, "readDocument");
  expect(await sync("notes")).toMatchObject({ ...counts(1, 1, 1, 1), documents: 4 });
  expect(read).toHaveBeenCalledTimes(2);
  read.mockRestore();
  expect(
    ["black", "green", "coffee", "barley"].map((word) => ids(index.search(word, { mode: "keyword" }))),
  ).toEqual([["notes/a.md"], [], [], ["other/d.txt"]]);
});

test("ids depend on neither the working directory nor the place of the whole", () => {
  const folder = scratch(
    Object.fromEntries(Object.entries(NOTES).map(([name, text]) => [`home/${name}`, text])),
  );
  latentJson(join(folder, "home"), ["index", "notes"]);
  expect(
    latentJson(join(folder, "home/notes/deep"), ["index", "..", "--db", "../../latent.db"]),
  ).toMatchObject(counts(0, 0, 0, 3));
  renameSync(join(folder, "home"), join(folder, "moved"));
  expect(latentJson(folder, ["index", "moved/notes/", "--db", "moved/latent.db"])).toMatchObject(
    counts(0, 0, 0, 3),
  );
});

test("a missing source is an error, and an emptied one removes nothing without prune", async () => {
  const { folder, index, sync } = await setUp({ ...NOTES, "r.jsonl": jsonLines([{ id: "r", text: "rye" }]) });
  await sync(["notes", "r.jsonl"]);
  rmSync(join(folder, "notes"), { recursive: true });
  await expect(sync("notes", { prune: true })).rejects.toMatchObject({ code: "UNREADABLE" });
  writeFiles(folder, { "notes/.keep": "", "r.jsonl": "" });
  expect(await sync(["notes", "r.jsonl"])).toMatchObject({
    removed: 0,
    warnings: Array(2).fill(expect.stringContaining("`prune`")),
  });
  expect(await sync(["notes", "r.jsonl"], { prune: true })).toMatchObject({ removed: 4 });
  expect(index.info().sources).not.toContain("notes");
});

test("a subfolder that cannot be read removes nothing without prune", async () => {
  const { folder, sync } = await setUp(NOTES, ON_THIS_THREAD);
  await sync("notes");
  const listing = new Lister().list(join(folder, "notes"));
  const unreadable = [{ source: join(folder, "notes/deep"), reason: "Permission denied." }];
  const list = vi
    .spyOn(Lister.prototype, "list")
    .mockReturnValue({ ...listing, files: listing.files.slice(0, 2), unreadable });
  expect(await sync("notes")).toMatchObject({ removed: 0, skipped: [{ source: "notes/deep" }] });
  expect(await sync("notes", { prune: true })).toMatchObject({ removed: 1 });
  list.mockRestore();
});

test("a file that can no longer be read is named on every run, and its earlier version stays", async () => {
  const { folder, index, sync } = await setUp(NOTES, ON_THIS_THREAD);
  await sync("notes");
  writeFiles(folder, {
    "notes/b.txt": Uint8Array.from({ length: 4000 }, (_, i) => (i * i) % 251),
    "notes/bad.pdf": "no PDF",
  });
  for (let run = 0; run < 2; run++) {
    expect(await sync("notes")).toMatchObject({
      removed: 0,
      skipped: [{ source: "notes/b.txt" }, { source: "notes/bad.pdf" }],
    });
  }
  expect(ids(index.search("coffee"))[0]).toBe("notes/b.txt");
});

test("a file that two sources reach is one document, which stays while either lists it", async () => {
  const { sync } = await setUp();
  expect(await sync(["notes", "notes/deep"])).toMatchObject(counts(3, 0, 0, 0));
  expect(await sync("notes/**/*.md")).toMatchObject(counts(0, 0, 0, 2));
  expect(await sync("notes", { exclude: ["deep", "b.txt"] })).toMatchObject(counts(0, 0, 1, 1));
  expect(await sync("notes", { exclude: ["other"] })).toMatchObject(counts(0, 0, 0, 1));
  expect(await sync("notes", { exclude: [""] })).toMatchObject(counts(1, 0, 0, 2));
});

test("the same id in two tables is an error that names both and the way out", async () => {
  const table = (word) => `id,text\n1,${word}\n2,${word}\n3,${word}\n`;
  const { index, sync } = await setUp({ "a.csv": table("apple"), "b.csv": table("banana") });
  await sync("a.csv");
  await expect(sync("b.csv")).rejects.toMatchObject({
    code: "DUPLICATE_ID",
    message: expect.stringMatching(/a\.csv.*b\.csv, line 2.*`prefix/),
  });
  await expect(index.add([{ id: "1", text: "cherry" }])).rejects.toMatchObject({ code: "DUPLICATE_ID" });
  await sync("b.csv", { prefix: "b:" });
  expect(await sync(["a.csv", "b.csv"])).toMatchObject(counts(0, 0, 0, 6));
  expect([index.show("1").text, index.show("b:1").text]).toEqual(["apple", "banana"]);
});

test("records keep their identity when they move between files, or have no id", async () => {
  const [x, y, z] = ["x", "y", "z"].map((id) => ({ id, text: `word ${id}` }));
  const { folder, sync } = await setUp({
    "a.jsonl": jsonLines([x]),
    "b.jsonl": jsonLines([y, z]),
    "c.csv": "text,n\nsame,1\nsame,2\nother,3\n",
  });
  await sync(["*.jsonl", "c.csv"]);
  writeFiles(folder, {
    "a.jsonl": jsonLines([y]),
    "b.jsonl": jsonLines([x, z]),
    "c.csv": "text,n\nnew,0\nsame,1\nsame,2\n",
  });
  expect(await sync(["*.jsonl", "c.csv"])).toMatchObject(counts(1, 0, 1, 5));
});

test("a subfolder that becomes a link is skipped, and stays", async () => {
  const { folder, sync } = await setUp();
  await sync("notes");
  renameSync(join(folder, "notes/deep"), join(folder, "store"));
  symlinkSync(join(folder, "store"), join(folder, "notes/deep"));
  expect(await sync("notes")).toMatchObject({ removed: 0, skipped: [{ source: "notes/deep" }] });
});

test("a source that has gone is pointed out, and pruning its folder removes it", async () => {
  const { folder, sync } = await setUp();
  await sync(["notes/a.md", "notes/b.txt"]);
  rmSync(join(folder, "notes/b.txt"));
  expect(await sync("notes")).toMatchObject({
    removed: 0,
    warnings: [expect.stringMatching(/^notes\/b.txt is no longer there/)],
  });
  expect(await sync("notes", { prune: true })).toMatchObject({ removed: 1, warnings: [] });
});

test("another sheet replaces the first only when asked to", async () => {
  const { sync } = await setUp({
    "a.xlsx": xlsx({
      One: [
        ["id", "text"],
        ["a", "apple"],
      ],
      Two: [
        ["id", "text"],
        ["b", "banana"],
      ],
    }),
  });
  await sync("a.xlsx");
  await expect(sync("a.xlsx", { sheet: "Two" })).rejects.toMatchObject({ code: "AMBIGUOUS_INPUT" });
  expect(await sync("a.xlsx", { sheet: "Two", prune: true })).toMatchObject(counts(1, 0, 1, 0));
});

test("a file can be named by its path, and standard input removed as a source", () => {
  const folder = scratch(NOTES);
  latentJson(folder, ["index", "notes", "-"], "a lemur");
  expect(latentJson(join(folder, "notes"), ["show", "./b.txt", "--db", "../latent.db"]).id).toBe(
    "notes/b.txt",
  );
  expect(latentJson(folder, ["info"]).sources).toEqual(["notes", "-"]);
  expect(latentJson(folder, ["remove", "--source", "-"])).toMatchObject({ removed: 1, documents: 3 });
});

test("standard input never removes", () => {
  const folder = scratch();
  latentJson(
    folder,
    ["index", "-"],
    jsonLines([
      { id: "a", text: "one" },
      { id: "b", text: "two" },
    ]),
  );
  expect(
    latentJson(folder, ["index", "-", "--prune"], jsonLines([{ id: "a", text: "three" }])),
  ).toMatchObject({ updated: 1, documents: 2 });
});

test("a source can be removed, even after it has gone; a removed id returns with its source", async () => {
  const { folder, index, sync } = await setUp();
  await sync("notes");
  await index.remove("notes/a.md");
  expect(await sync("notes")).toMatchObject(counts(1, 0, 0, 2));
  await expect(index.remove(["notes/a.md", "nope"])).rejects.toMatchObject({ code: "UNKNOWN_ID" });
  rmSync(join(folder, "notes"), { recursive: true });
  expect(await index.remove({ sources: [join(folder, "notes/deep")] })).toMatchObject({ removed: 1 });
  expect(await index.remove({ sources: [join(folder, "notes")] })).toMatchObject({
    removed: 2,
    documents: 0,
  });
});

test("a long file is one hit, at the line of its best passage, and one whole among neighbours", async () => {
  const lines = Array.from({ length: 600 }, (_, i) =>
    i === 411 ? "The quokka is a small marsupial." : `Line ${i} is about beans and tea.`,
  );
  const { index, sync } = await setUp({
    ...NOTES,
    "notes/long.txt": lines.join("\n"),
    "notes/twin.md": lines.join("\n"),
  });
  await sync("notes");
  expect(index.info().passages).toBeGreaterThan(20);
  expect(index.search("quokka").hits[0]).toMatchObject({
    line: 412,
    snippet: expect.stringContaining("quokka"),
  });
  expect(ids(index.search("beans")).filter((id) => id === "notes/long.txt")).toHaveLength(1);
  expect((await index.related()).related["notes/long.txt"][0]).toEqual({
    id: "notes/twin.md",
    title: "twin",
    score: expect.closeTo(1, 1),
  });
  expect(index.similar("notes/long.txt").hits[0].id).toBe("notes/twin.md");
});

test("encodings that show only late in a file are read right, or refused", () => {
  const [head, tail] = ["BMW builds cars. ".repeat(320_000), "Guénon"];
  const folder = scratch({ "utf8.txt": head + tail, "legacy.txt": Buffer.from(head + tail, "latin1") });
  latentJson(folder, ["index", "utf8.txt"]);
  expect(latentJson(folder, ["search", "guenon"]).hits[0].snippet).toContain(tail);
  const { status, stderr } = latent(folder, ["index", "legacy.txt", "--db", "legacy.db"]);
  const outcome =
    status === 0 ? latentJson(folder, ["search", "guenon", "--db", "legacy.db"]).hits[0].snippet : stderr;
  expect(outcome).toMatch(/Guénon|--encoding/);
});
