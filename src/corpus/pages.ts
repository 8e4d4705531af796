// What a search and a list have in common: pages, facets, and sorting by a field.
import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import type { Metadata } from "../model/reader.js";
import { optionNames, stringList, wholeNumber } from "../options.js";
import { asNumber } from "../text/numbers.js";
import { kindOf, timeReader } from "./column-values.js";
import { type FieldValue, tally } from "./field-values.js";
import { findColumn, plain, within } from "./fields.js";
import type { Where } from "./filter.js";
import { DEFAULT_LIMIT } from "./options.js";
import type { Snapshot } from "./snapshot.js";

const MOST_FACET_VALUES = 1000;

export interface PageOptions<Fields = Metadata> {
  /** Default 10. */
  readonly limit?: number;
  /** How many to pass over before the first. Default 0. */
  readonly offset?: number;
  readonly where?: Where<Fields>;
  /** The fields whose values are to be counted. */
  readonly facets?: readonly string[];
  /** A field to sort by, with a minus before it for descending order. */
  readonly sort?: string;
}

export const PAGE_OPTIONS = optionNames("limit", "offset", "where", "facets", "sort");

/** For each field that was asked for, its values and the documents that have each. The commonest come first. */
export type Facets = Record<string, FieldValue[]>;

/** The places of a page's first entry, and of the one after its last. */
export function pageOf({ limit = DEFAULT_LIMIT, offset = 0 }: PageOptions): [start: number, end: number] {
  return [wholeNumber("offset", offset, 0), offset + wholeNumber("limit", limit)];
}

export function facetsOf(snapshot: Snapshot, fields: readonly string[], keys: readonly number[]): Facets {
  const valuesOf = (field: string): FieldValue[] =>
    tally(findColumn(snapshot, field, { keepSpaces: true }), keys).slice(0, MOST_FACET_VALUES);
  return Object.fromEntries(stringList("facets", fields).map((field) => [field, valuesOf(field)]));
}

export const sortedField = (sort: string): string => sort.replace(/^-/, "");

/**
 * Sorts documents by a field: as numbers, as dates or as text, whichever most of their values are. A list goes by its first value
 * in that order, and documents without such a value come last. Returns the groups of equals, each in the order that was given.
 */
export function sortedGroups(snapshot: Snapshot, sort: string, keys: readonly number[]): number[][] {
  if (typeof sort !== "string" || sortedField(sort) === "")
    throw invalidOption(
      `${mention("sort")} must name one field, with a minus before it for descending order.`,
    );
  const column = within(findColumn(snapshot, sortedField(sort)), keys);
  const kind = kindOf(column);
  const read = kind === "number" ? asNumber : kind === "date" ? timeReader(column) : plain;
  const direction = sort.startsWith("-") ? -1 : 1;
  const compare = (a: number | string, b: number | string): number =>
    direction * (a < b ? -1 : Number(a > b));
  const groups = new Map<number | string, number[]>();
  const rest = [] as number[];
  const known = new Map<string, number | string>();
  for (const key of keys) {
    let first: number | string | undefined;
    for (const cell of column.values.get(key) ?? []) {
      const value = known.get(cell) ?? read(cell);
      known.set(cell, value);
      if (!Number.isNaN(value) && (first === undefined || compare(value, first) < 0)) first = value;
    }
    if (first === undefined) rest.push(key);
    else if (!groups.get(first)?.push(key)) groups.set(first, [key]);
  }
  return [...[...groups.keys()].sort(compare).map((value) => groups.get(value) as number[]), rest];
}
