/** What a row says of itself: that it is the header, units below it, a summary or a note. */
import { isMissing, parseNumeral } from "../../text/numbers.js";
import type { Cell, GridRow } from "../grid.js";
import { isFilled } from "./cells.js";

const TOTAL = /^(grand |sub-?)?(totals?|totale|sum|summe|gesamt)\s*:?$/i;
const AVERAGE =
  /^(means?|averages?|avg\.?|median|s\.d\.?|std\.?|st(d|andard)?\.? ?(dev|deviation|err|error)\.?|mittelwert|moyenne|promedio)\s*:?$/i;
/** The labels of each statistic. Many may as well name an observation, as Max, SD and Total do. */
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
/** Statistics that are not worked out, so that their label alone raises the question. */
const UNCHECKED = /^(?:range|mode|cv|iqr|skew|skewness|kurtosis)\.?\s*:?$/i;
export type Statistic = keyof typeof LABELS;
const MAX_SUBHEADINGS = 3;

const valueOf = (cell: Cell): number => parseNumeral(cell)?.value ?? NaN;
const isYear = (value: number): boolean => Number.isInteger(value) && value >= 1800 && value <= 2100;
const isWord = (cell: Cell): boolean => !isMissing(cell) && !parseNumeral(cell);

/**
 * What the first row is. Words above numbers are names. Numbers are data, unless they run as years, wavelengths
 * or pandas' 0, 1, 2 do and the rows below do not. Even then, only a corner that is no number settles it.
 */
export function firstRowOf(first: GridRow, below: readonly GridRow[]): "names" | "data" | "unclear" {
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
  const runs = (values: number[]): boolean =>
    [1, -1].some((way) => steps(values).every((step) => way * step > 0));
  if (words > 0) return words >= top.length || runs(top) || top.every(isYear) ? "names" : "unclear";
  if (top.length < 2 || !runs(top)) return "data";
  const years = top.every(isYear) && !rest[0].every(isYear);
  const counts = steps(top).every((step) => step === 1) && (top[0] === 0 || top[0] === 1);
  const even = steps(top).every((step) => Math.abs(step / (top[1] - top[0]) - 1) < 1e-6);
  const long = !runs(rest[0]) && top.length >= (even ? 5 : 10);
  const seen = rest.flat();
  const isBeyond = top.some(
    (value) => seen.every((other) => !(other >= value)) || seen.every((other) => !(other <= value)),
  );
  const hasCorner = !parseNumeral(first.cells[0]);
  const isBlank = !isFilled(first.cells[0]) && sample.every(({ cells }) => isFilled(cells[0]));
  if (hasCorner && (years || (long && even && isBeyond) || (isBlank && (counts || long)))) return "names";
  const fractions = rest.flat().filter((value) => value % 1).length;
  return years || long || (counts && 2 * fractions > rest.length * top.length) ? "unclear" : "data";
}

/** How many of the rows below the header continue it, with units or questions: words above columns of numbers. */
export function countSubheadings(header: GridRow, below: readonly GridRow[]): number {
  // Below a comment that passed for the header, the words are the real names.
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

/** The first filled cell, as text. */
export function headingOf({ cells }: GridRow): string {
  return String(cells.find(isFilled) ?? "").trim();
}

/** Whether the row, if it stands at the foot, is a note: one cell of text, and no values. */
export function isNote({ cells: [first, ...others] }: GridRow): boolean {
  return others.length > 0 && !others.some(isFilled) && !parseNumeral(first) && !isMissing(first);
}

/** The cell, among the row's first three, that is a word for a summary or holds one, as "North total" does. */
export function summaryLabel({ cells }: GridRow): string | undefined {
  return cells
    .slice(0, 3)
    .map((cell) => String(cell).trim())
    .find((text) => text.length <= 60 && (ANY_LABEL.test(text) || UNCHECKED.test(text)));
}

/** A row that stands apart with no label may hold any statistic. */
export function statisticsNamedBy(label: string): Statistic[] {
  return (Object.keys(LABELS) as Statistic[]).filter(
    (statistic) => label === "" || LABELS[statistic].test(label),
  );
}

/** Whether a label more likely heads a summary than data. "Average" in many rows is a grade. */
export function isSummaryHeading(label: string, isUnique: boolean): boolean {
  return (
    TOTAL.test(label) || (isUnique && [AVERAGE, UNCHECKED, LABELS.sum].some((words) => words.test(label)))
  );
}
