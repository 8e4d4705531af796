// Builds CSV tables that both R and spreadsheets read correctly.
import { extname } from "node:path";
import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import { type CsvCell, csvChunks } from "../outputs/csv.js";
import { guardOutputs } from "../outputs/file.js";

/** Excel reads a CSV file as UTF-8 only if it starts with this byte order mark. */
const BYTE_ORDER_MARK = "\ufeff";
/** Excel's limit of 32,767 characters in a cell, less room for a leading apostrophe and an ellipsis. */
const MAX_CELL_LENGTH = 32_765;

/** The maximum length, in characters, of a document whose whole text goes into a table's excerpt column. */
const MAX_FULL_TEXT_LENGTH = 3000;

export function wholeIfShort(text: string, excerptOf: (text: string) => string): string {
  return text.length <= MAX_FULL_TEXT_LENGTH ? text : excerptOf(text);
}

export interface Table {
  readonly rows: number;
  readonly columns: number;
  readonly chunks: Iterable<string>;
}

export function tableOf(header: readonly string[], rows: readonly CsvCell[][]): Table {
  const clipped = (cell: CsvCell): CsvCell =>
    typeof cell === "string" && cell.length > MAX_CELL_LENGTH
      ? `${cell.slice(0, MAX_CELL_LENGTH).toWellFormed()}…`
      : cell;
  function* chunks(): Generator<string> {
    yield BYTE_ORDER_MARK;
    yield* csvChunks(
      header,
      rows.map((cells) => cells.map(clipped)),
    );
  }
  return { rows: rows.length, columns: header.length, chunks: chunks() };
}

/**
 * Checks, before any work starts, that an output option has the right extension and names a file that may be
 * written. Does nothing if `path` is undefined.
 */
export async function guardOutput(
  [option, extension]: readonly [option: string, extension: string],
  path: string | undefined,
  inputs: readonly (string | undefined)[],
): Promise<void> {
  if (path === undefined) return;
  if (typeof path !== "string" || extname(path).toLowerCase() !== extension)
    throw invalidOption(`${mention(option)} must name a ${extension} file.`, { option });
  await guardOutputs([path], inputs);
}
