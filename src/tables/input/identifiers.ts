/** Detects numeric columns that contain row identifiers or dates rather than measurements. */
import type { Column } from "./column.js";

const ID_NAME = /^_?id$|[\s_.-]id$|^id[\s_.-]|^unnamed: 0$|^row[\s_.]?(names?|number|num|no)$/i;
const CAMEL_ID_NAME = /[a-z](Id|ID)$/;
const SERIAL_NAME =
  /^(#|no\.?|nr\.?|index|idx|key|row|obs|case|code|serial|record|sample|subject|subj|participant|respondent|patient|student)([\s_.]?(no\.?|nr|num|number|code|id))?$/i;
/**
 * Matches generic column names such as a, x1 or V2. With fewer than `MANY_ROWS` values, such a column is not
 * taken for a row counter, even if its values are consecutive.
 */
const SYMBOL_NAME = /^([a-z]|[A-Za-z]\d+|column \d+)$/;
const DATE_NAME = /(^|[\s_.-])(date|timestamp|datetime|datum|fecha|dob|born|birthday)([\s_.-]|$)|[_ ]at$/i;
const CAMEL_DATE_NAME = /[a-z](Date|At)$/;
/** Matches the column names, such as year or rank, under which a sequence of integers is treated as an id. */
const COUNTER_NAME = /^(year|yr|jahr|année|año|ano|anno|rank|\w{1,4}id)$/i;
const MIN_ROWS = 8;
const MANY_ROWS = 20;

/**
 * The numeric date encodings, each as [its value on 1 January 1970, its units per day]: spreadsheet serials,
 * Unix seconds, Unix milliseconds and SPSS seconds.
 */
const DATE_ENCODINGS = [
  [25_569, 1],
  [0, 86_400],
  [0, 86_400_000],
  [12_219_379_200, 86_400],
];
const DAYS_PER_YEAR = 365.25;
const DIGITS_DATE = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(([01]\d|2[0-3])([0-5]\d){1,2})?$/;

export type Identifier = "id" | "date";

export function hasIdName(name: string): boolean {
  return ID_NAME.test(name) || CAMEL_ID_NAME.test(name) || SERIAL_NAME.test(name);
}

export interface Identifiers {
  readonly reasons: ReadonlyMap<Column, Identifier>;
  /** The names of the columns in `reasons` that look like ids or dates only by their values, not their names. */
  readonly doubtful: ReadonlyMap<string, Identifier>;
}

/**
 * Finds the id and date columns among a table's numeric `columns`. `unnamedFirst` is the table's first
 * column, if its header cell is empty.
 */
export function findIdentifiers(columns: readonly Column[], unnamedFirst?: Column): Identifiers {
  const found = new Map<Column, Identifier>();
  const counters: Column[] = [];
  const dated: Column[] = [];
  const shuffled: Column[] = [];
  for (const column of columns) {
    const { name } = column;
    const values = column.values.filter((value) => !Number.isNaN(value));
    const areIntegers = values.every(Number.isInteger);
    const isDistinct = (): boolean => new Set(values).size === values.length;
    const isDateName = DATE_NAME.test(name) || CAMEL_DATE_NAME.test(name);
    const isNamedId = (): boolean => areIntegers && (SERIAL_NAME.test(name) ? isDistinct() : hasIdName(name));
    if (column === unnamedFirst ? isDistinct() : isNamedId()) found.set(column, "id");
    else if (isDateName && areDates(values, true)) found.set(column, "date");
    else if (values.length < (SYMBOL_NAME.test(name) ? MANY_ROWS : MIN_ROWS)) continue;
    else if (areDates(values, false)) dated.push(column);
    else if (areIntegers && isCounter(values) && (SERIAL_NAME.test(name) || COUNTER_NAME.test(name)))
      found.set(column, "id");
    else if (areIntegers && isCounter(values)) counters.push(column);
    else if (areIntegers && areShuffledIds(values)) shuffled.push(column);
  }
  // A pattern (dates, counters or shuffled ids) that at least half of the remaining columns share is taken to
  // be the data itself, as in a grid of settings or a table of ranks.
  const rest = columns.length - found.size;
  const isFew = (some: readonly Column[]): boolean => 2 * some.length < rest;
  const doubtful = new Map<string, Identifier>();
  const suspect = (column: Column, reason: Identifier): void => {
    found.set(column, reason);
    doubtful.set(column.name, reason);
  };
  if (isFew(dated)) for (const column of dated) suspect(column, "date");
  if (isFew(counters)) for (const column of counters) suspect(column, "id");
  if (isFew(shuffled) && shuffled.length === 1) suspect(shuffled[0], "id");
  return { reasons: found, doubtful };
}

/**
 * Returns true if the values look like a counter. They must go up or down by 1, perhaps with some gaps or a
 * restart for each group, or else by some other constant step.
 */
function isCounter(values: readonly number[]): boolean {
  const steps = values.slice(1).map((value, i) => value - values[i]);
  if (values.length >= MANY_ROWS && steps[0] !== 0 && steps.every((step) => step === steps[0])) return true;
  return [1, -1].some((unit) => {
    const share = steps.filter((step) => step === unit).length / steps.length;
    const isMonotonic = steps.every((step) => step * unit > 0);
    if (values.length < MANY_ROWS) return share === 1;
    return isMonotonic ? share >= 0.7 : share >= 0.9 && new Set(values).size >= MANY_ROWS;
  });
}

/**
 * Returns true if the integers look like shuffled ids: they are all distinct, in a range so narrow that
 * uniformly random values would be distinct with a probability under 1e-6 (the birthday problem).
 */
function areShuffledIds(values: readonly number[]): boolean {
  const seen = new Set<number>();
  for (const value of values) {
    if (seen.has(value)) return false;
    seen.add(value);
  }
  const possibleValues = spanOf(values) + 1;
  return values.reduce((logChance, _, i) => logChance + Math.log1p(-i / possibleValues), 0) < Math.log(1e-6);
}

/**
 * Returns true if the values are dates, either as digits such as 20240301 or in one of `DATE_ENCODINGS`.
 * Ordinary amounts can look like encoded dates. So unless the column has a date-like name, those dates must
 * fall between 2002 and 2040, and must either span at most 1/40 of the first value or be sorted, at most a
 * month apart on average.
 */
function areDates(values: readonly number[], hasDateName: boolean): boolean {
  if (values.every((value) => value > 1e7 && DIGITS_DATE.test(String(value)))) return true;
  const from = hasDateName ? 1910 : 2002;
  const to = hasDateName ? 2100 : 2040;
  return DATE_ENCODINGS.some(([zero, day]) => {
    const yearOf = (value: number): number => 1970 + (value - zero) / day / DAYS_PER_YEAR;
    // Values within 1,000 days of the encoding's zero are rejected. Otherwise, any small number would pass as
    // a Unix time close to 1970.
    if (!values.every((value) => value > 1000 * day && yearOf(value) >= from && yearOf(value) < to))
      return false;
    const days = spanOf(values) / day;
    const isSorted = [1, -1].some((direction) =>
      values.every((value, i) => !(direction * value < direction * values[i - 1])),
    );
    return (
      hasDateName || (days > 0 && (days * day <= values[0] / 40 || (isSorted && days <= 31 * values.length)))
    );
  });
}

function spanOf(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
}
