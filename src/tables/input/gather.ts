import type { GridRow } from "../../sources/grid.js";
import { isNote, summaryLabel } from "../../sources/grid/layout.js";
import { checkHeap } from "../../sources/memory.js";
import type { Column } from "./column.js";
import { checkCells } from "./dataset.js";

export interface Gathered {
  /** For each row in the columns: its line, and its number among the rows below the header. */
  readonly lines: readonly number[];
  readonly numbers: readonly number[];
  /** The notes at the foot, which have no values and are not in the columns. */
  readonly notes: readonly GridRow[];
  /** The label of each row whose label names a statistic, and "" for each other row that stands apart. */
  readonly labels: ReadonlyMap<number, string>;
}

const MOST_APART = 10;
/** The columns are arrays that grow and are copied, and the first ones keep their text. */
const HEAP_BYTES = { perRow: 200, perCell: 24 };

/** Fills the columns from `first` and then `batches`, but for the `subheadings`. `keepAll` keeps the notes too. */
export async function gather(
  columns: readonly Column[],
  first: readonly GridRow[],
  batches: AsyncIterable<GridRow[]>,
  subheadings: readonly GridRow[],
  source: string,
  keepAll: boolean,
): Promise<Gathered> {
  const lines: number[] = [];
  const numbers: number[] = [];
  const labels = new Map<number, string>();
  let count = 0;
  const add = (row: GridRow, number: number): void => {
    const label = summaryLabel(row);
    if (label !== undefined) labels.set(lines.length, label);
    columns.forEach((column, j) => column.add(row.cells[j], row.line));
    lines.push(row.line);
    numbers.push(number);
  };
  for (const row of first) add(row, ++count);
  let foot: [row: GridRow, number: number][] = [];
  for await (const batch of batches) {
    const rows = lines.length + foot.length + batch.length;
    checkCells(rows * columns.length, source);
    checkHeap(source, rows * (HEAP_BYTES.perRow + columns.length * HEAP_BYTES.perCell));
    for (const row of batch) {
      if (subheadings.includes(row)) continue;
      count++;
      if (!keepAll && isNote(row)) foot.push([row, count]);
      else {
        for (const held of foot) add(...held);
        foot = [];
        add(row, count);
      }
    }
  }
  for (const row of rowsApart(lines, columns[0])) labels.set(row, labels.get(row) ?? "");
  return { lines, numbers, notes: foot.map(([row]) => row), labels };
}

/** A few rows that lack the label which the others have, or that an empty line sets off at the foot. */
function rowsApart(lines: readonly number[], first: Column): number[] {
  const rows = [...lines.keys()];
  const unlabelled = first.isText ? rows.filter((row) => first.texts?.[row] === "") : [];
  const foot = rows.slice(
    Math.max(
      0,
      rows.findLastIndex((row) => lines[row] - lines[row - 1] > 1),
    ),
  );
  return [unlabelled, foot].filter(({ length }) => length <= Math.min(MOST_APART, rows.length / 2)).flat();
}
