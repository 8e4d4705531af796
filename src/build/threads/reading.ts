// Reads many files at once, on the threads of a pool.
import type { Extraction } from "../../sources/batches.js";
import type { DocumentOptions } from "../../sources/document.js";
import type { SourceFile } from "../../sources/listing.js";
import type { Pool } from "./pool.js";

const BATCH_FILES = 64;
const BATCH_BYTES = 2 ** 20;
/** The batches that may be under way for each thread. */
export const WINDOW = 6;
/** From this many bytes on, sources are read on workers. */
export const LARGE_BYTES = 2 ** 21;
/** Opening and parsing any file takes about as long as this many more bytes of it would. */
const FILE_BYTES = 1000;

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

/** Yields the files in batches and in order, each with its content or its failure. */
export async function* readOnPool<File extends SourceFile>(
  pool: Pool,
  files: readonly File[],
  optionsOf: (file: File) => DocumentOptions,
): AsyncGenerator<[File, Extraction][]> {
  const batches = [...batchesOf(files)];
  const isLarge = files.reduce((bytes, { size }) => bytes + size + FILE_BYTES, 0) > LARGE_BYTES;
  const underWay: Promise<Extraction[]>[] = [];
  let started = 0;
  for (const batch of batches) {
    for (; started < batches.length && underWay.length < WINDOW * pool.size; started++) {
      const requests = batches[started].map((file) => ({ path: file.path, ...optionsOf(file) }));
      underWay.push(pool.share(isLarge ? "heavy" : "small").run("readFiles", requests));
    }
    const contents = await (underWay.shift() as Promise<Extraction[]>);
    yield batch.map((file, at) => [file, contents[at]]);
  }
}
