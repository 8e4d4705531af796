import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { Lister } from "../../src/sources/listing.js";
import { scratch, writeFiles } from "../support/cli.js";

const git = (folder, ...args) => spawnSync("git", ["-C", folder, ...args], { encoding: "utf8" });
const walked = (root, input = "") =>
  new Lister().list(join(root, input), { mayBeEmpty: true }).files.map(({ path }) => relative(root, path));
const listedByGit = (root, ...paths) =>
  git(root, "ls-files", "-z", "--others", "--exclude-standard", ...paths)
    .stdout.split("\0")
    .filter((name) => /\.(md|txt)$/i.test(name))
    .sort();

function repository(files = {}) {
  const root = scratch(files);
  git(root, "init");
  return root;
}

describe.skipIf(git(".", "--version").error)("a walk agrees with git", () => {
  const FOLDERS = ["", "a/", "Build/", "a/b/", "a/b/a/", "a/build/", "[x] y/", "[x] y/b/"];
  const FILES = ["n.md", "Notes.md", "k.txt", "#x.md"];
  const PATTERNS =
    String.raw`*.md *.MD *.txt n.md notes.md /n.md a a/ /a b/ a/b a/* a/** **/b **/b/*.md build/ Build
    a/**/k.txt * */ [kn].* ?.md \#x.md #x.md */b/ b/a/ *y/ a/b/a/n.md`.split(/\s+/);

  test("on random rules at every depth, from the root, from a subfolder and through a glob", () => {
    const random = uniformStream(1);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const rule = () => (random() < 0.4 ? "!" : "") + pick(PATTERNS);
    const root = repository(
      Object.fromEntries(FOLDERS.flatMap((at) => FILES.map((name) => [at + name, "x"]))),
    );
    for (let trial = 0; trial < 120; trial++) {
      const places = [".git/info/exclude", ...FOLDERS.map((at) => `${at}.gitignore`)];
      const rules = Object.fromEntries(
        places.map((at) => [
          at,
          Array.from({ length: pick([0, 0, 1, 2, 3]) }, rule).join(pick(["\n", " \r\n"])),
        ]),
      );
      writeFiles(root, rules);
      const [all, inA] = [listedByGit(root), listedByGit(root, "a")];
      expect(walked(root), JSON.stringify(rules)).toEqual(all);
      expect(walked(root, "**/*.{md,txt}"), JSON.stringify(rules)).toEqual(all);
      if (inA.length > 0) expect(walked(root, "a"), JSON.stringify(rules)).toEqual(inA);
    }
  });

  test.each(["true", "false"])("on letter case, with core.ignoreCase %s", (setting) => {
    const root = repository({ ".gitignore": "notes.md", "Notes.md": "x", "other.md": "x" });
    git(root, "config", "core.ignoreCase", setting);
    expect(walked(root)).toEqual(listedByGit(root));
    expect(walked(root).includes("Notes.md")).toBe(setting === "false");
  });

  test("on the user's own list of patterns", () => {
    vi.stubEnv("XDG_CONFIG_HOME", scratch({ "git/ignore": "private.md" }));
    onTestFinished(() => void vi.unstubAllEnvs());
    const root = repository({ "private.md": "x", "other.md": "x" });
    expect([walked(root), listedByGit(root)]).toEqual([["other.md"], ["other.md"]]);
  });

  test("on a repository inside another, which has its own rules", () => {
    const root = repository({ ".gitignore": "*.txt", "inner/a.txt": "x" });
    git(join(root, "inner"), "init");
    expect([walked(root), listedByGit(join(root, "inner"))]).toEqual([["inner/a.txt"], ["a.txt"]]);
    rmSync(join(root, "inner/.git"), { recursive: true });
    expect(walked(root)).toEqual([]);
  });
});
