// Finds the rows of a table that hold totals or other statistics of its data. A row is set aside only on certain
// evidence: its cells are exact sums, or its label and its values agree. Weaker evidence is put to the user.
import { isSummaryHeading, type Statistic, statisticsNamedBy } from "../../sources/grid/layout.js";

type Columns = readonly (readonly number[])[];

export interface Summaries {
  /** The positions of the rows that surely are summaries, and of those that may be. */
  readonly certain: Set<number>;
  readonly doubtful: Set<number>;
}

/** More columns add no evidence that is needed. */
const MAX_COLUMNS = 32;
/** Without a label, a sum of fewer rows is too often a worked example. */
const LEAST_ROWS = 3;
/** How many groups back a total of totals may start. */
const MAX_GROUPS = 200;
/** The decimal digits in which a row must agree with a statistic, where its label or its place suggests one, and anywhere. */
const DIGITS = { whereExpected: 1.5, anywhere: 4 };
/** The statistics that a row without a label is compared with. */
const UNLABELLED: readonly Statistic[] = ["sum", "mean", "deviation"];
const QUANTILES = { minimum: 0, lowerQuartile: 0.25, median: 0.5, upperQuartile: 0.75, maximum: 1 };

/** Some rows, as the count, the sum and the sum of squares of each column, side by side. */
interface Block {
  readonly rows: number;
  readonly moments: Float64Array;
  /** The rows' values in one column, sorted. Only a group or the whole table has them. */
  readonly sorted?: (column: number) => Float64Array;
}

/** `labels` has the rows whose label names a statistic, and "" for those that stand apart. The rows in `dropped` are known to be no data. */
export function findSummaries(
  all: Columns,
  labels: ReadonlyMap<number, string>,
  dropped: ReadonlySet<number>,
): Summaries {
  const varying = all.filter((values) => {
    const first = values.find((value) => !Number.isNaN(value));
    return values.some((value) => value !== first && !Number.isNaN(value));
  });
  const step = Math.ceil(varying.length / MAX_COLUMNS);
  const search = new SummarySearch(
    varying.filter((_, j) => j % step === 0),
    labels,
    dropped,
  );
  const rows = [...(all[0] ?? []).keys()];
  search.compareWithGroups(rows);
  search.compareWithGroups(rows.toReversed());
  search.compareWithTheRest(rows);
  return search.summaries();
}

class SummarySearch {
  readonly #certain: Set<number>;
  readonly #doubtful: Set<number> = new Set();
  readonly #columns: Columns;
  readonly #labels: ReadonlyMap<number, string>;
  readonly #labelUses: Map<string, number> = new Map();
  readonly #whole: Block;

  constructor(columns: Columns, labels: ReadonlyMap<number, string>, dropped: ReadonlySet<number>) {
    this.#columns = columns;
    this.#labels = labels;
    this.#certain = new Set(dropped);
    for (const label of labels.values()) this.#labelUses.set(label, (this.#labelUses.get(label) ?? 0) + 1);
    this.#whole = this.#blockOf([...(columns[0] ?? []).keys()]);
    for (const [row, label] of labels)
      if (isSummaryHeading(label, this.#labelUses.get(label) === 1)) this.#doubtful.add(row);
  }

  summaries(): Summaries {
    return {
      certain: this.#certain,
      doubtful: new Set([...this.#doubtful].filter((row) => !this.#certain.has(row))),
    };
  }

  /** Compares each row, in this order, with the group of data that ends at it. A total of totals follows the last of them. */
  compareWithGroups(order: readonly number[]): void {
    const running = { rows: 0, moments: new Float64Array(3 * this.#columns.length) };
    const starts: Block[] = [structuredClone(running)];
    let group: number[] = [];
    let isAfterSummary = false;
    for (const row of order) {
      const members = group;
      const outerStarts: Block[] = isAfterSummary
        ? [starts[0], ...starts.slice(1, -1).slice(-MAX_GROUPS)]
        : [];
      const blocks: Block[] = [
        { ...difference(running, starts[starts.length - 1]), sorted: (j) => this.#sorted(members, j) },
        ...outerStarts.map((start) => difference(running, start)),
      ];
      if (this.#certain.has(row) || this.#judge(row, blocks, order.length) || this.#doubtful.has(row)) {
        isAfterSummary = true;
        continue;
      }
      if (isAfterSummary && group.length > 0) {
        starts.push(structuredClone(running));
        group = [];
      }
      isAfterSummary = false;
      group.push(row);
      running.rows++;
      this.#addTo(running.moments, row);
    }
  }

  /** Compares a labelled row with all the unlabelled data, and any other row with the sums of the rest. */
  compareWithTheRest(rows: readonly number[]): void {
    const plain = rows.filter(
      (row) => !this.#labels.has(row) && !this.#certain.has(row) && !this.#doubtful.has(row),
    );
    const sorted: Float64Array[] = [];
    const data = { ...this.#blockOf(plain), sorted: (j: number) => (sorted[j] ??= this.#sorted(plain, j)) };
    for (const row of this.#labels.keys()) this.#judge(row, [data], rows.length);
    for (const row of plain) this.#judge(row, [difference(data, this.#blockOf([row]))], rows.length, ["sum"]);
  }

  /** Records what the evidence says of a row, and returns whether the row is or may be a summary. */
  #judge(row: number, blocks: readonly Block[], rows: number, unlabelled = UNLABELLED): boolean {
    const label = this.#labels.get(row);
    const isUnique = !!label && this.#labelUses.get(label) === 1;
    // Among many rows, some agree by chance. A label that many rows share, such as the grade "average", is no better.
    const amongMany = Math.max(DIGITS.anywhere, Math.log10(rows) + 3);
    let isSuspect = false;
    for (const block of blocks.filter(({ rows: size }) => size >= (label ? 1 : LEAST_ROWS))) {
      for (const statistic of label === undefined ? unlabelled : statisticsNamedBy(label)) {
        const isSum = statistic === "sum";
        const { agreeing, exact, filled, digits } = this.#agreement(row, block, statistic, isSum || !!label);
        const isExpected = isUnique || label === "" || (isSum && row === rows - 1);
        const isConvincing = digits >= (isExpected ? DIGITS.whereExpected : amongMany);
        const agrees = label ? 2 * agreeing > filled : agreeing === filled && agreeing >= (isSum ? 2 : 3);
        // A row of totals may hold rates or averages in its other cells.
        const hasSomeSums = isSum && exact >= 2 && exact === agreeing && digits >= amongMany + 2;
        if (
          hasSomeSums ||
          (agrees && (label ? isSum || isConvincing : isSum && isConvincing && exact === agreeing))
        ) {
          this.#certain.add(row);
          return true;
        }
        isSuspect ||= agrees && (isUnique || isConvincing);
      }
    }
    if (isSuspect) this.#doubtful.add(row);
    return isSuspect;
  }

  /**
   * How many of a row's filled cells equal a statistic of a block, to their own last digit (`exact`) or nearly, and in how many decimal digits
   * together. A cell counts for log₁₀ of the number of other values that it might as well have had.
   */
  #agreement(
    row: number,
    block: Block,
    statistic: Statistic,
    mayBeRounded: boolean,
  ): { agreeing: number; exact: number; filled: number; digits: number } {
    const found = { agreeing: 0, exact: 0, filled: 0, digits: 0 };
    this.#columns.forEach((values, j) => {
      const value = values[row];
      if (Number.isNaN(value)) return;
      found.filled++;
      const gap = Math.min(...valuesOf(statistic, block, j).map((expected) => Math.abs(value - expected)));
      if (!(gap <= 0.5 + 0.003 * Math.abs(value))) return;
      const unit = lastDigit(value);
      // The summary may have been worked out before the data were rounded.
      const slack = mayBeRounded ? Math.min(unit * Math.sqrt(block.rows), 0.002 * Math.abs(value)) : 0;
      const isExact = gap <= unit / 2 + 1e-9 * Math.abs(value);
      const tolerance = unit / 2 + (isExact ? 0 : slack);
      if (!isExact && gap > tolerance) return;
      const [mean] = valuesOf("mean", this.#whole, j);
      const [deviation] = valuesOf("deviation", block.rows > 1 ? block : this.#whole, j);
      const range = Math.max(deviation || 0, statistic === "sum" ? Math.abs(value - mean) : 0);
      found.agreeing++;
      if (isExact) found.exact++;
      // A sum of one number and zeros is only a repeat of that number.
      const isRepeat = statistic === "sum" && value ** 2 <= block.moments[3 * j + 2] * (1 + 1e-9);
      if (!isRepeat) found.digits += Math.max(0, Math.log10(range / (2 * tolerance)));
    });
    return found;
  }

  #blockOf(rows: readonly number[]): Block {
    const moments = new Float64Array(3 * this.#columns.length);
    for (const row of rows) this.#addTo(moments, row);
    return { rows: rows.length, moments };
  }

  #addTo(moments: Float64Array, row: number): void {
    this.#columns.forEach(({ [row]: value }, j) => {
      if (Number.isNaN(value)) return;
      moments[3 * j]++;
      moments[3 * j + 1] += value;
      moments[3 * j + 2] += value * value;
    });
  }

  #sorted(rows: readonly number[], column: number): Float64Array {
    return Float64Array.from(rows, (row) => this.#columns[column][row])
      .filter((value) => !Number.isNaN(value))
      .sort();
  }
}

function difference(whole: Block, part: Block): Block {
  return {
    rows: whole.rows - part.rows,
    moments: whole.moments.map((moment, at) => moment - part.moments[at]),
  };
}

/** A statistic of one column of a block. A spread has two values: that of a sample, and that of a population. */
function valuesOf(statistic: Statistic, { moments, sorted }: Block, column: number): number[] {
  const count = moments[3 * column];
  const sum = moments[3 * column + 1];
  if (statistic === "sum") return [sum];
  if (statistic === "mean") return [sum / count];
  if (statistic === "count") return [count];
  const squares = Math.max(0, moments[3 * column + 2] - (sum * sum) / count);
  const variances = [squares / (count - 1), squares / count];
  if (statistic === "variance") return variances;
  if (statistic === "deviation") return variances.map(Math.sqrt);
  if (statistic === "error") return variances.map((variance) => Math.sqrt(variance / count));
  // Quantiles are interpolated, as in R, pandas and spreadsheets.
  const values = sorted?.(column) ?? new Float64Array();
  const place = QUANTILES[statistic] * (values.length - 1);
  return [values[Math.floor(place)] + (place % 1) * (values[Math.ceil(place)] - values[Math.floor(place)])];
}

/** The size of a number's last digit: 1 for 4710, and 0.01 for 64.63. */
function lastDigit(value: number): number {
  let scale = 1;
  while (Math.round(value * scale) / scale !== value && Math.abs(value * scale) < 1e15) scale *= 10;
  return 1 / scale;
}
