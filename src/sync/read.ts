import { crc32 } from "node:zlib";
import { LARGE_BYTES, readOnPool, WINDOW } from "../build/threads/reading.js";
import { firstNames, mention } from "../mentions.js";
import type { Skipped } from "../sources/listing.js";
import type { FieldChoice, RecordOptions } from "../sources/records.js";
import { toError } from "../workers/failure.js";
import { textsAt } from "../workers/packed.js";
import { reportReading, type Write } from "./context.js";
import type { PlannedFile, SourceOptions } from "./plan.js";
import { removeFile } from "./remove.js";

/** Registers a file that is being read, and returns its key. */
export function enterFile({ sources }: Write, file: PlannedFile): number {
  const key = sources.stampFile(file.name, file.stamp);
  for (const source of file.sources) sources.list(key, source);
  return key;
}

/** Removes the documents of a file that this run has not met. */
export function removeUnmet({ documents, changes }: Write, file: number): void {
  for (const key of documents.keysOfFile(file)) if (!changes.hasMet(key)) changes.remove(key);
}

/** Passes over a file that cannot be read. Its earlier version stays, unless the run is to `prune`. */
export function skipFile(write: Write, file: PlannedFile, message: string, prune: boolean): Skipped {
  if (prune && file.stored) removeFile(write, file.stored.key);
  const stays = ` Its earlier text stays in the index. Use ${mention("prune")} to remove that.`;
  const advice = file.stored && !prune ? stays : "";
  return { source: file.name, reason: message.replaceAll(file.path, file.name) + advice };
}

/**
 * Reads files that are one document each, on the pool's threads. One that fails is skipped. If it is the
 * `sole` input, and there is nothing of it to prune, it fails the run. Those that turn out to be `exports` are left unread.
 */
export async function readDocumentFiles(
  write: Write,
  files: readonly PlannedFile[],
  { sole, prune }: { sole: boolean; prune: boolean },
): Promise<{ skipped: Skipped[]; exports: PlannedFile[] }> {
  const skipped: Skipped[] = [];
  const exports: PlannedFile[] = [];
  const malformed: string[] = [];
  let done = 0;
  for await (const batch of readOnPool(write.pool, files, ({ options }) => ({
    encoding: options.encoding,
  }))) {
    batch.forEach(([file, content]) => {
      if (!content) return void exports.push(file);
      if ("failure" in content) {
        if (sole && !(prune && file.stored)) throw toError(content.failure);
        skipped.push(skipFile(write, file, content.failure.message, prune));
        return;
      }
      if (content.frontMatter === "malformed") malformed.push(file.name);
      const key = enterFile(write, file);
      const id = (file.options.prefix ?? "") + file.name;
      const metadata = JSON.stringify(content.metadata);
      const document = write.changes.put({ ...content, id, metadata, file: key }, { name: file.name }, 0);
      // A file's time of change is a field, so a new stamp makes a new version of the index.
      if (file.stored) write.documents.journal.note(document, crc32(file.stamp));
      if (file.stored) removeUnmet(write, key);
    });
    await reportReading(write, (done += batch.length), files.length);
  }
  if (malformed.length > 0)
    write.warnings.push(
      `The front matter of these files cannot be parsed, so it is not searched, and some of its fields may be missing: ${firstNames(malformed)}.`,
    );
  return { skipped, exports };
}

/** The fields that were taken from one file of records. */
export interface FieldReport extends FieldChoice {
  readonly source: string;
}

export interface RecordSource {
  /** "-" for standard input. */
  readonly path: string;
  readonly name: string;
  /** The file's key, or null for standard input. */
  readonly file: number | null;
  readonly size: number;
  readonly options: SourceOptions & Pick<RecordOptions, "format">;
}

/** Reads the records of a file or of standard input. Returns how many there were, and the fields taken. */
export async function readRecordSource(
  write: Write,
  { path, name, file, size, options }: RecordSource,
): Promise<{ records: number; fields: FieldReport[] }> {
  const origin = { name, unit: "line" };
  const { id, title, text, sheet, encoding, format, prefix = "" } = options;
  const idOf = (own: string, isReference: boolean): string => {
    if (!isReference) return prefix + own;
    // Searches in several databases find the same papers. Each export keeps its record, and `related` pairs them.
    const apart = `${prefix}${name}#${own}`;
    return write.changes.isTaken(prefix + own, file) || write.documents.find(apart) ? apart : prefix + own;
  };
  const reader = write.pool.threadFor("reader", size > LARGE_BYTES);
  // A large first build is sure to need these too, so they start up meanwhile.
  if (reader.isWorker && !write.before) for (const job of [0, "builder"] as const) write.pool.threadFor(job);
  const request = { path, name, options: { id, title, text, sheet, encoding, format } };
  const fields: FieldReport[] = [];
  const keys: number[] = [];
  for await (const batch of reader.stream("readRecordBatches", request, WINDOW)) {
    batch.lines.forEach((line, i) => {
      const { id, title, text, metadata } = textsAt(batch.texts, i);
      const document = {
        id: idOf(id, batch.isReference[i]),
        title,
        text,
        metadata,
        locator: null,
        outline: [],
        file,
      };
      keys.push(write.changes.put(document, origin, line));
    });
    if (batch.fields) fields[0] = { source: name, ...batch.fields };
    write.warnings.push(...batch.warnings);
    await reportReading(write, keys.length);
  }
  if (file !== null && keys.length > 0) write.documents.setOrder(file, keys);
  return { records: keys.length, fields };
}
