import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { latent, latentJson, scratch, shell, writeFiles } from "../support/cli.js";

const NOTES = {
  "notes/a.txt": "Green tea",
  "notes/b.txt": "Coffee beans",
  "notes/deep/c.txt": "Cocoa beans",
};
const indexed = (folder, ...flags) => Object.keys(latentJson(folder, ["related", ...flags]).related);

/** Runs the command that the one warning of a run advises. */
function follow(folder, { warnings }) {
  expect(warnings).toEqual([expect.stringMatching(/: latent remove /)]);
  const { status, stderr } = shell(folder, /: (latent remove .*)$/s.exec(warnings[0])[1]);
  expect(status, stderr).toBe(0);
}

describe("following the advice on a lost source leaves just the live documents", () => {
  test.each(["", "sub", "notes/deep"])("after the index has moved, from the folder '%s'", (cwd) => {
    const folder = scratch(NOTES);
    latentJson(folder, ["index", "notes"]);
    mkdirSync(join(folder, "sub"));
    renameSync(join(folder, "latent.db"), join(folder, "sub/latent.db"));
    const db = ["--db", join(folder, "sub/latent.db")];
    follow(join(folder, cwd), latentJson(join(folder, cwd), ["index", join(folder, "notes"), ...db]));
    expect(indexed(folder, ...db)).toEqual(["../notes/a.txt", "../notes/b.txt", "../notes/deep/c.txt"]);
  });

  test("after the index has moved up, so that the lost source's folder holds the live one", () => {
    const folder = scratch(NOTES);
    latentJson(join(folder, "notes"), ["index", "."]);
    renameSync(join(folder, "notes/latent.db"), join(folder, "latent.db"));
    follow(folder, latentJson(folder, ["index", "notes"]));
    expect(indexed(folder)).toEqual(Object.keys(NOTES));
  });

  test.each([
    ["a folder", (name) => [name]],
    ["a glob", (name) => [`${name}/**/*.txt`]],
    ["files that a shell named", (name) => ["a.txt", "b.txt", "deep/c.txt"].map((file) => `${name}/${file}`)],
  ])("after the renaming of %s, whatever it was called", (_, inputs) => {
    const folder = scratch(NOTES);
    const old = `it's [old] $HOME "x"`;
    renameSync(join(folder, "notes"), join(folder, old));
    latentJson(folder, ["index", ...inputs(old)]);
    renameSync(join(folder, old), join(folder, "notes"));
    follow(folder, latentJson(folder, ["index", ...inputs("notes")]));
    expect(indexed(folder)).toEqual(Object.keys(NOTES));
  });
});

test.each([
  ["a folder", "notes", ["store/a.txt", "store/deep/c.txt"]],
  ["a file in it", "notes/a.txt", ["notes/deep/c.txt", "notes/deep/store.txt"]],
])("%s that has become a link to its new place is indexed once, and as before", (_, old, expected) => {
  const folder = scratch(NOTES);
  latentJson(folder, ["index", "notes", "--exclude", "b.txt"]);
  const place = join(folder, old === "notes" ? "store" : "notes/deep/store.txt");
  renameSync(join(folder, old), place);
  symlinkSync(place, join(folder, old));
  expect(latentJson(folder, ["index", "notes"]).warnings).toEqual([]);
  expect(indexed(folder)).toEqual(expected);
});

test("removing a source's folder takes what other sources have in it", () => {
  const folder = scratch({ ...NOTES, "notes/r.csv": "id,text\n1,rye\n", "d.txt": "Barley" });
  latentJson(folder, ["index", "notes", "notes/r.csv", "d.txt"]);
  latentJson(folder, ["remove", "--source", "notes", "--source", "notes/deep"]);
  expect([indexed(folder), latentJson(folder, ["info"]).sources]).toEqual([["d.txt"], ["d.txt"]]);
});

test("a source that could be one of two is refused, and each path that the error offers means one", () => {
  const folder = scratch({ ...NOTES, "sub/notes/d.txt": "Barley" });
  const db = ["--db", "sub/latent.db"];
  for (const [choice, left] of [
    [0, ["notes/d.txt"]],
    [1, ["../notes/a.txt", "../notes/b.txt", "../notes/deep/c.txt"]],
  ] as const) {
    latentJson(folder, ["index", "notes", "sub/notes", ...db]);
    const { status, stderr } = latent(folder, ["remove", "--source", "notes", ...db]);
    expect(status).toBe(1);
    shell(folder, `latent remove --source ${stderr.match(/"[^"]+"/g)[choice]} ${db.join(" ")}`);
    expect(indexed(folder, ...db)).toEqual(left);
  }
});

test("a source can be removed as info lists it, but the working directory is never taken for the index's folder", () => {
  const folder = scratch({ ...NOTES, "away/x": "" });
  latentJson(folder, ["index", "notes"]);
  const remove = (source) =>
    latent(join(folder, "away"), ["remove", "--source", source, "--db", "../latent.db"]);
  expect([remove(".").status, indexed(folder).length]).toEqual([1, 3]);
  expect([remove(latentJson(folder, ["info"]).sources[0]).status, indexed(folder).length]).toEqual([0, 0]);
});

test("removing a folder above the index takes only what lies in it", () => {
  const folder = scratch({ "a/notes/x.txt": "Tea", "other/y.txt": "Coffee", "a/b/z.txt": "Cocoa" });
  const cwd = join(folder, "a/b");
  latentJson(cwd, ["index", "../notes", "../../other", "z.txt"]);
  latentJson(cwd, ["remove", "--source", ".."]);
  expect(indexed(cwd)).toEqual(["../../other/y.txt"]);
});

test.each([
  ["", "./notes/a.txt"],
  ["notes/deep", "../a.txt"],
  ["", "link/a.txt"],
])(
  "in '%s', show, similar and remove all take %s, also through a link to the index and with a prefix",
  (cwd, path) => {
    const folder = scratch({ ...NOTES, "links/x": "" });
    latentJson(folder, ["index", "notes", "--prefix", "n:"]);
    symlinkSync("notes", join(folder, "link"));
    symlinkSync("../latent.db", join(folder, "links/index.db"));
    const run = (...args) => latentJson(join(folder, cwd), [...args, "--db", join(folder, "links/index.db")]);
    expect(run("show", path).id).toBe("n:notes/a.txt");
    expect(run("similar", path)).toEqual(run("similar", "n:notes/a.txt"));
    expect(run("remove", path, "n:notes/a.txt").removed).toBe(1);
    expect(indexed(folder)).toEqual(["n:notes/b.txt", "n:notes/deep/c.txt"]);
  },
);

test("a file of records is removed with --source, as the error advises", () => {
  const folder = scratch({ ...NOTES, "r.csv": "id,text\n1,rye\n" });
  latentJson(folder, ["index", "notes", "r.csv"]);
  expect(latent(folder, ["remove", "r.csv"]).stderr).toContain("--source");
  expect(latentJson(folder, ["remove", "--source", "r.csv"]).removed).toBe(1);
});

describe("a subfolder that has become empty", () => {
  test.each(["notes", "notes/**/*.txt", "notes/deep/*.txt"])(
    "keeps its documents in %s, until --prune",
    (source) => {
      const folder = scratch({ ...NOTES, "notes/deep/more/d.txt": "Barley" });
      const { documents } = latentJson(folder, ["index", source]);
      rmSync(join(folder, "notes/deep"), { recursive: true });
      writeFiles(folder, { "notes/deep/.DS_Store": "" });
      expect(latentJson(folder, ["index", source])).toMatchObject({
        documents,
        warnings: [expect.stringMatching(/^notes\/deep.*--prune/)],
      });
      expect(latentJson(folder, ["index", source, "--prune"]).warnings).toEqual([]);
      expect(indexed(folder).filter((id) => id.includes("deep"))).toEqual([]);
    },
  );

  test("does not keep a file that has moved out of it", () => {
    const folder = scratch(NOTES);
    latentJson(folder, ["index", "notes"]);
    renameSync(join(folder, "notes/deep/c.txt"), join(folder, "notes/c.txt"));
    expect(latentJson(folder, ["index", "notes"])).toMatchObject({ added: 1, removed: 1, warnings: [] });
  });
});

describe("--exclude", () => {
  test.each([[["notes"]], [["notes/*.txt"]], [["notes/a.txt", "notes/b.txt"]], [["notes/b.txt"]]])(
    "on %s wins over a file that was once named, on later runs too",
    (inputs) => {
      const folder = scratch(NOTES);
      latentJson(folder, ["index", "notes/a.txt", "notes/b.txt"]);
      expect(latentJson(folder, ["index", ...inputs, "--exclude", "b.txt"]).warnings).toEqual([]);
      expect(indexed(folder)).not.toContain("notes/b.txt");
      latentJson(folder, ["index", ...inputs]);
      expect(indexed(folder)).not.toContain("notes/b.txt");
      expect(latentJson(folder, ["info"]).sources).not.toContain("notes/b.txt");
      latentJson(folder, ["index", ...inputs, "--exclude", ""]);
      expect(indexed(folder)).toContain("notes/b.txt");
    },
  );

  test("can leave a source with nothing", () => {
    const folder = scratch(NOTES);
    latentJson(folder, ["index", "notes"]);
    expect(latentJson(folder, ["index", "notes", "--exclude", "*.txt"])).toMatchObject({ removed: 3 });
  });

  test("takes out a source that it matches", () => {
    const folder = scratch(NOTES);
    latentJson(folder, ["index", "notes", "notes/deep", "notes/deep/*.txt"]);
    expect(latentJson(folder, ["index", "notes", "--exclude", "deep"]).warnings).toEqual([]);
    expect(latentJson(folder, ["info"])).toMatchObject({ documents: 2, sources: ["notes"] });
  });

  test("names another source that keeps a file in, where it then works", () => {
    const folder = scratch(NOTES);
    latentJson(folder, ["index", "notes", "notes/deep"]);
    const [warning] = latentJson(folder, ["index", "notes", "--exclude", "c.txt"]).warnings;
    latentJson(folder, ["index", /the source (\S+)/.exec(warning)[1], "--exclude", "c.txt"]);
    expect(indexed(folder)).toEqual(["notes/a.txt", "notes/b.txt"]);
  });
});

test.each(["notes", "notes/b.txt"])(
  "--prune on %s drops the old text of a file that cannot be read",
  (input) => {
    const folder = scratch(NOTES);
    latentJson(folder, ["index", "notes"]);
    writeFiles(folder, { "notes/b.txt": Uint8Array.from({ length: 4000 }, (_, i) => (i * i) % 251) });
    expect(latentJson(folder, ["index", "notes"]).skipped[0].reason).toContain("--prune");
    expect(latentJson(folder, ["index", input, "--prune"])).toMatchObject({
      removed: 1,
      skipped: [{ source: "notes/b.txt" }],
    });
    expect(indexed(folder)).toEqual(["notes/a.txt", "notes/deep/c.txt"]);
  },
);

test.runIf(process.platform === "linux")("a name that is not UTF-8 is given as the cause", () => {
  const folder = scratch(NOTES);
  writeFileSync(Buffer.from(join(folder, "notes/caf\xe9.txt"), "latin1"), "Coffee");
  expect(latentJson(folder, ["index", "notes"]).skipped).toMatchObject([
    { reason: expect.stringContaining("UTF-8") },
  ]);
});
