// Finds a table's header row, and names its columns.
import { type Cell, commonest, type GridRow, isFilled, looksNumeric } from "./cells.js";

const SAMPLE_ROWS = 100;
const MAX_LABEL_LENGTH = 120;

/** Returns a row's width, up to its last non-empty cell. */
const extent = ({ cells }: GridRow): number => cells.findLastIndex(isFilled) + 1;
const filled = ({ cells }: GridRow): Cell[] => cells.filter(isFilled);

/** Returns true if a row could name columns: its cells are short, and none is a number. */
function isLabels(row: GridRow): boolean {
  return filled(row).every((cell) => !looksNumeric(cell) && String(cell).length <= MAX_LABEL_LENGTH);
}

/**
 * Returns the index of the table's first row. Rows above it are titles and notes, recognised by being
 * narrower than the table. A narrow row of several cells could also be a header that leaves a column unnamed,
 * or data with a gap, so it is skipped only if the first full-width row looks like column names.
 */
export function findHeader(rows: readonly GridRow[]): number {
  const sample = rows.slice(0, SAMPLE_ROWS);
  // A "# comment" line can be as wide as the table. It is skipped if column names and then data follow.
  const comments = sample.findIndex(({ cells }) => !String(cells[0]).startsWith("# "));
  const [labels, data] = sample.slice(comments);
  if (comments > 0 && data && isLabels(labels) && !isLabels(data))
    return comments + findHeader(sample.slice(comments));
  const wide = sample.filter((row) => filled(row).length > 1);
  if (wide.length === 0 || (wide.length === 1 && wide[0] !== sample.at(-1))) return 0;
  const usualExtent = commonest(wide.map(extent));
  const usualCount = commonest(wide.map((row) => filled(row).length));
  const first = sample.findIndex((row) => extent(row) >= usualExtent && 2 * filled(row).length >= usualCount);
  if (first >= 0 && isLabels(sample[first])) return first;
  return sample.findIndex((row, index) => index === first || filled(row).length > 1 || !isLabels(row));
}

/**
 * Matches the name of a column that Qualtrics fills with a number or a date in every response, such as
 * `StartDate`.
 */
const PLATFORM_COLUMNS = /^(?:StartDate|EndDate|RecordedDate|Progress|Duration \(in seconds\))$/i;

/**
 * Returns the number of extra header rows (0 to 2) below the header of a Qualtrics export. They contain the
 * wording of the questions, and their ids as JSON, such as `{"ImportId":"QID1"}`.
 */
export function furtherHeaderRows(
  header: GridRow,
  [first, second]: readonly (GridRow | undefined)[],
): number {
  const isIds = (row?: GridRow): boolean =>
    row?.cells.some((cell) => /^\{["']ImportId["']/.test(String(cell))) ?? false;
  if (isIds(second)) return 2;
  if (isIds(first)) return 1;
  // Older Qualtrics exports name their own columns V1, V2 and so on, with the real names in the next row.
  if (String(header.cells[0]) === "V1" && /^Response ?ID$/i.test(String(first?.cells[0]))) return 1;
  // A Qualtrics workbook has one extra row, the wording of the questions. It is recognised by having words in
  // the columns of numbers and dates.
  const platformColumns = [...header.cells.keys()].filter((at) =>
    PLATFORM_COLUMNS.test(String(header.cells[at]).trim()),
  );
  const isWord = (row: GridRow | undefined, at: number): boolean =>
    /^\D+$/.test(String(row?.cells[at] ?? "").trim());
  const namesResponses = header.cells.some((cell) => /^Response ?Id$/i.test(String(cell)));
  return Number(
    namesResponses &&
      platformColumns.length > 0 &&
      platformColumns.every((at) => isWord(first, at) && !isWord(second, at)),
  );
}

/**
 * Returns true if the header lacks a cell above a first column of row names, as in the output of R's
 * write.table.
 */
export function lacksRowNameHeader(header: GridRow, rows: readonly GridRow[]): boolean {
  const width = header.cells.length + 1;
  return (
    extent(header) === width - 1 &&
    rows.every(({ cells }) => cells.length === width) &&
    rows.some((row) => extent(row) === width) &&
    new Set(rows.map(({ cells }) => cells[0])).size === rows.length
  );
}

/**
 * Returns a distinct name for each header cell: a blank one becomes `column 3`, and a second `note` becomes
 * `note (2)`.
 */
export function columnNames(header: readonly Cell[]): string[] {
  const counts = new Map<string, number>();
  return header.map((cell, index) => {
    const name = String(cell).trim().replace(/\s+/g, " ") || `column ${index + 1}`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}
