import { crc32 } from "node:zlib";
import { LARGE_BYTES, readOnPool, MAX_BATCHES_IN_FLIGHT } from "../build/threads/reading.js";
import { abbreviatedList, mention } from "../mentions.js";
import type { Skipped } from "../sources/listing.js";
import type { FieldChoice, RecordOptions } from "../sources/records.js";
import { toError } from "../workers/failure.js";
import { textsAt } from "../workers/packed.js";
import { reportReading, type Write } from "./context.js";
import type { PlannedFile, SourceOptions } from "./plan.js";
import { removeFile } from "./remove.js";

/** Stores a file's size, times and reading options, and the sources that list it. Returns the file's key. */
export function registerFile({ sources }: Write, file: PlannedFile): number {
  const key = sources.stampFile(file.name, file.stamp);
  for (const source of file.sources) sources.list(key, source);
  return key;
}

/** Removes the stored documents of a file that this sync did not see when it reread the file. */
export function removeUnseen({ documents, changes }: Write, file: number): void {
  for (const key of documents.keysOfFile(file)) if (!changes.hasSeen(key)) changes.remove(key);
}

/**
 * Skips a file that cannot be read, and returns the reason to report. Any text indexed from it earlier stays,
 * unless `prune` is true.
 */
export function skipFile(write: Write, file: PlannedFile, message: string, prune: boolean): Skipped {
  if (prune && file.stored) removeFile(write, file.stored.key);
  const stays = ` Its earlier text stays in the index. Use ${mention("prune")} to remove that.`;
  const advice = file.stored && !prune ? stays : "";
  return { source: file.name, reason: message.replaceAll(file.path, file.name) + advice };
}

/**
 * Reads and stores files that are one document each, on worker threads. A file that cannot be read is
 * skipped. If it is the `sole` input, it fails the sync instead, unless it is already indexed and `prune` is
 * true. Files that turn out to contain records (mailboxes and exported references) are returned unread, as
 * `exports`.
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
      if (!content) {
        exports.push(file);
        return;
      }
      if ("failure" in content) {
        if (sole && !(prune && file.stored)) throw toError(content.failure);
        skipped.push(skipFile(write, file, content.failure.message, prune));
        return;
      }
      if (content.frontMatter === "malformed") malformed.push(file.name);
      const key = registerFile(write, file);
      const id = (file.options.prefix ?? "") + file.name;
      const metadata = JSON.stringify(content.metadata);
      const document = write.changes.put({ ...content, id, metadata, file: key }, { name: file.name }, 0);
      // A file's modification time can be filtered on like metadata, so record a change to the document even
      // if its content is the same.
      if (file.stored) write.documents.journal.note(document, crc32(file.stamp));
      if (file.stored) removeUnseen(write, key);
    });
    done += batch.length;
    await reportReading(write, done, files.length);
  }
  if (malformed.length > 0)
    write.warnings.push(
      `The front matter of these files cannot be parsed, so it is not searched, and some of its fields may be missing: ${abbreviatedList(malformed)}.`,
    );
  return { skipped, exports };
}

/** The fields or columns that were used as the id, title and text of the records in one file. */
export interface FieldReport extends FieldChoice {
  /** The path of the file, relative to the index's folder, or "stdin" for standard input. */
  readonly source: string;
}

export interface RecordSource {
  /** The path of the file, or "-" for standard input. */
  readonly path: string;
  readonly name: string;
  /** The file's key, or null for standard input. */
  readonly file: number | null;
  readonly size: number;
  readonly options: SourceOptions & Pick<RecordOptions, "format">;
}

/**
 * Reads and stores the records of a file or of standard input. Returns the number of records, and the fields
 * that were used as their id, title and text.
 */
export async function readRecordSource(
  write: Write,
  { path, name, file, size, options }: RecordSource,
): Promise<{ records: number; fields: FieldReport[] }> {
  const origin = { name, unit: "line" };
  const { id, title, text, sheet, encoding, format, prefix = "" } = options;
  const idOf = (recordId: string, isReference: boolean): string => {
    if (!isReference) return prefix + recordId;
    // Exports from several bibliographic databases often contain the same paper. A clashing id is qualified
    // with the file's name, so that each export keeps its record, and `related` can pair them.
    const qualifiedId = `${prefix}${name}#${recordId}`;
    return write.changes.isTaken(prefix + recordId, file) || write.documents.find(qualifiedId)
      ? qualifiedId
      : prefix + recordId;
  };
  const reader = write.pool.threadFor("reader", size > LARGE_BYTES);
  // Only a large input is read on a worker. A large first build will also need the first tokenising thread
  // and the thread that builds the matrix, so they start now.
  if (reader.isWorker && !write.before) for (const job of [0, "builder"] as const) write.pool.threadFor(job);
  const request = { path, name, options: { id, title, text, sheet, encoding, format } };
  const fields: FieldReport[] = [];
  const keys: number[] = [];
  for await (const batch of reader.stream("readRecordBatches", request, MAX_BATCHES_IN_FLIGHT)) {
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
