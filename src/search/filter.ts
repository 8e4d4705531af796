import { invalidOption } from "../errors.js";
import { fold } from "../text/folding.js";
import { asNumber } from "../text/numbers.js";
import { type Column, columnOf, dateReader, kindOf } from "./fields.js";
import type { Snapshot } from "./snapshot.js";

/** What each operator accepts of a comparison. `!=` is "no value equals", so it holds without the field. */
const ACCEPTS: Readonly<Record<string, (order: number) => boolean>> = {
  "=": (order) => order === 0,
  "==": (order) => order === 0,
  "!=": (order) => order === 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
const plain = (text: string): string => fold(text.toLowerCase());
/** 007 is a code, and so is a number too long for a float: neither equals another by its value. */
const isCode = (text: string): boolean => /^0\d|^\d{16,}$/.test(text);

/** Compares a cell with the wanted value: as numbers, as dates, or as text. NaN if they are of different kinds. */
function comparer(column: Column, wanted: string, ordering: boolean): (cell: string) => number {
  const asDate = dateReader(column);
  const number = asNumber(wanted);
  const date = /^\d{4}$/.test(wanted) ? wanted : asDate(wanted);
  const text = plain(wanted);
  // 2015,2016 is more likely a list than a decimal.
  const isValue = date !== undefined || (!Number.isNaN(number) && !/^\d{4},\d{4}$/.test(wanted));
  if (
    !isValue &&
    kindOf(column) !== "text" &&
    (ordering || ![...column.values.values()].flat().map(plain).includes(text))
  ) {
    throw invalidOption(
      `The field ${column.name} holds ${kindOf(column)}s, and ${JSON.stringify(wanted)} is not one. Give each condition on its own.`,
      { option: "where" },
    );
  }
  return (cell) => {
    if (cell === wanted) return 0;
    const difference = asNumber(cell) - number;
    if (!Number.isNaN(difference)) return !ordering && (isCode(cell) || isCode(wanted)) ? NaN : difference;
    // A year or a month stands for all its days.
    const day = date === undefined ? undefined : /^\d{4}$/.test(cell) ? cell : asDate(cell);
    if (date !== undefined && day !== undefined) return compareText(day.slice(0, date.length), date);
    return date === undefined && Number.isNaN(number) ? compareText(plain(cell), text) : NaN;
  };
}

function keysPassing(snapshot: Snapshot, condition: string): (key: number) => boolean {
  const [, field, operator, value] = /^([^=!<>]+)(!=|<=|>=|==?|<|>)(?![=<>])(.*)$/s.exec(condition) ?? [];
  const wanted = value?.trim().replace(/^(["'])(.*)\1$/s, "$2");
  if (!wanted) {
    throw invalidOption(
      `Cannot read the condition ${JSON.stringify(condition)}. Write a field, one of = != < <= > >=, and a value, as in 'year>=1990'. A shell needs the quotes.`,
      { option: "where" },
    );
  }
  const column = columnOf(snapshot, field.trim(), "where");
  const compare = comparer(column, wanted, /[<>]/.test(operator));
  const verdicts = new Map<string, boolean>();
  const accepts = (cell: string): boolean => {
    if (!verdicts.has(cell)) verdicts.set(cell, ACCEPTS[operator](compare(cell)));
    return verdicts.get(cell) as boolean;
  };
  const matching = new Set<number>();
  for (const [key, cells] of column.values) if (cells.some(accepts)) matching.add(key);
  return (key) => matching.has(key) !== (operator === "!=");
}

/** Whether a document meets all the conditions; undefined if there are none. */
export function filterOf(
  snapshot: Snapshot,
  where: string | readonly string[] = [],
): ((key: number) => boolean) | undefined {
  const tests = [where]
    .flat()
    .map((condition) => snapshot.remember(`where ${condition}`, () => keysPassing(snapshot, condition)));
  return tests.length > 0 ? (key) => tests.every((test) => test(key)) : undefined;
}
