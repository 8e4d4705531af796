// What a run over some sources has to do: which files to read, and which to remove.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { crc32 } from "node:zlib";
import { LatentError } from "../errors.js";
import { realPath } from "../paths.js";
import { Lister, type Listing, type Skipped, type SourceFile } from "../sources/listing.js";
import type { StoredFile } from "../store/source-store.js";
import type { Write } from "./context.js";
import { type ListedSource, vanishedFiles } from "./vanished.js";

/** How a source is read. It is stored with the source, and holds until an option changes it. */
export interface SourceOptions {
  /** The fields or columns of records. By default they are found by name. */
  readonly id?: string;
  readonly title?: string;
  readonly text?: readonly string[];
  readonly sheet?: string;
  readonly encoding?: string;
  /** Put before each id of the source. */
  readonly prefix?: string;
  /** Names and globs to leave out, beside the stored ones. */
  readonly exclude?: readonly string[];
}

/** As a source stores them. */
export interface SavedOptions extends SourceOptions {
  /** An `unreadMark` for each file that its last run could make nothing of. */
  readonly unread?: readonly number[];
}

export function unreadMark(name: string, stamp: string): number {
  return crc32(`${name}\n${stamp.split(" ", 1)[0]}`);
}

export interface PlannedFile extends SourceFile {
  /** Relative to the index's folder. */
  readonly name: string;
  readonly options: SourceOptions;
  /** Named by itself, and not found on a walk. */
  readonly named: boolean;
  /** Whether it was last read from another sheet. */
  readonly otherSheet: boolean;
  readonly sources: number[];
  readonly stored: StoredFile | undefined;
}

export interface Plan {
  /** The keys of the run's sources. */
  readonly sources: ReadonlySet<number>;
  readonly files: PlannedFile[];
  readonly vanished: StoredFile[];
  readonly skipped: Skipped[];
  readonly dataFiles: number;
  readonly otherFiles: number;
  /** Files and folders that git's rules left out. */
  readonly ignored: number;
}

/** Part of a file's stamp. Change it when the readers do, and the next sync reads every file again. */
const READERS = " 6";

export const READING_OPTIONS = ["id", "title", "text", "sheet", "encoding", "prefix"] as const;

function mergeOptions(earlier: SourceOptions, given: SourceOptions): SourceOptions {
  // A new pattern must not let in what an earlier one kept out. An empty one drops those before it.
  const patterns = [...(earlier.exclude ?? []), ...(given.exclude ?? [])];
  const exclude = [...new Set(patterns.slice(patterns.lastIndexOf("") + 1))];
  return {
    ...Object.fromEntries(READING_OPTIONS.map((name) => [name, given[name] ?? earlier[name]])),
    exclude,
  };
}

/** Without `inputs`, it takes every stored source that can be listed. */
export function planSources(
  write: Write,
  inputs: readonly string[] | undefined,
  given: SourceOptions,
  prune: boolean,
): Plan {
  const { places, sources } = write;
  const storedSources = new Map(sources.sources().map((source) => [source.path, source]));
  const storedFiles = new Map(sources.files().map((file) => [file.path, file]));
  const lister = new Lister(places.index);
  const planned = new Map<string, PlannedFile>();
  const listed = new Map<string, ListedSource>();

  const unlisted: Skipped[] = [];
  const closed: number[] = [];

  for (const input of inputs ?? Array.from(storedSources.keys(), (name) => places.pathOf(name))) {
    const name = places.nameOf(realPath(input));
    if (listed.has(name)) continue;
    const known = storedSources.get(name);
    // A source whose path has become a link keeps its options.
    const { options: saved = "{}" } = known ?? storedSources.get(places.nameOf(resolve(input))) ?? {};
    const earlier = JSON.parse(saved) as SourceOptions;
    const options = mergeOptions(earlier, given);
    let listing: Listing;
    try {
      listing = lister.list(input, { exclude: options.exclude, mayBeEmpty: known !== undefined });
    } catch (error) {
      if (inputs || !(error instanceof LatentError)) throw error;
      // One that has gone is warned of, or pruned, with the other lost sources.
      if (!known || !existsSync(input)) continue;
      unlisted.push({ source: input, reason: error.message });
      closed.push(known.key);
      continue;
    }
    const key = sources.saveSource(name, JSON.stringify(options));
    // Its patterns must still keep these files out on the next run.
    if (listing.excluded > 0) sources.keepSource(key);
    const missing = new Set(known?.files);
    const reading = JSON.stringify({ ...options, exclude: undefined });
    for (const file of listing.files) {
      const fileName = places.nameOf(file.path);
      const stored = storedFiles.get(fileName);
      if (stored && !missing.delete(stored.key)) sources.list(stored.key, key);
      if (planned.get(fileName)?.sources.push(key)) continue;
      planned.set(fileName, {
        ...file,
        stamp: `${file.stamp} ${reading}${READERS}`,
        name: fileName,
        options,
        named: listing.kind === "file",
        otherSheet: options.sheet !== earlier.sheet,
        sources: [key],
        stored,
      });
    }
    listed.set(name, { key, name, listing, missing });
  }

  const run = [...listed.values()];
  const files = [...planned.values()];
  const total = (count: "dataFiles" | "otherFiles" | "ignored"): number =>
    run.reduce((sum, { listing }) => sum + listing[count], 0);
  return {
    sources: new Set([...run.map(({ key }) => key), ...closed]),
    files,
    vanished: vanishedFiles(write, run, {
      stored: [...storedFiles.values()],
      arrivals: files.filter(({ stored }) => !stored),
      exclude: mergeOptions({}, given).exclude ?? [],
      prune,
    }),
    skipped: [...unlisted, ...run.flatMap(({ listing }) => [...listing.unreadable, ...listing.skipped])].map(
      ({ source, reason }) => ({ source: places.nameOf(source), reason }),
    ),
    dataFiles: total("dataFiles"),
    otherFiles: total("otherFiles"),
    ignored: total("ignored"),
  };
}
