import { type Stats, existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { LatentError } from "../errors.js";
import { unreadable } from "./bytes.js";
import { indexFiles, sourceFile } from "./listing/file.js";
import type { Glob, Matcher } from "./listing/patterns.js";
import type { Listing, Skipped, SourceFile } from "./listing/types.js";

export type { Listing, Skipped, SourceFile };

export interface ListOptions {
  /** Names and globs to leave out, such as `drafts`, `*.log` or `drafts/**`. */
  exclude: readonly string[];
  /** The index file. It and SQLite's files beside it are never listed. */
  index?: string;
}

/** The files of a file, a folder or a glob. A path that exists is never taken for a glob. */
export async function listSource(input: string, options: ListOptions): Promise<Listing> {
  if (!existsSync(input)) {
    const glob = (await import("./listing/patterns.js")).parseGlob(input);
    if (glob) return listGlob(input, glob, options);
  }
  const stats = statOf(input);
  if (stats.isDirectory()) return listFolder(realpathSync(input), options);
  if (stats.isFile()) return listFile(realpathSync(input), stats, options);
  throw new LatentError(
    "UNREADABLE",
    `${input} is neither a file nor a folder. To read a stream, pipe it in and name - as the input.`,
  );
}

function statOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

function emptyListing(kind: Listing["kind"], key: string): Listing {
  return { kind, key, files: [], unreadable: [], skipped: [], dataFiles: 0, otherFiles: 0 };
}

async function excluderFor(root: string, { exclude }: ListOptions): Promise<Matcher | undefined> {
  if (exclude.length === 0) return undefined;
  return (await import("./listing/patterns.js")).excluder(exclude, root);
}

/** A shell turns a glob into named files, so the index and `exclude` are left out here too. */
async function listFile(path: string, stats: Stats, options: ListOptions): Promise<Listing> {
  const listing = emptyListing("file", path);
  const isBelow = path.startsWith(join(process.cwd(), sep));
  const isExcluded = await excluderFor(isBelow ? process.cwd() : dirname(path), options);
  const place = isBelow ? relative("", path).replaceAll(sep, "/") : basename(path);
  if (indexFiles(options.index).has(path)) {
    listing.skipped.push({ source: path, reason: "It is the index itself." });
  } else if (isExcluded?.(place)) {
    listing.skipped.push({ source: path, reason: "It matches --exclude." });
  } else listing.files.push(sourceFile(path, stats));
  return listing;
}

async function listFolder(root: string, options: ListOptions, glob?: Glob): Promise<Listing> {
  const key = glob ? join(root, sep) + glob.pattern : root;
  const listing = emptyListing(glob ? "glob" : "folder", key);
  const { walk } = await import("./listing/walk.js");
  const isExcluded = await excluderFor(root, options);
  walk(root, listing, { isExcluded, own: indexFiles(options.index), glob });
  listing.files.sort((a, b) => (a.path < b.path ? -1 : 1));
  return listing;
}

async function listGlob(input: string, glob: Glob, options: ListOptions): Promise<Listing> {
  const listing = await listFolder(realpathSync(glob.base), options, glob);
  const { files, skipped, dataFiles, otherFiles } = listing;
  if (files.length + skipped.length + dataFiles + otherFiles > 0) return listing;
  throw new LatentError("UNREADABLE", `No file matches ${input}. Check the path and the pattern.`);
}

/** The key that `listSource` gives an input, without walking it. A path that has gone is only made absolute. */
export async function sourceKey(input: string): Promise<string> {
  const real = (path: string): string => {
    const whole = resolve(path);
    return existsSync(whole) || dirname(whole) === whole
      ? realpathSync(whole)
      : join(real(dirname(whole)), basename(whole));
  };
  const glob = existsSync(input) ? undefined : (await import("./listing/patterns.js")).parseGlob(input);
  return glob ? join(real(glob.base), sep) + glob.pattern : real(input);
}
