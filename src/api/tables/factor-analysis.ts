import { LatentError } from "../../errors.js";
import { fromRows, toRows } from "../../matrix/dense.js";
import { type Dataset, listed, type ReadOptions } from "../../sources/numeric/dataset.js";
import { at, diagonal, range, tabulate, toDense } from "../../stats/data.js";
import { UNIQUENESS_FLOOR } from "../../stats/factors/extraction.js";
import { maxFactors } from "../../stats/factors/solution.js";
import { columnMoments, correlations, scatter } from "../../stats/moments.js";
import { project } from "../../stats/projection.js";
import { type Covariance, covarianceOf } from "./covariance.js";
import { analyseCorrelations } from "./factor-summary.js";
import type { FactorModel, FactorResult, FactorSettings } from "./factor-types.js";
import {
  type AnalysisOptions,
  complete,
  type CompleteDataset,
  datasetOf,
  refuse,
  type TableData,
  type TableNames,
} from "./input.js";
import { alignColumns, constantColumns, inputNotes, standardisationOf } from "./model.js";

export interface FactorOptions extends FactorSettings, TableNames {}

export type FactorAnalysis = FactorResult & { readonly model: FactorModel };

const MAX_VARIABLES = 500;

/** Exploratory factor analysis of rows of numbers, or of a correlation matrix with `matrix: true`. */
export async function factorAnalysis(data: TableData, options: FactorOptions = {}): Promise<FactorAnalysis> {
  return fitFactors(datasetOf(data, options), options);
}

/** The factor scores of new rows, which have the model's columns in its order. */
export function applyFactors(
  model: FactorModel,
  data: TableData,
  options: AnalysisOptions & Omit<TableNames, "variables"> = {},
): FactorResult {
  return scoreDataset(model, datasetOf(data, options), options);
}

export function scoreDataset(model: FactorModel, input: Dataset, options: AnalysisOptions): FactorResult {
  if (!model.weights)
    throw new LatentError(
      "INVALID_OPTION",
      "A model of a correlation matrix has no means, so it cannot take rows.",
    );
  return describe(model, complete(alignColumns(model, input), options, 1, model.centre));
}

export async function fitFactors(
  input: Dataset,
  options: FactorSettings & Pick<ReadOptions, "columns" | "exclude">,
): Promise<FactorAnalysis> {
  if (input.values.columns > MAX_VARIABLES) {
    throw new LatentError(
      "LIMIT_EXCEEDED",
      `Factor analysis takes up to ${MAX_VARIABLES} variables, not ${input.values.columns}. Choose some, or use pca.`,
    );
  }
  if (!options.matrix) refuse(options, ["observations"], "goes with --matrix");
  const dataset = options.matrix ? undefined : complete(input, options, 2);
  const { covariance, variables, observations, centre } = dataset
    ? sampleCovariance(dataset)
    : { ...covarianceOf(input, options), centre: undefined };
  const scale = diagonal(covariance).map(Math.sqrt);
  const varying = range(scale.length).filter((j) => scale[j] > 0);
  const correlation = correlations(
    tabulate(varying.length, varying.length, (a, b) => at(covariance, varying[a], varying[b])),
  );
  const { summary, weights } = await analyseCorrelations(
    correlation,
    varying.map((j) => variables[j]),
    observations,
    options,
  );
  const model: FactorModel = {
    kind: "fa",
    version: 1,
    summary,
    variables,
    centre: centre ?? scale.map(() => 0),
    scale,
    weights:
      dataset && toRows(weights).map((entries) => scale.map((_, j) => entries[varying.indexOf(j)] ?? 0)),
  };
  return { ...describe(model, dataset ?? { ...input, setAside: [] }), model };
}

function sampleCovariance({ values, variables }: Dataset): Covariance & { centre: number[] } {
  const { means, variances } = columnMoments(values);
  if (!variances.every(Number.isFinite))
    throw new LatentError(
      "INVALID_INPUT",
      "The values are too large to square. Express them in larger units.",
    );
  const covariance = scatter(toDense(values), means, values.rows - 1);
  variances.forEach((variance, j) => (covariance.values[j * values.columns + j] = variance));
  return { covariance, variables, observations: values.rows, centre: [...means] };
}

function describe(model: FactorModel, dataset: Dataset | CompleteDataset): FactorResult {
  const { summary, weights } = model;
  const notes: string[] = [];
  if (summary.heywood.length > 0) {
    notes.push(
      `Heywood case: the uniqueness of ${listed(summary.heywood)} is held at ${UNIQUENESS_FLOOR}. The model may have too many factors, or too few rows or variables.`,
    );
  }
  if (summary.parallel?.count === 0)
    notes.push("Parallel analysis finds no factor that is stronger than noise.");
  if (
    summary.parallel &&
    summary.parallel.count > summary.k &&
    summary.k === maxFactors(summary.variables.length)
  ) {
    notes.push(
      `Parallel analysis suggests ${summary.parallel.count} factors, but these variables can identify only ${summary.k}.`,
    );
  }
  return {
    ...summary,
    rows: (weights && dataset.rowNames) ?? [],
    labels: dataset.labels,
    scores: weights ? toRows(project(dataset.values, standardisationOf(model), fromRows(weights))) : [],
    ...inputNotes(dataset, constantColumns(model), notes),
  };
}
