// Decides which paths git ignores. The `ignore` package matches the patterns of one file, and this module
// decides which files apply and in what order.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { normalisedPath, pathAndAncestors } from "../../paths.js";
import { unreadable } from "../bytes.js";

/**
 * The patterns of one ignore file. `prefix` is the folder that they are relative to, with a trailing
 * separator.
 */
interface Layer {
  readonly prefix: string;
  readonly patterns: Ignore;
}

/** The gitignore rules that apply in one folder. */
export interface Rules {
  /** The ignore files, from the nearest to the furthest. The first that has a matching pattern decides. */
  readonly layers: readonly Layer[];
  readonly ignoreCase: boolean;
  readonly source: Gitignores;
}

interface Repository {
  readonly ignoreCase: boolean;
  /**
   * The ignore files that rank below every .gitignore, lowest first: `core.excludesFile` and
   * `.git/info/exclude`.
   */
  readonly excludeFiles: readonly string[];
}

/** The default for `core.ignoreCase`: what git itself detects on the usual file systems of macOS and Windows. */
const IGNORES_CASE = ["darwin", "win32"].includes(process.platform);

/** Finds the gitignore rules of folders. It asks git for each repository's settings only once. */
export class Gitignores {
  readonly #repositories: Map<string, Repository> = new Map();

  /**
   * Returns the rules that `root` inherits from the folders above it in its repository. With `lenient`, the
   * patterns that would hide everything in `root` are omitted.
   */
  inheritedRules(root: string, lenient: boolean): Rules {
    const folders = [...pathAndAncestors(root)];
    const top = folders.findIndex((folder) => existsSync(join(folder, ".git")));
    let rules: Rules = { layers: [], ignoreCase: IGNORES_CASE, source: this };
    for (const folder of folders.slice(1, top + 1).reverse()) {
      const has = (name: string): boolean => existsSync(join(folder, name));
      rules = rulesInside(rules, folder, has, lenient ? join(root, "anything") : undefined);
    }
    return rules;
  }

  repository(folder: string): Repository {
    if (!this.#repositories.has(folder)) this.#repositories.set(folder, askGit(folder));
    return this.#repositories.get(folder) as Repository;
  }
}

/** Asks git for a repository's ignore settings, and falls back on git's defaults if git is not installed. */
function askGit(folder: string): Repository {
  const git = (...args: string[]): string | undefined => {
    const { status, stdout } = spawnSync("git", ["-C", folder, ...args], { encoding: "utf8" });
    return status === 0 ? stdout.trimEnd() : undefined;
  };
  const settings = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  const files = [
    git("config", "--type=path", "core.excludesFile") ?? join(settings, "git/ignore"),
    git("rev-parse", "--git-path", "info/exclude") ?? ".git/info/exclude",
  ];
  return {
    ignoreCase: (git("config", "--type=bool", "core.ignoreCase") ?? String(IGNORES_CASE)) === "true",
    excludeFiles: files.map((file) => resolve(folder, file)).filter((file) => existsSync(file)),
  };
}

/**
 * Returns the rules inside a folder, given those of its parent. The root of a repository inherits none. `has`
 * tests whether the folder has an entry of a given name. Patterns that would hide the path `spared` are
 * omitted.
 */
export function rulesInside(
  outer: Rules,
  folder: string,
  has: (name: string) => boolean,
  spared?: string,
): Rules {
  const repository = has(".git") ? outer.source.repository(folder) : undefined;
  const ignoreCase = repository?.ignoreCase ?? outer.ignoreCase;
  const matcher = (patterns: Parameters<Ignore["add"]>[0]): Ignore => ignore({ ignoreCase }).add(patterns);
  // The `ignore` package hides everything in a folder that one ignore file hides, even if a nearer file has
  // re-included the folder. So a negated pattern for this folder is added to each file's patterns that hide
  // it.
  const layers = (repository ? [] : outer.layers).map((layer) => {
    if (!testLayer(layer, folder, true)?.ignored) return layer;
    const literal = relativePath(layer, folder).replace(/[\\*?[\] ]/g, "\\$&");
    return { ...layer, patterns: matcher(layer.patterns).add([`!/${literal}/`]) };
  });
  const prefix = join(folder, sep);
  const hidesSpared = (line: string): boolean =>
    spared !== undefined && testLayer({ prefix, patterns: matcher(line) }, spared, false)?.ignored === true;
  for (const file of [
    ...(repository?.excludeFiles ?? []),
    ...(has(".gitignore") ? [`${prefix}.gitignore`] : []),
  ])
    layers.unshift({ prefix, patterns: matcher(linesOf(file).filter((line) => !hidesSpared(line))) });
  return { ...outer, layers, ignoreCase };
}

export function isIgnored({ layers }: Rules, path: string, isFolder: boolean): boolean {
  for (const layer of layers) {
    const result = testLayer(layer, path, isFolder);
    if (result?.ignored || result?.unignored) return result.ignored;
  }
  return false;
}

function relativePath({ prefix }: Layer, path: string): string {
  return normalisedPath(path.slice(prefix.length)).replaceAll(sep, "/");
}

/** Tests a path against the patterns of one ignore file. Returns undefined if `ignore` cannot test that path. */
function testLayer(layer: Layer, path: string, isFolder: boolean): ReturnType<Ignore["test"]> | undefined {
  const inside = relativePath(layer, path);
  return ignore.isPathValid(inside) ? layer.patterns.test(isFolder ? `${inside}/` : inside) : undefined;
}

function linesOf(path: string): string[] {
  try {
    return statSync(path).isFile() ? normalisedPath(readFileSync(path, "utf8")).split(/\r?\n/) : [];
  } catch (error) {
    throw unreadable(path, error);
  }
}
