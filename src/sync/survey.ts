// Finds how the sources on disk differ from what was indexed. It compares only file names, sizes and times,
// and reads no document.
import { dirname } from "node:path";
import { LatentError } from "../errors.js";
import { nearestExisting } from "../paths.js";
import { Lister } from "../sources/listing.js";
import { IndexPaths } from "../store/index-paths.js";
import type { StoredFile, StoredSource } from "../store/source-store.js";
import { type SavedOptions, unreadMark } from "./plan.js";

/**
 * The source files that differ from the index. Each list is sorted, with paths relative to the index's
 * folder.
 */
export interface SourceChanges {
  /** The files that a source now contains, and that have not been indexed. */
  readonly added: string[];
  /** The indexed files whose size or times have changed since they were read. */
  readonly changed: string[];
  /** The indexed files that are no longer found in any source. */
  readonly removed: string[];
}

/** A comparison of an index's sources with the disk, with the details that `watch` and a site export need. */
export interface Survey extends SourceChanges {
  /** The names of the stored sources, relative to the index's folder. */
  readonly sources: readonly string[];
  /** Converts the stored name of a source or file to an absolute path. */
  readonly pathOf: (name: string) => string;
  /** The name of each indexed file, and the encoding option of its source, by the file's key. */
  readonly files: ReadonlyMap<number, { readonly name: string; readonly encoding: string | undefined }>;
  /**
   * One entry for each added, changed or removed file. `state` identifies the file's current version on disk,
   * `file` is its absolute path, and `source` is the absolute path of a source to sync for it, if there is
   * one.
   */
  readonly differences: readonly {
    readonly state: string;
    readonly file: string;
    readonly source?: string;
  }[];
  /** The folders that must be watched to notice any change to a source. */
  readonly folders: ReadonlySet<string>;
}

export interface Stored {
  readonly path: string;
  readonly sources: readonly StoredSource[];
  readonly files: readonly StoredFile[];
}

export function surveySources({ path, sources, files }: Stored): Survey {
  const places = new IndexPaths(path);
  const lister = new Lister(places.index);
  const stored = new Map(files.map((file) => [file.path, file]));
  const differing = new Map<string, string>();
  const listed = new Set<string>();
  const folders = new Set<string>();
  const sourceOfFile = new Map<string, string>();
  const byKey = new Map(
    files.map(({ key, path: name }) => [key, { name, encoding: undefined as string | undefined }]),
  );
  // Watch the index's own folder too, because another process may add a source to the index.
  if (places.index !== undefined) folders.add(dirname(places.index));
  for (const source of sources) {
    const sourcePath = places.pathOf(source.path);
    const { exclude, unread, encoding } = JSON.parse(source.options) as SavedOptions;
    const unreadMarks = new Set(unread);
    const ownFiles = source.files.flatMap((key) => byKey.get(key) ?? []);
    for (const file of ownFiles) file.encoding ??= encoding;
    // Watch the source's parent folder, since that is where a replaced or restored source causes an event.
    folders.add(nearestExisting(dirname(sourcePath)) ?? dirname(sourcePath));
    try {
      const listing = lister.list(sourcePath, { exclude, mayBeEmpty: true });
      for (const { name } of ownFiles) sourceOfFile.set(name, sourcePath);
      for (const folder of listing.folders) folders.add(folder);
      for (const { path: file, stamp } of listing.files) {
        const name = places.nameOf(file);
        listed.add(name);
        sourceOfFile.set(name, sourcePath);
        if (!stored.get(name)?.stamp.startsWith(`${stamp} `) && !unreadMarks.has(unreadMark(name, stamp)))
          differing.set(name, stamp);
      }
    } catch (error) {
      if (!(error instanceof LatentError)) throw error;
    }
  }
  const names = [...differing.keys()].sort();
  const removed = [...stored.keys()].filter((name) => !listed.has(name)).sort();
  return {
    added: names.filter((name) => !stored.has(name)),
    changed: names.filter((name) => stored.has(name)),
    removed,
    sources: sources.map((source) => source.path),
    pathOf: (name) => places.pathOf(name),
    files: byKey,
    differences: [...names, ...removed].map((name) => ({
      state: `${name}\n${differing.get(name) ?? "gone"}`,
      file: places.pathOf(name),
      source: sourceOfFile.get(name),
    })),
    folders,
  };
}
