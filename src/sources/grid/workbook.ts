import readWorkbook from "read-excel-file/node";
import { LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import { readBytes } from "../bytes.js";
import { limits } from "../limits.js";
import { damagedOffice, officeXml, type PartEditor } from "../zip.js";
import { type Cell, type GridRow, isFilled } from "./cells.js";

export interface Sheet {
  name: string;
  /** The rows that are not empty. */
  rows: GridRow[];
  /** The names of the workbook's other sheets that are not empty. */
  others: string[];
}

const WORKSHEET = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet";

const DAY = 86_400_000;
/** Day 0 of Excel's two calendars. A time with no date lies on it, and a duration lies a few days after it. */
const [ZERO_1900, ZERO_1904] = [Date.UTC(1899, 11, 30), Date.UTC(1904, 0, 1)];
const LONGEST_DURATION = 60 * DAY;

function toCell(value: unknown, zero: number): Cell {
  if (typeof value === "string" || typeof value === "number") return value;
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (!(value instanceof Date)) return "";
  // The library rounds a fraction of a day down.
  const time = Math.round(value.getTime() / 10) * 10;
  const [iso, span] = [new Date(time).toISOString().replace(/(\.000)?Z$/, ""), time - zero];
  const isTime = span >= 0 && (span <= DAY || (span < LONGEST_DURATION && span % DAY !== 0));
  if (!isTime) return iso.replace(/T00:00:00$/, "");
  return String(Math.floor((24 * span) / DAY)).padStart(2, "0") + iso.slice(13);
}

type FilledSheet = Omit<Sheet, "others"> & { readonly isHidden: boolean };

async function filledSheets(path: string): Promise<FilledSheet[]> {
  const bytes = readBytes(path);
  let workbook = "";
  const edit: PartEditor = (part, xml) => {
    // The library fails on a sheet that is no worksheet, such as a chart. An empty one stands in for it.
    if (part === "xl/_rels/workbook.xml.rels")
      return xml().replace(/\bType="[^"]*\/(?:chart|dialog|xl\w*Macro)sheet"/g, `Type="${WORKSHEET}"`);
    if (/^xl\/(?:chart|dialog|macro)sheets\/[^/]*$/.test(part))
      return "<worksheet><sheetData></sheetData></worksheet>";
    if (part === "xl/workbook.xml") return (workbook = xml().replace('date1904="true"', 'date1904="1"'));
    return undefined;
  };
  try {
    const sheets = await readWorkbook(officeXml(bytes, path, "XLSX", limits.xlsxXmlBytes, edit), {
      trim: false,
    });
    const zero = workbook.includes('date1904="1"') ? ZERO_1904 : ZERO_1900;
    const entries = workbook.match(/<(?:\w+:)?sheet\s(?:[^">]|"[^"]*")*>/g) ?? [];
    return sheets
      .map(({ sheet, data }, at) => ({
        name: sheet,
        isHidden: /\sstate="(?:hidden|veryHidden)"/.test(entries[at] ?? ""),
        rows: data
          .map((values, index) => ({ cells: values.map((value) => toCell(value, zero)), line: index + 1 }))
          .filter(({ cells }) => cells.some(isFilled)),
      }))
      .filter(({ rows }) => rows.length > 0);
  } catch (error) {
    throw damagedOffice(path, "XLSX", error);
  }
}

/** The sheet called `wanted`, or else the first visible one that holds a table and not just a cover note. */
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
