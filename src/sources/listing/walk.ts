import { type Dirent, readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { unreadable } from "../bytes.js";
import { formatOf, isDataFormat, unsupportedReason } from "../formats.js";
import { enter, isIgnored, type Rules } from "./gitignore.js";
import type { Glob } from "./patterns.js";
import { type Listing, sourceFile } from "./types.js";

export interface WalkOptions {
  /** What the folders above the root say. */
  rules: Rules;
  /** The index's own files. */
  own: ReadonlySet<string>;
  glob?: Glob;
}

interface Folder {
  path: string;
  /** Its path inside the root, ending in `/`; "" for the root. */
  inside: string;
  depth: number;
  /** Those of its parent. */
  rules: Rules;
  /** What its entries must match. Nothing, in a folder that was named or that a glob matched. */
  glob: Glob | undefined;
}

/** Hidden files, packages, Office's lock files, and what macOS adds to a zip file. */
const CLUTTER = /^(\.|~\$|node_modules$|__MACOSX$)/;
const LINK = "Symbolic links are not followed. Name the link itself to index what it points to.";

/** Whether a path is a folder with nothing in it but clutter, as a mount point without its disk is. */
export function isBare(folder: string): boolean {
  try {
    return readdirSync(folder).every((name) => CLUTTER.test(name));
  } catch {
    return false;
  }
}

/**
 * Adds what lies under its root to `listing`, and returns whether git's rules let any file through.
 * Synchronous calls are several times quicker here.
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
    const rules = enter(outer, folder, has);
    const prefix = join(folder, sep);
    for (const entry of entries) {
      const path = prefix + entry.name;
      const place = inside + entry.name;
      const isFolder = entry.isDirectory();
      if (CLUTTER.test(entry.name) || options.own.has(path)) continue;
      const ignored = isIgnored(rules, path, isFolder);
      admitted ||= !ignored && !isFolder;
      const matches = glob?.matches(place) ?? true;
      if (!matches && !(isFolder && glob && depth < glob.depth)) continue;
      if (listing.excludes(path)) listing.excluded++;
      else if (ignored) listing.ignored++;
      else if (isFolder) {
        const below = matches && glob?.depth !== Infinity ? undefined : glob;
        queue.push({ path, inside: `${place}/`, depth: depth + 1, rules, glob: below });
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

function add(listing: Listing, entry: Dirent, path: string, isNamed: boolean): void {
  const format = formatOf(entry.name);
  if (entry.isSymbolicLink()) listing.skipped.push({ source: path, reason: LINK });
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
