import { invalidOption } from "../errors.js";
import { asNumber } from "../text/numbers.js";
import { wildcardTest } from "../text/wildcards.js";
import { nearestValues } from "./field-values.js";
import { type Column, columnOf, dateReader, fieldNames, kindOf, plain } from "./fields.js";
import { type EmptyFilter, filterNote } from "./notes.js";
import type { Snapshot } from "./snapshot.js";

/** Conditions on metadata, such as "year>=1990". All must hold. */
export type Where = string | readonly string[];

/** What each operator accepts of a comparison. `!=` is "no value equals", so it holds without the field. */
const ACCEPTS: Readonly<Record<string, (order: number) => boolean>> = {
  "=": (order) => order === 0,
  "==": (order) => order === 0,
  "!=": (order) => order === 0,
  "~": (order) => order === 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
/** 007 is a code, and so is a number too long for a float: neither equals another by its value. */
const isCode = (text: string): boolean => /^0\d|^\d{16,}$/.test(text);

/** Compares a cell with the wanted value: as numbers, as dates, or as text. NaN if they are of different kinds. */
function comparer(column: Column, wanted: string, ordering: boolean): (cell: string) => number {
  // A value that the field has always finds itself, also among dates that could be read in two ways.
  const isListed = !ordering && [...column.values.values()].some((cells) => cells.includes(wanted));
  const asDate = dateReader(column, isListed);
  const number = asNumber(wanted);
  const date = /^\d{4}$/.test(wanted) ? wanted : asDate(wanted);
  const text = plain(wanted);
  // 2015,2016 is more likely a list than a decimal.
  const isValue = date !== undefined || (!Number.isNaN(number) && !/^\d{4},\d{4}$/.test(wanted));
  if (
    !isValue &&
    !isListed &&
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

/** Compares a cell with a pattern in which `*` is any text, without case and accents. */
function globComparer(pattern: string): (cell: string) => number {
  const fits = wildcardTest(plain(pattern));
  return (cell) => (fits(plain(cell)) ? 0 : NaN);
}

interface Condition {
  readonly column: Column;
  readonly operator: string;
  readonly wanted: string;
}

function parseCondition(snapshot: Snapshot, condition: string): Condition {
  const compared = /^([^=!<>]+)(!=|<=|>=|==?|<|>)(?![=<>])(.*)$/s.exec(condition);
  const matched = /^([^=!<>~]+)(~)(.*)$/s.exec(condition);
  // A field's name may hold a tilde.
  const isName = (name: string = ""): boolean =>
    fieldNames(snapshot).some((field) => plain(field) === plain(name.trim()));
  const [, field, operator, value] = (matched && !isName(compared?.[1]) ? matched : compared) ?? [];
  const wanted = value?.trim().replace(/^(["'])(.*)\1$/s, "$2");
  if (!wanted) {
    throw invalidOption(
      `Cannot read the condition ${JSON.stringify(condition)}. Write a field, one of = != < <= > >= ~, and a value, as in 'year>=1990'. A shell needs the quotes.`,
      { option: "where" },
    );
  }
  return { column: columnOf(snapshot, field.trim(), "where"), operator, wanted };
}

function keysPassing({ column, operator, wanted }: Condition): (key: number) => boolean {
  const compare = operator === "~" ? globComparer(wanted) : comparer(column, wanted, /[<>]/.test(operator));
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
export function filterOf(snapshot: Snapshot, where: Where = []): ((key: number) => boolean) | undefined {
  const tests = [where]
    .flat()
    .map((condition) =>
      snapshot.remember(`where ${condition}`, () => keysPassing(parseCondition(snapshot, condition))),
    );
  return tests.length > 0 ? (key) => tests.every((test) => test(key)) : undefined;
}

/** The numbers of the whole documents that meet the conditions; undefined if there are no conditions. */
export function documentsMeeting(snapshot: Snapshot, where: Where = []): number[] | undefined {
  const passes = filterOf(snapshot, where);
  return passes && snapshot.wholeDocuments.keys().flatMap((key, document) => (passes(key) ? document : []));
}

/** If the conditions leave no document, sentences that say why. */
export function unmetConditions(snapshot: Snapshot, where: Where = []): string[] {
  if (documentsMeeting(snapshot, where)?.length !== 0) return [];
  const unmet = emptyFilters(snapshot, where, () => false).map((filter) =>
    `${filterNote(filter)} ${filter.nearest.join(", ")}`.trim(),
  );
  return unmet.length > 0 ? unmet : ["No document meets all of the conditions."];
}

/** For a search without hits: the conditions that no document meets, or else all, if the query has hits without them. */
export function emptyFilters(snapshot: Snapshot, where: Where = [], hasAnyHit: () => boolean): EmptyFilter[] {
  const filters = [where].flat().map((condition) => {
    const { column, wanted } = parseCondition(snapshot, condition);
    const documents = documentsMeeting(snapshot, condition)?.length ?? 0;
    const asDate = dateReader(column, true);
    const asTime = (text: string): number => Date.parse(asDate(text) ?? /^\d{4}$/.exec(text)?.[0] ?? "");
    return {
      condition,
      field: column.name,
      documents,
      nearest: documents > 0 ? [] : nearestValues(column, wanted, asTime),
    };
  });
  const unmet = filters.filter(({ documents }) => documents === 0);
  return unmet.length > 0 || filters.length === 0 || !hasAnyHit() ? unmet : filters;
}
