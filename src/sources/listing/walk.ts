import { type Dirent, readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { unreadable } from "../bytes.js";
import { formatOf, isDataFormat, unsupportedReason } from "../formats.js";
import { sourceFile } from "./file.js";
import { type Gitignore, inheritedGitignores, isIgnored, readGitignore } from "./gitignore.js";
import type { Glob, Matcher } from "./patterns.js";
import type { Listing } from "./types.js";

export interface WalkOptions {
  isExcluded: Matcher | undefined;
  /** The index's own files. */
  own: ReadonlySet<string>;
  glob?: Glob;
}

interface Folder {
  path: string;
  /** Its path inside the root, ending in `/`; "" for the root. */
  inside: string;
  depth: number;
  gitignores: readonly Gitignore[];
  /** What its entries must match. Nothing, in a folder that was named or that a glob matched. */
  glob: Glob | undefined;
}

/** Hidden files, packages, Office's lock files, and what macOS adds to a zip file. */
const CLUTTER = /^(\.|~\$|node_modules$|__MACOSX$)/;
const LINK = "Symbolic links are not followed. Name the link itself to index what it points to.";

/** Adds what lies under `root` to `listing`. Synchronous calls are several times quicker here. */
export function walk(root: string, listing: Listing, options: WalkOptions): void {
  const { isExcluded, own } = options;
  const queue: Folder[] = [
    { path: root, inside: "", depth: 1, gitignores: inheritedGitignores(root), glob: options.glob },
  ];

  function visit({ path: folder, inside, depth, gitignores, glob }: Folder): void {
    const entries = readdirSync(folder, { withFileTypes: true });
    if (entries.some((entry) => entry.name === ".gitignore" && entry.isFile())) {
      gitignores = [readGitignore(folder), ...gitignores];
    }
    const prefix = join(folder, sep);
    for (const entry of entries) {
      const path = prefix + entry.name;
      const place = inside + entry.name;
      if (CLUTTER.test(entry.name) || own.has(path) || isExcluded?.(place)) continue;
      const matches = glob?.matches(place) ?? true;
      if (entry.isDirectory()) {
        if (isIgnored(gitignores, path, true)) continue;
        if (!matches && glob && depth >= glob.depth) continue;
        const below = matches && glob?.depth !== Infinity ? undefined : glob;
        queue.push({ path, inside: `${place}/`, depth: depth + 1, gitignores, glob: below });
      } else if (matches) {
        const isNamed = glob?.names(entry.name) ?? false;
        if (isNamed || !isIgnored(gitignores, path, false)) add(listing, entry, path, isNamed);
      }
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
