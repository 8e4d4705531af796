/**
 * Reads a table as people save it (CSV, TSV or XLSX) into a grid: a header, and rows that are all as wide as
 * it.
 *
 * The rows omit a `sep=` line, titles above the header, empty rows, empty columns without a name, repeats of
 * the header, and a survey's extra header rows. Cells are not trimmed or converted. A text file is streamed,
 * and may be gzipped.
 */
import { invalidInput } from "../errors.js";
import { displayName } from "./bytes.js";
import { type DecodeOptions, textChunks } from "./decode.js";
import { formatOf } from "./formats.js";
import { type Cell, type GridRow, isFilled, looksNumeric } from "./grid/cells.js";
import { delimitedRows, findDelimiter } from "./grid/delimited.js";
import { columnNames, findHeader, furtherHeaderRows, lacksRowNameHeader } from "./grid/header.js";
import { checkHeap } from "./memory.js";
import { peek } from "./peek.js";

export type { Cell, GridRow };

/** Options for reading a table from a CSV, TSV or Excel file. */
export interface GridOptions extends DecodeOptions {
  /**
   * The table's format. `tsv` fixes the delimiter as a tab, and `csv` detects it. The default is `xlsx` for
   * an .xlsx or .xlsm file, and otherwise `csv`.
   */
  format?: "csv" | "tsv" | "xlsx";
  /**
   * The name of the workbook sheet to read, in any letter case. The default is the first visible sheet that
   * contains a table.
   */
  sheet?: string;
}

export interface Grid {
  /** The name of the source in messages: its path, or "standard input". */
  name: string;
  /** The delimiter between cells, where " " means runs of spaces. Undefined for a workbook or a single column. */
  delimiter: string | undefined;
  /**
   * The table's first row, as written. In a file without a header this row is data, which the caller must
   * judge. If the row lacks a cell above the row names, as in the output of R's write.table, an empty one is
   * added.
   */
  header: GridRow;
  /** The extra header rows of a Qualtrics export, each as wide as the header. */
  furtherHeaders: GridRow[];
  /** A distinct, trimmed name for each column. A blank header cell gets a name such as `column 3`. */
  columns: string[];
  /** The rows below the header, in batches. Each row is as wide as the header. They can be iterated only once. */
  rows: AsyncIterable<GridRow[]>;
  /** For a workbook, the name of the sheet that was read, and the names of its other non-empty sheets. */
  sheet?: { name: string; others: string[] };
  /** Releases the file. Call it if `rows` will not be iterated. */
  close: () => Promise<void>;
}

/** The number of leading characters from which the delimiter is detected. */
const SAMPLE_LENGTH = 2 ** 18;
/**
 * The number of leading rows from which the header and the columns are found. It is also a workbook's batch
 * size.
 */
const SAMPLE_ROWS = 1000;
/** The estimated heap, in bytes, that a cell takes once its row has been padded and turned into a record. */
const BYTES_PER_CELL = 100;

/** Opens the table in the file at `path`, or on standard input for `-`. */
export async function readGrid(path: string, options: GridOptions = {}): Promise<Grid> {
  const format = options.format ?? (formatOf(path) === "xlsx" ? "xlsx" : "csv");
  if (format !== "xlsx") return textGrid(textChunks(path, options), displayName(path), format);
  const { readSheet } = await import("./grid/workbook.js");
  const { rows, ...sheet } = await readSheet(path, options.sheet);
  const batches = Array.from({ length: Math.ceil(rows.length / SAMPLE_ROWS) }, (_, i) =>
    rows.slice(i * SAMPLE_ROWS, (i + 1) * SAMPLE_ROWS),
  );
  return { ...(await buildGrid(batches, path, undefined)), sheet };
}

/** Opens the table in a stream of decoded CSV or TSV text. */
export async function textGrid(
  chunks: AsyncIterable<string> | string[],
  name: string,
  format: "csv" | "tsv",
): Promise<Grid> {
  const { head, all } = await peek(chunks, SAMPLE_LENGTH);
  const delimiter = format === "tsv" ? "\t" : findDelimiter(head.join(""));
  return buildGrid(delimitedRows(all, name, delimiter), name, delimiter);
}

/** Builds a grid from raw rows: finds the header, drops the empty unnamed columns, and pads short rows. */
async function buildGrid(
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
  const headerCells = lacksRowNameHeader(top, sample) ? ["", ...top.cells] : top.cells;
  const keptColumns = [...headerCells.keys()].filter(
    (at) => isFilled(headerCells[at]) || sample.some(({ cells }) => isFilled(cells[at] ?? "")),
  );
  const header = { cells: keptColumns.map((at) => headerCells[at]), line: top.line };
  const canRepeat = keptColumns.length > 1 && !headerCells.some(looksNumeric);
  const isData = ({ cells, line }: GridRow): boolean =>
    line > headerEnd && !(canRepeat && top.cells.every((cell, at) => cell === cells[at]));

  /** Returns a row's cells in `keptColumns`. Throws if it has a non-empty cell in any other column. */
  function fitToColumns(row: GridRow): GridRow {
    if (row.cells.length === keptColumns.length && keptColumns.length === headerCells.length) return row;
    const cells = keptColumns.map((at) => row.cells[at] ?? "");
    if (cells.filter(isFilled).length === row.cells.filter(isFilled).length) {
      return { cells, line: row.line };
    }
    throw invalidInput(
      `${name}, line ${row.line}: a cell lies outside the ${keptColumns.length} columns of line ${top.line}. Name its column, or put quotes around cells that hold the separator.`,
    );
  }
  async function* rows(): AsyncGenerator<GridRow[]> {
    for await (const batch of all) {
      checkHeap(name, batch.length * keptColumns.length * BYTES_PER_CELL);
      const data = batch.filter(isData).map(fitToColumns);
      if (data.length > 0) yield data;
    }
  }
  const furtherHeaders = below
    .slice(0, extra)
    .map(({ cells, line }) => ({ cells: keptColumns.map((at) => cells[at] ?? ""), line }));
  return { name, delimiter, header, furtherHeaders, columns: columnNames(header.cells), rows: rows(), close };
}
