import { chmodSync, symlinkSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { listSource } from "../../src/sources/listing.js";
import { scratch } from "../support/cli.js";

const tree = (...names: string[]) => scratch(Object.fromEntries(names.map((name) => [name, "x"])));

async function names(root: string, input = "", exclude: string[] = [], index?: string) {
  const { files } = await listSource(join(root, input), { exclude, index });
  return files.map(({ path }) => relative(root, path));
}

test("a walk takes documents, and accounts for the rest", async () => {
  const root = tree(
    "b.MD",
    "a/c.pdf",
    "d.csv",
    "e.jsonl.gz",
    "f.png",
    "g.doc",
    ".h.md",
    ".git/i.md",
    "node_modules/j.md",
    "~$k.docx",
  );
  symlinkSync(root, join(root, "loop"));
  const listing = await listSource(root, { exclude: [] });
  expect(await names(root)).toEqual(["a/c.pdf", "b.MD"]);
  expect(listing).toMatchObject({ kind: "folder", key: root, dataFiles: 2, otherFiles: 1 });
  expect(listing.skipped.map(({ source }) => relative(root, source)).sort()).toEqual(["g.doc", "loop"]);
});

test(".gitignore files count from the repository down, unless they ignore the named folder", async () => {
  const root = scratch({
    ".git/HEAD": "",
    ".gitignore": "*.txt\r\nbuild/\n",
    "docs/.gitignore": "!keep.txt",
    ...Object.fromEntries(
      ["docs/keep.txt", "docs/drop.txt", "docs/build/a.md", "build/b.md"].map((name) => [name, "x"]),
    ),
  });
  expect(await names(root)).toEqual(["docs/keep.txt"]);
  expect(await names(root, "docs")).toEqual(["docs/keep.txt"]);
  expect(await names(root, "build")).toEqual(["build/b.md"]);
  expect(await names(root, "docs/*.txt")).toEqual(["docs/drop.txt", "docs/keep.txt"]);
});

test.each([
  ["drafts", ["a.md", "b.txt"]],
  ["drafts/", ["a.md", "b.txt"]],
  ["drafts/**", ["a.md", "b.txt", "old (1)/drafts/d.md"]],
  ["./notes/drafts", ["a.md", "b.txt", "old (1)/drafts/d.md"]],
  ["old (1)", ["a.md", "b.txt", "drafts/c.md"]],
  ["*.{md,log}", ["b.txt"]],
])("--exclude %s", async (pattern, kept) => {
  const all = ["a.md", "b.txt", "drafts/c.md", "old (1)/drafts/d.md"];
  const root = join(tree(...all.map((name) => `notes/${name}`)), "notes");
  expect(await names(root, "", [pattern])).toEqual(kept);
});

test("the index and excluded files are left out, also when a shell names them", async () => {
  const root = tree("a.md", "index.txt", "index.txt-wal");
  const index = join(root, "index.txt");
  expect(await names(root, "*.{md,txt,txt-wal}", [], index)).toEqual(["a.md"]);
  expect(await names(root, "index.txt-wal", [], index)).toEqual([]);
  expect(await names(root, "a.md", ["*.md"])).toEqual([]);
});

test("a glob takes the data files whose extension it names", async () => {
  const root = tree("a.csv", "b.md", "c.py", "in/d.csv", "in/e.md");
  expect(await names(root, "*.{csv,py}")).toEqual(["a.csv", "c.py"]);
  expect(await names(root, "**/*.csv")).toEqual(["a.csv", "in/d.csv"]);
  expect(await names(root, "*")).toEqual(["b.md", "in/e.md"]);
  expect(await listSource(relative("", join(root, "*.csv")), { exclude: [] })).toMatchObject({
    kind: "glob",
    key: join(root, "*.csv"),
    files: [{ kind: "records", size: 1 }],
  });
});

test("what exists is never a pattern", async () => {
  const root = tree("[ab].md", "a.md", "[x] (y)/c.md");
  expect(await names(root, "[ab].md")).toEqual(["[ab].md"]);
  expect(await names(root, "[x] (y)/*.md")).toEqual(["[x] (y)/c.md"]);
});

test("a named link is listed by its real path, and the stamp follows the file", async () => {
  const root = tree("a.md");
  symlinkSync(join(root, "a.md"), join(root, "link.md"));
  const list = () => listSource(join(root, "link.md"), { exclude: [] });
  const before = await list();
  expect(before).toMatchObject({ kind: "file", key: join(root, "a.md") });
  expect(await list()).toEqual(before);
  utimesSync(join(root, "a.md"), 1, 1);
  expect((await list()).files[0].stamp).not.toBe(before.files[0].stamp);
});

test.each(["gone", "*.pdf", "gone/*.md"])("%s is unreadable", async (input) => {
  await expect(names(tree("a.md"), input)).rejects.toMatchObject({ code: "UNREADABLE" });
});

// Permissions do not bind the superuser.
test.skipIf(!process.getuid?.())("a subfolder that cannot be read is reported", async () => {
  const root = tree("a.md", "locked/b.md");
  chmodSync(join(root, "locked"), 0);
  const listing = await listSource(root, { exclude: [] });
  chmodSync(join(root, "locked"), 0o700);
  expect(listing).toMatchObject({ files: [{}], unreadable: [{ source: join(root, "locked") }] });
});
