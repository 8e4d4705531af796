/** What the models of PCA and of factor analysis share. */
import { invalidInput } from "../errors.js";
import { mention, worded } from "../mentions.js";
import {
  type CodeOptions,
  type Coding,
  type Dataset,
  listed,
  MAX_NAMED,
  type SetAside,
} from "./input/dataset.js";
import {
  type CompleteDataset,
  datasetOf,
  type TableData,
  type TableNames,
  withoutCodes,
} from "./input/prepare.js";
import { at, range, tabulate, toDense } from "./stats/data.js";
import type { Standardisation } from "./stats/moments.js";

/** What was done with the input. */
export interface InputNotes {
  readonly setAside: readonly SetAside[];
  readonly missing: { readonly cells: number; readonly rowsDropped: number };
  readonly warnings: readonly string[];
}

export interface Columns {
  readonly variables: readonly string[];
  readonly centre: readonly number[];
  /** 0 for a constant column, which is not analysed. */
  readonly scale: readonly number[];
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

/** New rows have all of the model's columns, or just the analysed ones. Returns them with all. */
export function alignColumns(model: Columns, dataset: Dataset): Dataset {
  const { rows, columns } = dataset.values;
  if (columns === model.variables.length) return { ...dataset, variables: model.variables };
  const analysed = analysedColumns(model);
  if (columns !== analysed.length) {
    throw invalidInput(
      `The model has ${model.variables.length} columns (${listed(model.variables)}), but these rows have ${columns}.`,
    );
  }
  const given = toDense(dataset.values);
  const source = new Map(analysed.map((j, from) => [j, from]));
  const values = tabulate(rows, model.variables.length, (i, j) =>
    source.has(j) ? at(given, i, source.get(j)!) : model.centre[j],
  );
  return { ...dataset, values, variables: model.variables };
}

/** New rows in memory, in the model's columns and without its codes for missing values. */
export function newRows(model: Columns, data: TableData, options: TableNames & CodeOptions): Dataset {
  return withoutCodes(alignColumns(model, datasetOf(data, options)), options.na ?? model.coding?.na, false);
}

/** Says what was left out of the input, and then `notes`. */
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
    return worded(
      `Set aside the ${kind} column${names.length > 1 ? "s" : ""} ${listed(shown, MAX_NAMED)}.${remedy}`,
    );
  });
  return {
    setAside,
    missing: "missing" in dataset ? dataset.missing : { cells: 0, rowsDropped: 0 },
    warnings: [...asideNotes, ...dataset.warnings.map(worded), ...notes.map(worded)],
  };
}
