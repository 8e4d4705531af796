import { type Dirent, readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { unreadable } from "../bytes.js";
import { formatOf, isDataFormat, unsupportedReason } from "../formats.js";
import { rulesInside, isIgnored, type Rules } from "./gitignore.js";
import type { Glob } from "./patterns.js";
import { type Listing, sourceFile } from "./types.js";

export interface WalkOptions {
  /** The gitignore rules that the root inherits from the folders above it. */
  rules: Rules;
  /** The paths of the index file and of SQLite's files beside it, which are never listed. */
  own: ReadonlySet<string>;
  glob?: Glob;
}

interface Folder {
  path: string;
  /** The folder's path relative to the root, ending in `/`. It is "" for the root. */
  inside: string;
  depth: number;
  /** The gitignore rules of the folder's parent. */
  rules: Rules;
  /**
   * The glob that the folder's entries must match. Undefined if the whole folder is wanted: the input is a
   * folder, or a glob without `**` matched this folder or one above it.
   */
  glob: Glob | undefined;
}

/**
 * Matches the names that a walk always skips: hidden files (`.git`), Office lock files (`~$report.docx`),
 * `node_modules`, and the `__MACOSX` folder that macOS adds to a zip file.
 */
const CLUTTER = /^(\.|~\$|node_modules$|__MACOSX$)/;
const SYMLINK_REASON = "Symbolic links are not followed. Name the link itself to index what it points to.";

/**
 * Returns true if a path is a folder that is empty apart from entries that a walk always skips, such as
 * hidden files. A mount point without its disk looks like this.
 */
export function isEmptyFolder(folder: string): boolean {
  try {
    return readdirSync(folder).every((name) => CLUTTER.test(name));
  } catch {
    return false;
  }
}

/**
 * Walks the folders under `listing.root` breadth first, and adds their files to `listing`. Returns true if
 * any file passed git's ignore rules. It uses synchronous file system calls, which are several times quicker
 * here.
 */
export function walk(listing: Listing, options: WalkOptions): boolean {
  const { root } = listing;
  const queue: Folder[] = [{ path: root, inside: "", depth: 1, rules: options.rules, glob: options.glob }];
  let admitted = false;

  function visit({ path: folder, inside, depth, rules: outer, glob }: Folder): void {
    const entries = readdirSync(folder, { withFileTypes: true });
    listing.folders.push(folder);
    const has = (name: string): boolean =>
      entries.some((entry) => entry.name === name && !entry.isSymbolicLink());
    const rules = rulesInside(outer, folder, has);
    const prefix = join(folder, sep);
    for (const entry of entries) {
      const path = prefix + entry.name;
      const relativePath = inside + entry.name;
      const isFolder = entry.isDirectory();
      if (CLUTTER.test(entry.name) || options.own.has(path)) continue;
      const ignored = isIgnored(rules, path, isFolder);
      admitted ||= !ignored && !isFolder;
      const matches = glob?.matches(relativePath) ?? true;
      if (!matches && !(isFolder && glob && depth < glob.depth)) continue;
      if (listing.excludes(path)) listing.excluded++;
      else if (ignored) listing.ignored++;
      else if (isFolder) {
        const below = matches && glob?.depth !== Infinity ? undefined : glob;
        queue.push({ path, inside: `${relativePath}/`, depth: depth + 1, rules, glob: below });
      } else add(listing, entry, path, glob?.names(entry.name) ?? false);
    }
  }

  for (const folder of queue) {
    try {
      visit(folder);
    } catch (error) {
      if (folder.path === root) throw unreadable(root, error);
      const reason = unreadable(folder.path, error).message;
      listing.unreadable.push({ source: folder.path, reason });
    }
  }
  return admitted;
}

/**
 * Adds a file to the listing, or counts it as left out. `isNamed` is true if a glob spells out its extension
 * or name.
 */
function add(listing: Listing, entry: Dirent, path: string, isNamed: boolean): void {
  const format = formatOf(entry.name);
  if (entry.isSymbolicLink()) listing.skipped.push({ source: path, reason: SYMLINK_REASON });
  else if (!entry.isFile() || (format === undefined && !isNamed)) listing.otherFiles++;
  else if (isDataFormat(format) && !isNamed) listing.dataFiles++;
  else if (format === "unsupported") {
    listing.skipped.push({ source: path, reason: unsupportedReason(path) });
  } else {
    try {
      listing.files.push(sourceFile(path, statSync(path)));
    } catch (error) {
      listing.unreadable.push({ source: path, reason: unreadable(path, error).message });
    }
  }
}
