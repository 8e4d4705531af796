/** Rows that hold totals, means or other statistics of the data, known by their arithmetic wherever they stand. */
import { Coincidence, type Expected, quantile, sumChance } from "./coincidence.js";

/**
 * The rows that something besides their numbers marks as likely summaries. Each has its label, such as Mean, if no other
 * row has that label, and otherwise "".
 */
export type Hints = ReadonlyMap<number, string>;

/** More columns add no evidence that is needed. */
const MAX_COLUMNS = 32;
/** The chance, at most, that any row of data in a table is taken for a summary with no hint. */
const RISK = 0.001;
/** With no hint, fewer rows than this are too often the parts of a worked example. */
const LEAST_ROWS = 3;
/** Summaries in a row that are sought in the middle of a table, and that make up its edge. */
const MAX_RUN = 3;
/** How many groups back a total of totals may start. */
const MAX_GROUPS = 200;
/** Up to so many rows, a group's median and extremes are worked out, and runs of summaries are sought. */
const FEW_ROWS = 2000;

type Columns = readonly (readonly number[])[];
/** The count, the sum and the sum of squares of a column's values in some rows, about the column's `origin`. */
type Moments = (column: number) => readonly [count: number, sum: number, squares: number];
/** A statistic, its usual labels, and whether a row of it may hold other things in some cells. Data can be very near a mean. */
type Statistic = readonly [Expected, label: RegExp, mayMiss?: true];

const QUANTILES = [
  [0, /^min/i],
  [0.25, /^(q1|25)/i],
  [0.5, /median|^50/i],
  [0.75, /^(q3|75)/i],
  [1, /^max/i],
] as const;

/** The positions of the summary rows, given the table's columns of numbers. */
export function findSummaries(all: Columns, hints: Hints): Set<number> {
  const varying = all.filter((values) => {
    const first = values.find((value) => !Number.isNaN(value));
    return values.some((value) => value !== first && !Number.isNaN(value));
  });
  if (varying.length < 2) return new Set();
  const step = Math.ceil(varying.length / MAX_COLUMNS);
  const search = new Search(
    varying.filter((_, j) => j % step === 0),
    hints,
  );
  search.amongHinted();
  search.afterGroups(false);
  search.afterGroups(true);
  // A standard deviation is found while the mean is still among the rows, and then the mean can be.
  if (search.amongTheRest()) search.amongTheRest();
  search.amongTheLargest();
  return search.found;
}

class Search {
  readonly found: Set<number> = new Set();
  readonly #columns: Columns;
  readonly #hints: Hints;
  readonly #origins: readonly number[];
  readonly #coincidence: Coincidence;
  readonly #rows: number;

  constructor(columns: Columns, hints: Hints) {
    this.#columns = columns;
    this.#hints = hints;
    this.#origins = columns.map((values) => values.find((value) => !Number.isNaN(value))!);
    this.#coincidence = new Coincidence(columns);
    this.#rows = columns[0].length;
  }

  /** Compares each hinted row with all the rows that have no hint. */
  amongHinted(): void {
    if (this.#hints.size === 0) return;
    const plain = this.#remaining().filter((i) => !this.#hints.has(i));
    const moments = this.#between(this.#totals([]), this.#totals(plain));
    const statistics = [...this.#main(moments), ...this.#lesser(moments, plain)];
    for (const i of this.#hints.keys()) if (plain.length > 1 && this.#holds(i, statistics)) this.found.add(i);
  }

  /** Compares each row with the group that ends at it, reading down the table or, for summaries that come first, up. */
  afterGroups(upwards: boolean): void {
    const totals = this.#totals([]);
    const starts = [totals.slice()];
    let group: number[] = [];
    let isAfterSummary = false;
    for (let place = 0; place < this.#rows; place++) {
      const i = upwards ? this.#rows - 1 - place : place;
      const isExpected = isAfterSummary || this.#hints.has(i);
      const own = this.#between(starts.at(-1)!, totals);
      // A total of totals follows the last of them.
      const outer = isAfterSummary ? [starts[0], ...starts.slice(1, -1).slice(-MAX_GROUPS)] : [];
      const statistics = [
        ...(group.length >= (isExpected ? 1 : starts.length > 1 ? 2 : LEAST_ROWS) ? this.#main(own) : []),
        ...(isExpected && group.length > 1 && group.length <= FEW_ROWS ? this.#lesser(own, group) : []),
        ...outer.flatMap((start) => this.#main(this.#between(start, totals))),
      ];
      const isCopy =
        !this.#hints.has(i) && this.#columns.every((values) => Object.is(values[i], values[group.at(-1)!]));
      if (this.found.has(i) || (!isCopy && this.#holds(i, statistics))) {
        this.found.add(i);
        isAfterSummary = true;
        continue;
      }
      if (isAfterSummary && group.length > 0) {
        starts.push(totals.slice());
        group = [];
      }
      isAfterSummary = false;
      group.push(i);
      this.#add(totals, i);
    }
  }

  /** Compares each row with all the others, less a few that follow it. Returns whether it found one. */
  amongTheRest(): boolean {
    const [rows, before] = [this.#remaining(), this.found.size];
    const whole = this.#between(this.#totals([]), this.#totals(rows));
    for (let place = 0; place < rows.length; place++) {
      const run = rows.slice(place, place + (rows.length > FEW_ROWS ? 1 : MAX_RUN));
      for (let length = 1; length <= run.length && rows.length - length > LEAST_ROWS; length++) {
        const others: Moments = (j) => {
          let [count, sum, squares] = whole(j);
          for (let at = 0; at < length; at++) {
            const value = this.#columns[j][run[at]] - this.#origins[j];
            if (!Number.isNaN(value))
              [count, sum, squares] = [count - 1, sum - value, squares - value * value];
          }
          return [count, sum, squares];
        };
        const statistics = this.#main(others);
        if (!this.#holds(run[0], statistics)) continue;
        for (const i of run.slice(0, length)) if (this.#holds(i, statistics)) this.found.add(i);
        break;
      }
    }
    return this.found.size > before;
  }

  /** A row for the whole country has the sums of the counts, beside rates that no plain statistic gives. It tops those columns. */
  amongTheLargest(): void {
    const rows = this.#remaining();
    const chances = new Map<number, number[]>();
    for (const values of rows.length > 2 * LEAST_ROWS ? this.#columns : []) {
      const top = rows.reduce((best, i) =>
        values[i] > values[best] || Number.isNaN(values[best]) ? i : best,
      );
      const rest = rows.reduce((total, i) => total + (values[i] || 0), -values[top]);
      const chance = sumChance(values[top], rest, rows.length) * this.#columns.length;
      if (chance < 1) chances.set(top, [...(chances.get(top) ?? []), chance]);
    }
    for (const [row, all] of chances) {
      const [first, second = 1] = all.sort((a, b) => a - b);
      if (second < 1 && first * second < RISK ** 2) this.found.add(row);
    }
  }

  /** A hint or a likely place makes less evidence enough, since few rows have one. */
  #holds(row: number, statistics: readonly Statistic[]): boolean {
    const hint = this.#hints.get(row);
    const isPlaced = row < MAX_RUN || row >= this.#rows - MAX_RUN;
    const risk = hint === undefined ? RISK / (isPlaced ? MAX_RUN : this.#rows) : 10 * RISK;
    return statistics.some(
      ([expected, label, mayMiss = false]) =>
        this.#coincidence.chance(row, expected, mayMiss) < (hint && label.test(hint) ? 0.5 : risk),
    );
  }

  /** The sum, the mean, and the standard deviation: of a sample, of a population, and of rows that include their mean. */
  #main(moments: Moments): Statistic[] {
    const total = (j: number): number => moments(j)[1] + moments(j)[0] * this.#origins[j];
    return [
      [(j) => [total(j), Math.sqrt(moments(j)[0])], /total|sum|overall|gesamt/i, true],
      [(j) => [total(j) / moments(j)[0], 0.5], /mean|av|total|overall|mittel|moyenne|promedio/i],
      ...[1, 0, 2].map((lost): Statistic => [
        (j) => [Math.sqrt(variance(moments(j), lost)), 0.5],
        /^s\.?t?d|dev/i,
        true,
      ]),
    ];
  }

  /** The count, variance, standard error, extremes and quartiles, which rows of data equal too often to be sought everywhere. */
  #lesser(moments: Moments, rows: readonly number[]): Statistic[] {
    const known: number[][] = [];
    const quantiles = (j: number): number[] => {
      if (known[j]) return known[j];
      const given = rows.map((i) => this.#columns[j][i]).filter((value) => !Number.isNaN(value));
      return (known[j] = QUANTILES.map(([share]) => quantile(given, share)));
    };
    return [
      [(j) => [moments(j)[0], 0], /^(count|n)\b/i],
      [(j) => [variance(moments(j), 1), 0], /^var/i],
      [(j) => [Math.sqrt(variance(moments(j), 1) / moments(j)[0]), 0], /^se|err/i],
      ...QUANTILES.map(([, label], at): Statistic => [(j) => [quantiles(j)[at], 0], label]),
    ];
  }

  #remaining(): number[] {
    return [...this.#columns[0].keys()].filter((i) => !this.found.has(i));
  }

  /** The three moments of each column in these rows, side by side. */
  #totals(rows: readonly number[]): Float64Array {
    const totals = new Float64Array(3 * this.#columns.length);
    for (const i of rows) this.#add(totals, i);
    return totals;
  }

  #add(totals: Float64Array, row: number): void {
    this.#columns.forEach((values, j) => {
      const value = values[row] - this.#origins[j];
      if (Number.isNaN(value)) return;
      totals[3 * j]++;
      totals[3 * j + 1] += value;
      totals[3 * j + 2] += value * value;
    });
  }

  #between(start: Float64Array, end: Float64Array): Moments {
    return (j) => [
      end[3 * j] - start[3 * j],
      end[3 * j + 1] - start[3 * j + 1],
      end[3 * j + 2] - start[3 * j + 2],
    ];
  }
}

function variance([count, sum, squares]: ReturnType<Moments>, lost: number): number {
  return (squares - (sum * sum) / count) / (count - lost);
}
