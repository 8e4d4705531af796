// Decides which indexed files a sync removes. A file that may only be temporarily unreachable, as on a disk
// that is not mounted, stays in the index.
import { existsSync } from "node:fs";
import { appendTo } from "../arrays.js";
import { mention } from "../mentions.js";
import { nearestExisting, realPath, pathAndAncestors } from "../paths.js";
import { excluder, isBare, type Listing, type SourceFile, traitsOf } from "../sources/listing.js";
import type { StoredFile, StoredSource } from "../store/source-store.js";
import type { Editing } from "./context.js";

/** The maximum number of paths that the warning about missing sources suggests removing. */
const MAX_ADVISED_PATHS = 20;
const STAYS = `but what was indexed from it stays. Use ${mention("prune")} to remove that.`;

/** A source that this sync has listed, with the files that it found. */
export interface ListedSource {
  readonly key: number;
  readonly name: string;
  readonly listing: Listing;
  /** The keys of the files that the source contained at its last sync, and no longer does. */
  readonly missing: ReadonlySet<number>;
}

interface Run {
  readonly stored: readonly StoredFile[];
  /** The files that are new to the index. */
  readonly arrivals: readonly SourceFile[];
  /** The exclude patterns given to this sync, without those already stored. */
  readonly exclude: readonly string[];
  readonly prune: boolean;
}

/** Detaches missing and excluded files from their sources, and returns the files to remove from the index. */
export function vanishedFiles(write: Editing, listed: readonly ListedSource[], run: Run): StoredFile[] {
  const { sources, paths, warnings } = write;
  const byKey = new Map(run.stored.map((file) => [file.key, file]));
  const moved = new Set(run.arrivals.map(({ stamp }) => traitsOf(stamp)));
  const unlisted = new Set<StoredFile>();
  const toRemove = new Set<StoredFile>();
  // A file that has moved and left a symbolic link behind must not be indexed twice, so remove its old entry.
  const arrived = new Set(run.arrivals.map(({ path }) => path));
  for (const file of run.stored)
    if (moved.has(traitsOf(file.stamp)) && arrived.has(realPath(paths.pathOf(file.path)))) toRemove.add(file);
  for (const source of listed) {
    const obstacleTo = obstacleFinder(write, source);
    const obstacles = new Set<string>();
    for (const key of source.missing) {
      const file = byKey.get(key) as StoredFile;
      const path = paths.pathOf(file.path);
      const hasMoved = toRemove.has(file) || (moved.has(traitsOf(file.stamp)) && !existsSync(path));
      const obstacle = hasMoved || source.listing.excludes(path) ? undefined : obstacleTo(path);
      if (obstacle && !run.prune) obstacles.add(obstacle.fact);
      else {
        sources.unlist(key, source.key);
        // A file that can still be read is removed only if no other source lists it.
        if (existsSync(path) && !obstacle?.isUnreadable) unlisted.add(file);
        else toRemove.add(file);
      }
    }
    warnings.push(...Array.from(obstacles, (obstacle) => `${obstacle}, ${STAYS}`));
  }

  // A file that was named individually, as when a shell expands a glob, is a source of its own, so the loop
  // above does not reach it. Apply `prune` and `exclude` to such files if they lie under a source of this
  // sync.
  const stillListed = new Set<string>();
  for (const [file, { kind }, excludes] of filesWithin(write, listed, run)) {
    if (run.prune && kind === "folder" && !existsSync(paths.pathOf(file.path))) toRemove.add(file);
    if (!excludes(paths.pathOf(file.path)) || toRemove.has(file)) continue;
    unlisted.add(file);
    for (const { key, path } of sources.sourcesOfFile(file.key)) {
      if (excludes(paths.pathOf(path))) sources.unlist(file.key, key);
      else stillListed.add(path);
    }
  }
  for (const path of stillListed)
    warnings.push(
      `Some of the excluded files stay, because the source ${path} has them too. Exclude them there as well.`,
    );

  for (const file of unlisted) if (sources.sourcesOfFile(file.key).length === 0) toRemove.add(file);
  return [...toRemove];
}

/** A reason why a file that a source no longer lists may still exist. `fact` is the text for the warning. */
interface Obstacle {
  readonly fact: string;
  readonly isUnreadable?: true;
}

/**
 * Returns a function that says what may be hiding a file which a source no longer lists, such as an
 * unreadable or empty folder. The function returns undefined if the file is certainly gone.
 */
function obstacleFinder(
  { paths }: Editing,
  { name, listing }: ListedSource,
): (path: string) => Obstacle | undefined {
  const unreadablePaths = new Set([...listing.unreadable, ...listing.skipped].map(({ source }) => source));
  const bare = new Map<string, boolean>();
  return (path) => {
    const location = [...pathAndAncestors(path)].find((above) => unreadablePaths.has(above));
    if (location !== undefined)
      return { fact: `${paths.nameOf(location)} cannot be read`, isUnreadable: true };
    if (listing.files.length === 0) return { fact: `${name} has no documents now` };
    const folder = nearestExisting(path) ?? path;
    if (!bare.has(folder)) bare.set(folder, folder !== path && isBare(folder));
    return bare.get(folder) ? { fact: `${paths.nameOf(folder)} is empty now` } : undefined;
  };
}

/**
 * Yields each indexed file that is, or lies under, a source of this sync, with that source's `Listing` and a
 * test for this sync's exclude patterns. Yields nothing unless the sync prunes or excludes.
 */
function* filesWithin(
  { paths }: Editing,
  listed: readonly ListedSource[],
  { stored, exclude, prune }: Run,
): Generator<[StoredFile, Listing, Listing["excludes"]]> {
  if (!prune && exclude.length === 0) return;
  const listingsByPath = new Map<string, Listing[]>();
  for (const { listing } of listed) {
    const location = listing.kind === "glob" ? listing.root : listing.key;
    appendTo(listingsByPath, location, listing);
  }
  const roots = new Set(listed.map(({ listing }) => listing.root));
  const excluders = new Map(Array.from(roots, (root) => [root, excluder(exclude, root)]));
  for (const file of stored) {
    for (const location of pathAndAncestors(paths.pathOf(file.path))) {
      for (const listing of listingsByPath.get(location) ?? [])
        yield [file, listing, excluders.get(listing.root) as Listing["excludes"]];
    }
  }
}

/** Returns true if an indexed file no longer exists at its path, or the path now goes through a symbolic link. */
export function isFileMissing({ sources, paths }: Editing, key: number): boolean {
  const path = paths.pathOf(sources.file(key).path);
  return !existsSync(path) || realPath(path) !== path;
}

export function isSourceMissing(write: Editing, { files }: StoredSource): boolean {
  return files.length > 0 && files.every((file) => isFileMissing(write, file));
}

/**
 * Warns about stored sources whose files are all missing. A source that was moved and then indexed under its
 * new name would otherwise be in the index twice, unnoticed.
 */
export function warnOfMissingSources(write: Editing, ofThisRun: ReadonlySet<number>): void {
  const { sources, paths, warnings } = write;
  const lost = sources
    .sources()
    .filter((source) => !ofThisRun.has(source.key) && isSourceMissing(write, source));
  if (lost.length === 0) return;

  // Suggest the topmost missing folder, which covers all the sources that were inside it.
  const advised = new Set(
    lost.map(({ path }) => {
      const own = paths.pathOf(path);
      return [...pathAndAncestors(own)].findLast((location) => !existsSync(location)) ?? own;
    }),
  );
  const advisedJson = JSON.stringify([...advised].slice(0, MAX_ADVISED_PATHS));
  const others = lost.length > 1 ? `, and the same goes for ${lost.length - 1} more` : "";
  warnings.push(
    `${lost[0].path} is no longer there, but its documents are still indexed${others}. To drop ${advised.size > MAX_ADVISED_PATHS ? `the first ${MAX_ADVISED_PATHS}` : "them"}: ${mention(`remove({ sources: ${advisedJson} })`)}`,
  );
}
