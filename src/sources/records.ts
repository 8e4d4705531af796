// Reads the records of a data file: detects its format, and maps each record's fields to an id, a title and a
// text.
import { invalidInput } from "../errors.js";
import { displayName } from "./bytes.js";
import { textChunks, wholeText } from "./decode.js";
import { withoutEncodedBlocks } from "./encoded.js";
import { formatOf, isDataFormat } from "./formats.js";
import { peek } from "./peek.js";
import { jsonLines, jsonValues, looksLikeJsonLines } from "./records/json.js";
import { RecordMapper } from "./records/mapper.js";
import { isMailbox, MAIL_FIELDS, mailboxRecords } from "./records/mbox.js";
import type { FieldChoice, RawRecord, RecordOptions, SourceRecord } from "./records/types.js";
import { isReferenceExport, isTabDelimitedExport, openReferences, webOfScienceTable } from "./references.js";

export type { FieldChoice, RecordOptions, SourceRecord };

interface OpenedSource {
  batches: AsyncIterable<RawRecord[]> | RawRecord[][];
  isTable: boolean;
  /**
   * The default id, title and text fields of a format in which they are known: a mailbox or a bibliographic
   * export.
   */
  usual?: FieldChoice;
}

/** The number of leading characters from which the format is detected. */
const SAMPLE_LENGTH = 2 ** 18;
/** The number of leading records from which the id, title and text fields are chosen. */
export const SAMPLE_RECORDS = 1000;

/** Matches the start of JSON records, such as `{"` or `[{`. */
const JSON_START = /^\s*(\{\s*["}]|\[\s*[{"\]])/;

/**
 * Reads records in batches from a JSON Lines, JSON, CSV, TSV or XLSX file, a mailbox or a bibliographic
 * export, or from standard input for `-`.
 */
export async function* readRecords(
  path: string,
  options: RecordOptions = {},
): AsyncGenerator<SourceRecord[]> {
  const { batches, isTable, usual } = await open(path, options);
  const { withoutMarkup } = await import("./records/markup.js");
  const { head, all, close } = await peek(batches, SAMPLE_RECORDS);
  try {
    const sample = head
      .flat()
      .slice(0, SAMPLE_RECORDS)
      .map(({ fields }) => fields);
    if (sample.length === 0) return;
    const mapper = new RecordMapper(sample, displayName(path), options, isTable, usual);
    for await (const batch of all) {
      if (batch.length > 0) yield batch.map((record) => cleanRecord(mapper.map(record), withoutMarkup));
    }
  } finally {
    await close();
  }
}

/**
 * Matches the placeholder that bibliographic databases export for a missing abstract: `[No abstract
 * available]`.
 */
const NO_ABSTRACT = /^\[?no abstract(?: is)? available\.?\]?$/i;

/**
 * Removes markup from a record's title and text, and encoded blocks and a "no abstract" placeholder from its
 * text. The record is changed in place and returned.
 */
export function cleanRecord(record: SourceRecord, withoutMarkup: (text: string) => string): SourceRecord {
  const title = withoutMarkup(record.title);
  if (title !== record.title) record.title = title.replace(/\s+/g, " ");
  record.text = NO_ABSTRACT.test(record.text) ? "" : withoutEncodedBlocks(withoutMarkup(record.text));
  return record;
}

async function open(path: string, options: RecordOptions): Promise<OpenedSource> {
  const byExtension = formatOf(path);
  const format = options.format ?? (isDataFormat(byExtension) ? byExtension : undefined);
  if (format === "xlsx") return openTable(path, options);
  if (format === "mbox" || (format === undefined && (await isMailbox(path))))
    return { batches: mailboxRecords(path), isTable: true, usual: MAIL_FIELDS };
  const name = displayName(path);
  const { head, all, close } = await peek(textChunks(path, options), SAMPLE_LENGTH);
  const start = head.join("");
  if (start.length < SAMPLE_LENGTH && start.trim() === "") return { batches: [], isTable: false };
  if (format === "json" || format === "jsonl" || (format === undefined && JSON_START.test(start))) {
    const batches = looksLikeJsonLines(start) ? jsonLines(all, name) : jsonValues(all, name, options);
    return { batches, isTable: false };
  }
  if (format !== "text" && isTabDelimitedExport(start))
    return openTable(path, { ...options, format: "tsv" }, all);
  if (format === "references" || (format === undefined && isReferenceExport(start))) {
    const references = openReferences(start, all, name);
    if (references) return { ...references, isTable: true };
    // A file that has only `%` comments is an empty bibliography.
    if (!/^[ \t]*[^%\s]/m.test(start)) return { batches: [], isTable: false };
    await close();
    throw invalidInput(
      `${name} holds no references in RIS, BibTeX, MEDLINE or the form of Web of Science or EndNote. Export them again as one of those.`,
    );
  }
  const { looksLikeTable } = await import("./records/table.js");
  if (format === "text" || (format === undefined && !options.text?.length && !looksLikeTable(start))) {
    return { batches: [[{ fields: { text: await wholeText(all, name) }, line: 1 }]], isTable: false };
  }
  return openTable(path, options, all);
}

/**
 * Opens a table of records, from `text` or else from a workbook. The delimiter is detected unless
 * `options.format` is `tsv`, because spreadsheets also save .tsv files with other delimiters.
 */
async function openTable(
  path: string,
  options: RecordOptions,
  text?: AsyncIterable<string>,
): Promise<OpenedSource> {
  const { readGrid, textGrid } = await import("./grid.js");
  const { tableRecords } = await import("./records/table.js");
  const grid = text
    ? await textGrid(text, displayName(path), options.format === "tsv" ? "tsv" : "csv")
    : await readGrid(path, { format: "xlsx", sheet: options.sheet });
  const batches = tableRecords(grid, options);
  return { batches, ...webOfScienceTable(grid.columns, batches), isTable: true };
}
