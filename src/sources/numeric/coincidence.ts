/** Whether a row holds a statistic of other rows, and how likely it is to do so by chance. */

/** A statistic of the column with this position, and how far rounding the data can have moved it, in the data's last digit. */
export type Expected = (column: number) => readonly [value: number, slack: number];

const SAMPLE_ROWS = 500;
/** No one column proves a summary, since regular data, such as a grid, has rows that equal its mean. */
const LEAST_CHANCE = 0.01;
const MAX_MISSES = 2;

export class Coincidence {
  readonly #columns: readonly (readonly number[])[];
  readonly #samples: readonly number[][];
  readonly #shapes: { centre: number; spread: number; kin: number }[] = [];

  constructor(columns: readonly (readonly number[])[]) {
    const step = Math.ceil(columns[0].length / SAMPLE_ROWS);
    this.#columns = columns;
    this.#samples = columns.map((values) => values.filter((_, i) => i % step === 0));
    const ranks = this.#samples.map(centredRanks);
    this.#samples.forEach((sample, j) => {
      const given = sample.filter((value) => !Number.isNaN(value));
      const centre = quantile(given, 0.5);
      const deviations = given.map((value) => Math.abs(value - centre));
      // Columns that put the rows in the same order are one piece of evidence.
      const kin = ranks.findIndex(
        (other, k) =>
          k === j || Math.abs(other.reduce((total, rank, i) => total + rank * ranks[j][i], 0)) > 0.98,
      );
      this.#shapes.push({ centre, spread: 1.5 * quantile(deviations, 0.5), kin });
    });
  }

  /**
   * The chance that a row of data agrees so well with the statistic, or 1 if it does not agree. With `mayMiss`, up to a
   * quarter of the cells may hold something else, such as a year or a rate in a row of totals.
   */
  chance(row: number, expected: Expected, mayMiss: boolean): number {
    const allowed = mayMiss ? Math.min(MAX_MISSES, this.#columns.length >> 2) : 0;
    const hits: [column: number, tolerance: number][] = [];
    let misses = 0;
    for (let j = 0; j < this.#columns.length; j++) {
      const value = this.#columns[j][row];
      if (Number.isNaN(value)) continue;
      const [wanted, slack] = expected(j);
      const [gap, size] = [Math.abs(value - wanted), Math.abs(value)];
      const unit = gap <= 0.5 + 0.003 * size ? lastDigit(value) : 0;
      const tolerance = unit / 2 + Math.min(slack * unit, 0.002 * size) + 1e-9 * size;
      if (gap <= tolerance) hits.push([j, tolerance]);
      else if (++misses > allowed) return 1;
    }
    if (hits.length < Math.max(2, 3 * misses)) return 1;
    const byKin = new Map<number, number>();
    for (const [j, tolerance] of hits) {
      const { kin } = this.#shapes[j];
      byKin.set(kin, Math.min(byKin.get(kin) ?? 1, this.#cellChance(j, this.#columns[j][row], tolerance)));
    }
    return [...byKin.values()].reduce((product, one) => product * one, this.#columns.length ** misses);
  }

  /** By a Cauchy density about the column's median, whose tails allow for skewed data, or by the cells that are as near. */
  #cellChance(column: number, value: number, tolerance: number): number {
    const [sample, { centre, spread }] = [this.#samples[column], this.#shapes[column]];
    const scale = Math.max(spread, tolerance);
    const density = scale / (Math.PI * (scale ** 2 + (value - centre) ** 2));
    const near = sample.filter((other) => Math.abs(other - value) <= tolerance).length - 1;
    return Math.max(LEAST_CHANCE, 2 * tolerance * density, near / (sample.length - 1));
  }
}

/** The chance that a column's largest value is as near the sum of the others, of which there are `count`; 1 if it is not near. */
export function sumChance(value: number, sum: number, count: number): number {
  const gap = Math.max(Math.abs(value - sum), lastDigit(value) / 2, 1e-9 * value);
  return value > 0 && gap <= Math.max(Math.sqrt(count) * lastDigit(value), 1e-9 * value)
    ? (2 * gap) / value
    : 1;
}

/** The size of a number's last digit: 1 for 4710, and 0.01 for 64.63. */
function lastDigit(value: number): number {
  let scale = 1;
  while (Math.round(value * scale) / scale !== value && Math.abs(value * scale) < 1e15) scale *= 10;
  return 1 / scale;
}

/** Interpolated, as in R, pandas and spreadsheets. */
export function quantile(values: readonly number[], share: number): number {
  const [sorted, place] = [Float64Array.from(values).sort(), share * (values.length - 1)];
  return sorted[Math.floor(place)] + (place % 1) * (sorted[Math.ceil(place)] - sorted[Math.floor(place)]);
}

/** Ranks with mean 0 and length 1, so that the product of two such vectors is Spearman's correlation. */
function centredRanks(values: readonly number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  const given = sorted.filter((value) => !Number.isNaN(value)).length;
  const ranks = values.map((value) =>
    Number.isNaN(value) ? 0 : sorted.indexOf(value) + sorted.lastIndexOf(value) - (given - 1),
  );
  const length = Math.hypot(...ranks) || 1;
  return ranks.map((rank) => rank / length);
}
