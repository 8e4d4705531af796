import { existsSync } from "node:fs";
import { appendTo } from "../arrays.js";
import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { unknownId } from "../model/reader.js";
import { pathAndAncestors } from "../paths.js";
import type { StoredSource } from "../store/source-store.js";
import type { Editing } from "./context.js";
import { isFileMissing, isSourceMissing } from "./vanished.js";

/** The documents to remove from an index, chosen by id, by source, or both. */
export interface Removal {
  /** The ids of the documents to remove. A document that is a whole file may also be named by its path. */
  readonly ids?: readonly string[];
  /**
   * The sources, files or folders whose documents are to be removed. They need not exist on disk any more.
   * "-" stands for all documents from standard input or from `add`.
   */
  readonly sources?: readonly string[];
}

export function removeDocuments(write: Editing, { ids = [], sources = [] }: Removal): void {
  removeIds(write, ids);
  if (sources.length > 0) removeSources(write, sources);
}

export function removeFile({ documents, changes, sources }: Editing, file: number): void {
  for (const key of documents.keysOfFile(file)) changes.remove(key);
  documents.setOrder(file, []);
  sources.deleteFile(file);
}

/** Removes documents by id or path. A removed document's file is read again when its source is next synced. */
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
    // Cut the reading options from the file's stamp ("size:times options"), so that the next sync finds a
    // mismatch and reads the file again. The size and times stay, so the file is not reported as changed.
    if (left > 0) sources.stampFile(path, stamp.replace(/ .*/s, " "));
    else removeFile(write, key);
  }
}

/**
 * Removes every document that was indexed from these sources, files or folders, which need not exist any
 * more. "-" stands for the documents from standard input or the library's `add`.
 */
function removeSources(write: Editing, inputs: readonly string[]): void {
  const { documents, sources, changes, paths } = write;
  const known = new Map(sources.sources().map((source) => [source.path, source]));
  const filesWithin = new Map<string, number[]>();
  for (const { key, path } of sources.files()) {
    for (const ancestor of pathAndAncestors(paths.pathOf(path))) {
      appendTo(filesWithin, ancestor, key);
    }
  }
  const isIndexed = (name: string): boolean => known.has(name) || filesWithin.has(paths.pathOf(name));

  const toRemove = new Set<number>();
  for (const input of new Set(inputs)) {
    const direct = input === "-" ? documents.keysOfFile(null) : [];
    for (const key of direct) changes.remove(key);
    if (direct.length > 0) continue;
    const name = resolveSourceName(write, input, known.get(input), isIndexed);
    const source = known.get(name);
    const within = filesWithin.get(paths.pathOf(name)) ?? [];
    // If the source has moved away, its old path may now contain another source's files. Remove only missing
    // files.
    const others =
      source && isSourceMissing(write, source) ? within.filter((file) => isFileMissing(write, file)) : within;
    for (const file of [...(source?.files ?? []), ...others]) toRemove.add(file);
    if (source) sources.deleteSource(source.key);
  }
  for (const file of toRemove) removeFile(write, file);
}

/**
 * Resolves a source as the user typed it to its stored name. The input is taken as a path from the working
 * directory or, if nothing is there, as a stored name. Throws if it is ambiguous or matches nothing indexed.
 */
function resolveSourceName(
  { paths }: Editing,
  input: string,
  listed: StoredSource | undefined,
  isIndexed: (name: string) => boolean,
): string {
  const typed = paths.namesFor(input).find(isIndexed);
  const stored = paths.nameOf(paths.pathOf(input));
  if (listed && typed !== listed.path && (typed !== undefined || existsSync(input))) {
    const [here, there] = [typed ?? paths.namesFor(input)[0], listed.path].map(
      (name) => `${mention(`sources: ${JSON.stringify([paths.pathOf(name)])}`)}`,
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
