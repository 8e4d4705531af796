import { resolve } from "node:path";
import { LatentError } from "../../errors.js";
import { sourceKey } from "../../sources/listing.js";
import { isWithin, nameIn } from "../paths.js";
import type { Write } from "./context.js";

export interface Removal {
  readonly ids?: readonly string[];
  readonly sources?: readonly string[];
}

export async function removeDocuments(write: Write, { ids = [], sources = [] }: Removal): Promise<void> {
  removeIds(write, ids);
  await removeSources(write, sources);
  write.sources.dropEmptySources();
}

/** Removes documents by id. The file that one came from is read again when its source is next indexed. */
function removeIds(write: Write, ids: readonly string[]): void {
  const { documents, sources, changes } = write;
  const files = new Set<number>();
  for (const id of new Set(ids)) {
    const document = documents.find(String(id));
    if (!document) {
      throw new LatentError(
        "UNKNOWN_ID",
        `The index has no document with the id ${JSON.stringify(id)}. To remove a file or a folder, use --source.`,
      );
    }
    changes.remove(document.key);
    if (document.file !== null) files.add(document.file);
  }
  for (const key of files) {
    const { path, documents: left } = sources.file(key);
    if (left > 0) sources.stampFile(path, "");
    else sources.deleteFile(key);
  }
}

/**
 * Removes all that was indexed from these sources, files or folders. They need not exist any more. "-" is
 * what came from standard input or a program.
 */
async function removeSources(write: Write, inputs: readonly string[]): Promise<void> {
  const { documents, sources, changes, folder } = write;
  const [known, files] = [sources.sources(), sources.files()];
  const doomed = new Set<number>();
  for (const input of new Set(inputs)) {
    const direct = input === "-" ? documents.keysOfFile(null) : [];
    for (const key of direct) changes.remove(key);
    if (direct.length > 0) continue;
    const filesOf = (name: string): number[] => {
      const source = known.find(({ path }) => path === name);
      if (source) return sources.listedBy(source.key);
      return files.filter(({ path }) => isWithin(path, name)).map(({ key }) => key);
    };
    // As typed from the working directory, with or without its links followed; or else as `info` lists it.
    const places = [resolve(input), await sourceKey(input), resolve(folder, input)];
    const found = places.map((place) => filesOf(nameIn(folder, place))).find((keys) => keys.length > 0);
    if (!found) {
      throw new LatentError(
        "UNKNOWN_ID",
        `Nothing was indexed from ${input}. "latent info" lists the sources.`,
      );
    }
    for (const key of found) doomed.add(key);
  }
  for (const file of doomed) {
    for (const key of documents.keysOfFile(file)) changes.remove(key);
    sources.deleteFile(file);
  }
}
