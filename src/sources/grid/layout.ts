/** Classifies the rows of a table by their content: the header, units below it, summary statistics or notes. */
import { isMissing, parseNumeral } from "../../text/numbers.js";
import type { Cell, GridRow } from "../grid.js";
import { isFilled } from "./cells.js";

/** Matches a label that is only a word for a total, such as `Total`, `Grand total:` or `Summe`. */
const TOTAL = /^(grand |sub-?)?(totals?|totale|sum|summe|gesamt)\s*:?$/i;
/** Matches a label that is only a word for an average or a spread, such as `Mean` or `Std. dev.`. */
const AVERAGE =
  /^(means?|averages?|avg\.?|median|s\.d\.?|std\.?|st(d|andard)?\.? ?(dev|deviation|err|error)\.?|mittelwert|moyenne|promedio)\s*:?$/i;
/**
 * For each summary statistic, a pattern for its row label, such as `Min.` or `25%`. A match is not proof,
 * because labels such as Max, SD and Total can also name an observation.
 */
const LABELS = {
  sum: /\b(?:(?:sub)?totals?|totale|sum|summe|gesamt|overall)\b/i,
  mean: /\b(?:means?|averages?|avg|mittelwert|moyenne|promedio|(?:sub)?totals?|gesamt|overall)\b/i,
  deviation: /^(?:s\.?d|std|st(?:d|andard)?\.? ?dev(?:iation)?)\.?\s*:?$/i,
  error: /^(?:sem?|st(?:d|andard)?\.? ?err(?:or)?)\.?\s*:?$/i,
  variance: /^var(?:iance)?\.?\s*:?$/i,
  count: /^(?:count|n)\s*:?$/i,
  minimum: /^min(?:imum)?\.?\s*:?$/i,
  lowerQuartile: /^(?:q1|25%)\s*:?$/i,
  median: /\bmedian\b|^50%\s*:?$/i,
  upperQuartile: /^(?:q3|75%)\s*:?$/i,
  maximum: /^max(?:imum)?\.?\s*:?$/i,
};
const ANY_LABEL = new RegExp(
  Object.values(LABELS)
    .map(({ source }) => source)
    .join("|"),
  "i",
);
/**
 * Matches the label of a statistic that is never recomputed from the data, such as `Range` or `Skewness`. The
 * label alone marks its row as a possible summary.
 */
const UNCHECKED_STATISTIC = /^(?:range|mode|cv|iqr|skew|skewness|kurtosis)\.?\s*:?$/i;
export type Statistic = keyof typeof LABELS;
/** The maximum number of rows of units or questions below a header. */
const MAX_SUBHEADINGS = 3;

const valueOf = (cell: Cell): number => parseNumeral(cell)?.value ?? NaN;
const isYear = (value: number): boolean => Number.isInteger(value) && value >= 1800 && value <= 2100;
const isWord = (cell: Cell): boolean => !isMissing(cell) && !parseNumeral(cell);

/**
 * Decides whether a table's first row contains column names or data. Words above numbers are names. Numbers
 * are data, unless they form a sequence, as years, wavelengths or pandas' 0, 1, 2 do, and the rows below do
 * not. A sequence is "unclear" if the top left cell is a number too.
 */
export function classifyFirstRow(first: GridRow, below: readonly GridRow[]): "names" | "data" | "unclear" {
  const sample = below.slice(0, 100);
  const positions = [...first.cells.keys()];
  const numeric = positions.filter((j) => sample.some(({ cells }) => parseNumeral(cells[j])));
  if (numeric.length === 0) {
    const isName = (j: number): boolean =>
      isWord(first.cells[j]) && !sample.some(({ cells }) => cells[j] === first.cells[j]);
    return positions.some(isName) ? "names" : "data";
  }
  const words = numeric.filter((j) => isWord(first.cells[j])).length;
  const numbered = numeric.filter((j) => parseNumeral(first.cells[j]));
  const [top, ...rest] = [first, ...sample].map(({ cells }) => numbered.map((j) => valueOf(cells[j])));
  const steps = (values: number[]): number[] => values.slice(1).map((value, j) => value - values[j]);
  const isMonotonic = (values: number[]): boolean =>
    [1, -1].some((direction) => steps(values).every((step) => direction * step > 0));
  if (words > 0) return words >= top.length || isMonotonic(top) || top.every(isYear) ? "names" : "unclear";
  if (top.length < 2 || !isMonotonic(top)) return "data";
  const isYearSequence = top.every(isYear) && !rest[0].every(isYear);
  const isIndexSequence = steps(top).every((step) => step === 1) && (top[0] === 0 || top[0] === 1);
  const isEvenlySpaced = steps(top).every((step) => Math.abs(step / (top[1] - top[0]) - 1) < 1e-6);
  const isLongSequence = !isMonotonic(rest[0]) && top.length >= (isEvenlySpaced ? 5 : 10);
  const seen = rest.flat();
  const isOutOfRange = top.some(
    (value) => seen.every((other) => !(other >= value)) || seen.every((other) => !(other <= value)),
  );
  const hasCorner = !parseNumeral(first.cells[0]);
  const isBlank = !isFilled(first.cells[0]) && sample.every(({ cells }) => isFilled(cells[0]));
  if (
    hasCorner &&
    (isYearSequence ||
      (isLongSequence && isEvenlySpaced && isOutOfRange) ||
      (isBlank && (isIndexSequence || isLongSequence)))
  )
    return "names";
  const fractions = rest.flat().filter((value) => value % 1).length;
  return isYearSequence || isLongSequence || (isIndexSequence && 2 * fractions > rest.length * top.length)
    ? "unclear"
    : "data";
}

/** Counts the extra header rows, such as units or survey questions: words above columns of numbers. */
export function countSubheadings(header: GridRow, below: readonly GridRow[]): number {
  // If the supposed header is a `#` comment, the words below it are the real column names and must not be
  // skipped.
  if (/^#./.test(headingOf(header))) return 0;
  const count = below.findIndex(({ cells }) => cells.some((cell) => parseNumeral(cell)));
  if (count < 1 || count > MAX_SUBHEADINGS) return 0;
  const sample = below.slice(count, 100);
  const numeric = [...below[0].cells.keys()].filter(
    (j) =>
      sample.some(({ cells }) => parseNumeral(cells[j])) && !sample.some(({ cells }) => isWord(cells[j])),
  );
  const enough = Math.max(2, numeric.length / 2);
  return below.findIndex(({ cells }) => numeric.filter((j) => isWord(cells[j])).length < enough);
}

/** Returns the trimmed text of a row's first non-empty cell. */
export function headingOf({ cells }: GridRow): string {
  return String(cells.find(isFilled) ?? "").trim();
}

/**
 * Returns true if a row looks like a footnote to its table: text in the first cell, and nothing in the
 * others.
 */
export function isNote({ cells: [first, ...others] }: GridRow): boolean {
  return others.length > 0 && !others.some(isFilled) && !parseNumeral(first) && !isMissing(first);
}

/**
 * Returns the first of a row's first three cells that names a summary statistic, such as "Mean" or "North
 * total".
 */
export function summaryLabel({ cells }: GridRow): string | undefined {
  return cells
    .slice(0, 3)
    .map((cell) => String(cell).trim())
    .find((text) => text.length <= 60 && (ANY_LABEL.test(text) || UNCHECKED_STATISTIC.test(text)));
}

/** Returns the statistics that a row's label may name. An empty label may stand for any of them. */
export function statisticsNamedBy(label: string): Statistic[] {
  return (Object.keys(LABELS) as Statistic[]).filter(
    (statistic) => label === "" || LABELS[statistic].test(label),
  );
}

/**
 * Returns true if a label, such as "Total", is more likely to head a summary row than a row of data.
 * `isUnique` says that no other row has the label. "Average" in many rows is a grade, and not a summary.
 */
export function isSummaryHeading(label: string, isUnique: boolean): boolean {
  return (
    TOTAL.test(label) ||
    (isUnique && [AVERAGE, UNCHECKED_STATISTIC, LABELS.sum].some((words) => words.test(label)))
  );
}
