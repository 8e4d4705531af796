import { invalidInput, invalidOption } from "../../errors.js";
import { fromRows, leadingColumns, multiply, row, toRows } from "../../linalg/matrix/dense.js";
import { checkOptions } from "../../options.js";
import type { Dataset } from "../../sources/numeric/dataset.js";
import {
  type AnalysisOptions,
  complete,
  type CompleteDataset,
  datasetOf,
  type TableData,
  type TableNames,
} from "../input.js";
import { alignColumns, analysedColumns, constantColumns, inputNotes, standardisationOf } from "../model.js";
import { ANALYSIS_OPTIONS, NAME_OPTIONS } from "../options.js";
import { argmax, leadingRows, range, rowProducts, sum } from "../stats/data.js";
import { predictLinear } from "../stats/discrimination.js";
import { mahalanobisDistances } from "../stats/gaussian.js";
import { project, restore, squaredErrors } from "../stats/projection.js";
import type { PcaModel, PcaResult } from "./types.js";

type RowFields = Pick<
  PcaResult,
  "rows" | "labels" | "scores" | "mahalanobis" | "outliers" | "reconstruction" | "discriminant"
>;

/** Scores, distances and errors of new rows, which have the model's columns in its order. */
export function applyPca(
  model: PcaModel,
  data: TableData,
  options: AnalysisOptions & Omit<TableNames, "variables"> = {},
): PcaResult {
  checkOptions(options, { ...ANALYSIS_OPTIONS, ...NAME_OPTIONS });
  return projectDataset(model, datasetOf(data, options), options);
}

/** The rows that these scores stand for, in the data's own units. */
export function reconstructRows(model: PcaModel, scores: PcaResult["scores"]): number[][] {
  const rebuild = reconstructor(model);
  return scores.map((entries) => [...rebuild(entries)]);
}

export function reconstructor(model: PcaModel): (scores: readonly number[]) => Float64Array {
  const [standardisation, axes, units] = [standardisationOf(model), fromRows(model.axes), scoreUnits(model)];
  const plain = (scores: readonly number[]): number[] => units.map((unit, c) => scores[c] * unit);
  return (scores) => restore(plain(scores), standardisation, axes);
}

export function projectDataset(model: PcaModel, input: Dataset, options: AnalysisOptions): PcaResult {
  const { classifier, gallery, spectrum } = model;
  const size = ({ image }: Pick<Dataset, "image">): string =>
    image ? `images of ${image.width} × ${image.height}` : "a table";
  if (size(spectrum) !== size(input))
    throw invalidInput(`The model takes ${size(spectrum)}, not ${size(input)}.`);
  const dataset = complete(alignColumns(model, input), options, 1, model.centre);
  const result = { ...describeModel(model, dataset, []), ...describeRows(model, dataset) };
  const units = scoreUnits(model);
  const scores = fromRows(result.scores.map((entries) => entries.map((score, c) => score * units[c])));
  return {
    ...result,
    predicted: classifier && predictLinear(classifier, scores).map((c) => classifier.classes[c]),
    matches:
      gallery &&
      result.rows.map((name, i) => {
        const own = row(scores, i);
        const nearness = gallery.scores.map((other) => -sum(other.map((score, c) => (score - own[c]) ** 2)));
        const best = argmax(nearness);
        return {
          row: name,
          match: gallery.rows[best],
          label: gallery.labels?.[best],
          distance: Math.sqrt(-nearness[best]),
        };
      }),
  };
}

/** The part of a result that needs no rows. */
export function describeModel(
  model: PcaModel,
  dataset: Dataset | CompleteDataset,
  notes: readonly string[],
): PcaResult {
  const { k, eigenvalues, totalVariance } = model.spectrum;
  const analysed = analysedColumns(model);
  const proportion = eigenvalues.map((value) => value / totalVariance);
  const components = model.axes.slice(0, k).map((axis) => analysed.map((j) => axis[j]));
  let reached = 0;
  return {
    variables: analysed.map((j) => model.variables[j]),
    ...model.spectrum,
    proportion,
    cumulative: proportion.map((share) => Math.min(1, (reached += share))),
    components,
    loadings: analysed.map((_, j) =>
      components.map((component, c) => component[j] * Math.sqrt(eigenvalues[c])),
    ),
    rows: [],
    scores: [],
    outliers: [],
    ...inputNotes(dataset, constantColumns(model), notes),
  };
}

/** `fitted` holds the rows that took part in the fit, and is absent for new rows. */
export function describeRows(
  model: PcaModel,
  dataset: CompleteDataset,
  fitted?: ReadonlySet<number>,
): RowFields {
  const { metric, fisher, spectrum } = model;
  if (!metric) throw invalidOption("A model of a covariance matrix has no means, so it cannot take rows.");
  const { values, rowNames } = dataset;
  const [standardisation, axes, units] = [standardisationOf(model), fromRows(model.axes), scoreUnits(model)];
  const allScores = project(values, standardisation, axes);
  const scores = leadingColumns(allScores, spectrum.k);
  const distances = mahalanobisDistances(allScores, metric);
  const errors = squaredErrors(values, standardisation, leadingRows(axes, spectrum.k), scores);
  const cutoff = fitted && !spectrum.robust ? metric.cutoff : metric.newRowCutoff;
  const isOutlier = (i: number): boolean =>
    fitted && spectrum.robust ? !fitted.has(i) : distances[i] > cutoff;
  const analysed = analysedColumns(model);
  return {
    rows: rowNames,
    labels: dataset.labels ?? dataset.classes,
    scores: toRows(scores).map((entries) => entries.map((score, c) => score / units[c])),
    mahalanobis: { space: metric.space, cutoff, distances },
    outliers: range(values.rows)
      .filter(isOutlier)
      .map((index) => ({ row: rowNames[index], index, distance: distances[index] }))
      .sort((a, b) => b.distance - a.distance),
    reconstruction: { errors, total: sum(errors) },
    discriminant: fisher && {
      axes: toRows(multiply(fromRows(fisher.axes), axes)).map((axis) =>
        analysed.map((j) => axis[j] / model.scale[j]),
      ),
      proportion: fisher.proportion,
      scores: toRows(rowProducts(allScores, fromRows(fisher.axes))),
    },
  };
}

/** What a plain score is divided by. */
function scoreUnits({ spectrum: { k, eigenvalues, whitened } }: PcaModel): number[] {
  return eigenvalues.slice(0, k).map((value) => (whitened ? Math.sqrt(value) : 1));
}
