import { invalidInput, invalidOption, type LatentError } from "../../errors.js";
import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import { type DenseMatrix, row } from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import { oneOf } from "../../options.js";
import type { JobOptions } from "../../progress.js";
import { MISSING_POLICIES } from "../options.js";
import { at, isSparse, range, selectRows, sum, tabulate, toDense } from "../stats/data.js";
import { type CodeOptions, type Dataset, formatList, numberedColumns, type ReadOptions } from "./dataset.js";
import { checkForUndeclaredCodes, declaredCodes } from "./missing-codes.js";
import { selectColumns } from "./selection.js";

/**
 * Data in memory, with a row for each observation: an array of rows, a dense matrix or a CSR matrix. In an
 * array of rows, null, undefined and NaN are missing values.
 */
export type TableData = readonly ArrayLike<number | null | undefined>[] | DenseMatrix | CsrMatrix;

/** Names for the rows and columns of data in memory. */
export interface TableNames {
  /** The name of each column. Default: "column 1", "column 2" and so on. */
  readonly variables?: readonly string[];
  /** The name of each row. Default: the row numbers, from 1. */
  readonly rowNames?: readonly string[];
  /** The group label of each row. The labels are returned with the scores. */
  readonly labels?: readonly string[];
}

/** Options that PCA, factor analysis and the SVD of a file have in common. */
export interface AnalysisOptions extends JobOptions, CodeOptions {
  /**
   * The treatment of missing values. "drop" leaves out every incomplete row (listwise deletion), and "mean"
   * fills in the column's mean. "pairwise" computes each correlation from the rows that have both variables
   * (pairwise deletion), and cannot be used for the SVD, a robust fit or classification. Default: "drop".
   */
  readonly missing?: (typeof MISSING_POLICIES)[number];
  /** The seed of the random number generator. Default: 1. */
  readonly seed?: number;
}

/** A dataset whose missing values have been dropped or imputed, and whose rows all have names and numbers. */
export interface CompleteDataset extends Dataset {
  readonly rowNames: readonly string[];
  readonly rowNumbers: readonly number[];
  /** The values before imputation, with NaN for a missing one. Present only for pairwise deletion. */
  readonly unimputed?: DenseMatrix;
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
    const i = isSparse(values)
      ? values.rowStarts.findIndex((start) => start > bad) - 1
      : Math.floor(bad / values.columns);
    const j = isSparse(values) ? values.columnIndices[bad] : bad % values.columns;
    throw invalidInput(`Row ${i + 1}, ${variables[j]} is ${values.values[bad]}, and must be finite.`);
  }
  return { values, variables, rowNames, labels, classes: classes?.map(String), setAside: [], warnings: [] };
}

/** The options that select the columns to analyse. */
export type ColumnChoice = Pick<ReadOptions, "columns" | "exclude">;

export function chosenColumns(
  names: readonly string[],
  { columns, exclude = [] }: ColumnChoice,
  source: string,
): number[] {
  const find = (asked: readonly string[], option: string): number[] =>
    selectColumns([asked].flat(), names, source, option).flatMap(({ all }) => all);
  const excluded = find(exclude, "exclude");
  const wanted = columns ? find(columns, "columns") : range(names.length);
  const chosen = [...new Set(wanted)].filter((j) => !excluded.includes(j));
  if (chosen.length > 0) return chosen;
  throw invalidOption(`${source} has no column left to analyse. Its columns are ${formatList(names)}.`);
}

/**
 * Converts in-memory data to a dataset for fitting: applies the missing-value codes, selects the columns, and
 * checks for undeclared codes. A covariance matrix skips these steps, because `covarianceOf` selects its rows
 * and columns together.
 */
export function datasetToFit(
  data: TableData,
  options: Parameters<typeof datasetOf>[1] & ColumnChoice & CodeOptions & { readonly matrix?: boolean },
): Dataset {
  if (options.matrix) return datasetOf(data, options);
  let dataset = applyMissingCodes(datasetOf(data, options), options.na, true);
  if (options.columns ?? options.exclude) {
    const chosen = chosenColumns(dataset.variables, options, "The data");
    const all = toDense(dataset.values);
    const values = tabulate(all.rows, chosen.length, (i, j) => at(all, i, chosen[j]));
    dataset = { ...dataset, values, variables: chosen.map((j) => dataset.variables[j]) };
  }
  if (!options.allValues && !isSparse(dataset.values))
    checkForUndeclaredCodes(dataset.values, dataset.variables, "The data");
  return dataset;
}

/**
 * Replaces the missing-value codes in `na` with NaN. If `strict` is true, a code for an unknown column is an
 * error; otherwise it is ignored.
 */
export function applyMissingCodes(dataset: Dataset, na: CodeOptions["na"], strict: boolean): Dataset {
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
 * Applies the missing-value policy, by dropping incomplete rows or imputing column means, and counts the
 * missing values. Throws if fewer than `minRows` rows remain. `means` are a fitted model's means, to impute
 * in place of the data's own. `advice` is added to the warning if listwise deletion drops over 10% of the
 * rows.
 */
export function handleMissingValues(
  dataset: Dataset,
  options: AnalysisOptions,
  minRows: number,
  { means, advice }: { readonly means?: readonly number[]; readonly advice?: string } = {},
): CompleteDataset {
  const policy = oneOf("missing", options.missing ?? MISSING_POLICIES[0], MISSING_POLICIES);
  const { values, variables } = dataset;
  const rowNumbers = dataset.rowNumbers ?? range(values.rows).map((i) => i + 1);
  const rowNames = dataset.rowNames ?? rowNumbers.map(String);
  const tooFew = (rows: number, remedy: string): LatentError =>
    invalidInput(
      `The analysis needs at least ${minRows} complete row${minRows > 1 ? "s" : ""}, and has ${rows}. ${remedy}`,
    );
  if (values.rows < minRows) throw tooFew(values.rows, "Add more rows.");
  if (isSparse(values) || !values.values.includes(NaN))
    return { ...dataset, rowNames, rowNumbers, missing: { cells: 0, rowsDropped: 0 } };

  const missingCounts = new Float64Array(values.columns);
  const totals = new Float64Array(values.columns);
  values.values.forEach((value, entry) => {
    if (Number.isNaN(value)) missingCounts[entry % values.columns]++;
    else totals[entry % values.columns] += value;
  });
  const incomplete = range(values.columns)
    .filter((j) => missingCounts[j] > 0)
    .sort((a, b) => missingCounts[b] - missingCounts[a]);
  const where = formatList(incomplete.map((j) => `${missingCounts[j]} in ${variables[j]}`));
  // A row in which every value is missing is dropped even under "mean" and "pairwise".
  const kept = range(values.rows).filter((i) =>
    policy === "drop" ? !row(values, i).some(Number.isNaN) : !row(values, i).every(Number.isNaN),
  );
  if (kept.length < minRows || (!means && missingCounts.includes(values.rows))) {
    throw tooFew(
      missingCounts.includes(values.rows) ? 0 : kept.length,
      `Values are missing (${where}): ${mention("exclude")} a column, or use ${mention('missing: "pairwise"')} or ${mention('missing: "mean"')}.`,
    );
  }
  const rest = selectRows(values, kept);
  const fill = means ?? totals.map((total, j) => total / (values.rows - missingCounts[j]));
  const missing = { cells: sum(missingCounts), rowsDropped: values.rows - kept.length };
  const unimputed = policy === "pairwise" && !means && rest.values.includes(NaN) ? rest : undefined;
  const actions = [
    ...(missing.rowsDropped > 0 ? [`dropped ${missing.rowsDropped} of ${values.rows} rows`] : []),
    ...(rest.values.includes(NaN) ? [unimputed ? "used pairwise deletion" : "filled in column means"] : []),
  ];
  const shouldAdvise = policy === "drop" && advice !== undefined && kept.length < 0.9 * values.rows;
  const pick = <Item>(list: readonly Item[]): Item[] => kept.map((i) => list[i]);
  return {
    ...dataset,
    values: tabulate(rest.rows, rest.columns, (i, j) =>
      Number.isNaN(at(rest, i, j)) ? fill[j] : at(rest, i, j),
    ),
    rowNames: pick(rowNames),
    rowNumbers: pick(rowNumbers),
    unimputed,
    labels: dataset.labels && pick(dataset.labels),
    classes: dataset.classes && pick(dataset.classes),
    missing,
    warnings: [
      ...dataset.warnings,
      `${missing.cells} missing value${missing.cells > 1 ? "s" : ""} (${where}): ${actions.join(", and ")}.${shouldAdvise ? ` ${advice}` : ""}`,
    ],
  };
}
