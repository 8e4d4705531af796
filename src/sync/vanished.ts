// Which stored files a run removes. One that is merely out of sight, as on a disk that is not mounted, stays.
import { existsSync } from "node:fs";
import { mention } from "../mentions.js";
import { nearestExisting, realPath, upwards } from "../paths.js";
import { excluder, isBare, type Listing, type SourceFile, traitsOf } from "../sources/listing.js";
import type { StoredFile, StoredSource } from "../store/source-store.js";
import type { Editing } from "./context.js";

/** The most paths in one piece of advice. */
const MOST_ADVISED = 20;
const STAYS = `but what was indexed from it stays. Use ${mention("prune")} to remove that.`;

/** One source of a run. */
export interface ListedSource {
  readonly key: number;
  readonly name: string;
  readonly listing: Listing;
  /** The keys of the files that it listed before, and does not now. */
  readonly missing: ReadonlySet<number>;
}

interface Run {
  readonly stored: readonly StoredFile[];
  /** The files that are new to the index. */
  readonly arrivals: readonly SourceFile[];
  /** The patterns that this run was given, without the stored ones. */
  readonly exclude: readonly string[];
  readonly prune: boolean;
}

/** Takes files off their sources' lists, and returns those that are to be removed. */
export function vanishedFiles(write: Editing, listed: readonly ListedSource[], run: Run): StoredFile[] {
  const { sources, places, warnings } = write;
  const byKey = new Map(run.stored.map((file) => [file.key, file]));
  const moved = new Set(run.arrivals.map(({ stamp }) => traitsOf(stamp)));
  const unlisted = new Set<StoredFile>();
  const doomed = new Set<StoredFile>();
  // A file that has moved and left a link behind is the same file.
  const arrived = new Set(run.arrivals.map(({ path }) => path));
  for (const file of run.stored)
    if (moved.has(traitsOf(file.stamp)) && arrived.has(realPath(places.pathOf(file.path)))) doomed.add(file);
  for (const source of listed) {
    const obstacleTo = obstacleFinder(write, source);
    const obstacles = new Set<string>();
    for (const key of source.missing) {
      const file = byKey.get(key) as StoredFile;
      const path = places.pathOf(file.path);
      const hasMoved = doomed.has(file) || (moved.has(traitsOf(file.stamp)) && !existsSync(path));
      const obstacle = hasMoved || source.listing.excludes(path) ? undefined : obstacleTo(path);
      if (obstacle && !run.prune) obstacles.add(obstacle.fact);
      else {
        sources.unlist(key, source.key);
        // A file that can still be read stays for any other source that lists it.
        (existsSync(path) && !obstacle?.isUnreadable ? unlisted : doomed).add(file);
      }
    }
    warnings.push(...Array.from(obstacles, (obstacle) => `${obstacle}, ${STAYS}`));
  }

  // Files that were named one by one, as a shell does for a glob, are no walk's to miss.
  const stillListed = new Set<string>();
  for (const [file, { kind }, excludes] of filesWithin(write, listed, run)) {
    if (run.prune && kind === "folder" && !existsSync(places.pathOf(file.path))) doomed.add(file);
    if (!excludes(places.pathOf(file.path)) || doomed.has(file)) continue;
    unlisted.add(file);
    for (const { key, path } of sources.listersOf(file.key)) {
      if (excludes(places.pathOf(path))) sources.unlist(file.key, key);
      else stillListed.add(path);
    }
  }
  for (const path of stillListed)
    warnings.push(
      `Some of the excluded files stay, because the source ${path} has them too. Exclude them there as well.`,
    );

  for (const file of unlisted) if (sources.listersOf(file.key).length === 0) doomed.add(file);
  return [...doomed];
}

interface Obstacle {
  readonly fact: string;
  readonly isUnreadable?: true;
}

/** Says what may be hiding a file that a source no longer lists; undefined if it has surely gone. */
function obstacleFinder(
  { places }: Editing,
  { name, listing }: ListedSource,
): (path: string) => Obstacle | undefined {
  const closed = new Set([...listing.unreadable, ...listing.skipped].map(({ source }) => source));
  const bare = new Map<string, boolean>();
  return (path) => {
    const place = [...upwards(path)].find((above) => closed.has(above));
    if (place !== undefined) return { fact: `${places.nameOf(place)} cannot be read`, isUnreadable: true };
    if (listing.files.length === 0) return { fact: `${name} has no documents now` };
    const folder = nearestExisting(path) ?? path;
    if (!bare.has(folder)) bare.set(folder, folder !== path && isBare(folder));
    return bare.get(folder) ? { fact: `${places.nameOf(folder)} is empty now` } : undefined;
  };
}

/** Each stored file that is, or lies below, a source of the run, with the test of the run's own patterns there. */
function* filesWithin(
  { places }: Editing,
  listed: readonly ListedSource[],
  { stored, exclude, prune }: Run,
): Generator<[StoredFile, Listing, Listing["excludes"]]> {
  if (!prune && exclude.length === 0) return;
  const byPlace = new Map<string, Listing[]>();
  for (const { listing } of listed) {
    const place = listing.kind === "glob" ? listing.root : listing.key;
    if (!byPlace.get(place)?.push(listing)) byPlace.set(place, [listing]);
  }
  const roots = new Set(listed.map(({ listing }) => listing.root));
  const excluders = new Map(Array.from(roots, (root) => [root, excluder(exclude, root)]));
  for (const file of stored) {
    for (const place of upwards(places.pathOf(file.path))) {
      for (const listing of byPlace.get(place) ?? [])
        yield [file, listing, excluders.get(listing.root) as Listing["excludes"]];
    }
  }
}

/** Whether a stored file is no longer at its path. */
export function isLost({ sources, places }: Editing, key: number): boolean {
  const path = places.pathOf(sources.file(key).path);
  return !existsSync(path) || realPath(path) !== path;
}

export function isLostSource(write: Editing, { files }: StoredSource): boolean {
  return files.length > 0 && files.every((file) => isLost(write, file));
}

/** A source that was moved and is indexed under its new name would otherwise be there twice, unnoticed. */
export function warnOfLostSources(write: Editing, ofThisRun: ReadonlySet<number>): void {
  const { sources, places, warnings } = write;
  const lost = sources
    .sources()
    .filter((source) => !ofThisRun.has(source.key) && isLostSource(write, source));
  if (lost.length === 0) return;

  // A folder that has gone stands for all the sources in it.
  const advised = new Set(
    lost.map(({ path }) => {
      const own = places.pathOf(path);
      return [...upwards(own)].findLast((place) => !existsSync(place)) ?? own;
    }),
  );
  const paths = JSON.stringify([...advised].slice(0, MOST_ADVISED));
  const others = lost.length > 1 ? `, and the same goes for ${lost.length - 1} more` : "";
  warnings.push(
    `${lost[0].path} is no longer there, but its documents are still indexed${others}. To drop ${advised.size > MOST_ADVISED ? `the first ${MOST_ADVISED}` : "them"}: ${mention(`remove({ sources: ${paths} })`)}`,
  );
}
