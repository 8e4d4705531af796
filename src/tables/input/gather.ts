import type { GridRow } from "../../sources/grid.js";
import { isNote, summaryLabel } from "../../sources/grid/layout.js";
import { checkHeap } from "../../sources/memory.js";
import type { Column } from "./column.js";
import { checkCells } from "./dataset.js";

export interface Gathered {
  /** The line number in the file of each row that was added to the columns. */
  readonly lines: readonly number[];
  /** The number of each added row among the rows below the header, from 1. */
  readonly rowNumbers: readonly number[];
  /** The footnote rows at the end of the table. They contain no values, and were not added to the columns. */
  readonly notes: readonly GridRow[];
  /**
   * The possible summary rows, by row index. The value is the row's label if that names a statistic, such as
   * "Total", or "" if the row only stands apart in the layout (see `rowsApart`).
   */
  readonly labels: ReadonlyMap<number, string>;
}

const MAX_ROWS_APART = 10;
/**
 * Estimates of the heap that reading a table needs, in bytes. They allow for the column arrays being copied
 * as they grow, and for the first three columns keeping their cells' text as well.
 */
const HEAP_BYTES = { perRow: 200, perCell: 24 };

/**
 * Adds the rows in `first` and then those in `batches` to the columns, skipping the `subheadings`. Footnotes
 * at the end of the table are returned separately, unless `keepAll` is true.
 */
export async function fillColumns(
  columns: readonly Column[],
  first: readonly GridRow[],
  batches: AsyncIterable<GridRow[]>,
  subheadings: readonly GridRow[],
  source: string,
  keepAll: boolean,
): Promise<Gathered> {
  const lines: number[] = [];
  const rowNumbers: number[] = [];
  const labels = new Map<number, string>();
  let count = 0;
  const add = (row: GridRow, number: number): void => {
    const label = summaryLabel(row);
    if (label !== undefined) labels.set(lines.length, label);
    columns.forEach((column, j) => column.add(row.cells[j], row.line));
    lines.push(row.line);
    rowNumbers.push(number);
  };
  for (const row of first) {
    count++;
    add(row, count);
  }
  let trailingRows: [row: GridRow, number: number][] = [];
  for await (const batch of batches) {
    const rows = lines.length + trailingRows.length + batch.length;
    checkCells(rows * columns.length, source);
    checkHeap(source, rows * (HEAP_BYTES.perRow + columns.length * HEAP_BYTES.perCell));
    for (const row of batch) {
      if (subheadings.includes(row)) continue;
      count++;
      if (!keepAll && isNote(row)) trailingRows.push([row, count]);
      else {
        for (const held of trailingRows) add(...held);
        trailingRows = [];
        add(row, count);
      }
    }
  }
  for (const row of rowsApart(lines, columns[0])) labels.set(row, labels.get(row) ?? "");
  return { lines, rowNumbers, notes: trailingRows.map(([row]) => row), labels };
}

/**
 * Returns the indices of the rows that the layout sets apart: those with a blank cell in a first column of
 * text, and those after the last blank line. Either set is ignored if it has over 10 rows, or over half of
 * all rows.
 */
function rowsApart(lines: readonly number[], first: Column): number[] {
  const rows = [...lines.keys()];
  const unlabelled = first.isText ? rows.filter((row) => first.texts?.[row] === "") : [];
  const trailingRows = rows.slice(
    Math.max(
      0,
      rows.findLastIndex((row) => lines[row] - lines[row - 1] > 1),
    ),
  );
  return [unlabelled, trailingRows]
    .filter(({ length }) => length <= Math.min(MAX_ROWS_APART, rows.length / 2))
    .flat();
}
