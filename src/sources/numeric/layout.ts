/** Which rows and columns of a table are not data: a header of numbers, units below it, summaries and notes at the foot, ids. */
import { isMissing, parseNumeral } from "../../text/numbers.js";
import type { Cell, GridRow } from "../grid.js";
import { isFilled } from "../grid/cells.js";
import type { Column } from "./column.js";

const ID_NAME = /^_?id$|[\s_.-]id$|^id[\s_.-]|^unnamed: 0$|^row[\s_.]?(names?|number|num|no)$/i;
const CAMEL_ID_NAME = /[a-z](Id|ID)$/;
const SERIAL_NAME =
  /^(#|no\.?|nr\.?|index|idx|key|row|obs|case|code|serial|record|sample|subject|subj|participant|respondent|patient|student)([\s_.]?(no\.?|nr|num|number|code|id))?$/i;
/** Names such as a, x1 and V2 are those of variables, even where they happen to count the rows. */
const SYMBOL_NAME = /^([a-z]|[A-Za-z]\d+|column \d+)$/;
const TOTAL = /^(grand |sub-?)?(totals?|totale|sum|summe|gesamt)\s*:?$/i;
const AVERAGE =
  /^(means?|averages?|avg\.?|median|s\.?d\.?|std\.?|st(d|andard)?\.? ?(dev|deviation|err|error)\.?|mittelwert|moyenne|promedio)\s*:?$/i;
/** Headings of summaries that may as well name an observation, as Max does. */
const STATISTIC =
  /^(min|minimum|max|maximum|count|n|range|mode|var|variance|se|sem|cv|iqr|q[13]|(25|50|75)%|skew|skewness|kurtosis)\.?\s*:?$/i;
const MAX_SUBHEADINGS = 3;

const valueOf = (cell: Cell): number => parseNumeral(cell)?.value ?? NaN;
const isWord = (cell: Cell): boolean => !isMissing(cell) && !parseNumeral(cell);

/**
 * Whether the first row names the columns. A word above a number settles it. Numbers are names
 * if they run as years, wavelengths or pandas' 0, 1, 2 do, and the row below does not.
 */
export function isHeader(first: GridRow, below: readonly GridRow[]): boolean {
  const sample = below.slice(0, 100);
  const numeric = [...first.cells.keys()].filter((j) => sample.some(({ cells }) => parseNumeral(cells[j])));
  if (numeric.length === 0) return first.cells.some(isWord);
  if (numeric.some((j) => isWord(first.cells[j]))) return true;
  const named = numeric.filter((j) => j > 0 || isFilled(first.cells[0]));
  const [top, next] = [first, sample[0]].map(({ cells }) => named.map((j) => valueOf(cells[j])));
  const rises = (values: number[]): boolean => values.every((value, j) => j === 0 || value > values[j - 1]);
  const areYears = (values: number[]): boolean =>
    values.every((value) => Number.isInteger(value) && value >= 1800 && value <= 2100);
  if (top.length < 2 || !rises(top)) return false;
  if (areYears(top)) return !areYears(next);
  const counts = top.every((value, j) => value === top[0] + j) && (top[0] === 0 || top[0] === 1);
  const unlikeData = !isFilled(first.cells[0]) || !next.every(Number.isInteger);
  const even = top.every((value, j) => j < 2 || value - top[j - 1] === top[1] - top[0]);
  return (counts && unlikeData) || (!rises(next) && top.length >= (even ? 5 : 10));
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

/** A row headed Total or the like is no observation, wherever it stands. */
export function isTotal(row: GridRow): boolean {
  return TOTAL.test(headingOf(row));
}

/** Whether the row, if it stands at the foot, is a note (one cell of text) or is headed Mean or the like. */
export function isFooter(row: GridRow): boolean {
  const [first, ...others] = row.cells;
  const note = others.length > 0 && !others.some(isFilled) && !parseNumeral(first) && !isMissing(first);
  return note || AVERAGE.test(headingOf(row));
}

/** Whether the row is headed Max, Count or the like. That alone does not make it a summary. */
export function namesStatistic(row: GridRow): boolean {
  return STATISTIC.test(headingOf(row));
}

/** Whether a row headed Min, Max or Count holds just that of each of two or more columns. */
export function summarises(row: GridRow, columns: readonly Column[]): boolean {
  const heading = headingOf(row);
  const statistic = ({ values, numbers }: Column): number => {
    if (/^(count|n)\b/i.test(heading)) return numbers;
    const pick = /^min/i.test(heading) ? Math.min : /^max/i.test(heading) ? Math.max : undefined;
    return pick ? values.filter(Number.isFinite).reduce((a, b) => pick(a, b)) : NaN;
  };
  const given = [...columns.keys()].filter((j) => parseNumeral(row.cells[j]));
  return (
    given.length > 1 &&
    given.every((j) => columns[j].numbers > 0 && valueOf(row.cells[j]) === statistic(columns[j]))
  );
}

/** Whether the last value of every column is the sum of the five or more above it. */
export function endsInTotals(columns: readonly Column[]): boolean {
  const addsUp = ({ values }: Column): boolean => {
    const last = values[values.length - 1];
    const above = values.reduce((total, value) => total + (value || 0), -last);
    return values.length > 5 && last !== 0 && Math.abs(above - last) <= 1e-6 * Math.abs(last);
  };
  return columns.length > 1 && columns.every(addsUp);
}

export function hasIdName(name: string): boolean {
  return ID_NAME.test(name) || CAMEL_ID_NAME.test(name) || SERIAL_NAME.test(name);
}

/** Whole numbers under a name such as id, or a first column that is unnamed or just counts the rows. */
export function isId({ name, values }: Column, first: boolean, unnamed: boolean): boolean {
  if (first && unnamed) return new Set(values).size === values.length;
  if (!values.every((value) => Number.isInteger(value) || Number.isNaN(value))) return false;
  if (SERIAL_NAME.test(name)) return new Set(values).size === values.length;
  if (hasIdName(name)) return true;
  const countsRows =
    (values[0] === 0 || values[0] === 1) && values.every((value, i) => value === values[0] + i);
  return first && countsRows && values.length >= 8 && !SYMBOL_NAME.test(name);
}
