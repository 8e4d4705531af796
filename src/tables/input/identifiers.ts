/** Columns of numbers that say which row it is, or when it was made, and measure nothing. */
import type { Column } from "./column.js";

const ID_NAME = /^_?id$|[\s_.-]id$|^id[\s_.-]|^unnamed: 0$|^row[\s_.]?(names?|number|num|no)$/i;
const CAMEL_ID_NAME = /[a-z](Id|ID)$/;
const SERIAL_NAME =
  /^(#|no\.?|nr\.?|index|idx|key|row|obs|case|code|serial|record|sample|subject|subj|participant|respondent|patient|student)([\s_.]?(no\.?|nr|num|number|code|id))?$/i;
/** In a short table, a column called a, x1 or V2 is a variable even where it happens to count the rows. */
const SYMBOL_NAME = /^([a-z]|[A-Za-z]\d+|column \d+)$/;
const DATE_NAME = /(^|[\s_.-])(date|timestamp|datetime|datum|fecha|dob|born|birthday)([\s_.-]|$)|[_ ]at$/i;
const CAMEL_DATE_NAME = /[a-z](Date|At)$/;
/** Under these names, a running number is an id. */
const COUNTER_NAME = /^(year|yr|jahr|année|año|ano|anno|rank|\w{1,4}id)$/i;
const LEAST_ROWS = 8;
const MANY_ROWS = 20;

/** Each way to count time, by its value on 1 January 1970 and the length of its day: spreadsheets, Unix and SPSS. */
const CLOCKS = [
  [25_569, 1],
  [0, 86_400],
  [0, 86_400_000],
  [12_219_379_200, 86_400],
];
const YEAR = 365.25;
const DIGITS_DATE = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(([01]\d|2[0-3])([0-5]\d){1,2})?$/;

export type Identifier = "id" | "date";

export function hasIdName(name: string): boolean {
  return ID_NAME.test(name) || CAMEL_ID_NAME.test(name) || SERIAL_NAME.test(name);
}

export interface Identifiers {
  readonly reasons: ReadonlyMap<Column, Identifier>;
  /** Those of them that only look like ids or dates, under a name that does not say so. */
  readonly doubtful: ReadonlyMap<string, Identifier>;
}

/** `columns` are those of numbers. `corner` is the table's first column, if it has no name. */
export function findIdentifiers(columns: readonly Column[], corner?: Column): Identifiers {
  const found = new Map<Column, Identifier>();
  const running: Column[] = [];
  const dated: Column[] = [];
  const shuffled: Column[] = [];
  for (const column of columns) {
    const { name } = column;
    const values = column.values.filter((value) => !Number.isNaN(value));
    const isWhole = values.every(Number.isInteger);
    const isDistinct = (): boolean => new Set(values).size === values.length;
    const isDateName = DATE_NAME.test(name) || CAMEL_DATE_NAME.test(name);
    if (
      column === corner ? isDistinct() : isWhole && (SERIAL_NAME.test(name) ? isDistinct() : hasIdName(name))
    )
      found.set(column, "id");
    else if (isDateName && areDates(values, true)) found.set(column, "date");
    else if (values.length < (SYMBOL_NAME.test(name) ? MANY_ROWS : LEAST_ROWS)) continue;
    else if (areDates(values, false)) dated.push(column);
    else if (isWhole && isRunning(values) && (SERIAL_NAME.test(name) || COUNTER_NAME.test(name)))
      found.set(column, "id");
    else if (isWhole && isRunning(values)) running.push(column);
    else if (isWhole && neverRepeat(values)) shuffled.push(column);
  }
  // Where such columns are half of the table, they are its data: a grid of settings, or ranks.
  const rest = columns.length - found.size;
  const isFew = (some: readonly Column[]): boolean => 2 * some.length < rest;
  const doubtful = new Map<string, Identifier>();
  const suspect = (column: Column, reason: Identifier): void => {
    found.set(column, reason);
    doubtful.set(column.name, reason);
  };
  if (isFew(dated)) for (const column of dated) suspect(column, "date");
  if (isFew(running)) for (const column of running) suspect(column, "id");
  if (isFew(shuffled) && shuffled.length === 1) suspect(shuffled[0], "id");
  return { reasons: found, doubtful };
}

/** Counts up or down by one, with some gaps or with a fresh start for each group; or by one other step throughout. */
function isRunning(values: readonly number[]): boolean {
  const steps = values.slice(1).map((value, i) => value - values[i]);
  if (values.length >= MANY_ROWS && steps[0] !== 0 && steps.every((step) => step === steps[0])) return true;
  return [1, -1].some((unit) => {
    const share = steps.filter((step) => step === unit).length / steps.length;
    const isSteady = steps.every((step) => step * unit > 0);
    if (values.length < MANY_ROWS) return share === 1;
    return isSteady ? share >= 0.7 : share >= 0.9 && new Set(values).size >= MANY_ROWS;
  });
}

/** A running number in another order: measurements in so narrow a range would all but surely repeat. */
function neverRepeat(values: readonly number[]): boolean {
  const seen = new Set<number>();
  if (!values.every((value) => seen.size < seen.add(value).size)) return false;
  const room = spanOf(values) + 1;
  return values.reduce((logChance, _, i) => logChance + Math.log1p(-i / room), 0) < Math.log(1e-6);
}

/**
 * Dates such as 20240301, or serials. Amounts can be as large as a serial, so one that is not `named` as a date must lie
 * between 2002 and 2040, and within a fortieth of its size, or else be in order at a month or less apart.
 */
function areDates(values: readonly number[], named: boolean): boolean {
  if (values.every((value) => value > 1e7 && DIGITS_DATE.test(String(value)))) return true;
  const [from, to] = named ? [1910, 2100] : [2002, 2040];
  return CLOCKS.some(([zero, day]) => {
    const yearOf = (value: number): number => 1970 + (value - zero) / day / YEAR;
    // A small number is a time near 1970 on a clock that starts there.
    if (!values.every((value) => value > 1000 * day && yearOf(value) >= from && yearOf(value) < to))
      return false;
    const days = spanOf(values) / day;
    const isSorted = [1, -1].some((way) => values.every((value, i) => !(way * value < way * values[i - 1])));
    return named || (days > 0 && (days * day <= values[0] / 40 || (isSorted && days <= 31 * values.length)));
  });
}

function spanOf(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
}
