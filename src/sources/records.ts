import { invalidInput } from "../errors.js";
import { nameOf } from "./bytes.js";
import { textChunks, wholeText } from "./decode.js";
import { withoutEncodedBlocks } from "./encoded.js";
import { formatOf, isDataFormat } from "./formats.js";
import { peek } from "./peek.js";
import { jsonLines, jsonValues, looksLikeJsonLines } from "./records/json.js";
import { RecordMapper } from "./records/mapper.js";
import { isMailbox, MAIL_FIELDS, mailboxRecords } from "./records/mbox.js";
import type { FieldChoice, RawRecord, RecordOptions, SourceRecord } from "./records/types.js";
import { holdsReferences, isTabDelimitedExport, openReferences, webOfScienceTable } from "./references.js";

export type { FieldChoice, RecordOptions, SourceRecord };

interface Opened {
  batches: AsyncIterable<RawRecord[]> | RawRecord[][];
  isTable: boolean;
  /** Set for a mailbox or an export of references, whose fields are known. */
  usual?: FieldChoice;
}

/** How much is looked at to tell the format, and to choose the fields. */
const SAMPLE_LENGTH = 2 ** 18;
export const SAMPLE_RECORDS = 1000;

const JSON_START = /^\s*(\{\s*["}]|\[\s*[{"\]])/;

/** The records of a JSON Lines, JSON, CSV, TSV or XLSX file, a mailbox or an export of references, or of standard input for `-`, in batches. */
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
    const mapper = new RecordMapper(sample, nameOf(path), options, isTable, usual);
    for await (const batch of all) {
      if (batch.length > 0) yield batch.map((record) => cleaned(mapper.map(record), withoutMarkup));
    }
  } finally {
    await close();
  }
}

/** What bibliographic databases export in place of a missing abstract. */
const NO_ABSTRACT = /^\[?no abstract(?: is)? available\.?\]?$/i;

export function cleaned(record: SourceRecord, withoutMarkup: (text: string) => string): SourceRecord {
  const title = withoutMarkup(record.title);
  if (title !== record.title) record.title = title.replace(/\s+/g, " ");
  record.text = NO_ABSTRACT.test(record.text) ? "" : withoutEncodedBlocks(withoutMarkup(record.text));
  return record;
}

async function open(path: string, options: RecordOptions): Promise<Opened> {
  const byExtension = formatOf(path);
  const format = options.format ?? (isDataFormat(byExtension) ? byExtension : undefined);
  if (format === "xlsx") return openTable(path, options);
  if (format === "mbox" || (format === undefined && (await isMailbox(path))))
    return { batches: mailboxRecords(path), isTable: true, usual: MAIL_FIELDS };
  const name = nameOf(path);
  const { head, all, close } = await peek(textChunks(path, options), SAMPLE_LENGTH);
  const start = head.join("");
  if (start.length < SAMPLE_LENGTH && start.trim() === "") return { batches: [], isTable: false };
  if (format === "json" || format === "jsonl" || (format === undefined && JSON_START.test(start))) {
    const batches = looksLikeJsonLines(start) ? jsonLines(all, name) : jsonValues(all, name, options);
    return { batches, isTable: false };
  }
  if (format !== "text" && isTabDelimitedExport(start))
    return openTable(path, { ...options, format: "tsv" }, all);
  if (format === "references" || (format === undefined && holdsReferences(start))) {
    const references = openReferences(start, all, name);
    if (references) return { ...references, isTable: true };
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

/** Spreadsheets save .tsv files with other separators too, so only an option fixes the tab. */
async function openTable(
  path: string,
  options: RecordOptions,
  text?: AsyncIterable<string>,
): Promise<Opened> {
  const { readGrid, textGrid } = await import("./grid.js");
  const { tableRecords } = await import("./records/table.js");
  const grid = text
    ? await textGrid(text, nameOf(path), options.format === "tsv" ? "tsv" : "csv")
    : await readGrid(path, { format: "xlsx", sheet: options.sheet });
  const batches = tableRecords(grid, options);
  return { batches, ...webOfScienceTable(grid.columns, batches), isTable: true };
}
