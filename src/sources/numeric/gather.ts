import { parseNumeral } from "../../text/numbers.js";
import type { GridRow } from "../grid.js";
import type { Column } from "./column.js";
import { checkCells } from "./dataset.js";
import { headingOf, isFooter, isTotal, namesStatistic, summarises } from "./layout.js";
/**
 * Fills the columns from `first` and then `batches`, but for the `subheadings`.
 * Returns the lines left out as summaries or notes, unless `keepAll`.
 */
export async function gather(
  columns: readonly Column[],
  first: readonly GridRow[],
  batches: AsyncIterable<GridRow[]>,
  subheadings: readonly GridRow[],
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
      if (subheadings.includes(row)) continue;
      if (!keepAll && isTotal(row)) skipped.push(row.line);
      else if (!keepAll && (isFooter(row) || namesStatistic(row))) foot.push(row);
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
  let ended = false;
  for (const row of foot) {
    // Max is somebody's name, unless the data has ended above it or its numbers are the maxima.
    if (headings.get(headingOf(row)) === 1 && (ended || isFooter(row) || summarises(row, columns))) {
      skipped.push(row.line);
      ended ||= row.cells.some((cell) => parseNumeral(cell));
    } else add(row);
  }
  return skipped.sort((a, b) => a - b);
}
