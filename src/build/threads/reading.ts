// Reads many files in parallel, on the threads of a pool.
import type { Extraction } from "../../sources/batches.js";
import type { DocumentOptions } from "../../sources/document.js";
import type { SourceFile } from "../../sources/listing.js";
import type { Pool } from "./pool.js";

const BATCH_FILES = 64;
const BATCH_BYTES = 2 ** 20;
/** The maximum number of batches of files or records that each thread may read ahead of their consumer. */
export const MAX_BATCHES_IN_FLIGHT = 6;
/** The size in bytes above which one file of records, or a set of files together, is read on workers. */
export const LARGE_BYTES = 2 ** 21;
/** The fixed cost of opening and parsing a file, expressed as the number of bytes that take as long to read. */
const FILE_OVERHEAD_BYTES = 1000;

function* batchesOf<File extends SourceFile>(files: readonly File[]): Generator<File[]> {
  let batch: File[] = [];
  let bytes: number = 0;
  for (const file of files) {
    batch.push(file);
    bytes += file.size;
    if (batch.length < BATCH_FILES && bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

/**
 * Reads the files, and yields them in order and in batches. Each file is paired with its content, or with the
 * reason that it failed.
 */
export async function* readOnPool<File extends SourceFile>(
  pool: Pool,
  files: readonly File[],
  optionsOf: (file: File) => DocumentOptions,
): AsyncGenerator<[File, Extraction][]> {
  const batches = [...batchesOf(files)];
  const isLarge = files.reduce((bytes, { size }) => bytes + size + FILE_OVERHEAD_BYTES, 0) > LARGE_BYTES;
  const inFlight: Promise<Extraction[]>[] = [];
  let started = 0;
  for (const batch of batches) {
    for (; started < batches.length && inFlight.length < MAX_BATCHES_IN_FLIGHT * pool.size; started++) {
      const requests = batches[started].map((file) => ({ path: file.path, ...optionsOf(file) }));
      inFlight.push(pool.sharedThread(isLarge ? "heavy" : "small").run("readFiles", requests));
    }
    const contents = await (inFlight.shift() as Promise<Extraction[]>);
    yield batch.map((file, at) => [file, contents[at]]);
  }
}
