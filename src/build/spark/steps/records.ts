// Parses JSON lines into documents on the cluster, as sources/records.ts does for one local file.
import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { invalidInput, LatentError } from "../../../errors.js";
import type { Fields } from "../../../sources/json-values.js";
import { checkRecordLength } from "../../../sources/lines.js";
import { cleanRecord, SAMPLE_RECORDS } from "../../../sources/records.js";
import { derivedId } from "../../../sources/records/ids.js";
import { recordsOfLines } from "../../../sources/records/json.js";
import { RecordMapper } from "../../../sources/records/mapper.js";
import type { FieldChoice, RawRecord } from "../../../sources/records/types.js";
import type { Dataset } from "../dataset.js";
import type { FieldOptions } from "../job.js";

/** The number of characters of each string value that are sampled to choose the id, title and text fields. */
const SAMPLED_CHARACTERS = 1000;

/**
 * A record's position in the input. Spark reads a large file in pieces, so `line` is counted from the piece's
 * byte offset, `start`.
 */
export interface InputPosition {
  readonly file: string;
  readonly start: number;
  readonly line: number;
}

export interface InputRecord extends InputPosition {
  readonly id: string;
  /**
   * The separator to put before the number that makes a repeated id unique, as in `x#2`. Undefined if the id
   * must not repeat.
   */
  readonly mark: "#" | "-" | undefined;
  readonly title: string;
  readonly text: string;
}

export function nameOf({ file, start }: Omit<InputPosition, "line">): string {
  return start === 0 ? file : `${file} from byte ${start}`;
}

/**
 * Parses a batch of JSON lines from one file. The batch's first line is a header: the file's URI, and the
 * `start` and `line` of the batch's `InputPosition`.
 */
function parseBatch(batch: Buffer): Omit<InputPosition, "line"> & { records: RawRecord[] } {
  const [head, ...lines] = batch.toString().split("\n");
  const [uri, start, first] = JSON.parse(head) as [string, number, number];
  const place = { file: decodeURIComponent(uri.replace(/^file:(?:\/\/)?/, "")), start };
  const name = nameOf(place);
  if (!isUtf8(batch))
    throw invalidInput(`${name} is not UTF-8 text. Spark needs JSON Lines in that encoding, or Parquet.`);
  lines.forEach(({ length }, at) => checkRecordLength(length, name, first + at));
  try {
    return { ...place, records: recordsOfLines({ lines, first }, name) };
  } catch (cause) {
    if (
      /\.(?:jsonl|ndjson)\b/i.test(posix.basename(name)) ||
      start > 0 ||
      !(cause as Error).message.startsWith(`${name}, line 1:`)
    )
      throw cause;
    throw invalidInput(
      `${name} is not JSON Lines, which has one object on each line. Convert it, or name only the corpus's files, as with a quoted glob.`,
      { cause },
    );
  }
}

function* firstRecords(batches: Iterable<Buffer>): Generator<Fields[]> {
  const shortened = (value: unknown): unknown =>
    typeof value === "string" ? value.slice(0, SAMPLED_CHARACTERS) : value;
  const sample: Fields[] = [];
  for (const batch of batches) {
    for (const { fields } of parseBatch(batch).records.slice(0, SAMPLE_RECORDS - sample.length))
      sample.push(
        Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, shortened(value)])),
      );
    if (sample.length === SAMPLE_RECORDS) break;
  }
  if (sample.length > 0) yield sample;
}

interface ParseSettings {
  readonly sample: readonly Fields[];
  readonly name: string;
  readonly options: FieldOptions;
}

async function* parse(
  batches: Iterable<Buffer>,
  { sample, name, options }: ParseSettings,
): AsyncGenerator<InputRecord[]> {
  const { withoutMarkup } = await import("../../../sources/records/markup.js");
  for (const batch of batches) {
    const { file, start, records } = parseBatch(batch);
    const mapper = new RecordMapper(sample, name, options, false);
    if (records.length === 0) continue;
    yield records.map((raw): InputRecord => {
      const record = cleanRecord(mapper.map(raw), withoutMarkup);
      const id = record.guessedId ?? record.id ?? derivedId(posix.basename(file), record);
      let mark: InputRecord["mark"];
      if (record.id === undefined) mark = "-";
      else if (record.guessedId !== undefined) mark = "#";
      const title = record.title.toWellFormed();
      const text = record.text.toWellFormed();
      return { id: id.toWellFormed(), mark, title, text, file, start, line: record.line };
    });
  }
}

export const RECORD_TASKS = [firstRecords, parse];

/**
 * Parses the input lines into batches of records, each from one file. The first records of the input decide
 * which fields are the id, title and text.
 */
export async function readRecords(
  lines: Dataset<Buffer>,
  name: string,
  options: FieldOptions,
): Promise<{ records: Dataset<InputRecord[]>; fields: FieldChoice }> {
  const [sample] = await lines.map(firstRecords, undefined).collect(1);
  if (!sample) throw new LatentError("EMPTY_CORPUS", `There are no documents in ${name}.`);
  let fields!: FieldChoice;
  new RecordMapper(sample, name, { ...options, onFields: (choice) => (fields = choice) }, false);
  return { records: lines.map(parse, { sample, name, options }).keep("disk"), fields };
}
