import { invalidInput, invalidOption, type LatentError } from "../../errors.js";
import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import { type DenseMatrix, row } from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import { oneOf } from "../../options.js";
import type { JobOptions } from "../../progress.js";
import { MISSING_POLICIES } from "../options.js";
import { at, isSparse, range, selectRows, sum, tabulate, toDense } from "../stats/data.js";
import { type CodeOptions, type Dataset, listed, numberedColumns, type ReadOptions } from "./dataset.js";
import { checkForCodes, declaredCodes } from "./missing-codes.js";
import { selectColumns } from "./selection.js";

/** A row for each observation. In rows of numbers, null, undefined and NaN are missing values. */
export type TableData = readonly ArrayLike<number | null | undefined>[] | DenseMatrix | CsrMatrix;

/** Names for data in memory. */
export interface TableNames {
  readonly variables?: readonly string[];
  readonly rowNames?: readonly string[];
  /** A group for each row, to colour plots. */
  readonly labels?: readonly string[];
}

export interface AnalysisOptions extends JobOptions, CodeOptions {
  /**
   * `drop` (the default) leaves out a row with a missing value, and `mean` fills in the column's mean.
   * `pairwise` takes each correlation from the rows that have both of its variables.
   */
  readonly missing?: (typeof MISSING_POLICIES)[number];
  /** Seeds every random choice. Default 1. */
  readonly seed?: number;
}

/** A dataset with no missing value, and a name for every row. */
export interface CompleteDataset extends Dataset {
  readonly rowNames: readonly string[];
  readonly rowNumbers: readonly number[];
  /** For pairwise deletion, the values with their gaps still open. */
  readonly gappy?: DenseMatrix;
  readonly missing: { readonly cells: number; readonly rowsDropped: number };
}

export function datasetOf(
  data: TableData,
  names: TableNames & { readonly classes?: readonly string[] },
): Dataset {
  const values = "values" in data && "columns" in data ? data : fromCells(data);
  const { variables = numberedColumns(values.columns), rowNames, labels, classes } = names;
  for (const [name, list] of Object.entries({ variables, rowNames, labels, classes })) {
    const wanted = name === "variables" ? values.columns : values.rows;
    if (list && list.length !== wanted)
      throw invalidOption(`${mention(name)} has ${list.length} entries, but needs ${wanted}.`);
  }
  const bad = values.values.findIndex(
    isSparse(values) ? (value) => !Number.isFinite(value) : (value) => Math.abs(value) === Infinity,
  );
  if (bad >= 0) {
    const [i, j] = isSparse(values)
      ? [values.rowStarts.findIndex((start) => start > bad) - 1, values.columnIndices[bad]]
      : [Math.floor(bad / values.columns), bad % values.columns];
    throw invalidInput(`Row ${i + 1}, ${variables[j]} is ${values.values[bad]}, and must be finite.`);
  }
  return { values, variables, rowNames, labels, classes: classes?.map(String), setAside: [], warnings: [] };
}

export type ColumnChoice = Pick<ReadOptions, "columns" | "exclude">;

export function chosenColumns(
  names: readonly string[],
  { columns, exclude = [] }: ColumnChoice,
  source: string,
): number[] {
  const find = (asked: readonly string[], option: string): number[] =>
    selectColumns([asked].flat(), names, source, option).flatMap(({ all }) => all);
  const left = find(exclude, "exclude");
  const wanted = columns ? find(columns, "columns") : range(names.length);
  const chosen = [...new Set(wanted)].filter((j) => !left.includes(j));
  if (chosen.length > 0) return chosen;
  throw invalidOption(`${source} has no column left to analyse. Its columns are ${listed(names)}.`);
}

/** Data in memory, as a fit takes it. A covariance matrix is cut down to the chosen columns both ways, later. */
export function datasetToFit(
  data: TableData,
  options: Parameters<typeof datasetOf>[1] & ColumnChoice & CodeOptions & { readonly matrix?: boolean },
): Dataset {
  if (options.matrix) return datasetOf(data, options);
  let dataset = withoutCodes(datasetOf(data, options), options.na, true);
  if (options.columns ?? options.exclude) {
    const chosen = chosenColumns(dataset.variables, options, "The data");
    const all = toDense(dataset.values);
    const values = tabulate(all.rows, chosen.length, (i, j) => at(all, i, chosen[j]));
    dataset = { ...dataset, values, variables: chosen.map((j) => dataset.variables[j]) };
  }
  if (!options.allValues && !isSparse(dataset.values))
    checkForCodes(dataset.values, dataset.variables, "The data");
  return dataset;
}

/** Makes the declared codes missing values. If `strict`, an entry for a column that is not there is an error. */
export function withoutCodes(dataset: Dataset, na: CodeOptions["na"], strict: boolean): Dataset {
  if (na === undefined) return dataset;
  const codes = declaredCodes(na, dataset.variables, strict ? "The data" : undefined);
  const all = toDense(dataset.values);
  const values = tabulate(all.rows, all.columns, (i, j) => (codes[j]?.(at(all, i, j)) ? NaN : at(all, i, j)));
  return { ...dataset, values, coding: { na } };
}

function fromCells(rows: readonly ArrayLike<number | null | undefined>[]): DenseMatrix {
  const columns = rows[0]?.length;
  if (!columns) throw invalidInput("The data must be an array of rows, each an array of numbers.");
  const ragged = rows.findIndex((cells) => cells.length !== columns);
  if (ragged >= 0)
    throw invalidInput(`Row ${ragged + 1} has ${rows[ragged].length} values, but row 1 has ${columns}.`);
  return tabulate(rows.length, columns, (i, j) => {
    const cell = rows[i][j] ?? NaN;
    if (typeof cell === "number") return cell;
    throw invalidInput(`Row ${i + 1}, column ${j + 1} is not a number. Use null for a missing value.`);
  });
}

export const PAIRWISE_ADVICE = `${mention('missing: "pairwise"')} keeps them.`;

/**
 * Drops or fills in missing values, and counts them. `means` are a model's; by default they are the data's own.
 * The `advice` is given if many rows are dropped.
 */
export function complete(
  dataset: Dataset,
  options: AnalysisOptions,
  leastRows: number,
  { means, advice }: { readonly means?: readonly number[]; readonly advice?: string } = {},
): CompleteDataset {
  const policy = oneOf("missing", options.missing ?? MISSING_POLICIES[0], MISSING_POLICIES);
  const { values, variables } = dataset;
  const rowNumbers = dataset.rowNumbers ?? range(values.rows).map((i) => i + 1);
  const rowNames = dataset.rowNames ?? rowNumbers.map(String);
  const tooFew = (rows: number, remedy: string): LatentError =>
    invalidInput(
      `The analysis needs at least ${leastRows} complete row${leastRows > 1 ? "s" : ""}, and has ${rows}. ${remedy}`,
    );
  if (values.rows < leastRows) throw tooFew(values.rows, "Add more rows.");
  if (isSparse(values) || !values.values.includes(NaN))
    return { ...dataset, rowNames, rowNumbers, missing: { cells: 0, rowsDropped: 0 } };

  const gaps = new Float64Array(values.columns);
  const totals = new Float64Array(values.columns);
  values.values.forEach((value, entry) =>
    Number.isNaN(value) ? gaps[entry % values.columns]++ : (totals[entry % values.columns] += value),
  );
  const incomplete = range(values.columns)
    .filter((j) => gaps[j] > 0)
    .sort((a, b) => gaps[b] - gaps[a]);
  const where = listed(incomplete.map((j) => `${gaps[j]} in ${variables[j]}`));
  // A row with no value at all is no observation, whatever the policy.
  const kept = range(values.rows).filter(
    (i) => !row(values, i)[policy === "drop" ? "some" : "every"](Number.isNaN),
  );
  if (kept.length < leastRows || (!means && gaps.includes(values.rows))) {
    throw tooFew(
      gaps.includes(values.rows) ? 0 : kept.length,
      `Values are missing (${where}): ${mention("exclude")} a column, or use ${mention('missing: "pairwise"')} or ${mention('missing: "mean"')}.`,
    );
  }
  const rest = selectRows(values, kept);
  const fill = means ?? totals.map((total, j) => total / (values.rows - gaps[j]));
  const missing = { cells: sum(gaps), rowsDropped: values.rows - kept.length };
  const gappy = policy === "pairwise" && !means && rest.values.includes(NaN) ? rest : undefined;
  const actions = [
    ...(missing.rowsDropped > 0 ? [`dropped ${missing.rowsDropped} of ${values.rows} rows`] : []),
    ...(rest.values.includes(NaN) ? [gappy ? "used pairwise deletion" : "filled in column means"] : []),
  ];
  const costly = policy === "drop" && advice !== undefined && kept.length < 0.9 * values.rows;
  const pick = <Item>(list: readonly Item[]): Item[] => kept.map((i) => list[i]);
  return {
    ...dataset,
    values: tabulate(rest.rows, rest.columns, (i, j) =>
      Number.isNaN(at(rest, i, j)) ? fill[j] : at(rest, i, j),
    ),
    rowNames: pick(rowNames),
    rowNumbers: pick(rowNumbers),
    gappy,
    labels: dataset.labels && pick(dataset.labels),
    classes: dataset.classes && pick(dataset.classes),
    missing,
    warnings: [
      ...dataset.warnings,
      `${missing.cells} missing value${missing.cells > 1 ? "s" : ""} (${where}): ${actions.join(", and ")}.${costly ? ` ${advice}` : ""}`,
    ],
  };
}
