// Groups documents by the value of a metadata field. Dates, and numbers with many distinct values, are put
// into bins whose width suits their range.
import { dateReader, kindOf } from "../corpus/column-values.js";
import { type Column, columnOf, findColumn, foldValue } from "../corpus/fields.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { invalidOption } from "../errors.js";
import { asNumber } from "../text/numbers.js";

/** A unit shorter than a year is chosen for binning dates only if they span at most this number of units. */
const MAX_PERIODS = 40;
/**
 * Dates are binned by the shortest unit within `MAX_PERIODS` whose bins average at least this number of
 * documents.
 */
const MIN_MEAN_BIN_SIZE = 5;
/** A numeric field with more distinct values than this is binned into ranges, unless its values are years. */
const MAX_UNBINNED_NUMBERS = 60;
/** The approximate number of ranges into which a numeric field is binned. */
const RANGES = 20;
const DAY = 86_400_000;

export interface Grouping {
  /**
   * The groups, each with the numbers of its documents. Numbers and dates are in ascending order; other
   * values come commonest first. A document whose field is a list can be in several groups. Values that
   * differ only in case and accents form one group. A placeholder such as "n/a" among numbers or dates is
   * `offScale`.
   */
  readonly groups: { readonly value: string; readonly members: number[]; readonly offScale?: true }[];
  readonly ordered: boolean;
}

/**
 * Maps a field value to the name of its bin and a number by which the bins are sorted. Returns undefined for
 * a placeholder such as "n.d.", which is sorted last.
 */
type Binner = (value: string) => { readonly name: string; readonly place: number } | undefined;

/**
 * A calendar unit for binning dates: its length in days, the number of characters of an ISO date that it
 * needs, and a function that names a date's bin.
 */
type Unit = readonly [days: number, length: number, name: (date: string) => string];
const UNITS: Readonly<Record<string, Unit>> = {
  day: [1, 10, (date) => date.slice(0, 10)],
  week: [7, 10, (date) => mondayOf(date.slice(0, 10))],
  month: [30.44, 7, (date) => date.slice(0, 7)],
  quarter: [91.31, 7, (date) => `${date.slice(0, 4)}-Q${Math.ceil(Number(date.slice(5, 7)) / 3)}`],
};
const YEAR: Unit = [365.25, 4, (date) => date.slice(0, 4)];

/** A metadata field to group by, with the calendar unit for its dates if the user chose one. */
export interface GroupingField extends Column {
  readonly unit?: Unit;
}

/**
 * Looks up the field that the option `by` names. A date field may be followed by a unit, as in
 * "created:month".
 */
export function groupingField(snapshot: Snapshot, by: string): GroupingField {
  const [, name, unit] = /^(.+):([a-z]+)$/is.exec(by) ?? [];
  if (name === undefined || findColumn(snapshot, by).values.size > 0) return columnOf(snapshot, by, "by");
  const column = columnOf(snapshot, name, "by");
  const units = new Map(Object.entries({ ...UNITS, year: YEAR }));
  if (kindOf(column) === "date" && units.has(unit.toLowerCase()))
    return { ...column, unit: units.get(unit.toLowerCase()) };
  throw invalidOption(
    `The field ${name} cannot be grouped by ${unit}. Only dates take a unit: ${[...units.keys()].join(", ")}.`,
    {
      option: "by",
    },
  );
}

function mondayOf(day: string): string {
  const time = Date.parse(day);
  return `week of ${new Date(time - ((new Date(time).getUTCDay() + 6) % 7) * DAY).toISOString().slice(0, 10)}`;
}

function dateBinner(column: GroupingField, cells: readonly string[]): Binner {
  const read = dateReader(column);
  const asDate = (value: string): string | undefined => {
    const date = /^\d{4}$/.test(value) ? value : read(value)?.slice(0, 10);
    return date !== undefined && Number.isFinite(Date.parse(date)) ? date : undefined;
  };
  const dates = cells.flatMap((cell) => asDate(cell) ?? []).sort();
  const span = (Date.parse(dates[dates.length - 1]) - Date.parse(dates[0])) / DAY;
  const suits = ([days, length, name]: Unit): boolean =>
    span <= MAX_PERIODS * days &&
    dates.every((date) => date.length >= length) &&
    new Set(dates.map(name)).size > 1;
  const fitting = Object.values(UNITS).filter(suits);
  const hasLargeBins = (name: (date: string) => string): boolean =>
    dates.length >= MIN_MEAN_BIN_SIZE * new Set(dates.map(name)).size;
  // If no unit reaches `MIN_MEAN_BIN_SIZE`, use years for a span of over three years, and otherwise the
  // longest unit that still gives more than one bin.
  const [, length, name] =
    column.unit ??
    fitting.find((unit) => hasLargeBins(unit[2])) ??
    (span > 3 * 365 ? YEAR : (fitting.at(-1) ?? YEAR));
  return (value) => {
    const date = asDate(value);
    return date === undefined || date.length < length
      ? undefined
      : { name: name(date), place: Date.parse(date) };
  };
}

function numberBinner(cells: readonly string[]): Binner {
  const numbers = Float64Array.from(new Set(cells.map(asNumber)))
    .filter(Number.isFinite)
    .sort();
  const areYears = numbers.every((number) => Number.isInteger(number) && number >= 1000 && number <= 2200);
  const minWidth = (numbers[numbers.length - 1] - numbers[0]) / RANGES;
  const power = 10 ** Math.floor(Math.log10(minWidth));
  const width = [1, 2, 5, 10].map((factor) => factor * power).find((one) => one >= minWidth) as number;
  const bound = (step: number): number => Number((step * width).toPrecision(12));
  return (value) => {
    const place = asNumber(value);
    if (!Number.isFinite(place)) return undefined;
    if (areYears || numbers.length <= MAX_UNBINNED_NUMBERS) return { name: value, place };
    const step = Math.floor(place / width + 1e-9);
    return { name: `${bound(step)} to <${bound(step + 1)}`, place };
  };
}

/** Groups `documents` by a field, skipping those that lack it. `keys` has each one's key in `column.values`. */
export function groupBy(
  column: GroupingField,
  keys: readonly number[],
  documents: readonly number[],
): Grouping {
  const kind = kindOf(column);
  const cells = documents.flatMap((document) => column.values.get(keys[document]) ?? []);
  const binOf: Binner =
    kind === "date" ? dateBinner(column, cells) : kind === "number" ? numberBinner(cells) : () => undefined;
  const groups = new Map<string, { value: string; place: number; members: number[] }>();
  for (const document of documents) {
    for (const cell of column.values.get(keys[document]) ?? []) {
      const { name, place } = binOf(cell) ?? { name: cell, place: Infinity };
      const group = groups.get(foldValue(name)) ?? { value: name, place, members: [] };
      groups.set(foldValue(name), group);
      if (group.members.at(-1) !== document) group.members.push(document);
    }
  }
  const sorted = [...groups.values()].sort(
    (a, b) =>
      (kind === "text" ? b.members.length - a.members.length : a.place - b.place) ||
      (a.value < b.value ? -1 : 1),
  );
  return {
    groups: sorted.map(({ value, members, place }) => ({
      value,
      members,
      ...(kind !== "text" && place === Infinity && { offScale: true }),
    })),
    ordered: kind !== "text",
  };
}
