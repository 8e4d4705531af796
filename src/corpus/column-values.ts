// Infers whether a metadata field contains numbers, dates or text, and parses its dates.
import { LatentError } from "../errors.js";
import { asNumber } from "../text/numbers.js";
import type { Column } from "./fields.js";

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const YEAR_FIRST = /^(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d:\d\d(?::\d\d)?).*)?|[-/](\d\d?))$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?:,? \d\d?:\d\d.*)?$/;
const IN_WORDS =
  /^(?:[a-z]+,? )?(?:(\d\d?)(?:st|nd|rd|th)?[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.?(?: (\d\d?)(?:st|nd|rd|th)?)?),?[ -](\d{4})(?:,? (?:at )?\d\d?:\d\d.*)?$/i;

function iso(year: string, ...parts: (string | undefined)[]): string {
  return [year, ...parts.flatMap((part) => part?.padStart(2, "0") ?? [])].join("-");
}

/**
 * Returns a function that converts a column's dates to ISO 8601, at the precision that each was written with.
 * The column's other values decide whether 3/4/2020 has its day first. If they do not, the function throws
 * `AMBIGUOUS_INPUT`, unless `anyOrder` is set.
 */
export function dateReader(
  { name, values }: Column,
  anyOrder: boolean = false,
): (text: string) => string | undefined {
  let dayFirst: boolean | undefined;
  const inferDayFirst = (example: string): boolean => {
    const parts = [...values.values(), [example]].flat().flatMap((text) => {
      const match = YEAR_LAST.exec(text);
      return match ? [match] : [];
    });
    const day = parts.some((match) => Number(match[1]) > 12 || match[2] === ".");
    if (anyOrder || day !== parts.some((match) => Number(match[3]) > 12)) return day;
    throw new LatentError(
      "AMBIGUOUS_INPUT",
      `In the field ${name}, ${example} could have its day or its month first. Write the dates year first, as in 2020-03-04.`,
    );
  };
  return (text) => {
    let match = YEAR_FIRST.exec(text);
    if (match) return iso(match[1], match[2] ?? match[5], match[3]) + (match[4] ? `T${match[4]}` : "");
    match = YEAR_LAST.exec(text);
    if (match) {
      dayFirst ??= inferDayFirst(text);
      return dayFirst ? iso(match[4], match[3], match[1]) : iso(match[4], match[1], match[3]);
    }
    match = IN_WORDS.exec(text);
    const word = (match?.[2] ?? match?.[3])?.toLowerCase();
    const month = word === undefined ? 0 : MONTHS.findIndex((full) => full.startsWith(word)) + 1;
    return match && month > 0 ? iso(match[5], String(month), match[1] ?? match[4]) : undefined;
  };
}

/**
 * Returns "number" or "date" if more than half of a column's values are of that type, and otherwise "text". A
 * majority is enough, so that placeholders such as "n.d." do not turn a column into text.
 */
export function kindOf(column: Column): "number" | "date" | "text" {
  const asDate = dateReader(column);
  const counts = new Map<string, number>();
  for (const cells of column.values.values())
    for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  const uses = [...counts];
  const all = uses.reduce((sum, [, count]) => sum + count, 0);
  const isMajority = (test: (cell: string) => boolean): boolean =>
    2 * uses.reduce((sum, [cell, count]) => sum + (test(cell) ? count : 0), 0) > all;
  if (isMajority((cell) => !Number.isNaN(asNumber(cell)))) return "number";
  return isMajority((cell) => /^\d{4}$/.test(cell) || YEAR_LAST.test(cell) || asDate(cell) !== undefined)
    ? "date"
    : "text";
}

/**
 * Returns a function that converts a column's dates to milliseconds since 1970, and anything else to NaN. A
 * time without a zone is taken as UTC.
 */
export function timeReader(column: Column, anyOrder: boolean = false): (text: string) => number {
  const asDate = dateReader(column, anyOrder);
  return (text) => {
    if (/^\d{4}(?:-\d\d-\d\d[T ].*(?:Z|[+-]\d\d:?\d\d))?$/.test(text)) return Date.parse(text);
    const date = asDate(text);
    return date === undefined ? NaN : Date.parse(date.includes("T") ? `${date}Z` : date);
  };
}
