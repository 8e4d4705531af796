// Tables for R and for spreadsheets.
import { extname } from "node:path";
import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import { type CsvCell, csvChunks } from "../outputs/csv.js";
import { guardOutputs } from "../outputs/file.js";

/** Excel takes a file for UTF-8 only if it starts with this. */
const BYTE_ORDER_MARK = "\ufeff";
/** The most that a cell of Excel holds, less room for an apostrophe and an ellipsis. */
const LONGEST_CELL = 32_765;

/** A text of up to so many characters is written whole. */
const SHORT_TEXT = 3000;

export function wholeIfShort(text: string, excerptOf: (text: string) => string): string {
  return text.length <= SHORT_TEXT ? text : excerptOf(text);
}

export interface Table {
  readonly rows: number;
  readonly columns: number;
  readonly chunks: Iterable<string>;
}

export function tableOf(header: readonly string[], rows: readonly CsvCell[][]): Table {
  const clipped = (cell: CsvCell): CsvCell =>
    typeof cell === "string" && cell.length > LONGEST_CELL
      ? `${cell.slice(0, LONGEST_CELL).toWellFormed()}…`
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

/** An option that names a file to write is checked before the work starts. */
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
