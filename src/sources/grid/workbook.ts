import readWorkbook from "read-excel-file/node";
import { LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import { readBytes } from "../bytes.js";
import { limits } from "../limits.js";
import { damagedOffice, officeXml } from "../zip.js";
import { type Cell, type GridRow, isFilled } from "./cells.js";

export interface Sheet {
  name: string;
  /** The rows that are not empty. */
  rows: GridRow[];
  /** The names of the workbook's other sheets that are not empty. */
  others: string[];
}

function toCell(value: unknown): Cell {
  if (typeof value === "string" || typeof value === "number") return value;
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (value instanceof Date) return value.toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
  return "";
}

async function filledSheets(path: string): Promise<Omit<Sheet, "others">[]> {
  const bytes = readBytes(path);
  try {
    const xml = officeXml(bytes, path, "XLSX", limits.xlsxXmlBytes);
    return (await readWorkbook(xml, { trim: false }))
      .map(({ sheet, data }) => ({
        name: sheet,
        rows: data
          .map((values, index) => ({ cells: values.map(toCell), line: index + 1 }))
          .filter(({ cells }) => cells.some(isFilled)),
      }))
      .filter(({ rows }) => rows.length > 0);
  } catch (error) {
    throw damagedOffice(path, "XLSX", error);
  }
}

/** The sheet called `wanted`, or else the first that holds a table and not just a cover note. */
export async function readSheet(path: string, wanted: string | undefined): Promise<Sheet> {
  const sheets = await filledSheets(path);
  const isTable = ({ rows }: { rows: GridRow[] }): boolean =>
    rows.filter(({ cells }) => cells.filter(isFilled).length > 1).length > 1;
  const chosen =
    wanted === undefined
      ? (sheets.find(isTable) ?? sheets[0] ?? { name: "", rows: [] })
      : sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  const others = sheets.filter((sheet) => sheet !== chosen).map(({ name }) => name);
  if (chosen) return { ...chosen, others };
  throw new LatentError(
    "UNKNOWN_FIELD",
    `${path} has no filled sheet "${wanted}". Give ${mention("sheet")} one of: ${others.join(", ")}.`,
  );
}
