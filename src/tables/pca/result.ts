import { invalidInput, invalidOption } from "../../errors.js";
import { fromRows, leadingColumns, multiply, row, toRows } from "../../linalg/matrix/dense.js";
import { checkOptions } from "../../options.js";
import { structureOf } from "../factors/rotations.js";
import type { Dataset } from "../input/dataset.js";
import {
  type AnalysisOptions,
  handleMissingValues,
  type CompleteDataset,
  type TableData,
  type TableNames,
} from "../input/prepare.js";
import {
  alignColumns,
  analysedColumns,
  constantColumns,
  inputNotes,
  datasetOfNewRows,
  standardisationOf,
} from "../model.js";
import { ANALYSIS_OPTIONS, NAME_OPTIONS } from "../options.js";
import { argmax, leadingRows, range, rowProducts, sum } from "../stats/data.js";
import { predictLinear } from "../stats/discrimination.js";
import { mahalanobisDistances } from "../stats/gaussian.js";
import { project, reconstructRow, squaredErrors } from "../stats/projection.js";
import type { Remoteness } from "../stats/remoteness.js";
import { toRawScores, toReportedScores } from "./rotation.js";
import type { PcaModel, PcaResult } from "./types.js";

type RowFields = Pick<
  PcaResult,
  | "rows"
  | "rowNumbers"
  | "labels"
  | "scores"
  | "mahalanobis"
  | "remoteness"
  | "outliers"
  | "reconstruction"
  | "discriminant"
>;

/** Information that exists only for the rows on which a model was fitted, and not for new rows. */
export interface FittedRows {
  /** The indices of the rows that were used in the fit. A robust fit leaves out its outliers. */
  readonly rows: ReadonlySet<number>;
  readonly remoteness?: Remoteness;
  /** Cross-validated discriminant scores by row index. If present, they replace the in-sample scores. */
  readonly heldOut?: ReadonlyMap<number, readonly number[]>;
}

/**
 * Projects new rows onto the components of a fitted PCA model. The rows are standardised with the model's
 * means and scales, and the model is not changed.
 *
 * @param model The `model` returned by `pca`, or one read by `loadModel`.
 * @param data The new rows. They must have the model's columns in the same order, except that the constant
 * columns which the fit left out may all be omitted.
 * @param options How to treat missing values, and names and labels for the rows.
 * @returns The scores, Mahalanobis distances and reconstruction errors of the new rows, and their predicted
 * classes if the model was fitted with classes.
 * @throws A LatentError with the code `INVALID_INPUT` if the data is malformed or has the wrong number of
 * columns, or `INVALID_OPTION` if an option is bad or the model was fitted to a covariance matrix.
 * @example
 * ```js
 * import { applyPca, pca } from "latent-lsa/tables";
 *
 * const rows = [[2, 1], [1, 2], [-1, -2], [-2, -1]];
 * const { model } = await pca(rows, { dimensions: 1, scale: false });
 * const { scores, reconstruction } = applyPca(model, [[3, 1]]);
 *
 * console.log(scores); // about [[2.83]]
 * console.log(reconstruction.errors); // about [2], the squared distance from the first component
 * ```
 */
export function applyPca(
  model: PcaModel,
  data: TableData,
  options: AnalysisOptions & Omit<TableNames, "variables"> = {},
): PcaResult {
  checkOptions(options, { ...ANALYSIS_OPTIONS, ...NAME_OPTIONS });
  return projectDataset(model, datasetOfNewRows(model, data, options), options);
}

/**
 * Reconstructs rows from their component scores, which reverses the projection as far as k components can.
 *
 * @param model The PCA model that produced the scores.
 * @param scores The k scores of each row, as `pca` or `applyPca` returns them.
 * @returns One row for each row of scores, with all of the model's columns, in the data's original units.
 */
export function reconstructRows(model: PcaModel, scores: PcaResult["scores"]): number[][] {
  const rebuild = reconstructor(model);
  return scores.map((entries) => [...rebuild(entries)]);
}

export function reconstructor(model: PcaModel): (scores: readonly number[]) => Float64Array {
  const standardisation = standardisationOf(model);
  const axes = fromRows(model.axes);
  return (scores) => reconstructRow(toRawScores(model, fromRows([scores])).values, standardisation, axes);
}

/**
 * Applies a fitted model to a dataset of new rows. It also predicts their classes if the model has a
 * classifier, and finds their nearest fitted images if the model has a gallery.
 */
export function projectDataset(model: PcaModel, input: Dataset, options: AnalysisOptions): PcaResult {
  const { classifier, gallery, spectrum } = model;
  const describeShape = ({ image }: Pick<Dataset, "image">): string =>
    image ? `images of ${image.width} × ${image.height}` : "a table";
  if (describeShape(spectrum) !== describeShape(input))
    throw invalidInput(`The model takes ${describeShape(spectrum)}, not ${describeShape(input)}.`);
  const dataset = handleMissingValues(alignColumns(model, input), options, 1, { means: model.centre });
  const result = { ...describeModel(model, dataset, []), ...describeRows(model, dataset) };
  const used = Math.max(classifier?.weights[0].length ?? 0, gallery ? spectrum.k : 0);
  const scores = project(dataset.values, standardisationOf(model), leadingRows(fromRows(model.axes), used));
  return {
    ...result,
    predicted: classifier && predictLinear(classifier, scores).map((c) => classifier.classes[c]),
    matches:
      gallery &&
      result.rows.map((name, i) => {
        const own = row(scores, i);
        const negatedSquaredDistances = gallery.scores.map(
          (other) => -sum(other.map((score, c) => (score - own[c]) ** 2)),
        );
        const best = argmax(negatedSquaredDistances);
        return {
          row: name,
          match: gallery.rows[best],
          label: gallery.labels?.[best],
          distance: Math.sqrt(-negatedSquaredDistances[best]),
        };
      }),
  };
}

/** Builds the fields of a result that depend only on the model. The per-row fields are left empty. */
export function describeModel(
  model: PcaModel,
  dataset: Dataset | CompleteDataset,
  notes: readonly string[],
): PcaResult {
  const { k, eigenvalues, totalVariance } = model.spectrum;
  const analysed = analysedColumns(model);
  const proportion = eigenvalues.map((value) => value / totalVariance);
  const components = model.axes.slice(0, k).map((axis) => analysed.map((j) => axis[j]));
  const unrotated = analysed.map((_, j) =>
    components.map((component, c) => component[j] * Math.sqrt(eigenvalues[c])),
  );
  const { rotation } = model;
  const loadings = rotation ? toRows(multiply(fromRows(unrotated), fromRows(rotation.transform))) : unrotated;
  let reached = 0;
  return {
    variables: analysed.map((j) => model.variables[j]),
    ...model.spectrum,
    proportion,
    cumulative: proportion.map((share) => {
      reached += share;
      return Math.min(1, reached);
    }),
    components,
    loadings,
    rotation: rotation?.method ?? "none",
    rotated: rotation && {
      variance: rotation.variance,
      proportion: rotation.variance.map((variance) => variance / totalVariance),
      correlations: rotation.correlations,
    },
    structure: rotation ? structureOf(rotation.method, loadings, rotation.correlations) : null,
    rows: [],
    rowNumbers: [],
    scores: [],
    outliers: [],
    ...inputNotes(dataset, constantColumns(model), notes),
  };
}

/**
 * Computes the per-row fields of a result: scores, distances, outliers and reconstruction errors. `fitted` is
 * given if these are the rows on which the model was fitted, and omitted for new rows.
 */
export function describeRows(model: PcaModel, dataset: CompleteDataset, fitted?: FittedRows): RowFields {
  const { metric, fisher, spectrum } = model;
  if (!metric) throw invalidOption("A model of a covariance matrix has no means, so it cannot take rows.");
  const { values, rowNames, rowNumbers } = dataset;
  const standardisation = standardisationOf(model);
  const axes = fromRows(model.axes);
  const allScores = project(values, standardisation, axes);
  const scores = leadingColumns(allScores, spectrum.k);
  const distances = mahalanobisDistances(allScores, metric);
  const errors = squaredErrors(values, standardisation, leadingRows(axes, spectrum.k), scores);
  const cutoff = fitted && !spectrum.robust ? metric.cutoff : metric.newRowCutoff;
  const { remoteness, heldOut } = fitted ?? {};
  const ratioToCutoff = (i: number): number =>
    Math.max(distances[i] / cutoff, remoteness ? remoteness.distances[i] / remoteness.cutoff : 0);
  const isOutlier = (i: number): boolean =>
    fitted && spectrum.robust ? !fitted.rows.has(i) : ratioToCutoff(i) > 1;
  const analysed = analysedColumns(model);
  return {
    rows: rowNames,
    rowNumbers,
    labels: dataset.labels ?? dataset.classes,
    scores: toRows(toReportedScores(model, scores)),
    remoteness,
    mahalanobis: { space: metric.space, cutoff, distances },
    outliers: range(values.rows)
      .filter(isOutlier)
      .map((index) => ({ row: rowNames[index], index, distance: distances[index] }))
      .sort((a, b) => ratioToCutoff(b.index) - ratioToCutoff(a.index)),
    reconstruction: { errors, total: sum(errors) },
    discriminant: fisher && {
      axes: toRows(multiply(fromRows(fisher.axes), axes)).map((axis) =>
        analysed.map((j) => axis[j] / model.scale[j]),
      ),
      proportion: fisher.proportion,
      scores: toRows(
        rowProducts(leadingColumns(allScores, fisher.axes[0].length), fromRows(fisher.axes)),
      ).map((entries, i) => heldOut?.get(i) ?? entries),
      crossValidated: heldOut !== undefined,
    },
  };
}

/**
 * Returns the result for the first two components, so that a biplot can be drawn when the model retains only
 * one. Returns undefined if the model retains more, or if there is no second component.
 */
export function resultForBiplot(
  model: PcaModel,
  dataset: Dataset,
  options: AnalysisOptions,
): PcaResult | undefined {
  if (model.spectrum.k > 1 || model.axes.length < 2 || !(model.spectrum.eigenvalues[1] > 0)) return undefined;
  const plane = { ...model, spectrum: { ...model.spectrum, k: 2 }, gallery: undefined };
  return model.metric ? projectDataset(plane, dataset, options) : describeModel(plane, dataset, []);
}
