import type { GridRow } from "../grid.js";
import type { Column } from "./column.js";
import { checkCells } from "./dataset.js";
import { headingOf, isFooter, isTotal } from "./layout.js";

/** Fills the columns from `first` and then `batches`. Returns the lines left out as totals or notes, unless `keepAll`. */
export async function gather(
  columns: readonly Column[],
  first: readonly GridRow[],
  batches: AsyncIterable<GridRow[]>,
  source: string,
  keepAll: boolean,
): Promise<number[]> {
  const add = ({ cells, line }: GridRow): void => columns.forEach((column, j) => column.add(cells[j], line));
  first.forEach(add);
  const skipped: number[] = [];
  let foot: GridRow[] = [];
  for await (const batch of batches) {
    checkCells((columns[0].values.length + foot.length + batch.length) * columns.length, source);
    for (const row of batch) {
      if (!keepAll && isTotal(row)) skipped.push(row.line);
      else if (!keepAll && isFooter(row)) foot.push(row);
      else {
        foot.forEach(add);
        foot = [];
        add(row);
      }
    }
  }
  // A heading that other rows have too, such as the grade "average", is data.
  const headings = new Map<string, number>();
  for (const text of [...(foot.length > 0 ? (columns[0].texts ?? []) : []), ...foot.map(headingOf)]) {
    headings.set(text, (headings.get(text) ?? 0) + 1);
  }
  for (const row of foot) {
    if (headings.get(headingOf(row)) === 1) skipped.push(row.line);
    else add(row);
  }
  return skipped.sort((a, b) => a - b);
}
