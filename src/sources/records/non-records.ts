// Recognises the rows of a table that are not records: a row of units below the header, and rows of totals.
import { isMissing, parseNumeral } from "../../text/numbers.js";
import type { Cell, GridRow } from "../grid.js";
import { isFilled } from "../grid/cells.js";
import { isSummaryHeading } from "../grid/layout.js";

/** The absolute error allowed between a number in a "Total" or "Mean" row and the computed sum or mean. */
const ROUNDING_TOLERANCE = 0.05;
const MAX_UNIT_LENGTH = 20;
const SAMPLE_ROWS = 100;
/** The fewest rows that a row of totals without a label must sum. A match with fewer is too often chance. */
const MIN_SUMMED_ROWS = 3;

function numberIn(cell: Cell): number | undefined {
  // Most cells in a table of texts are long or have no digit, and testing for that is quicker than parsing
  // them.
  return typeof cell === "string" && (cell.length > 30 || !/\d/.test(cell))
    ? undefined
    : parseNumeral(cell)?.value;
}

/**
 * Returns true if the first row below the header contains units. It must have short words above columns of
 * numbers, and nothing else but bracketed remarks, such as `(optional)`, or the word "unit".
 */
export function isUnitsRow({ cells }: GridRow, below: readonly GridRow[]): boolean {
  const sample = below.slice(0, SAMPLE_ROWS);
  const isAboveNumbers = (j: number): boolean => {
    const column = sample.map((row) => row.cells[j]).filter((cell) => !isMissing(cell));
    return column.length > 1 && column.every((cell) => numberIn(cell) !== undefined);
  };
  const filled = [...cells.keys()].filter((j) => !isMissing(cells[j]));
  const isUnit = (j: number): boolean =>
    isAboveNumbers(j) && numberIn(cells[j]) === undefined && String(cells[j]).length <= MAX_UNIT_LENGTH;
  const isRemark = (j: number): boolean =>
    /^(?:\(.{1,20}\)|\[.{1,20}\]|units?:?)$/i.test(String(cells[j]).trim());
  return filled.some(isUnit) && filled.every((j) => isUnit(j) || isRemark(j));
}

/**
 * Returns a function that tests whether a row contains totals. It must be called with every row of one table,
 * in order. A labelled row of totals has no words but its label, and either one of its numbers is the sum of
 * those above it, or all are the means. An unlabelled one has a blank first cell, and all its numbers are
 * sums.
 */
export function totalsFinder(): (row: GridRow) => boolean {
  type Tally = { sum: number; count: number }[];
  // Running sums for each column: over the whole table, and over the group of rows since the last total.
  const whole: Tally = [];
  let group: Tally = [];
  return ({ cells }) => {
    const numbers = cells.map(numberIn);
    const words = cells.filter((cell, j) => numbers[j] === undefined && isFilled(cell));
    // A number in the first cell is taken as a record's id, because a row of totals has its label or nothing
    // there.
    const isLabelled =
      words.length === 1 && numbers[0] === undefined && isSummaryHeading(String(words[0]).trim(), true);
    const filled = numbers.filter((value) => value !== undefined).length;
    const countMatching = (statistic: (above: Tally[number]) => number, tolerance: number): number =>
      numbers.filter((value, j) =>
        [whole[j], group[j]].some(
          (above) =>
            value &&
            above?.count >= (isLabelled ? 1 : MIN_SUMMED_ROWS) &&
            Math.abs(value - statistic(above)) <= tolerance + 1e-9 * Math.abs(value),
        ),
      ).length;
    const isTotal = isLabelled
      ? countMatching(({ sum }) => sum, ROUNDING_TOLERANCE) > 0 ||
        countMatching(({ sum, count }) => sum / count, ROUNDING_TOLERANCE) >= Math.max(2, filled)
      : words.length === 0 &&
        !isFilled(cells[0]) &&
        filled > 0 &&
        countMatching(({ sum }) => sum, 0) === filled;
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
