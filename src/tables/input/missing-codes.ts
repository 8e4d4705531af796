/** Missing-value codes such as 99: applies the codes that the user declared, and detects undeclared ones. */
import { LatentError } from "../../errors.js";
import type { DenseMatrix } from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import type { Cell } from "../../sources/grid.js";
import { parseNumeral } from "../../text/numbers.js";
import { formatList, type MissingCodes } from "./dataset.js";
import { normaliseAnswer } from "./scale-words.js";
import { selectColumns } from "./selection.js";

export type IsCode = (cell: Cell) => boolean;

/**
 * Returns, for each column, a predicate that recognises its declared missing-value codes, or undefined if it
 * has none. An entry such as `Q1:Q8=99` applies only to those columns. An entry for an unknown column is an
 * error if `source` (the input's name for messages) is given, and is otherwise ignored.
 */
export function declaredCodes(
  na: MissingCodes | undefined,
  names: readonly string[],
  source?: string,
): (IsCode | undefined)[] {
  const keyOf = (cell: Cell): number | string => parseNumeral(cell)?.value ?? normaliseAnswer(String(cell));
  const codes = names.map((): Set<number | string> | undefined => undefined);
  for (const entry of [na ?? []].flat()) {
    const [, where, code = entry] = /^(.+)=([^=]+)$/s.exec(String(entry)) ?? [];
    let columns: readonly number[] = where === undefined ? [...names.keys()] : [];
    try {
      if (where !== undefined) columns = selectColumns([where], names, source ?? "", "na")[0].all;
    } catch (error) {
      if (source !== undefined) throw error;
    }
    for (const j of columns) (codes[j] ??= new Set()).add(keyOf(code));
  }
  return codes.map((own) => own && ((cell) => own.has(keyOf(cell))));
}

/**
 * Matches conventional missing-value codes, such as 8, 9, 77, 88, 97, 99, 998, 9999, 99.9 and their
 * negatives.
 */
const CONVENTIONAL_CODE = /^-?(9*[789]|9+6|([678])\2+|9+\.9+)$/;
/** The maximum number of levels for a column of integers to count as a survey item, as in a 0 to 10 rating. */
const MAX_LEVELS = 11;
/** The maximum number of distinct values at each end of a column that may be missing-value codes. */
const MAX_CODES = 3;
/** The minimum number of cells in a column's main range, for values outside that range to count as isolated. */
const MIN_ORDINARY_VALUES = 8;
/** The minimum number of rows with an extreme value for `spikesOf` to report it. One is enough below −90. */
const MIN_SPIKE_ROWS = 3;
/** `spikesOf` suspects a survey item's highest value only if this many rows or more have its second highest. */
const MIN_TOP_LEVEL_ROWS = 5;

/** A value that lies apart from the rest of its column, and so may be an undeclared missing-value code. */
interface IsolatedValue {
  readonly value: number;
  readonly column: number;
  readonly rows: readonly number[];
  /** The minimum and maximum of the column's other values. */
  readonly span: readonly [number, number];
  /** True if the value looks like a missing-value code, and not merely like an outlier. */
  readonly isSuspect: boolean;
  /**
   * True if the value could plausibly be real. Such a value causes an error only if the table has suspect
   * values in more than one row.
   */
  readonly isWeak: boolean;
}

/**
 * Throws `AMBIGUOUS_INPUT` if some values lie far from the rest of their column and look like undeclared
 * missing-value codes. They are accepted if at least as many cells have outlying values that do not look like
 * codes, as is usual in a table of counts or skewed amounts.
 */
export function checkForUndeclaredCodes(
  values: DenseMatrix,
  variables: readonly string[],
  source: string,
): void {
  const isolated = variables.flatMap((_, j) => isolatedValuesOf(values, j));
  const rows = new Set(isolated.flatMap((candidate) => (candidate.isSuspect ? candidate.rows : [])));
  const suspects = isolated.filter(({ isSuspect, isWeak }) => isSuspect && (!isWeak || rows.size > 1));
  const others = isolated.filter(({ isSuspect }) => !isSuspect);
  const countCells = (list: readonly IsolatedValue[]): number =>
    list.reduce((total, s) => total + s.rows.length, 0);
  if (countCells(suspects) <= countCells(others)) return;
  const [{ value, column, span }] = suspects;
  const more = [...new Set(suspects.map((candidate) => variables[candidate.column]))].slice(1);
  const codes = [...new Set(suspects.map((candidate) => candidate.value))].slice(0, 6);
  throw new LatentError(
    "AMBIGUOUS_INPUT",
    `${source}: column ${variables[column]} holds ${value}, apart from its other values of ${span[0]} to ${span[1]}.` +
      (more.length > 0 ? ` There are such values in ${formatList(more)} too.` : "") +
      ` Add ${mention(`na: [${codes.join(", ")}]`)} if they stand for missing values, or ${mention("allValues: true")} if they are real.`,
  );
}

/**
 * Finds up to three distinct values at each end of a column that are separated from the rest by a gap of at
 * least about the range of the rest. If there are none, it falls back on `spikesOf`.
 */
function isolatedValuesOf({ rows, columns, values }: DenseMatrix, column: number): IsolatedValue[] {
  const given = new Float64Array(rows);
  for (let i = 0; i < rows; i++) given[i] = values[i * columns + column];
  // A typed array sorts NaN last, so the missing values end up after all the numbers.
  const sorted = given.toSorted();
  const levels: number[] = [];
  for (let i = 0; i < rows && !Number.isNaN(sorted[i]); i++)
    if (sorted[i] !== sorted[i - 1]) levels.push(sorted[i]);
  for (let cut = 2 * MAX_CODES; cut > 0; cut--) {
    for (let below = Math.max(0, cut - MAX_CODES); below <= Math.min(cut, MAX_CODES); below++) {
      const end = levels.length - (cut - below);
      if (end - below < 2) continue;
      const low = levels[below];
      const high = levels[end - 1];
      const isItem = high - low < MAX_LEVELS && levels.slice(below, end).every(Number.isInteger);
      // A survey item (a few integer levels) needs a slightly smaller gap around its range, so that 8 and 9
      // are isolated from a scale of 1 to 5, and 9 from a scale of 0 to 4.
      const gap = isItem ? Math.max(3, high - low - 1) : high - low;
      if (low - (levels[below - 1] ?? -Infinity) < gap || (levels[end] ?? Infinity) - high < gap) continue;
      if (
        sorted.lastIndexOf(high) - sorted.indexOf(low) + 1 <
        Math.max(MIN_ORDINARY_VALUES, sorted.length / 5)
      )
        continue;
      return [...levels.slice(0, below), ...levels.slice(end)].map((value) => {
        const isFar = Math.max(low - value, value - high) > 5 * (high - low);
        const isRating = isItem && low === 1 && end - below > 2;
        const isNegative = value < 0 && low >= 0;
        return {
          value,
          column,
          rows: [...given.keys()].filter((i) => given[i] === value),
          span: [low, high],
          isSuspect:
            (CONVENTIONAL_CODE.test(String(value)) && (isItem || Math.abs(value) > 90)) ||
            (isRating && (isFar || isNegative)),
          isWeak: !isNegative && !(isItem && (isRating || value > 90)),
        };
      });
    }
  }
  return spikesOf(given, sorted, levels, column);
}

/**
 * Finds a likely missing-value code that is only moderately far from the other values. It appears as a spike
 * in the histogram at the column's minimum or maximum, with a gap between it and the rest.
 */
function spikesOf(
  given: Float64Array,
  sorted: Float64Array,
  levels: readonly number[],
  column: number,
): IsolatedValue[] {
  if (levels.length < 4) return [];
  const count = (value: number): number => sorted.lastIndexOf(value) - sorted.indexOf(value) + 1;
  const lowest = levels[0];
  const low = levels[1];
  const high = levels[levels.length - 2];
  const highest = levels[levels.length - 1];
  const isItem = levels.length <= MAX_LEVELS + 1 && levels.every(Number.isInteger);
  const isBelow =
    lowest < 0 &&
    low >= 0 &&
    (CONVENTIONAL_CODE.test(String(lowest)) || (lowest === -1 && (low >= 1 || !isItem)));
  // A rating scale has many answers at its top level, whereas the tail of a count thins out. So a gap after a
  // well-used level suggests that the highest value is a code.
  const isAbove =
    CONVENTIONAL_CODE.test(String(highest)) &&
    (isItem
      ? highest - high >= 2 && count(high) >= MIN_TOP_LEVEL_ROWS
      : highest > 90 && highest - high > (high - lowest) / 5);
  const candidate = (value: number, span: [number, number]): IsolatedValue[] => {
    const rows = [...given.keys()].filter((i) => given[i] === value);
    return rows.length >= (value < -90 ? 1 : MIN_SPIKE_ROWS)
      ? [{ value, column, rows, span, isSuspect: true, isWeak: false }]
      : [];
  };
  return [
    ...(isBelow ? candidate(lowest, [low, highest]) : []),
    ...(isAbove ? candidate(highest, [lowest, high]) : []),
  ];
}
