// Reads a table whose rows are pairs of texts to compare.
import { invalidInput, invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import { type Cell, type GridRow, readGrid } from "./grid.js";
import { looksNumeric } from "./grid/cells.js";
import { fieldsNamed, IDS } from "./records/names.js";

const SAMPLE_ROWS = 100;

export interface PairTable {
  readonly pairs: [a: string, b: string][];
  /** The names of the table's columns other than the two that contain the pair. */
  readonly otherColumns: string[];
  /** Each row's cells in the columns of `otherColumns`. */
  readonly otherCells: Cell[][];
  readonly warnings: string[];
}

/**
 * Returns true if a first row that does not name the columns "a" and "b" is a header, and not a pair. It must
 * differ in kind from the rows below: a word above numbers, short names above sentences, or one name numbered
 * twice, as in "word1" and "word2".
 */
function isHeader({ cells }: GridRow, below: readonly GridRow[]): boolean {
  const isMostly = (column: number, test: (cell: Cell) => boolean): boolean =>
    2 * below.filter((row) => test(row.cells[column])).length > below.length;
  const isName = (cell: Cell): boolean => /^[\p{L}\p{N}_-]+(?: [\p{L}\p{N}]+)?$/u.test(String(cell).trim());
  const [first, second] = cells.map((cell) => /^(.+)(?:\d|[ _.-][ab])$/i.exec(String(cell).trim())?.[1]);
  return (
    (first !== undefined && first === second && !isMostly(0, (cell) => /\d$/.test(String(cell)))) ||
    cells.some((cell, column) => !looksNumeric(cell) && isMostly(column, looksNumeric)) ||
    (cells.slice(0, 2).every(isName) && isMostly(1, (cell) => !isName(cell)))
  );
}

/**
 * Reads pairs of texts from the `chosen` columns of a table, or else from the columns "a" and "b", or else
 * from the first two after any id column. `checkCount` receives the number of rows so far, and may throw to
 * refuse the table.
 */
export async function readPairs(
  path: string,
  chosen: readonly string[] | undefined,
  checkCount: (pairs: number) => void,
): Promise<PairTable> {
  const grid = await readGrid(path);
  const rows: GridRow[] = [];
  for await (const batch of grid.rows) {
    for (const row of batch) rows.push(row);
    checkCount(rows.length);
  }
  if (grid.columns.length < 2)
    throw invalidInput(`${grid.name} has one column. Put the two texts of each pair in the columns a and b.`);
  const named = (chosen ?? ["a", "b"]).map((name) =>
    grid.columns.findIndex((column) => column.toLowerCase() === name.toLowerCase()),
  );
  const isNamed = !named.includes(-1);
  if (chosen && (!isNamed || chosen.length !== 2))
    throw invalidOption(
      `${mention("columns")} must name two of these columns of ${grid.name}: ${grid.columns.join(", ")}.`,
      { option: "columns" },
    );
  const hasIds = grid.columns.length > 2 && fieldsNamed([grid.columns[0]], IDS).length > 0;
  const [a, b] = isNamed ? named : hasIds ? [1, 2] : [0, 1];
  const hasHeader = isNamed || hasIds || isHeader(grid.header, rows.slice(0, SAMPLE_ROWS));
  if (!hasHeader) rows.unshift(grid.header);
  if (rows.length === 0) throw invalidInput(`${grid.name} has a header, but no pairs.`);
  const others = [...grid.columns.keys()].filter((column) => column !== a && column !== b);
  const taken = hasHeader
    ? `took the columns "${grid.columns[a]}" and "${grid.columns[b]}"`
    : "took the first two columns, and the first row as a pair";
  return {
    pairs: rows.map(({ cells }) => [String(cells[a]).trim(), String(cells[b]).trim()]),
    otherColumns: others.map((column) => (hasHeader ? grid.columns[column] : `column ${column + 1}`)),
    otherCells: rows.map(({ cells }) => others.map((column) => cells[column])),
    warnings: isNamed ? [] : [`${grid.name}: ${taken}. To choose others, use ${mention("columns")}.`],
  };
}
