// Reads sources into values that can pass between threads. The readers themselves are loaded only when they are needed.
import { invalidInput, LatentError } from "../errors.js";
import { type Failure, toFailure } from "../workers/failure.js";
import { type PackedTexts, packTexts } from "../workers/packed.js";
import type { DocumentOptions, FileContent } from "./document.js";
import type { FieldChoice, RecordOptions, SourceRecord } from "./records.js";
import { derivedId, nthId } from "./records/ids.js";

/** A file's content, or why there is none. Undefined if it holds records. */
export type Extraction = FileContent | undefined | { readonly failure: Failure };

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

export interface RecordBatch {
  readonly texts: PackedTexts;
  readonly lines: number[];
  /** Whether each is a reference with an id that other exports may have too. */
  readonly isReference: boolean[];
  /** The fields that have been taken so far, and the warnings that have come since the last batch. */
  readonly fields: FieldChoice | undefined;
  readonly warnings: string[];
}

/** A record without an id gets one from the source's `name` and its content. */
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
  const copies = new Map<string, number>();
  const deriveId = (record: SourceRecord): string => {
    const id = derivedId(name, record);
    copies.set(id, (copies.get(id) ?? 0) + 1);
    return nthId(id, "-", copies.get(id) as number);
  };
  let fields: FieldChoice | undefined;
  const warnings: string[] = [];
  const listeners = {
    onFields: (choice: FieldChoice) => (fields = choice),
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
