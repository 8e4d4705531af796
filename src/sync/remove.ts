import { existsSync } from "node:fs";
import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { unknownId } from "../model/reader.js";
import { upwards } from "../paths.js";
import type { StoredSource } from "../store/source-store.js";
import type { Editing } from "./context.js";
import { isLost, isLostSource } from "./vanished.js";

export interface Removal {
  readonly ids?: readonly string[];
  readonly sources?: readonly string[];
}

export function removeDocuments(write: Editing, { ids = [], sources = [] }: Removal): void {
  removeIds(write, ids);
  if (sources.length > 0) removeSources(write, sources);
}

/** Removes a file's documents, and forgets it. */
export function removeFile({ documents, changes, sources }: Editing, file: number): void {
  for (const key of documents.keysOfFile(file)) changes.remove(key);
  documents.setOrder(file, []);
  sources.deleteFile(file);
}

/** Removes documents by id or path. The file that one came from is read again when its source is next indexed. */
function removeIds(write: Editing, ids: readonly string[]): void {
  const { sources, changes } = write;
  const fileOfKey = new Map<number, number | null>();
  for (const id of ids) {
    const document = write.before?.documentNamed(String(id), sources);
    if (!document) throw unknownId(id, `To remove a folder or a file of records, use ${mention("sources")}.`);
    fileOfKey.set(document.key, document.file);
  }
  for (const key of fileOfKey.keys()) changes.remove(key);
  for (const key of new Set(fileOfKey.values())) {
    if (key === null) continue;
    const { path, stamp, documents: left } = sources.file(key);
    // Without its reading options, the stamp still shows that the file is unchanged, but no longer spares it a sync.
    if (left > 0) sources.stampFile(path, stamp.replace(/ .*/s, " "));
    else removeFile(write, key);
  }
}

/**
 * Removes all that was indexed from these sources, files or folders. They need not exist any more. "-" is
 * what came from standard input or a program.
 */
function removeSources(write: Editing, inputs: readonly string[]): void {
  const { documents, sources, changes, places } = write;
  const known = new Map(sources.sources().map((source) => [source.path, source]));
  const filesWithin = new Map<string, number[]>();
  for (const { key, path } of sources.files()) {
    for (const place of upwards(places.pathOf(path)))
      if (!filesWithin.get(place)?.push(key)) filesWithin.set(place, [key]);
  }
  const isIndexed = (name: string): boolean => known.has(name) || filesWithin.has(places.pathOf(name));

  const doomed = new Set<number>();
  for (const input of new Set(inputs)) {
    const direct = input === "-" ? documents.keysOfFile(null) : [];
    for (const key of direct) changes.remove(key);
    if (direct.length > 0) continue;
    const name = nameMeant(write, input, known.get(input), isIndexed);
    const source = known.get(name);
    const within = filesWithin.get(places.pathOf(name)) ?? [];
    // The place of a source that has moved may now hold the live files of another.
    const others =
      source && isLostSource(write, source) ? within.filter((file) => isLost(write, file)) : within;
    for (const file of [...(source?.files ?? []), ...others]) doomed.add(file);
    if (source) sources.deleteSource(source.key);
  }
  for (const file of doomed) removeFile(write, file);
}

/** A path from the working directory; or, if nothing is there, a name as the index lists it. Never a guess. */
function nameMeant(
  { places }: Editing,
  input: string,
  listed: StoredSource | undefined,
  isIndexed: (name: string) => boolean,
): string {
  const typed = places.namesFor(input).find(isIndexed);
  const stored = places.nameOf(places.pathOf(input));
  if (listed && typed !== listed.path && (typed !== undefined || existsSync(input))) {
    const [here, there] = [typed ?? places.namesFor(input)[0], listed.path].map(
      (name) => `${mention(`sources: ${JSON.stringify([places.pathOf(name)])}`)}`,
    );
    throw new LatentError(
      "AMBIGUOUS_INPUT",
      `${input} could be ${here}, or the source that the index lists by that name, ${there}. Give one of those two.`,
    );
  }
  if (typed !== undefined) return typed;
  if (!existsSync(input) && isIndexed(stored)) return stored;
  throw new LatentError(
    "UNKNOWN_ID",
    `Nothing was indexed from ${input}. ${mention("info()")} lists the sources.`,
  );
}
