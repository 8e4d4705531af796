// Pagination, facets and sorting by a field, which `search` and `list` share.
import { appendTo } from "../arrays.js";
import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import type { Metadata } from "../model/reader.js";
import { optionNames, stringList, wholeNumber } from "../options.js";
import { asNumber } from "../text/numbers.js";
import { kindOf, timeReader } from "./column-values.js";
import { type FieldValue, tally } from "./field-values.js";
import { findColumn, foldValue, within } from "./fields.js";
import type { Where } from "./filter.js";
import { DEFAULT_LIMIT } from "./options.js";
import type { Snapshot } from "./snapshot.js";

const MAX_FACET_VALUES = 1000;

/** The options for pagination, filtering, facets and sorting that `search` and `list` share. */
export interface PageOptions<Fields = Metadata> {
  /** The maximum number of results on the page. The default is 10. */
  readonly limit?: number;
  /** The number of results to skip before the page starts. The default is 0. */
  readonly offset?: number;
  /** A filter on metadata, which is applied before `offset` and `limit`. By default, every document passes. */
  readonly where?: Where<Fields>;
  /** The fields whose values are counted in the result's `facets`. By default, none. */
  readonly facets?: readonly string[];
  /**
   * The field to sort by, with a leading minus for descending order, as in "-year". Documents without the
   * field come last. A sorted search leaves out `weak` hits.
   */
  readonly sort?: string;
}

export const PAGE_OPTIONS = optionNames("limit", "offset", "where", "facets", "sort");

/**
 * For each field named in the `facets` option, its values with the number of documents that have each. The
 * commonest come first, and a field has at most 1,000 values.
 */
export type Facets = Record<string, FieldValue[]>;

/**
 * Validates `limit` and `offset`, and returns the position of a page's first result and the position after
 * its last.
 */
export function pageOf({ limit = DEFAULT_LIMIT, offset = 0 }: PageOptions): [start: number, end: number] {
  return [wholeNumber("offset", offset, 0), offset + wholeNumber("limit", limit)];
}

export function facetsOf(snapshot: Snapshot, fields: readonly string[], keys: readonly number[]): Facets {
  const valuesOf = (field: string): FieldValue[] =>
    tally(findColumn(snapshot, field, { keepSpaces: true }), keys).slice(0, MAX_FACET_VALUES);
  return Object.fromEntries(stringList("facets", fields).map((field) => [field, valuesOf(field)]));
}

export const sortedField = (sort: string): string => sort.replace(/^-/, "");

/**
 * Sorts documents by a field, as numbers, dates or text according to the majority of their values. An array
 * field uses whichever of its values sorts first, and documents without a usable value come last. Returns
 * groups of tied document keys, each in the order of `keys`.
 */
export function sortedGroups(snapshot: Snapshot, sort: string, keys: readonly number[]): number[][] {
  if (typeof sort !== "string" || sortedField(sort) === "")
    throw invalidOption(
      `${mention("sort")} must name one field, with a minus before it for descending order.`,
    );
  const column = within(findColumn(snapshot, sortedField(sort)), keys);
  const kind = kindOf(column);
  const read = kind === "number" ? asNumber : kind === "date" ? timeReader(column) : foldValue;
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
    if (first === undefined) {
      rest.push(key);
      continue;
    }
    appendTo(groups, first, key);
  }
  return [...[...groups.keys()].sort(compare).map((value) => groups.get(value) as number[]), rest];
}
