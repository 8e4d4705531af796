// Rows of a table that are about its records, and are none themselves: units below the header, and totals.
import { isMissing, parseNumeral } from "../../text/numbers.js";
import type { Cell, GridRow } from "../grid.js";
import { isFilled } from "../grid/cells.js";
import { isSummaryHeading } from "../grid/layout.js";

/** A labelled total may have been rounded by this much. */
const ROUNDING = 0.05;
const LONGEST_UNIT = 20;
const SAMPLE_ROWS = 100;
/** Without a label, a sum of fewer rows is too often chance. */
const LEAST_ROWS = 3;

function numberIn(cell: Cell): number | undefined {
  // Most cells of a table of texts are plainly no numbers, which is quicker to see than to parse.
  return typeof cell === "string" && (cell.length > 30 || !/\d/.test(cell))
    ? undefined
    : parseNumeral(cell)?.value;
}

/** Whether a first row has words above columns of numbers, and nothing else but what is in brackets or says "unit". */
export function holdsUnits({ cells }: GridRow, below: readonly GridRow[]): boolean {
  const sample = below.slice(0, SAMPLE_ROWS);
  const isAboveNumbers = (j: number): boolean => {
    const column = sample.map((row) => row.cells[j]).filter((cell) => !isMissing(cell));
    return column.length > 1 && column.every((cell) => numberIn(cell) !== undefined);
  };
  const filled = [...cells.keys()].filter((j) => !isMissing(cells[j]));
  const isUnit = (j: number): boolean =>
    isAboveNumbers(j) && numberIn(cells[j]) === undefined && String(cells[j]).length <= LONGEST_UNIT;
  const isRemark = (j: number): boolean =>
    /^(?:\(.{1,20}\)|\[.{1,20}\]|units?:?)$/i.test(String(cells[j]).trim());
  return filled.some(isUnit) && filled.every((j) => isUnit(j) || isRemark(j));
}

/**
 * Returns a test for the rows of one table, which must be given in order. A row of totals has no words but its label,
 * and one of its numbers is the sum of those above it, or all are their means. Without a label, its first cell is blank and all its numbers are sums.
 */
export function totalsFinder(): (row: GridRow) => boolean {
  type Tally = { sum: number; count: number }[];
  const whole: Tally = [];
  let group: Tally = [];
  return ({ cells }) => {
    const numbers = cells.map(numberIn);
    const words = cells.filter((cell, j) => numbers[j] === undefined && isFilled(cell));
    // A record has its id in the first cell, where a row of totals has its label or nothing.
    const isLabelled =
      words.length === 1 && numbers[0] === undefined && isSummaryHeading(String(words[0]).trim(), true);
    const filled = numbers.filter((value) => value !== undefined).length;
    const agreeing = (statistic: (above: Tally[number]) => number, slack: number): number =>
      numbers.filter((value, j) =>
        [whole[j], group[j]].some(
          (above) =>
            value &&
            above?.count >= (isLabelled ? 1 : LEAST_ROWS) &&
            Math.abs(value - statistic(above)) <= slack + 1e-9 * Math.abs(value),
        ),
      ).length;
    const isTotal = isLabelled
      ? agreeing(({ sum }) => sum, ROUNDING) > 0 ||
        agreeing(({ sum, count }) => sum / count, ROUNDING) >= Math.max(2, filled)
      : words.length === 0 && !isFilled(cells[0]) && filled > 0 && agreeing(({ sum }) => sum, 0) === filled;
    if (isTotal) group = [];
    else
      numbers.forEach((value, j) => {
        for (const tally of value === undefined ? [] : [whole, group]) {
          tally[j] ??= { sum: 0, count: 0 };
          tally[j].sum += value as number;
          tally[j].count++;
        }
      });
    return isTotal;
  };
}
