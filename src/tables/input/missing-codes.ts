/** Codes such as 99 that stand for a missing value: those that are declared, and those that should have been. */
import { LatentError } from "../../errors.js";
import type { DenseMatrix } from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import type { Cell } from "../../sources/grid.js";
import { parseNumeral } from "../../text/numbers.js";
import { listed, type MissingCodes } from "./dataset.js";
import { plainWords } from "./scale-words.js";
import { selectColumns } from "./selection.js";

export type IsCode = (cell: Cell) => boolean;

/**
 * For each column, the test of its declared codes, if it has any. `Q1:Q8=99` holds for those columns alone.
 * With no `source` to blame, columns that the table lacks are passed over.
 */
export function declaredCodes(
  na: MissingCodes | undefined,
  names: readonly string[],
  source?: string,
): (IsCode | undefined)[] {
  const keyOf = (cell: Cell): number | string => parseNumeral(cell)?.value ?? plainWords(String(cell));
  const codes = names.map((): Set<number | string> | undefined => undefined);
  for (const entry of [na ?? []].flat()) {
    const [, where, code = entry] = /^(.+)=([^=]+)$/s.exec(String(entry)) ?? [];
    let columns: readonly number[] = where === undefined ? [...names.keys()] : [];
    try {
      if (where !== undefined) [{ all: columns }] = selectColumns([where], names, source ?? "", "na");
    } catch (error) {
      if (source !== undefined) throw error;
    }
    for (const j of columns) (codes[j] ??= new Set()).add(keyOf(code));
  }
  return codes.map((own) => own && ((cell) => own.has(keyOf(cell))));
}

/** 8, 9, 77, 88, 97, 99, 998, 9999, 99.9 and their negatives. */
const USUAL_CODE = /^-?(9*[789]|9+6|([678])\2+|9+\.9+)$/;
/** The most levels of an item: those of a scale from 0 to 10. */
const MAX_LEVELS = 11;
const MAX_CODES = 3;
const LEAST_ANSWERS = 8;
const LEAST_HEAP = 3;
const LEAST_AT_END = 5;

interface Stray {
  readonly value: number;
  readonly column: number;
  readonly rows: readonly number[];
  /** The lowest and highest of the column's other values. */
  readonly span: readonly [number, number];
  readonly isSuspect: boolean;
  /** It could be a true value by itself, and counts only if it is in several rows. */
  readonly isWeak: boolean;
}

/**
 * Stops at values that lie far from all the others of their column and look like codes. In a table of counts or
 * of skewed amounts, such values are outnumbered by far ones that do not, and pass as data.
 */
export function checkForCodes(values: DenseMatrix, variables: readonly string[], source: string): void {
  const strays = variables.flatMap((_, j) => straysOf(values, j));
  const rows = new Set(strays.flatMap((stray) => (stray.isSuspect ? stray.rows : [])));
  const suspects = strays.filter(({ isSuspect, isWeak }) => isSuspect && (!isWeak || rows.size > 1));
  const others = strays.filter(({ isSuspect }) => !isSuspect);
  const weight = (list: readonly Stray[]): number => list.reduce((total, s) => total + s.rows.length, 0);
  if (weight(suspects) <= weight(others)) return;
  const [{ value, column, span }] = suspects;
  const more = [...new Set(suspects.map((stray) => variables[stray.column]))].slice(1);
  const codes = [...new Set(suspects.map((stray) => stray.value))].slice(0, 6);
  throw new LatentError(
    "AMBIGUOUS_INPUT",
    `${source}: column ${variables[column]} holds ${value}, apart from its other values of ${span[0]} to ${span[1]}.` +
      (more.length > 0 ? ` There are such values in ${listed(more)} too.` : "") +
      ` Add ${mention(`na: [${codes.join(", ")}]`)} if they stand for missing values, or ${mention("allValues: true")} if they are real.`,
  );
}

/** The few values at either end of a column that a gap as wide as the rest of it sets apart. */
function straysOf({ rows, columns, values }: DenseMatrix, column: number): Stray[] {
  const given = new Float64Array(rows);
  for (let i = 0; i < rows; i++) given[i] = values[i * columns + column];
  // NaN sorts last.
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
      // 8 and 9 beside a scale of 1 to 5, and 9 beside one of 0 to 4, are apart.
      const gap = isItem ? Math.max(3, high - low - 1) : high - low;
      if (low - (levels[below - 1] ?? -Infinity) < gap || (levels[end] ?? Infinity) - high < gap) continue;
      if (sorted.lastIndexOf(high) - sorted.indexOf(low) + 1 < Math.max(LEAST_ANSWERS, sorted.length / 5))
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
            (USUAL_CODE.test(String(value)) && (isItem || Math.abs(value) > 90)) ||
            (isRating && (isFar || isNegative)),
          isWeak: !isNegative && !(isItem && (isRating || value > 90)),
        };
      });
    }
  }
  return heapsOf(given, sorted, levels, column);
}

/** A code that is not so far out still shows as a heap at one end, with an empty stretch between it and the rest. */
function heapsOf(
  given: Float64Array,
  sorted: Float64Array,
  levels: readonly number[],
  column: number,
): Stray[] {
  if (levels.length < 4) return [];
  const count = (value: number): number => sorted.lastIndexOf(value) - sorted.indexOf(value) + 1;
  const [lowest, low, high, highest] = [0, 1, -2, -1].map((at) => levels.at(at) as number);
  const isItem = levels.length <= MAX_LEVELS + 1 && levels.every(Number.isInteger);
  const isBelow =
    lowest < 0 && low >= 0 && (USUAL_CODE.test(String(lowest)) || (lowest === -1 && (low >= 1 || !isItem)));
  // The last level of a scale is in use, where the tail of a count thins out.
  const isAbove =
    USUAL_CODE.test(String(highest)) &&
    (isItem
      ? highest - high >= 2 && count(high) >= LEAST_AT_END
      : highest > 90 && highest - high > (high - lowest) / 5);
  const stray = (value: number, span: [number, number]): Stray[] => {
    const rows = [...given.keys()].filter((i) => given[i] === value);
    return rows.length >= (value < -90 ? 1 : LEAST_HEAP)
      ? [{ value, column, rows, span, isSuspect: true, isWeak: false }]
      : [];
  };
  return [
    ...(isBelow ? stray(lowest, [low, highest]) : []),
    ...(isAbove ? stray(highest, [lowest, high]) : []),
  ];
}
