import { invalidOption, LatentError, pastLimit } from "../../errors.js";
import { type DenseMatrix, fromRows, toRows } from "../../linalg/matrix/dense.js";
import { DEFAULT_SEED } from "../../linalg/svd/options.js";
import { mention } from "../../mentions.js";
import { checkOptions, oneOf, refuse, wholeNumber } from "../../options.js";
import { type Dataset, listed } from "../../sources/numeric/dataset.js";
import { type Covariance, covarianceOf } from "../covariance.js";
import {
  type AnalysisOptions,
  type ColumnChoice,
  complete,
  type CompleteDataset,
  datasetOf,
  type TableData,
  type TableNames,
  withChosenColumns,
} from "../input.js";
import { alignColumns, constantColumns, inputNotes, standardisationOf } from "../model.js";
import { ANALYSIS_OPTIONS, FACTOR_OPTIONS, METHODS, NAME_OPTIONS, ROTATIONS } from "../options.js";
import { at, diagonal, range, tabulate, toDense } from "../stats/data.js";
import { checkSquares, columnMoments, correlations, scatter } from "../stats/moments.js";
import { parallelFactors } from "../stats/parallel.js";
import { project } from "../stats/projection.js";
import { invertCorrelations, samplingAdequacy, sufficiencyTest } from "./adequacy.js";
import { UNIQUENESS_FLOOR } from "./extraction.js";
import { checkIdentified, maxFactors, solveFactors } from "./solution.js";
import type { FactorModel, FactorResult, FactorSettings, FactorSummary } from "./types.js";

export interface FactorOptions extends FactorSettings, TableNames, ColumnChoice {}

export type FactorAnalysis = FactorResult & { readonly model: FactorModel };

const MAX_VARIABLES = 500;

/** Exploratory factor analysis of rows of numbers, or of a correlation matrix with `matrix: true`. */
export async function factorAnalysis(data: TableData, options: FactorOptions = {}): Promise<FactorAnalysis> {
  checkOptions(options, { ...FACTOR_OPTIONS, ...NAME_OPTIONS });
  return fitFactors(withChosenColumns(datasetOf(data, options), options), options);
}

/** The factor scores of new rows, which have the model's columns in its order. */
export function applyFactors(
  model: FactorModel,
  data: TableData,
  options: AnalysisOptions & Omit<TableNames, "variables"> = {},
): FactorResult {
  checkOptions(options, { ...ANALYSIS_OPTIONS, ...NAME_OPTIONS });
  return scoreDataset(model, datasetOf(data, options), options);
}

export function scoreDataset(model: FactorModel, input: Dataset, options: AnalysisOptions): FactorResult {
  if (!model.weights)
    throw invalidOption("A model of a correlation matrix has no means, so it cannot take rows.");
  return describe(model, complete(alignColumns(model, input), options, 1, model.centre));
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
  checkSquares(variances);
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

/** Chooses the number of factors, fits them and tests the fit. `weights` turn standardised rows into scores. */
async function analyseCorrelations(
  correlation: DenseMatrix,
  variables: readonly string[],
  observations: number | null,
  options: FactorSettings,
): Promise<{ summary: FactorSummary; weights: DenseMatrix }> {
  const method = oneOf("method", options.method ?? METHODS[0], METHODS);
  const rotation = oneOf("rotate", options.rotate ?? ROTATIONS[0], ROTATIONS);
  const asked =
    (options.factors ?? "parallel") === "parallel" ? undefined : wholeNumber("factors", options.factors);
  const size = variables.length;
  checkIdentified(size, asked ?? 1);
  if (observations === null && asked === undefined) {
    throw invalidOption(
      `Parallel analysis of a matrix needs its sample size. Add ${mention("observations: N")}, or give ${mention("factors")}.`,
    );
  }
  if (observations !== null && observations <= size) {
    throw new LatentError(
      "SINGULAR_MATRIX",
      `The correlations of ${size} variables in only ${observations} rows are singular. Use fewer variables, or pca.`,
    );
  }
  const { precision, logDeterminant } = invertCorrelations(correlation, variables);
  const parallel =
    observations === null
      ? null
      : await parallelFactors(correlation, observations, { ...options, seed: options.seed ?? DEFAULT_SEED });
  const k = asked ?? Math.max(1, Math.min(parallel?.count ?? 1, maxFactors(size)));
  const solution = solveFactors(correlation, precision, k, method, rotation);
  const adequacy = samplingAdequacy(correlation, precision);
  const summary: FactorSummary = {
    variables,
    observations,
    k,
    method,
    rotation: k === 1 ? "none" : rotation,
    loadings: toRows(solution.loadings),
    communalities: solution.communalities,
    uniquenesses: solution.uniquenesses,
    factorCorrelations: toRows(solution.correlations),
    variance: solution.variances,
    proportion: solution.variances.map((variance) => variance / size),
    kmo: adequacy.overall,
    kmoByVariable: adequacy.byVariable,
    bartlett: observations === null ? null : sufficiencyTest(-logDeterminant, observations, size, 0),
    mlTest:
      observations === null || method !== "ml"
        ? null
        : sufficiencyTest(solution.discrepancy, observations, size, k),
    parallel,
    heywood: variables.filter((_, i) => solution.uniquenesses[i] <= UNIQUENESS_FLOOR),
  };
  return { summary, weights: solution.weights };
}
