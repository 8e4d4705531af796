import { invalidOption, pastLimit } from "../../errors.js";
import { fromRows, toRows } from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import { checkOptions, refuse } from "../../options.js";
import { type Covariance, covarianceOf } from "../covariance.js";
import { type Dataset, listed } from "../input/dataset.js";
import {
  type AnalysisOptions,
  type ColumnChoice,
  complete,
  type CompleteDataset,
  datasetToFit,
  PAIRWISE_ADVICE,
  type TableData,
  type TableNames,
} from "../input/prepare.js";
import { alignColumns, constantColumns, inputNotes, newRows, standardisationOf } from "../model.js";
import { ANALYSIS_OPTIONS, FACTOR_OPTIONS, NAME_OPTIONS } from "../options.js";
import { at, diagonal, range, tabulate, toDense } from "../stats/data.js";
import { checkSquares, columnMoments, correlations, scatter } from "../stats/moments.js";
import { type Pairwise, pairwiseMoments } from "../stats/pairwise.js";
import { project } from "../stats/projection.js";
import { UNIQUENESS_FLOOR } from "./extraction.js";
import { structureOf } from "./rotations.js";
import { maxFactors } from "./solution.js";
import { analyseCorrelations } from "./summary.js";
import type { FactorModel, FactorResult, FactorSettings } from "./types.js";

export interface FactorOptions extends FactorSettings, TableNames, ColumnChoice {}

export type FactorAnalysis = FactorResult & { readonly model: FactorModel };

const MAX_VARIABLES = 500;

/** Exploratory factor analysis of rows of numbers, or of a correlation matrix with `matrix: true`. */
export async function factorAnalysis(data: TableData, options: FactorOptions = {}): Promise<FactorAnalysis> {
  checkOptions(options, { ...FACTOR_OPTIONS, ...NAME_OPTIONS });
  return fitFactors(datasetToFit(data, options), options);
}

/** The factor scores of new rows, which have the model's columns in its order. */
export function applyFactors(
  model: FactorModel,
  data: TableData,
  options: AnalysisOptions & Omit<TableNames, "variables"> = {},
): FactorResult {
  checkOptions(options, { ...ANALYSIS_OPTIONS, ...NAME_OPTIONS });
  return scoreDataset(model, newRows(model, data, options), options);
}

export function scoreDataset(model: FactorModel, input: Dataset, options: AnalysisOptions): FactorResult {
  if (!model.weights)
    throw invalidOption("A model of a correlation matrix has no means, so it cannot take rows.");
  return describe(model, complete(alignColumns(model, input), options, 1, { means: model.centre }));
}

export async function fitFactors(
  input: Dataset,
  options: FactorSettings & ColumnChoice,
): Promise<FactorAnalysis> {
  if (input.values.columns > MAX_VARIABLES) {
    throw pastLimit(
      `Factor analysis takes up to ${MAX_VARIABLES} variables, not ${input.values.columns}. Choose some, or use pca.`,
    );
  }
  if (!options.matrix) refuse(options, ["observations"], `goes with ${mention("matrix")}`);
  const dataset = options.matrix ? undefined : complete(input, options, 2, { advice: PAIRWISE_ADVICE });
  const pairwise = dataset?.gappy && (await pairwiseMoments(dataset.gappy, dataset.variables, options));
  const { covariance, variables, observations, centre } = dataset
    ? sampleCovariance(dataset, pairwise)
    : { ...covarianceOf(input, options), centre: undefined };
  const scale = diagonal(covariance).map(Math.sqrt);
  const varying = range(scale.length).filter((j) => scale[j] > 0);
  const correlation = correlations(
    tabulate(varying.length, varying.length, (a, b) => at(covariance, varying[a], varying[b])),
  );
  const { summary, weights } = await analyseCorrelations(
    {
      correlation,
      variables: varying.map((j) => variables[j]),
      observations,
      pairwise,
      texts: input.setAside.flatMap(({ column, reason }) => (reason === "text" ? [column] : [])),
    },
    options,
  );
  const model: FactorModel = {
    kind: "fa",
    version: 1,
    summary,
    variables,
    centre: centre ?? scale.map(() => 0),
    scale,
    coding: input.coding,
    weights:
      dataset && toRows(weights).map((entries) => scale.map((_, j) => entries[varying.indexOf(j)] ?? 0)),
  };
  const notes = pairwise ? [`${pairwise.note} The tests and the fit count every row.`] : [];
  return { ...describe(model, dataset ?? { ...input, setAside: [] }, notes), model };
}

function sampleCovariance(
  { values, variables }: Dataset,
  pairwise?: Pairwise,
): Covariance & { centre: number[] } {
  if (pairwise)
    return {
      covariance: pairwise.scaledCorrelations,
      variables,
      observations: values.rows,
      centre: [...pairwise.means],
    };
  const { means, variances } = columnMoments(values);
  checkSquares(variances);
  const covariance = scatter(toDense(values), means, values.rows - 1);
  variances.forEach((variance, j) => (covariance.values[j * values.columns + j] = variance));
  return { covariance, variables, observations: values.rows, centre: [...means] };
}

function describe(
  model: FactorModel,
  dataset: Dataset | CompleteDataset,
  notes: string[] = [],
): FactorResult {
  const { summary, weights } = model;
  if (summary.heywood.length > 0) {
    notes.push(
      `Heywood case: the uniqueness of ${listed(summary.heywood)} is held at ${UNIQUENESS_FLOOR}. The model may have too many factors or too few rows, or a variable may be a total of others.`,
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
    structure: structureOf(summary.rotation, summary.loadings, summary.factorCorrelations),
    rows: (weights && dataset.rowNames) ?? [],
    rowNumbers: (weights && dataset.rowNumbers) ?? [],
    labels: dataset.labels,
    scores: weights ? toRows(project(dataset.values, standardisationOf(model), fromRows(weights))) : [],
    ...inputNotes(dataset, constantColumns(model), notes),
  };
}
