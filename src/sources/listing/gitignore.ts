// What git ignores. The `ignore` package matches the patterns of one file; this says which files count, and in what order.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { comparable, upwards } from "../../paths.js";
import { unreadable } from "../bytes.js";

/** The patterns of one file, and the folder that they start at, with a separator at its end. */
interface Layer {
  readonly prefix: string;
  readonly patterns: Ignore;
}

/** What holds in one folder. */
export interface Rules {
  /** From the nearest file to the furthest. The nearest that has a say decides. */
  readonly layers: readonly Layer[];
  readonly ignoreCase: boolean;
  readonly source: Gitignores;
}

interface Repository {
  readonly ignoreCase: boolean;
  /** Files of patterns that rank below every .gitignore, the lowest first. */
  readonly excludeFiles: readonly string[];
}

/** What git itself finds of the usual file systems. */
const IGNORES_CASE = ["darwin", "win32"].includes(process.platform);

/** Finds the rules of folders. It asks git about each repository once. */
export class Gitignores {
  readonly #repositories: Map<string, Repository> = new Map();

  /**
   * The rules that the folders above `root` in its repository have for it. With `lenient`, they lack the patterns
   * that would hide everything in `root`.
   */
  above(root: string, lenient: boolean): Rules {
    const folders = [...upwards(root)];
    const top = folders.findIndex((folder) => existsSync(join(folder, ".git")));
    let rules: Rules = { layers: [], ignoreCase: IGNORES_CASE, source: this };
    for (const folder of folders.slice(1, top + 1).reverse()) {
      const has = (name: string): boolean => existsSync(join(folder, name));
      rules = enter(rules, folder, has, lenient ? join(root, "anything") : undefined);
    }
    return rules;
  }

  repository(folder: string): Repository {
    if (!this.#repositories.has(folder)) this.#repositories.set(folder, askGit(folder));
    return this.#repositories.get(folder) as Repository;
  }
}

/** Git's settings for a repository; its defaults where git is not installed. */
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
 * The rules inside a folder, given those of its parent. A repository starts afresh. Patterns that would hide
 * `spared` are left out.
 */
export function enter(outer: Rules, folder: string, has: (name: string) => boolean, spared?: string): Rules {
  const repository = has(".git") ? outer.source.repository(folder) : undefined;
  const ignoreCase = repository?.ignoreCase ?? outer.ignoreCase;
  const matcher = (patterns: Parameters<Ignore["add"]>[0]): Ignore => ignore({ ignoreCase }).add(patterns);
  // `ignore` hides all that lies in a folder which its own patterns hide, even if a nearer file has let the folder in.
  const layers = (repository ? [] : outer.layers).map((layer) => {
    if (!verdict(layer, folder, true)?.ignored) return layer;
    const literal = insideOf(layer, folder).replace(/[\\*?[\] ]/g, "\\$&");
    return { ...layer, patterns: matcher(layer.patterns).add([`!/${literal}/`]) };
  });
  const prefix = join(folder, sep);
  const hidesSpared = (line: string): boolean =>
    spared !== undefined && verdict({ prefix, patterns: matcher(line) }, spared, false)?.ignored === true;
  for (const file of [
    ...(repository?.excludeFiles ?? []),
    ...(has(".gitignore") ? [`${prefix}.gitignore`] : []),
  ])
    layers.unshift({ prefix, patterns: matcher(linesOf(file).filter((line) => !hidesSpared(line))) });
  return { ...outer, layers, ignoreCase };
}

export function isIgnored({ layers }: Rules, path: string, isFolder: boolean): boolean {
  for (const layer of layers) {
    const said = verdict(layer, path, isFolder);
    if (said?.ignored || said?.unignored) return said.ignored;
  }
  return false;
}

function insideOf({ prefix }: Layer, path: string): string {
  return comparable(path.slice(prefix.length)).replaceAll(sep, "/");
}

function verdict(layer: Layer, path: string, isFolder: boolean): ReturnType<Ignore["test"]> | undefined {
  const inside = insideOf(layer, path);
  return ignore.isPathValid(inside) ? layer.patterns.test(isFolder ? `${inside}/` : inside) : undefined;
}

function linesOf(path: string): string[] {
  try {
    return statSync(path).isFile() ? comparable(readFileSync(path, "utf8")).split(/\r?\n/) : [];
  } catch (error) {
    throw unreadable(path, error);
  }
}
