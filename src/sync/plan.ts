// Plans a sync: compares the sources on disk with the stored files, to decide which to read and which to
// remove.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { crc32 } from "node:zlib";
import { LatentError } from "../errors.js";
import { realPath } from "../paths.js";
import { Lister, type Listing, type Skipped, type SourceFile } from "../sources/listing.js";
import type { StoredFile } from "../store/source-store.js";
import type { Write } from "./context.js";
import { type ListedSource, vanishedFiles } from "./vanished.js";

/** Options for reading a source (a file, folder or glob). They are stored with it, and apply until changed. */
export interface SourceOptions {
  /**
   * The field or column that contains each record's id. By default it is found by name, such as `id` or
   * `_id`.
   */
  readonly id?: string;
  /** The field or column that contains each record's title. By default it is found by name, such as `title`. */
  readonly title?: string;
  /**
   * The fields or columns that contain each record's text. By default they are found by name, such as `text`,
   * `body` or `abstract`.
   */
  readonly text?: readonly string[];
  /**
   * The name of the workbook sheet to read. The default is the first visible sheet that contains a table.
   * Changing the sheet replaces the workbook's documents, and so requires `prune`.
   */
  readonly sheet?: string;
  /**
   * The text encoding of the files, such as "windows-1252". By default it is detected. A byte-order mark
   * takes precedence over this option.
   */
  readonly encoding?: string;
  /** Text to put before the id of every document from the source, to keep different sources' ids distinct. */
  readonly prefix?: string;
  /**
   * Names and globs of files and folders to leave out. They are added to the patterns already stored for the
   * source. An empty string drops all patterns before it, including the stored ones.
   */
  readonly exclude?: readonly string[];
}

/** A source's options as they are stored in the index. */
export interface SavedOptions extends SourceOptions {
  /** A hash (`unreadMark`) of each file from which the source's last sync could read no document. */
  readonly unread?: readonly number[];
}

/** Hashes a file's name with its size and times, to recognise an unreadable file that has not changed since. */
export function unreadMark(name: string, stamp: string): number {
  return crc32(`${name}\n${stamp.split(" ", 1)[0]}`);
}

export interface PlannedFile extends SourceFile {
  /** The path of the file, relative to the index's folder. */
  readonly name: string;
  readonly options: SourceOptions;
  /** True if the file was given as an input itself, rather than found in a folder or by a glob. */
  readonly named: boolean;
  /** True if the `sheet` option differs from the one with which the file's source was last read. */
  readonly otherSheet: boolean;
  /** The keys of the sources in this sync that list the file. */
  readonly sources: number[];
  readonly stored: StoredFile | undefined;
}

export interface Plan {
  /** The keys of the sources that this sync covers. */
  readonly sources: ReadonlySet<number>;
  readonly files: PlannedFile[];
  /** The stored files that this sync is to remove from the index. */
  readonly vanished: StoredFile[];
  readonly skipped: Skipped[];
  readonly dataFiles: number;
  readonly otherFiles: number;
  /** The number of files and folders that git's ignore rules left out. */
  readonly ignored: number;
}

/**
 * The version of the file parsers. It is stored with each file's size and times, so changing it makes the
 * next sync read every file again. Change it whenever a parser changes.
 */
const READERS = " 6";

export const READING_OPTIONS = ["id", "title", "text", "sheet", "encoding", "prefix"] as const;

function mergeOptions(earlier: SourceOptions, given: SourceOptions): SourceOptions {
  // Exclude patterns accumulate, so that a new pattern does not admit files that an earlier one excluded. An
  // empty pattern drops all those before it.
  const patterns = [...(earlier.exclude ?? []), ...(given.exclude ?? [])];
  const exclude = [...new Set(patterns.slice(patterns.lastIndexOf("") + 1))];
  return {
    ...Object.fromEntries(READING_OPTIONS.map((name) => [name, given[name] ?? earlier[name]])),
    exclude,
  };
}

/**
 * Lists the files of `inputs`, saves the sources, and returns the plan for a sync. Without `inputs`, it plans
 * for every stored source that can be listed.
 */
export function planSources(
  write: Write,
  inputs: readonly string[] | undefined,
  given: SourceOptions,
  prune: boolean,
): Plan {
  const { paths, sources } = write;
  const storedSources = new Map(sources.sources().map((source) => [source.path, source]));
  const storedFiles = new Map(sources.files().map((file) => [file.path, file]));
  const lister = new Lister(paths.index);
  const planned = new Map<string, PlannedFile>();
  const listed = new Map<string, ListedSource>();

  const unlisted: Skipped[] = [];
  const unreadableSources: number[] = [];

  for (const input of inputs ?? Array.from(storedSources.keys(), (name) => paths.pathOf(name))) {
    const name = paths.nameOf(realPath(input));
    if (listed.has(name)) continue;
    const known = storedSources.get(name);
    // If a source's path has become a symbolic link, look up its stored options under the unresolved path.
    const { options: saved = "{}" } = known ?? storedSources.get(paths.nameOf(resolve(input))) ?? {};
    const earlier = JSON.parse(saved) as SourceOptions;
    const options = mergeOptions(earlier, given);
    let listing: Listing;
    try {
      listing = lister.list(input, { exclude: options.exclude, mayBeEmpty: known !== undefined });
    } catch (error) {
      if (inputs || !(error instanceof LatentError)) throw error;
      // A source that no longer exists is skipped here. The sync later warns about it, or prunes it.
      if (!known || !existsSync(input)) continue;
      unlisted.push({ source: input, reason: error.message });
      unreadableSources.push(known.key);
      continue;
    }
    const key = sources.saveSource(name, JSON.stringify(options));
    // Keep the source even if all its files are excluded, so that its patterns still apply in the next sync.
    if (listing.excluded > 0) sources.keepSource(key);
    const missing = new Set(known?.files);
    const reading = JSON.stringify({ ...options, exclude: undefined });
    for (const file of listing.files) {
      const fileName = paths.nameOf(file.path);
      const stored = storedFiles.get(fileName);
      if (stored && !missing.delete(stored.key)) sources.list(stored.key, key);
      const alreadyPlanned = planned.get(fileName);
      if (alreadyPlanned) {
        alreadyPlanned.sources.push(key);
        continue;
      }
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
    sources: new Set([...run.map(({ key }) => key), ...unreadableSources]),
    files,
    vanished: vanishedFiles(write, run, {
      stored: [...storedFiles.values()],
      arrivals: files.filter(({ stored }) => !stored),
      exclude: mergeOptions({}, given).exclude ?? [],
      prune,
    }),
    skipped: [...unlisted, ...run.flatMap(({ listing }) => [...listing.unreadable, ...listing.skipped])].map(
      ({ source, reason }) => ({ source: paths.nameOf(source), reason }),
    ),
    dataFiles: total("dataFiles"),
    otherFiles: total("otherFiles"),
    ignored: total("ignored"),
  };
}
