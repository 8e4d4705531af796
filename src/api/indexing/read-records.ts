import { createHash } from "node:crypto";
import {
  type FieldChoice,
  readRecords,
  type RecordOptions,
  type SourceRecord,
} from "../../sources/records.js";
import { breathe, type Write } from "./context.js";
import type { SourceOptions } from "./plan.js";

/** What bibliographic databases export in place of a missing abstract. */
const NO_ABSTRACT = /^\[?no abstract(?: is)? available\.?\]?$/i;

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
  readonly options: SourceOptions & Pick<RecordOptions, "format">;
}

/** Reads the records of a file or of standard input. Returns how many there were, and the fields taken. */
export async function readRecordSource(
  write: Write,
  { path, name, file, options }: RecordSource,
): Promise<{ records: number; fields: FieldReport[] }> {
  const origin = { name, unit: "line" };
  const copies = new Map<string, number>();
  /** From the source and the content, so that it survives a change to any other record. */
  const deriveId = ({ title, text }: SourceRecord): string => {
    const digest = createHash("sha256").update(`${title}\n${text}`).digest("hex").slice(0, 12);
    copies.set(digest, (copies.get(digest) ?? 0) + 1);
    return `${name}#${digest}${copies.get(digest) === 1 ? "" : `-${copies.get(digest)}`}`;
  };
  const fields: FieldReport[] = [];
  const onFields = (choice: FieldChoice): void => void (fields[0] = { source: name, ...choice });
  const onWarning = (message: string): void => void write.warnings.push(message);
  let records = 0;
  for await (const batch of readRecords(path, { ...options, onFields, onWarning })) {
    for (const record of batch) {
      const { title, line } = record;
      const text = NO_ABSTRACT.test(record.text) ? "" : record.text;
      const id = (options.prefix ?? "") + (record.id ?? deriveId(record));
      write.changes.put(
        { id, title, text, metadata: JSON.stringify(record.metadata), locator: null, file },
        origin,
        line,
      );
    }
    await breathe(write, (records += batch.length));
  }
  return { records, fields };
}
