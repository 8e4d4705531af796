import { parseNumeral } from "../../text/numbers.js";
import type { GridRow } from "../grid.js";
import type { Column } from "./column.js";
import { checkCells } from "./dataset.js";
import { headingOf, isFooter, isTotal, namesStatistic, summaryLabel } from "./layout.js";
import type { Hints } from "./summaries.js";

export interface Gathered {
  /** For each row in the columns: its line, and its number among the rows below the header. */
  readonly lines: readonly number[];
  readonly numbers: readonly number[];
  /** The rows left out for their headings, as summaries or notes. */
  readonly skipped: readonly GridRow[];
  readonly hints: Hints;
}

/** So many rows, at most, are a block of summaries if an empty line sets them off at the top or the foot. */
const MAX_SET_OFF = 10;

/** Fills the columns from `first` and then `batches`, but for the `subheadings`. `keepAll` skips no other row. */
export async function gather(
  columns: readonly Column[],
  first: readonly GridRow[],
  batches: AsyncIterable<GridRow[]>,
  subheadings: readonly GridRow[],
  source: string,
  keepAll: boolean,
): Promise<Gathered> {
  const [lines, numbers, skipped]: [number[], number[], GridRow[]] = [[], [], []];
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
    checkCells((lines.length + foot.length + batch.length) * columns.length, source);
    for (const row of batch) {
      if (subheadings.includes(row)) continue;
      count++;
      if (!keepAll && isTotal(row)) skipped.push(row);
      else if (!keepAll && (isFooter(row) || namesStatistic(row))) foot.push([row, count]);
      else {
        for (const held of foot) add(...held);
        foot = [];
        add(row, count);
      }
    }
  }
  // A heading that other rows have too, such as the grade "average", is data unless its arithmetic says otherwise.
  const headings = tally([
    ...(foot.length > 0 ? (columns[0].texts ?? []) : []),
    ...foot.map(([row]) => headingOf(row)),
  ]);
  let ended = false;
  for (const [row, number] of foot) {
    // So is Max, which is somebody's name, unless the data has ended above it.
    if (headings.get(headingOf(row)) === 1 && (ended || isFooter(row))) {
      skipped.push(row);
      ended ||= row.cells.some((cell) => parseNumeral(cell));
    } else add(row, number);
  }
  return { lines, numbers, skipped, hints: hintsOf(labels, lines, columns[0]) };
}

/** Rows that are labelled as summaries, that lack the label which most rows have, or that are set off. */
function hintsOf(labels: ReadonlyMap<number, string>, lines: readonly number[], first: Column): Hints {
  const rows = [...lines.keys()];
  const unlabelled = first.isText ? rows.filter((i) => first.texts?.[i] === "") : [];
  const breaks = rows.filter((i) => lines[i] - lines[i - 1] > 1);
  const isFew = (some: readonly number[], most: number): boolean =>
    some.length <= Math.min(most, rows.length / 2);
  const marked = [
    isFew(unlabelled, Infinity) ? unlabelled : [],
    ...[rows.slice(0, breaks[0] ?? 0), rows.slice(breaks.at(-1) ?? rows.length)].filter(
      (block) => breaks.length <= 2 && isFew(block, MAX_SET_OFF),
    ),
  ];
  const uses = tally(labels.values());
  return new Map<number, string>([
    ...marked.flat().map((i) => [i, ""] as const),
    ...[...labels].map(([i, label]) => [i, uses.get(label) === 1 ? label : ""] as const),
  ]);
}

function tally(texts: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}
