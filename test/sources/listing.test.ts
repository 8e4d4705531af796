import { chmodSync, symlinkSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { Lister } from "../../src/sources/listing.js";
import { scratch } from "../support/cli.js";
import { codeOf } from "../support/corpora.js";

const tree = (...names: string[]) => scratch(Object.fromEntries(names.map((name) => [name, "x"])));

function names(root: string, input = "", exclude: string[] = [], index?: string) {
  const { files } = new Lister(index).list(join(root, input), { exclude });
  return files.map(({ path }) => relative(root, path));
}

test("a walk takes documents, and accounts for the rest", () => {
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
  const listing = new Lister().list(root);
  expect(names(root)).toEqual(["a/c.pdf", "b.MD"]);
  expect(listing).toMatchObject({ kind: "folder", key: root, dataFiles: 2, otherFiles: 1 });
  expect(listing.skipped.map(({ source }) => relative(root, source)).sort()).toEqual(["g.doc", "loop"]);
});

test(".gitignore files count from the repository down, unless they ignore the named folder", () => {
  const root = scratch({
    ".git/HEAD": "",
    ".gitignore": "*.txt\r\nbuild/\n",
    "docs/.gitignore": "!keep.txt",
    ...Object.fromEntries(
      ["docs/keep.txt", "docs/drop.txt", "docs/build/a.md", "build/b.md"].map((name) => [name, "x"]),
    ),
  });
  expect(names(root)).toEqual(["docs/keep.txt"]);
  expect(names(root, "docs")).toEqual(["docs/keep.txt"]);
  expect(names(root, "build")).toEqual(["build/b.md"]);
  expect(names(root, "docs/*.txt")).toEqual(["docs/keep.txt"]);
});

test.each([
  ["drafts", ["a.md", "b.txt"]],
  ["drafts/", ["a.md", "b.txt"]],
  ["drafts/**", ["a.md", "b.txt", "old (1)/drafts/d.md"]],
  ["./notes/drafts", ["a.md", "b.txt", "old (1)/drafts/d.md"]],
  ["old (1)", ["a.md", "b.txt", "drafts/c.md"]],
  ["*.{md,log}", ["b.txt"]],
])("--exclude %s", (pattern, kept) => {
  const all = ["a.md", "b.txt", "drafts/c.md", "old (1)/drafts/d.md"];
  const root = join(tree(...all.map((name) => `notes/${name}`)), "notes");
  expect(names(root, "", [pattern])).toEqual(kept);
});

test("the index and excluded files are left out, also when a shell names them", () => {
  const root = tree("a.md", "index.txt", "index.txt-wal");
  const index = join(root, "index.txt");
  expect(names(root, "*.{md,txt,txt-wal}", [], index)).toEqual(["a.md"]);
  expect(names(root, "index.txt-wal", [], index)).toEqual([]);
  expect(names(root, "a.md", ["*.md"])).toEqual([]);
});

test("a glob takes the data files whose extension it names", () => {
  const root = tree("a.csv", "b.md", "c.py", "in/d.csv", "in/e.md");
  expect(names(root, "*.{csv,py}")).toEqual(["a.csv", "c.py"]);
  expect(names(root, "**/*.csv")).toEqual(["a.csv", "in/d.csv"]);
  expect(names(root, "*")).toEqual(["b.md", "in/e.md"]);
  expect(new Lister().list(relative("", join(root, "*.csv")))).toMatchObject({
    kind: "glob",
    key: join(root, "*.csv"),
    files: [{ kind: "records", size: 1 }],
  });
});

test("a glob takes a file with no extension only if it spells the name", () => {
  const root = tree("home/id_rsa", "home/a.md", "home/in/README", "home/in/b.c++");
  expect(names(root, "home/**/*")).toEqual(["home/a.md"]);
  expect(names(root, "home/**/{id_*,*.md}")).toEqual(["home/a.md"]);
  expect(names(root, "home/**/readme*")).toEqual(["home/in/README"]);
  expect(names(root, "home/**/{README,*.c++}")).toEqual(["home/in/README", "home/in/b.c++"]);
});

test("a glob obeys .gitignore, and says so if that leaves nothing", () => {
  const root = scratch({ ".gitignore": "secret*", "a.md": "x", "secret.md": "x", "secret.txt": "x" });
  expect(names(root, "**/*.md")).toEqual(["a.md"]);
  expect(() => names(root, "*.txt")).toThrow(/\.gitignore/);
  expect(names(root, "secret.txt")).toEqual(["secret.txt"]);
});

test.each(["build/", "build/*", "build/**", "*"])(
  "a folder that %s hides is read when named, by the other rules",
  (rule) => {
    const root = scratch({
      ".git/HEAD": "",
      ".gitignore": `${rule}\nsecret.md`,
      "build/a.md": "x",
      "build/secret.md": "x",
    });
    expect(names(root, "build")).toEqual(["build/a.md"]);
  },
);

test("what exists is never a pattern", () => {
  const root = tree("[ab].md", "a.md", "[x] (y)/c.md");
  expect(names(root, "[ab].md")).toEqual(["[ab].md"]);
  expect(names(root, "[x] (y)/*.md")).toEqual(["[x] (y)/c.md"]);
});

test("a named link is listed by its real path, and the stamp follows the file", () => {
  const root = tree("a.md");
  symlinkSync(join(root, "a.md"), join(root, "link.md"));
  const list = () => new Lister().list(join(root, "link.md"));
  const before = list();
  expect(before).toMatchObject({ kind: "file", key: join(root, "a.md") });
  expect(list().files).toEqual(before.files);
  utimesSync(join(root, "a.md"), 1, 1);
  expect(list().files[0].stamp).not.toBe(before.files[0].stamp);
});

test.each(["gone", "*.pdf", "gone/*.md"])("%s is unreadable", (input) => {
  expect(codeOf(() => names(tree("a.md"), input))).toBe("UNREADABLE");
});

// Permissions do not bind the superuser.
test.skipIf(!process.getuid?.())("a subfolder that cannot be read is reported", () => {
  const root = tree("a.md", "locked/b.md");
  chmodSync(join(root, "locked"), 0);
  const listing = new Lister().list(root);
  chmodSync(join(root, "locked"), 0o700);
  expect(listing).toMatchObject({ files: [{}], unreadable: [{ source: join(root, "locked") }] });
});
