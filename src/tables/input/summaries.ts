// Finds the rows of a table that contain totals or other summary statistics of its data. A row is left out
// only on strong evidence: its cells are exact sums, or its values match the statistic that its label names.
// On weaker evidence, the user is asked to decide.
import { isSummaryHeading, type Statistic, statisticsNamedBy } from "../../sources/grid/layout.js";

type Columns = readonly (readonly number[])[];

export interface Summaries {
  /** The indices of the rows that are certainly summaries, or that the user asked to drop. */
  readonly certain: Set<number>;
  /** The indices of the rows that could be either summaries or data. */
  readonly doubtful: Set<number>;
}

/** The maximum number of columns that are examined. This is enough evidence to recognise a summary row. */
const MAX_COLUMNS = 32;
/**
 * The minimum number of rows that a row must summarise, unless its label names a statistic. With fewer, a row
 * that equals their sum is too often real data, as in a small worked example.
 */
const MIN_ROWS = 3;
/** The maximum number of subtotals that a total may add up, unless it adds up all those before it. */
const MAX_GROUPS = 200;
/**
 * The evidence that a summary row needs, in matching decimal digits summed over its cells. `whereExpected`
 * applies if the row's label or position suggests a summary. For other rows, `anywhere` is the minimum.
 */
const REQUIRED_DIGITS = { whereExpected: 1.5, anywhere: 4 };
/** The statistics against which a row is tested if neither its label nor its layout suggests a summary. */
const UNLABELLED_STATISTICS: readonly Statistic[] = ["sum", "mean", "deviation"];
const QUANTILES = { minimum: 0, lowerQuartile: 0.25, median: 0.5, upperQuartile: 0.75, maximum: 1 };

/**
 * The sufficient statistics of a set of rows. For column j, `moments` has the count of values at 3j, their
 * sum at 3j + 1 and their sum of squares at 3j + 2.
 */
interface Block {
  readonly rows: number;
  readonly moments: Float64Array;
  /**
   * Returns the rows' values in one column, sorted, for quantiles. Present only if the rows are a single
   * group or all of the table's data.
   */
  readonly sorted?: (column: number) => Float64Array;
}

/**
 * Finds the summary rows of a table, given its numeric columns. `labels` maps a row index to the row's label
 * if that names a statistic, or to "" if the layout sets the row apart. `dropped` contains the rows that the
 * user asked to leave out.
 */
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
  readonly #labelCounts: Map<string, number> = new Map();
  readonly #whole: Block;

  constructor(columns: Columns, labels: ReadonlyMap<number, string>, dropped: ReadonlySet<number>) {
    this.#columns = columns;
    this.#labels = labels;
    this.#certain = new Set(dropped);
    for (const label of labels.values())
      this.#labelCounts.set(label, (this.#labelCounts.get(label) ?? 0) + 1);
    this.#whole = this.#blockOf([...(columns[0] ?? []).keys()]);
    for (const [row, label] of labels)
      if (isSummaryHeading(label, this.#labelCounts.get(label) === 1)) this.#doubtful.add(row);
  }

  summaries(): Summaries {
    return {
      certain: this.#certain,
      doubtful: new Set([...this.#doubtful].filter((row) => !this.#certain.has(row))),
    };
  }

  /**
   * Visits the rows in the given order, and tests each against the group of data rows since the previous
   * summary. A row that directly follows a summary is also tested as a total of several preceding groups.
   */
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
      if (this.#certain.has(row) || this.#testRow(row, blocks, order.length) || this.#doubtful.has(row)) {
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

  /**
   * Tests each row in `labels` against the statistics of the data rows, which are those not marked as
   * possible summaries. Then tests each data row against the column sums of the other data rows.
   */
  compareWithTheRest(rows: readonly number[]): void {
    const dataRows = rows.filter(
      (row) => !this.#labels.has(row) && !this.#certain.has(row) && !this.#doubtful.has(row),
    );
    const sorted: Float64Array[] = [];
    const data = {
      ...this.#blockOf(dataRows),
      sorted: (j: number) => (sorted[j] ??= this.#sorted(dataRows, j)),
    };
    for (const row of this.#labels.keys()) this.#testRow(row, [data], rows.length);
    for (const row of dataRows)
      this.#testRow(row, [difference(data, this.#blockOf([row]))], rows.length, ["sum"]);
  }

  /**
   * Tests a row against the statistics of each block of rows. If it matches one, records it as a certain or
   * doubtful summary and returns true.
   */
  #testRow(row: number, blocks: readonly Block[], rows: number, unlabelled = UNLABELLED_STATISTICS): boolean {
    const label = this.#labels.get(row);
    const isUnique = !!label && this.#labelCounts.get(label) === 1;
    // In a long table some rows match by chance, so the required digits grow with the number of rows. A row
    // must meet this threshold even if its label names a statistic, when others share that label (as with the
    // grade "average").
    const strictDigits = Math.max(REQUIRED_DIGITS.anywhere, Math.log10(rows) + 3);
    let isSuspect = false;
    for (const block of blocks.filter(({ rows: size }) => size >= (label ? 1 : MIN_ROWS))) {
      for (const statistic of label === undefined ? unlabelled : statisticsNamedBy(label)) {
        const isSum = statistic === "sum";
        const { agreeing, exact, filled, digits } = this.#agreement(row, block, statistic, isSum || !!label);
        const isExpected = isUnique || label === "" || (isSum && row === rows - 1);
        const isConvincing = digits >= (isExpected ? REQUIRED_DIGITS.whereExpected : strictDigits);
        const agrees = label ? 2 * agreeing > filled : agreeing === filled && agreeing >= (isSum ? 2 : 3);
        // A few exact sums can be enough, because a row of totals may contain rates or averages in its other
        // cells.
        const hasSomeSums = isSum && exact >= 2 && exact === agreeing && digits >= strictDigits + 2;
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
   * Compares a row with one statistic of a block of rows, column by column. Returns the number of non-missing
   * cells (`filled`), of those that match approximately (`agreeing`), and of those that match to their last
   * digit (`exact`). `digits` measures the evidence: each match adds log₁₀ of the number of distinguishable
   * values that the cell could plausibly have had.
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
      const unit = lastPlaceValue(value);
      // Allow extra error, because the summary may have been computed before the data was rounded.
      const slack = mayBeRounded ? Math.min(unit * Math.sqrt(block.rows), 0.002 * Math.abs(value)) : 0;
      const isExact = gap <= unit / 2 + 1e-9 * Math.abs(value);
      const tolerance = unit / 2 + (isExact ? 0 : slack);
      if (!isExact && gap > tolerance) return;
      const [mean] = valuesOf("mean", this.#whole, j);
      const [deviation] = valuesOf("deviation", block.rows > 1 ? block : this.#whole, j);
      const range = Math.max(deviation || 0, statistic === "sum" ? Math.abs(value - mean) : 0);
      found.agreeing++;
      if (isExact) found.exact++;
      // A sum of one number and zeros merely repeats that number, so it is not evidence of a total.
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
    this.#columns.forEach((values, j) => {
      const value = values[row];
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

/**
 * Returns the possible values of a statistic for one column of a block of rows. The variance, standard
 * deviation and standard error each have two, with the divisors n − 1 and n.
 */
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
  // Quantiles are linearly interpolated, as in R, pandas and spreadsheets.
  const values = sorted?.(column) ?? new Float64Array();
  const place = QUANTILES[statistic] * (values.length - 1);
  return [values[Math.floor(place)] + (place % 1) * (values[Math.ceil(place)] - values[Math.floor(place)])];
}

/** Returns the place value of a number's last decimal digit, at most 1: 1 for 4710, and 0.01 for 64.63. */
function lastPlaceValue(value: number): number {
  let scale = 1;
  while (Math.round(value * scale) / scale !== value && Math.abs(value * scale) < 1e15) scale *= 10;
  return 1 / scale;
}
