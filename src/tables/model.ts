/** Types and helpers that are shared by PCA models and factor models. */
import { invalidInput } from "../errors.js";
import { mention, formatMentions } from "../mentions.js";
import {
  type CodeOptions,
  type Coding,
  type Dataset,
  formatList,
  MAX_NAMED,
  type SetAside,
} from "./input/dataset.js";
import {
  type CompleteDataset,
  datasetOf,
  type TableData,
  type TableNames,
  applyMissingCodes,
} from "./input/prepare.js";
import { at, range, tabulate, toDense } from "./stats/data.js";
import type { Standardisation } from "./stats/moments.js";

/** The part of a result that reports what was left out of the input, or changed in it. */
export interface InputNotes {
  /** The columns that were left out automatically, each with the reason. */
  readonly setAside: readonly SetAside[];
  /** Counts of the missing values in the input. */
  readonly missing: {
    /** The number of missing values in the analysed columns. */
    readonly cells: number;
    /** The number of rows that were left out because of missing values. */
    readonly rowsDropped: number;
  };
  /** Messages for the user about how the input was read, and about any problem with the fit. */
  readonly warnings: readonly string[];
}

/** The columns on which a model was fitted, and how to standardise them: z = (x − centre) / scale. */
export interface Columns {
  /** The names of the model's columns, in order, including any constant ones. */
  readonly variables: readonly string[];
  /** The mean of each column. The means are all 0 if the model was fitted to a covariance matrix. */
  readonly centre: readonly number[];
  /**
   * The divisor of each column: its standard deviation, or 1 in an unscaled PCA. A 0 marks a constant column,
   * which is not analysed.
   */
  readonly scale: readonly number[];
  /** The missing-value codes and rating scales of the fitted data, which are applied to new rows too. */
  readonly coding?: Coding;
}

export function standardisationOf({ centre, scale }: Columns): Standardisation {
  return { centre: Float64Array.from(centre), scale: Float64Array.from(scale) };
}

export function analysedColumns({ scale }: Columns): number[] {
  return range(scale.length).filter((j) => scale[j] > 0);
}

export function constantColumns({ variables, scale }: Columns): string[] {
  return variables.filter((_, j) => scale[j] === 0);
}

/**
 * Returns the dataset with all of the model's columns. The input must have either all of them or only the
 * analysed ones. In the second case, each constant column is filled in with its mean.
 */
export function alignColumns(model: Columns, dataset: Dataset): Dataset {
  const { rows, columns } = dataset.values;
  if (columns === model.variables.length) return { ...dataset, variables: model.variables };
  const analysed = analysedColumns(model);
  if (columns !== analysed.length) {
    throw invalidInput(
      `The model has ${model.variables.length} columns (${formatList(model.variables)}), but these rows have ${columns}.`,
    );
  }
  const given = toDense(dataset.values);
  const source = new Map(analysed.map((j, from) => [j, from]));
  const values = tabulate(rows, model.variables.length, (i, j) =>
    source.has(j) ? at(given, i, source.get(j)!) : model.centre[j],
  );
  return { ...dataset, values, variables: model.variables };
}

/**
 * Converts in-memory rows to a dataset with the model's columns. Missing-value codes become NaN: those in
 * `options.na`, or else those saved in the model.
 */
export function datasetOfNewRows(
  model: Columns,
  data: TableData,
  options: TableNames & CodeOptions,
): Dataset {
  return applyMissingCodes(
    alignColumns(model, datasetOf(data, options)),
    options.na ?? model.coding?.na,
    false,
  );
}

/**
 * Builds a result's `InputNotes`. Its warnings list the columns that were left out (including the constant
 * columns in `constants`), then the dataset's own warnings, and then `notes`.
 */
export function inputNotes(
  dataset: Dataset | CompleteDataset,
  constants: readonly string[],
  notes: readonly string[],
): InputNotes {
  const setAside = [
    ...dataset.setAside,
    ...constants.map((column) => ({ column, reason: "constant" as const })),
  ];
  const asideNotes = [...new Set(setAside.map(({ reason }) => reason))].map((reason) => {
    const names = setAside.filter((entry) => entry.reason === reason).map(({ column }) => column);
    const shown = names.map((name) => name.replace(/^column (\d+)$/, "$1 (unnamed)"));
    const remedy = ["id", "date", "platform"].includes(reason)
      ? ` ${mention("columns")} can name ${names.length > 1 ? "them" : "it"}.`
      : "";
    const kind = reason === "platform" ? "survey platform's" : reason;
    return formatMentions(
      `Set aside the ${kind} column${names.length > 1 ? "s" : ""} ${formatList(shown, MAX_NAMED)}.${remedy}`,
    );
  });
  return {
    setAside,
    missing: "missing" in dataset ? dataset.missing : { cells: 0, rowsDropped: 0 },
    warnings: [...asideNotes, ...dataset.warnings.map(formatMentions), ...notes.map(formatMentions)],
  };
}
