// How the sources on disk differ from what was indexed. It looks at names, sizes and times, and reads no document.
import { dirname } from "node:path";
import { LatentError } from "../errors.js";
import { nearestExisting } from "../paths.js";
import { Lister } from "../sources/listing.js";
import { Places } from "../store/places.js";
import type { StoredFile, StoredSource } from "../store/source-store.js";
import { type SavedOptions, unreadMark } from "./plan.js";

/** Files, by their paths from the index's folder. */
export interface SourceChanges {
  readonly added: string[];
  readonly changed: string[];
  readonly removed: string[];
}

export interface Survey extends SourceChanges {
  /** The sources by their names, and the absolute path of such a name. */
  readonly sources: readonly string[];
  readonly pathOf: (name: string) => string;
  /** By its key, each stored file's name and the encoding that its source was given. */
  readonly files: ReadonlyMap<number, { readonly name: string; readonly encoding: string | undefined }>;
  /** Each file that differs, with its state on disk, and the absolute paths of the file and of a source that can be synced for it. */
  readonly differences: readonly {
    readonly state: string;
    readonly file: string;
    readonly source?: string;
  }[];
  /** The folders in which any change to a source would show. */
  readonly folders: ReadonlySet<string>;
}

export interface Stored {
  readonly path: string;
  readonly sources: readonly StoredSource[];
  readonly files: readonly StoredFile[];
}

export function surveySources({ path, sources, files }: Stored): Survey {
  const places = new Places(path);
  const lister = new Lister(places.index);
  const stored = new Map(files.map((file) => [file.path, file]));
  const differing = new Map<string, string>();
  const listed = new Set<string>();
  const folders = new Set<string>();
  const listers = new Map<string, string>();
  const byKey = new Map(
    files.map(({ key, path: name }) => [key, { name, encoding: undefined as string | undefined }]),
  );
  // Another process may add a source.
  if (places.index !== undefined) folders.add(dirname(places.index));
  for (const source of sources) {
    const place = places.pathOf(source.path);
    const { exclude, unread, encoding } = JSON.parse(source.options) as SavedOptions;
    const tried = new Set(unread);
    const ownFiles = source.files.flatMap((key) => byKey.get(key) ?? []);
    for (const file of ownFiles) file.encoding ??= encoding;
    // A source that is replaced, or that comes back, shows in the folder above it.
    folders.add(nearestExisting(dirname(place)) ?? dirname(place));
    try {
      const listing = lister.list(place, { exclude, mayBeEmpty: true });
      for (const { name } of ownFiles) listers.set(name, place);
      for (const folder of listing.folders) folders.add(folder);
      for (const { path: file, stamp } of listing.files) {
        const name = places.nameOf(file);
        listed.add(name);
        listers.set(name, place);
        if (!stored.get(name)?.stamp.startsWith(`${stamp} `) && !tried.has(unreadMark(name, stamp)))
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
      source: listers.get(name),
    })),
    folders,
  };
}
