// Reads one sheet of an Excel workbook (.xlsx) with the read-excel-file package.
import { strFromU8, strToU8, zipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import { readBytes } from "../bytes.js";
import { limits, overLimit } from "../limits.js";
import { checkHeap } from "../memory.js";
import { damagedArchive, textParts } from "../zip.js";
import { type Cell, type GridRow, isFilled } from "./cells.js";

export interface Sheet {
  name: string;
  /** The sheet's non-empty rows. */
  rows: GridRow[];
  /** The names of the workbook's other non-empty sheets. */
  others: string[];
}

const WORKSHEET = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet";

const DAY = 86_400_000;
/**
 * Day 0 of Excel's 1900 date system, in Unix milliseconds. A time without a date falls on day 0, and a
 * duration a few days after it.
 */
const EPOCH_1900 = Date.UTC(1899, 11, 30);
/** Day 0 of Excel's 1904 date system, in Unix milliseconds. */
const EPOCH_1904 = Date.UTC(1904, 0, 1);
const MAX_DURATION = 60 * DAY;

/**
 * Converts a value from read-excel-file to a cell. A date becomes ISO 8601 text, and a time or a duration
 * becomes `HH:MM:SS`. `epoch` is day 0 of the workbook's date system.
 */
function toCell(value: unknown, epoch: number): Cell {
  if (typeof value === "string" || typeof value === "number") return value;
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (!(value instanceof Date)) return "";
  // read-excel-file rounds down when it converts Excel's fraction of a day, so a time can fall just short of
  // a whole second. Rounding to the nearest 10 ms corrects that.
  const time = Math.round(value.getTime() / 10) * 10;
  const iso = new Date(time).toISOString().replace(/(\.000)?Z$/, "");
  const span = time - epoch;
  const isTime = span >= 0 && (span <= DAY || (span < MAX_DURATION && span % DAY !== 0));
  if (!isTime) return iso.replace(/T00:00:00$/, "");
  return String(Math.floor((24 * span) / DAY)).padStart(2, "0") + iso.slice(13);
}

type FilledSheet = Omit<Sheet, "others"> & { readonly isHidden: boolean };

/**
 * Matches the start tag of a row or a cell, such as `<row r="7">` or `<c r="B7"/>`. Captures the column (""
 * for a row), the row number and, if the element is empty, its ending.
 */
const ROW_OR_CELL_TAG =
  /<(?:\w+:)?(?:row|c)\s[^<>]*?\br\s*=\s*["']([A-Za-z]*)(\d+)["'][^<>]*?(?:(\/>|>\s*<\/)|>)/g;
/** The memory that read-excel-file's array for one row takes, as an equivalent number of cells. */
const CELLS_PER_ROW = 8;
/**
 * The estimated heap, in bytes, for each cell of read-excel-file's dense grid, and for each byte of XML,
 * which becomes a string and then the texts of the cells.
 */
const HEAP_BYTES = { perCell: 24, perXmlByte: 4 };
const CHUNK_BYTES = 2 ** 24;

/**
 * Measures the dense grid that read-excel-file would build for a sheet, which extends to the last non-empty
 * row and column. Returns its size in cells, and the reference of its corner, such as `F120`.
 */
function extentOf(sheet: Uint8Array): { cells: number; corner: string } {
  const xml = Buffer.from(sheet.buffer, sheet.byteOffset, sheet.length);
  let lastColumn = "A";
  let lastFilledRow = 0;
  let lastRow = 0;
  for (let start = 0, end; start < xml.length; start = end) {
    end = xml.indexOf(">", start + CHUNK_BYTES) + 1 || xml.length;
    for (const [, column, row, isEmpty] of xml.toString("latin1", start, end).matchAll(ROW_OR_CELL_TAG)) {
      lastRow = Math.max(lastRow, Number(row));
      if (column === "" || isEmpty) continue;
      lastFilledRow = Math.max(lastFilledRow, Number(row));
      if (column.length > lastColumn.length || (column.length === lastColumn.length && column > lastColumn))
        lastColumn = column;
    }
  }
  const columns = [...lastColumn].reduce(
    (number, letter) => 26 * number + Number.parseInt(letter, 36) - 9,
    0,
  );
  return { cells: columns * lastFilledRow + CELLS_PER_ROW * lastRow, corner: lastColumn + lastFilledRow };
}

/**
 * Checks a workbook against the size limits, and repacks it without compression in a form that
 * read-excel-file can read. Also returns the text of workbook.xml, which lists the sheets.
 */
function prepareWorkbook(path: string): { archive: Buffer; workbook: string } {
  const parts = textParts(readBytes(path), path, "XLSX", limits.xlsxXmlBytes);
  let workbook = "";
  let cells = 0;
  for (const [part, xml] of Object.entries(parts)) {
    // read-excel-file fails on a sheet that is not a worksheet, such as a chart sheet, so an empty worksheet
    // replaces it.
    if (part === "xl/_rels/workbook.xml.rels")
      parts[part] = strToU8(
        strFromU8(xml).replace(/\bType="[^"]*\/(?:chart|dialog|xl\w*Macro)sheet"/g, `Type="${WORKSHEET}"`),
      );
    else if (/^xl\/(?:chart|dialog|macro)sheets\/[^/]*$/.test(part))
      parts[part] = strToU8("<worksheet><sheetData></sheetData></worksheet>");
    else if (part === "xl/workbook.xml") {
      workbook = strFromU8(xml).replace('date1904="true"', 'date1904="1"');
      parts[part] = strToU8(workbook);
    } else if (part !== "xl/calcChain.xml") {
      const extent = extentOf(xml);
      cells += extent.cells;
      if (cells > limits.xlsxCells)
        throw overLimit(
          `${path} has a sheet that reaches the cell ${extent.corner}, and so it is past`,
          `${limits.xlsxCells / 1e6} million cells`,
          "Delete any cell that lies far from its table, or save the sheet as CSV.",
        );
    }
  }
  const stored = zipSync(parts, { level: 0 });
  checkHeap(path, cells * HEAP_BYTES.perCell + stored.length * HEAP_BYTES.perXmlByte);
  return { archive: Buffer.from(stored.buffer, stored.byteOffset, stored.length), workbook };
}

async function filledSheets(path: string): Promise<FilledSheet[]> {
  try {
    const { archive, workbook } = prepareWorkbook(path);
    const sheets = await readWorkbook(archive, { trim: false });
    const epoch = workbook.includes('date1904="1"') ? EPOCH_1904 : EPOCH_1900;
    const entries = workbook.match(/<(?:\w+:)?sheet\s(?:[^">]|"[^"]*")*>/g) ?? [];
    return sheets
      .map(({ sheet, data }, at) => ({
        name: sheet,
        isHidden: /\sstate="(?:hidden|veryHidden)"/.test(entries[at] ?? ""),
        rows: data.flatMap((values, index) => {
          // The cells are converted in place, because a second grid would double the memory.
          const cells = values as Cell[];
          values.forEach((value, column) => {
            cells[column] = toCell(value, epoch);
          });
          return cells.some(isFilled) ? { cells, line: index + 1 } : [];
        }),
      }))
      .filter(({ rows }) => rows.length > 0);
  } catch (error) {
    throw damagedArchive(path, "XLSX", error);
  }
}

/**
 * Reads the sheet named `wanted`. By default, reads the first visible sheet that contains a table and not
 * just a cover note, or failing that the first visible sheet that is not empty.
 */
export async function readSheet(path: string, wanted: string | undefined): Promise<Sheet> {
  const sheets = await filledSheets(path);
  const isTable = ({ rows }: { rows: GridRow[] }): boolean =>
    rows.filter(({ cells }) => cells.filter(isFilled).length > 1).length > 1;
  const visible = sheets.filter(({ isHidden }) => !isHidden);
  const chosen =
    wanted === undefined
      ? (visible.find(isTable) ?? visible[0] ?? (sheets.length > 0 ? undefined : { name: "", rows: [] }))
      : sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  const others = sheets.filter((sheet) => sheet !== chosen).map(({ name }) => name);
  if (chosen) return { name: chosen.name, rows: chosen.rows, others };
  const lack = wanted === undefined ? "visible sheet that is filled" : `filled sheet "${wanted}"`;
  throw new LatentError(
    "UNKNOWN_FIELD",
    `${path} has no ${lack}. Give ${mention("sheet")} one of: ${others.join(", ")}.`,
  );
}
