// What a run over some sources has to do: which files to read, and which have vanished.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Listing, listSource, type Skipped, type SourceFile, sourceKey } from "../../sources/listing.js";
import type { StoredFile } from "../../store/source-store.js";
import { isWithin, nameIn } from "../paths.js";
import type { Write } from "./context.js";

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
  readonly files: PlannedFile[];
  readonly vanished: StoredFile[];
  readonly skipped: Skipped[];
  dataFiles: number;
  otherFiles: number;
}

const OPTION_NAMES = ["id", "title", "text", "sheet", "encoding", "prefix"] as const;

function mergeOptions(stored: string | undefined, given: SourceOptions): SourceOptions {
  const earlier = JSON.parse(stored ?? "{}") as SourceOptions;
  // A new pattern must not let in what an earlier one kept out. An empty one drops those before it.
  const patterns = [...(earlier.exclude ?? []), ...(given.exclude ?? [])];
  const exclude = [...new Set(patterns.slice(patterns.lastIndexOf("") + 1))];
  return { ...Object.fromEntries(OPTION_NAMES.map((name) => [name, given[name] ?? earlier[name]])), exclude };
}

export async function planSources(
  write: Write,
  inputs: readonly string[],
  given: SourceOptions,
  prune: boolean,
): Promise<Plan> {
  const { folder, sources } = write;
  const storedSources = new Map(sources.sources().map((source) => [source.path, source.options]));
  const storedFiles = sources.files();
  const byName = new Map(storedFiles.map((file) => [file.path, file]));
  const byKey = new Map(storedFiles.map((file) => [file.key, file]));
  const planned = new Map<string, PlannedFile>();
  const plan: Plan = { files: [], vanished: [], skipped: [], dataFiles: 0, otherFiles: 0 };
  const dropped: [file: StoredFile, source: number][] = [];

  for (const input of inputs) {
    const name = nameIn(folder, await sourceKey(input));
    const options = mergeOptions(storedSources.get(name), given);
    const listing = await listSource(input, { exclude: options.exclude ?? [], index: write.file });
    const source = sources.saveSource(name, JSON.stringify(options));
    const missing = new Set(sources.listedBy(source));
    const otherSheet = options.sheet !== mergeOptions(storedSources.get(name), {}).sheet;
    const reading = JSON.stringify({ ...options, exclude: undefined });
    for (const file of listing.files) {
      const fileName = nameIn(folder, file.path);
      const stored = byName.get(fileName);
      if (stored && !missing.delete(stored.key)) sources.list(stored.key, source);
      const named = listing.kind === "file";
      const twin = planned.get(fileName);
      if (twin) twin.sources.push(source);
      else
        planned.set(fileName, {
          ...file,
          stamp: `${file.stamp} ${reading}`,
          name: fileName,
          options,
          named,
          otherSheet,
          sources: [source],
          stored,
        });
    }
    // Files that were named one by one, as a shell does for a glob, are no source's to miss.
    if (prune && listing.kind === "folder") {
      for (const file of storedFiles)
        if (isWithin(file.path, name) && !existsSync(resolve(folder, file.path))) missing.add(file.key);
    }
    const gone = [...missing].map((key) => byKey.get(key) as StoredFile);
    for (const file of prune ? gone : removable(write, listing, name, gone)) dropped.push([file, source]);
    for (const { source: path, reason } of [...listing.unreadable, ...listing.skipped])
      plan.skipped.push({ source: nameIn(folder, path), reason });
    plan.dataFiles += listing.dataFiles;
    plan.otherFiles += listing.otherFiles;
  }

  // A file that only this source has stopped listing stays for the others, unless it is gone altogether.
  const vanished = dropped.filter(
    ([file, source]) => !sources.unlist(file.key, source) || !existsSync(resolve(folder, file.path)),
  );
  return { ...plan, files: [...planned.values()], vanished: [...new Set(vanished.map(([file]) => file))] };
}

/** Those of the files that have surely gone, and are not merely out of sight. */
function removable(
  { folder, warnings }: Write,
  listing: Listing,
  name: string,
  gone: readonly StoredFile[],
): StoredFile[] {
  if (gone.length === 0) return [];
  if (listing.files.length === 0) {
    warnings.push(
      `${name} has no documents now, but what was indexed from it stays. Use --prune to remove that.`,
    );
    return [];
  }
  const hidden = [...listing.unreadable, ...listing.skipped].map(({ source }) => nameIn(folder, source));
  const sure = gone.filter(({ path }) => !hidden.some((place) => isWithin(path, place)));
  if (sure.length < gone.length) {
    warnings.push(
      `Part of ${name} cannot be read, but what was indexed from it stays. Use --prune to remove that.`,
    );
  }
  return sure;
}
