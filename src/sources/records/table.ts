// Turns the rows of a table into records.
import { abbreviatedList, mention } from "../../mentions.js";
import type { Grid, GridRow } from "../grid.js";
import { findDelimiter } from "../grid/delimited.js";
import { peek } from "../peek.js";
import { hasKnownName } from "./names.js";
import { isUnitsRow, totalsFinder } from "./non-records.js";
import type { RawRecord, RecordOptions } from "./types.js";

const wordCount = (cell: unknown): number => String(cell).trim().split(/\s+/).length;

/**
 * Returns true if a table's first row is a record, as in a file of `id<TAB>text` lines. No cell may be a
 * known or requested field name. In addition, the first cell must be numbered like the one below it (`d1`,
 * `d2`), or the only cell must have over three words, and not end in "?" or ":".
 */
function lacksHeader(grid: Grid, next: GridRow | undefined, options: RecordOptions): boolean {
  const { columns, header } = grid;
  const wanted = options.text?.map((field) => field.toLowerCase()) ?? [];
  if (hasKnownName(columns) || columns.some((name) => wanted.includes(name.toLowerCase()))) {
    return false;
  }
  if (columns.length === 1) return wordCount(columns[0]) > 3 && !/[?:]$/.test(columns[0]);
  const pattern = (cell: unknown): string => String(cell).trim().replace(/\d+/g, "0");
  const first = pattern(header.cells[0]);
  return first.includes("0") && first === pattern(next?.cells[0]);
}

/**
 * Streams the rows of a table as records of trimmed strings. Rows of units or totals are skipped, with a
 * warning.
 */
export async function* tableRecords(grid: Grid, options: RecordOptions): AsyncGenerator<RawRecord[]> {
  if (options.sheet === undefined && grid.sheet?.others.length) {
    const { name, others } = grid.sheet;
    options.onWarning?.(
      `${grid.name}: read the sheet "${name}" only. Choose another with ${mention("sheet")}: ${others.join(", ")}.`,
    );
  }
  const { head, all, close } = await peek(grid.rows, 1);
  try {
    const isHeaderless = lacksHeader(grid, head[0]?.[0], options);
    const numbered = grid.columns.map((_, at) => `column ${at + 1}`);
    const columns = !isHeaderless ? grid.columns : numbered.length === 2 ? ["docid", "text"] : numbered;
    const toRecord = ({ cells, line }: GridRow): RawRecord => ({
      fields: Object.fromEntries(columns.map((name, at) => [name, String(cells[at]).trim()])),
      line,
    });
    const [first, ...below] = head.flat();
    const units = !isHeaderless && first && isUnitsRow(first, below) ? first : undefined;
    const isTotal = totalsFinder();
    const leftOut: string[] = [];
    const isRecord = (row: GridRow): boolean => {
      if (row !== units && !isTotal(row)) return true;
      leftOut.push(String(row.line));
      return false;
    };
    if (isHeaderless) yield [grid.header].filter(isRecord).map(toRecord);
    for await (const rows of all) yield rows.filter(isRecord).map(toRecord);
    if (leftOut.length > 0)
      options.onWarning?.(`${grid.name}: left out the units or totals on line ${abbreviatedList(leftOut)}.`);
  } finally {
    await close();
  }
}

/** Returns true if a text of unknown format is a table, and not prose that happens to contain commas. */
export function looksLikeTable(head: string): boolean {
  const delimiter = findDelimiter(head);
  if (delimiter === undefined || delimiter === " ") return false;
  const lines = head.trim().split("\n", 10);
  const rows = lines.map((line) => line.split(delimiter));
  const isLabels = (cells: string[]): boolean =>
    cells.length > 1 && cells.every((cell) => wordCount(cell) <= 4);
  if (rows.some((cells) => isLabels(cells) && hasKnownName(cells))) return true;
  if (rows.length < 2) return false;
  if (delimiter === "\t") return rows.every((cells) => cells.length > 1 && cells[0] !== "");
  // Unlike a CSV header, prose has a space after each comma, or ends a greeting with one ("Dear Ann,").
  return isLabels(rows[0]) && rows[0].slice(1).every((cell) => /^\S/.test(cell));
}
