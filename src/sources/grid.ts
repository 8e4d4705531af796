/**
 * A table as people save it (CSV, TSV or XLSX), as a header and rectangular rows.
 *
 * Left out: a `sep=` line, titles above the header, empty rows, wholly empty columns with no name,
 * repeats of the header, and a survey's further header rows. Cells are not trimmed or converted. Text is streamed, gzipped or not.
 */
import { invalidInput } from "../errors.js";
import { nameOf } from "./bytes.js";
import { type DecodeOptions, textChunks } from "./decode.js";
import { formatOf } from "./formats.js";
import { type Cell, type GridRow, isFilled, looksNumeric } from "./grid/cells.js";
import { delimitedRows, findDelimiter } from "./grid/delimited.js";
import { columnNames, findHeader, furtherHeaderRows, lacksCorner } from "./grid/header.js";
import { checkHeap } from "./memory.js";
import { peek } from "./peek.js";

export type { Cell, GridRow };

export interface GridOptions extends DecodeOptions {
  /** By default .xlsx and .xlsm are workbooks. `tsv` fixes the separator; `csv` looks for it. */
  format?: "csv" | "tsv" | "xlsx";
  /** A workbook's sheet, by name. By default the first visible one that holds a table. */
  sheet?: string;
}

export interface Grid {
  /** The path, or "standard input", for messages. */
  name: string;
  /** The separator (" " for runs of spaces). Undefined for a workbook or a single column. */
  delimiter: string | undefined;
  /**
   * The table's first row as typed. In a file with no header it is data, which is for the caller
   * to judge. Above R's row names it has an empty cell, from write.csv and write.table alike.
   */
  header: GridRow;
  /** A survey's further header rows, as wide as the header. */
  furtherHeaders: GridRow[];
  /** A distinct, trimmed name for each cell of the header; `column 3` for a blank one. */
  columns: string[];
  /** Batches of the rows below the header, each as wide as it. Iterate once. */
  rows: AsyncIterable<GridRow[]>;
  /** The sheet that was read, and the workbook's other sheets that hold something. */
  sheet?: { name: string; others: string[] };
  /** Releases the file, for a caller that gives up before it iterates `rows`. */
  close: () => Promise<void>;
}

const SAMPLE_LENGTH = 2 ** 18;
const SAMPLE_ROWS = 1000;
/** The heap that a cell takes once its row is as wide as the header, and has become a record. */
const BYTES_PER_CELL = 100;

/** Opens the table at `path`, or on standard input for `-`. */
export async function readGrid(path: string, options: GridOptions = {}): Promise<Grid> {
  const format = options.format ?? (formatOf(path) === "xlsx" ? "xlsx" : "csv");
  if (format !== "xlsx") return textGrid(textChunks(path, options), nameOf(path), format);
  const { readSheet } = await import("./grid/workbook.js");
  const { rows, ...sheet } = await readSheet(path, options.sheet);
  const batches = Array.from({ length: Math.ceil(rows.length / SAMPLE_ROWS) }, (_, i) =>
    rows.slice(i * SAMPLE_ROWS, (i + 1) * SAMPLE_ROWS),
  );
  return { ...(await shape(batches, path, undefined)), sheet };
}

/** The table in a stream of decoded text. */
export async function textGrid(
  chunks: AsyncIterable<string> | string[],
  name: string,
  format: "csv" | "tsv",
): Promise<Grid> {
  const { head, all } = await peek(chunks, SAMPLE_LENGTH);
  const delimiter = format === "tsv" ? "\t" : findDelimiter(head.join(""));
  return shape(delimitedRows(all, name, delimiter), name, delimiter);
}

async function shape(
  batches: AsyncIterable<GridRow[]> | GridRow[][],
  name: string,
  delimiter: string | undefined,
): Promise<Grid> {
  const { head, all, close } = await peek(batches, SAMPLE_ROWS);
  const start = head.flat();
  if (start.length === 0) {
    throw invalidInput(`${name} is empty. A table needs a header and rows.`);
  }
  const [top, ...below] = start.slice(findHeader(start));
  const extra = furtherHeaderRows(top, below);
  const sample = below.slice(extra);
  const headerEnd = (below[extra - 1] ?? top).line;
  const typed = lacksCorner(top, sample) ? ["", ...top.cells] : top.cells;
  const kept = [...typed.keys()].filter(
    (at) => isFilled(typed[at]) || sample.some(({ cells }) => isFilled(cells[at] ?? "")),
  );
  const header = { cells: kept.map((at) => typed[at]), line: top.line };
  const canRepeat = kept.length > 1 && !typed.some(looksNumeric);
  const isData = ({ cells, line }: GridRow): boolean =>
    line > headerEnd && !(canRepeat && top.cells.every((cell, at) => cell === cells[at]));

  function fit(row: GridRow): GridRow {
    if (row.cells.length === kept.length && kept.length === typed.length) return row;
    const cells = kept.map((at) => row.cells[at] ?? "");
    if (cells.filter(isFilled).length === row.cells.filter(isFilled).length) {
      return { cells, line: row.line };
    }
    throw invalidInput(
      `${name}, line ${row.line}: a cell lies outside the ${kept.length} columns of line ${top.line}. Name its column, or put quotes around cells that hold the separator.`,
    );
  }
  async function* rows(): AsyncGenerator<GridRow[]> {
    for await (const batch of all) {
      checkHeap(name, batch.length * kept.length * BYTES_PER_CELL);
      const data = batch.filter(isData).map(fit);
      if (data.length > 0) yield data;
    }
  }
  const furtherHeaders = below
    .slice(0, extra)
    .map(({ cells, line }) => ({ cells: kept.map((at) => cells[at] ?? ""), line }));
  return { name, delimiter, header, furtherHeaders, columns: columnNames(header.cells), rows: rows(), close };
}
