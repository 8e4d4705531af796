// Counts the values of a metadata field, and finds the values closest to one that no document has.
import { checkOptions, optionNames, wholeNumber } from "../options.js";
import { asNumber } from "../text/numbers.js";
import { type Column, columnOf, foldValue } from "./fields.js";
import type { Snapshot } from "./snapshot.js";

const MAX_NEAREST_VALUES = 5;
const DEFAULT_VALUE_LIMIT = 100;

/** One value of a metadata field, with the number of documents that have it. */
export interface FieldValue {
  /** The value, as text whatever its type in the metadata. */
  readonly value: string;
  /** The number of documents that have the value. */
  readonly documents: number;
}

const distinct = (cells: readonly string[]): Iterable<string> => (cells.length > 1 ? new Set(cells) : cells);

/**
 * Counts the documents that have each value of a column, commonest first. `keys` limits the count to some
 * documents.
 */
export function tally({ values }: Column, keys: Iterable<number> = values.keys()): FieldValue[] {
  const counts = new Map<string, number>();
  for (const key of keys)
    for (const cell of distinct(values.get(key) ?? [])) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return Array.from(counts, ([value, documents]) => ({ value, documents })).sort(
    (a, b) => b.documents - a.documents || (a.value < b.value ? -1 : 1),
  );
}

/** The options of `values`, which counts the documents that have each value of a field. */
export interface ValueOptions {
  /** The maximum number of values to return. The default is 100. */
  readonly limit?: number;
}

export function fieldValues(snapshot: Snapshot, field: string, options: ValueOptions): FieldValue[] {
  const limit = wholeNumber(
    "limit",
    checkOptions(options, optionNames("limit")).limit ?? DEFAULT_VALUE_LIMIT,
  );
  return tally(columnOf(snapshot, field, "field")).slice(0, limit);
}

/**
 * Returns the values of a column that are closest to `wanted`. Numbers and dates are compared by their
 * difference, and texts by the Dice coefficient of their character bigrams. `asTime` parses a date.
 */
export function nearestValues(column: Column, wanted: string, asTime: (text: string) => number): string[] {
  const pairsOf = (text: string): Set<string> => {
    const letters = ` ${foldValue(text.slice(0, 200))} `;
    return new Set(Array.from({ length: letters.length - 1 }, (_, at) => letters.slice(at, at + 2)));
  };
  const number = asNumber(wanted);
  const time = asTime(wanted);
  const pairs = pairsOf(wanted);
  const distance = (value: string): number => {
    if (!Number.isNaN(number) || !Number.isNaN(time)) {
      const gap = [asNumber(value) - number, asTime(value) - time].find((one) => !Number.isNaN(one));
      if (gap !== undefined) return -1 / (1 + Math.abs(gap));
    }
    const other = pairsOf(value);
    return 1 - (2 * [...other].filter((pair) => pairs.has(pair)).length) / (pairs.size + other.size);
  };
  return tally(column)
    .map(({ value }) => ({ value, distance: distance(value) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_NEAREST_VALUES)
    .map(({ value }) => value);
}
