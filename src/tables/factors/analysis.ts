import { invalidOption, limitExceeded } from "../../errors.js";
import { fromRows, toRows } from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import { checkOptions, rejectOptions } from "../../options.js";
import { type Covariance, covarianceOf } from "../covariance.js";
import { type Dataset, formatList } from "../input/dataset.js";
import {
  type AnalysisOptions,
  chosenColumns,
  type ColumnChoice,
  handleMissingValues,
  type CompleteDataset,
  datasetToFit,
  PAIRWISE_ADVICE,
  type TableData,
  type TableNames,
} from "../input/prepare.js";
import { alignColumns, constantColumns, inputNotes, datasetOfNewRows, standardisationOf } from "../model.js";
import { ANALYSIS_OPTIONS, FACTOR_OPTIONS, NAME_OPTIONS } from "../options.js";
import { at, diagonal, range, tabulate, toDense } from "../stats/data.js";
import { checkFiniteVariances, columnMoments, correlations, scatter } from "../stats/moments.js";
import { type Pairwise, pairwiseMoments } from "../stats/pairwise.js";
import { project } from "../stats/projection.js";
import { UNIQUENESS_FLOOR } from "./extraction.js";
import { structureOf } from "./rotations.js";
import { maxFactors } from "./solution.js";
import { analyseCorrelations } from "./summary.js";
import type { FactorModel, FactorResult, FactorSettings } from "./types.js";

/** The options of `factorAnalysis`. */
export interface FactorOptions extends FactorSettings, TableNames, ColumnChoice {}

/** The value that `factorAnalysis` returns: the result of the analysis, together with the fitted model. */
export type FactorAnalysis = FactorResult & {
  /** The fitted model, for `applyFactors` and `saveModel`. */
  readonly model: FactorModel;
};

const MAX_VARIABLES = 500;

/**
 * Fits an exploratory factor analysis to data in memory. By default, it chooses the number of factors by
 * parallel analysis, extracts them by minimum residual, and applies an oblimin rotation.
 *
 * @param data One row for each observation or, with `matrix: true`, a correlation or covariance matrix.
 * @param options The settings of the analysis, and names for the rows and columns.
 * @returns The loadings, communalities, tests and scores, and a `model` for `applyFactors` or `saveModel`.
 * @throws A LatentError with the code `TOO_MANY_FACTORS` if the variables cannot identify that many factors;
 * `SINGULAR_MATRIX` if the correlation matrix is not positive definite; `NOT_CONVERGED` if the extraction or
 * the rotation fails; `LIMIT_EXCEEDED` for more than 500 variables; `AMBIGUOUS_INPUT` if a value such as 99
 * looks like an undeclared missing-value code; `INVALID_INPUT` if the data is malformed; or `INVALID_OPTION`
 * or `UNKNOWN_FIELD` for a bad option or column name.
 * @example
 * ```js
 * import { factorAnalysis } from "latent-lsa/tables";
 *
 * // The correlations of three tests that were taken by 200 people.
 * const correlations = [
 *   [1, 0.72, 0.63],
 *   [0.72, 1, 0.56],
 *   [0.63, 0.56, 1],
 * ];
 * const result = await factorAnalysis(correlations, {
 *   matrix: true,
 *   observations: 200,
 *   variables: ["vocabulary", "reading", "spelling"],
 * });
 *
 * console.log(result.k); // 1
 * console.log(result.loadings); // about [[0.9], [0.8], [0.7]]
 * console.log(result.communalities); // about [0.81, 0.64, 0.49]
 * ```
 */
export async function factorAnalysis(data: TableData, options: FactorOptions = {}): Promise<FactorAnalysis> {
  checkOptions(options, { ...FACTOR_OPTIONS, ...NAME_OPTIONS });
  return fitFactors(datasetToFit(data, options), options);
}

/**
 * Computes the factor scores of new rows with a fitted factor model. The model is not changed.
 *
 * @param model The `model` returned by `factorAnalysis`, or one read by `loadModel`.
 * @param data The new rows. They must have the model's columns in the same order, except that the constant
 * columns which the fit left out may all be omitted.
 * @param options How to treat missing values, and names and labels for the rows.
 * @returns The model's estimates, with the regression scores of the new rows.
 * @throws A LatentError with the code `INVALID_INPUT` if the data is malformed or has the wrong number of
 * columns, or `INVALID_OPTION` if an option is bad or the model was fitted to a correlation matrix.
 */
export function applyFactors(
  model: FactorModel,
  data: TableData,
  options: AnalysisOptions & Omit<TableNames, "variables"> = {},
): FactorResult {
  checkOptions(options, { ...ANALYSIS_OPTIONS, ...NAME_OPTIONS });
  return scoreDataset(model, datasetOfNewRows(model, data, options), options);
}

export function scoreDataset(model: FactorModel, input: Dataset, options: AnalysisOptions): FactorResult {
  if (!model.weights)
    throw invalidOption("A model of a correlation matrix has no means, so it cannot take rows.");
  return buildResult(
    model,
    handleMissingValues(alignColumns(model, input), options, 1, { means: model.centre }),
  );
}

export async function fitFactors(
  input: Dataset,
  options: FactorSettings & ColumnChoice,
): Promise<FactorAnalysis> {
  // A covariance matrix still has all its columns here, while a table has only the chosen ones.
  const count = options.matrix
    ? chosenColumns(input.variables, options, "The matrix").length
    : input.values.columns;
  if (count > MAX_VARIABLES) {
    throw limitExceeded(
      `Factor analysis takes up to ${MAX_VARIABLES} variables, not ${count}. Choose some, or use pca.`,
    );
  }
  if (!options.matrix) rejectOptions(options, ["observations"], `goes with ${mention("matrix")}`);
  const dataset = options.matrix
    ? undefined
    : handleMissingValues(input, options, 2, { advice: PAIRWISE_ADVICE });
  const pairwise =
    dataset?.unimputed && (await pairwiseMoments(dataset.unimputed, dataset.variables, options));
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
      textColumns: input.setAside.flatMap(({ column, reason }) => (reason === "text" ? [column] : [])),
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
  return { ...buildResult(model, dataset ?? { ...input, setAside: [] }, notes), model };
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
  checkFiniteVariances(variances);
  const covariance = scatter(toDense(values), means, values.rows - 1);
  variances.forEach((variance, j) => {
    covariance.values[j * values.columns + j] = variance;
  });
  return { covariance, variables, observations: values.rows, centre: [...means] };
}

function buildResult(
  model: FactorModel,
  dataset: Dataset | CompleteDataset,
  notes: string[] = [],
): FactorResult {
  const { summary, weights } = model;
  if (summary.heywood.length > 0) {
    notes.push(
      `Heywood case: the uniqueness of ${formatList(summary.heywood)} is held at ${UNIQUENESS_FLOOR}. The model may have too many factors or too few rows, or a variable may be a total of others.`,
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
