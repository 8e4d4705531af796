import { invalidOption } from "../errors.js";
import type { Metadata } from "../model/reader.js";
import { asNumber } from "../text/numbers.js";
import { wildcardTest } from "../text/wildcards.js";
import { dateReader, kindOf, timeReader } from "./column-values.js";
import {
  type Comparison,
  comparisonsIn,
  type Condition,
  type EmptyFilter,
  filterNote,
  malformedCondition,
  parseCondition,
} from "./conditions.js";
import { exactTest, type Filter } from "./exact-filter.js";
import { nearestValues } from "./field-values.js";
import { type Column, columnOf, fieldNames, foldValue, topicNumber } from "./fields.js";
import type { Snapshot } from "./snapshot.js";

/**
 * A filter on metadata: a condition as text, such as "year>=1990", a `Filter` object, whose values are
 * matched exactly, or an array of either. A document must pass every item of an array.
 */
export type Where<Fields = Metadata> = string | Filter<Fields> | readonly (string | Filter<Fields>)[];

const listOf = (where: Where): readonly (string | Filter)[] => [where].flat();

/**
 * For each operator, whether the result of comparing two values is a match. `!=` and `!~` act here as `=` and
 * `~`. `keysPassing` negates them for the whole document, so a document without the field passes them.
 */
const ACCEPTS: Readonly<Record<string, (order: number) => boolean>> = {
  "=": (order) => order === 0,
  "==": (order) => order === 0,
  "!=": (order) => order === 0,
  "~": (order) => order === 0,
  "!~": (order) => order === 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
/**
 * Returns true for digits that are an identifier, such as 007 or a number too long for a float. An identifier
 * equals only the same text, never the same numeric value.
 */
const isIdentifier = (text: string): boolean => /^0\d|^\d{16,}$/.test(text);

function hasValue({ values }: Column, value: string): boolean {
  return [...values.values()].some((cells) => cells.includes(value));
}

/**
 * Returns a function that compares a field value with `wanted`: as numbers, as dates, or as text. The
 * function returns a negative, zero or positive number, or NaN if the two are of different types.
 */
function comparer(column: Column, wanted: string, ordering: boolean): (cell: string) => number {
  // A value that occurs in the field matches itself, even if the field's dates could have the day or the
  // month first.
  const isListed = !ordering && hasValue(column, wanted);
  const asDate = dateReader(column, isListed);
  const number = asNumber(wanted);
  const date = /^\d{4}$/.test(wanted) ? wanted : asDate(wanted);
  const text = foldValue(wanted);
  // "2015,2016" is more likely a list of years than a number with a decimal comma.
  const isValue = date !== undefined || (!Number.isNaN(number) && !/^\d{4},\d{4}$/.test(wanted));
  if (
    !isValue &&
    !isListed &&
    kindOf(column) !== "text" &&
    (ordering || ![...column.values.values()].flat().map(foldValue).includes(text))
  ) {
    throw invalidOption(
      `The field ${column.name} holds ${kindOf(column)}s, and ${JSON.stringify(wanted)} is not one. Join several comparisons with AND or OR.`,
      { option: "where" },
    );
  }
  return (cell) => {
    if (cell === wanted) return 0;
    const difference = asNumber(cell) - number;
    if (!Number.isNaN(difference))
      return !ordering && (isIdentifier(cell) || isIdentifier(wanted)) ? NaN : difference;
    // Truncate the date to the precision asked for, so that a year or a month matches all of its days.
    if (date !== undefined) {
      const day = /^\d{4}$/.test(cell) ? cell : asDate(cell);
      return day === undefined ? NaN : compareText(day.slice(0, date.length), date);
    }
    return Number.isNaN(number) ? compareText(foldValue(cell), text) : NaN;
  };
}

/**
 * Returns a function that compares a field value with a comparison's value or pattern, and returns 0 for a
 * match.
 */
function comparerOf(column: Column, { operator, value, isQuoted }: Comparison): (cell: string) => number {
  const isPattern = operator.endsWith("~");
  const isOrdering = /[<>]/.test(operator);
  if (isOrdering || !(isPattern || isQuoted)) return comparer(column, value, isOrdering);
  // A quoted value keeps its case and accents, but is normalised, since one text can have two Unicode
  // encodings.
  const formOf = isQuoted ? (text: string): string => text.normalize() : foldValue;
  const wanted = formOf(value);
  const agrees = isPattern ? wildcardTest(wanted) : (text: string): boolean => text === wanted;
  return (cell) => (agrees(formOf(cell)) ? 0 : NaN);
}

function readCondition(snapshot: Snapshot, text: string): Condition {
  let names: Set<string> | undefined;
  const isField = (name: string): boolean =>
    name !== "" && (names ??= new Set(fieldNames(snapshot).map(foldValue))).has(foldValue(name));
  const condition = parseCondition(text, isField);
  for (const { field, value, isDoubtful } of comparisonsIn(condition))
    if (isDoubtful && !hasValue(columnOf(snapshot, field, "where"), value)) throw malformedCondition(text);
  return condition;
}

function keysPassing(snapshot: Snapshot, condition: Condition): (key: number) => boolean {
  if ("parts" in condition) {
    const tests = condition.parts.map((part) => keysPassing(snapshot, part));
    return condition.join === "AND"
      ? (key) => tests.every((test) => test(key))
      : (key) => tests.some((test) => test(key));
  }
  const { field, operator, value, isQuoted } = condition;
  const column = columnOf(snapshot, field, "where", { keepSpaces: isQuoted });
  const compare = comparerOf(column, {
    ...condition,
    value: operator.endsWith("~") ? value : topicNumber(snapshot, field, value),
  });
  const verdicts = new Map<string, boolean>();
  const accepts = (cell: string): boolean => {
    if (!verdicts.has(cell)) verdicts.set(cell, ACCEPTS[operator](compare(cell)));
    return verdicts.get(cell) as boolean;
  };
  const matching = new Set<number>();
  for (const [key, cells] of column.values) if (cells.some(accepts)) matching.add(key);
  const isNegated = operator.startsWith("!");
  return (key) => matching.has(key) !== isNegated;
}

/**
 * Returns a predicate that tests whether the document with a given key meets all the conditions, or undefined
 * if there are no conditions.
 */
export function filterOf(snapshot: Snapshot, where: Where = []): ((key: number) => boolean) | undefined {
  const tests = listOf(where).map((condition) =>
    typeof condition === "string"
      ? snapshot.memoise(`where ${condition}`, () =>
          keysPassing(snapshot, readCondition(snapshot, condition)),
        )
      : exactTest(snapshot, condition),
  );
  return tests.length > 1 ? (key) => tests.every((test) => test(key)) : tests.at(0);
}

/**
 * Returns a predicate on document keys for the filter objects in `where`, ignoring its text conditions. An
 * application may use filter objects for access control, to restrict a user to their own documents.
 */
export function scopeOf(snapshot: Snapshot, where: Where = []): ((key: number) => boolean) | undefined {
  return filterOf(
    snapshot,
    listOf(where).filter((condition) => typeof condition !== "string"),
  );
}

/** Returns the numbers, in `wholeDocuments`, of the documents that pass `where`, or undefined if it is empty. */
export function documentsMeeting(snapshot: Snapshot, where: Where = []): number[] | undefined {
  const passes = filterOf(snapshot, where);
  return passes && snapshot.wholeDocuments.keys().flatMap((key, document) => (passes(key) ? document : []));
}

/** Returns sentences that explain why no document passes `where`, or an empty list if some document does. */
export function unmetConditions(snapshot: Snapshot, where: Where = []): string[] {
  if (documentsMeeting(snapshot, where)?.length !== 0) return [];
  const unmet = emptyFilters(snapshot, where, () => false).map((filter) =>
    `${filterNote(filter)} ${filter.nearest.join(", ")}`.trim(),
  );
  return unmet.length > 0 ? unmet : ["No document meets all of the conditions."];
}

/**
 * Explains a search without hits. Returns a report on each condition that no document meets or, if there is
 * none and the query has hits without the filter, on every condition.
 */
export function emptyFilters(snapshot: Snapshot, where: Where = [], hasAnyHit: () => boolean): EmptyFilter[] {
  const conditions = listOf(where);
  // A filter object may restrict a user to their own documents. A report has counts and values from all
  // documents, which would leak information about other users'.
  if (!conditions.every((condition) => typeof condition === "string")) return [];
  const filters = conditions.map((condition) => {
    const comparisons = comparisonsIn(readCondition(snapshot, condition));
    const unmet = comparisons.find((one) => !snapshot.wholeDocuments.keys().some(keysPassing(snapshot, one)));
    const column = columnOf(snapshot, (unmet ?? comparisons[0]).field, "where");
    const documents = documentsMeeting(snapshot, condition)?.length ?? 0;
    const asTime = timeReader(column, true);
    return {
      condition,
      field: column.name,
      documents,
      nearest: documents === 0 && unmet ? nearestValues(column, unmet.value, asTime) : [],
    };
  });
  const unmet = filters.filter(({ documents }) => documents === 0);
  return unmet.length > 0 || filters.length === 0 || !hasAnyHit() ? unmet : filters;
}
