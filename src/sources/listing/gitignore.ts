import { existsSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { unreadable } from "../bytes.js";

/** The rules of one .gitignore file, and its folder with a separator at the end. */
export interface Gitignore {
  prefix: string;
  rules: Ignore;
}

export function readGitignore(folder: string): Gitignore {
  const path = join(folder, ".gitignore");
  try {
    return { prefix: join(folder, sep), rules: ignore().add(readFileSync(path, "utf8")) };
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** `files` runs from the nearest to the furthest, and the nearest that has a say decides. */
export function isIgnored(files: readonly Gitignore[], path: string, isFolder: boolean): boolean {
  for (const { prefix, rules } of files) {
    const inside = path.slice(prefix.length).replaceAll(sep, "/");
    if (!ignore.isPathValid(inside)) continue;
    const { ignored, unignored } = rules.test(isFolder ? `${inside}/` : inside);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/**
 * The .gitignore files above `root` in its repository. One that ignores everything in `root` is
 * left out: whoever names an ignored folder wants it read.
 */
export function inheritedGitignores(root: string): Gitignore[] {
  const above: string[] = [];
  for (let folder = root; !existsSync(join(folder, ".git")); folder = dirname(folder)) {
    if (dirname(folder) === folder) return [];
    above.push(dirname(folder));
  }
  return above
    .filter((folder) => existsSync(join(folder, ".gitignore")))
    .map(readGitignore)
    .filter((file) => !isIgnored([file], join(root, "anything"), false));
}
