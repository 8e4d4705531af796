// Reads documents and records into values that can be posted between threads. The readers of the formats are
// imported only when they are needed.
import { invalidInput, LatentError } from "../errors.js";
import { type Failure, toFailure } from "../workers/failure.js";
import { type PackedTexts, packTexts } from "../workers/packed.js";
import type { DocumentOptions, FileContent } from "./document.js";
import type { FieldChoice, RecordOptions, SourceRecord } from "./records.js";
import { derivedId, nthId } from "./records/ids.js";

/**
 * The result of reading one document file: its content, or the error that prevented that. Undefined if the
 * file turned out to contain records (a mailbox or a bibliographic export).
 */
export type Extraction = FileContent | undefined | { readonly failure: Failure };

/**
 * Reads document files in order. A file that cannot be read produces a `failure`, and the rest are still
 * read.
 */
export async function readFiles(
  files: readonly (DocumentOptions & { readonly path: string })[],
): Promise<Extraction[]> {
  const { readDocument } = await import("./document.js");
  const extractions: Extraction[] = [];
  for (const { path, ...options } of files) {
    const failed = (cause: unknown): Extraction => ({
      failure: toFailure(
        cause instanceof LatentError
          ? cause
          : invalidInput(`Cannot read ${path}: ${String(cause)}`, { cause }),
      ),
    });
    extractions.push(await readDocument(path, options).catch(failed));
  }
  return extractions;
}

/** Consecutive records of one source, packed for transfer to another thread. */
export interface RecordBatch {
  readonly texts: PackedTexts;
  /** The line on which each record starts. */
  readonly lines: number[];
  /** For each record, true if it is a paper or a mail message, whose id another file may also have. */
  readonly isReference: boolean[];
  /** The fields chosen so far as the id, the title and the text. Undefined if no record has been read. */
  readonly fields: FieldChoice | undefined;
  /** The warnings raised since the previous batch. */
  readonly warnings: string[];
}

/**
 * Reads the records of a source in packed batches. A record without an id gets one derived from the source's
 * `name` and the record's content. The last batch is empty, and carries any remaining warnings.
 */
export async function* readRecordBatches({
  path,
  name,
  options,
}: {
  path: string;
  name: string;
  options: RecordOptions;
}): AsyncGenerator<RecordBatch> {
  const { readRecords } = await import("./records.js");
  const idCounts = new Map<string, number>();
  const deriveId = (record: SourceRecord): string => {
    const id = derivedId(name, record);
    idCounts.set(id, (idCounts.get(id) ?? 0) + 1);
    return nthId(id, "-", idCounts.get(id) as number);
  };
  let fields: FieldChoice | undefined;
  const warnings: string[] = [];
  const listeners = {
    onFields: (choice: FieldChoice) => {
      fields = choice;
    },
    onWarning: (message: string) => warnings.push(message),
  };
  const batchOf = (records: readonly SourceRecord[]): RecordBatch => ({
    texts: packTexts(
      records.map((record) => ({
        id: record.id ?? deriveId(record),
        title: record.title,
        text: record.text,
        metadata: JSON.stringify(record.metadata),
      })),
    ),
    lines: records.map(({ line }) => line),
    isReference: records.map(({ isReference, id }) => isReference && id !== undefined),
    fields,
    warnings: warnings.splice(0),
  });
  for await (const records of readRecords(path, { ...options, ...listeners })) yield batchOf(records);
  yield batchOf([]);
}
