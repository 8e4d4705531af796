import { invalidInput, invalidOption } from "../../errors.js";
import { fromRows, leadingColumns, multiply, row, toRows } from "../../linalg/matrix/dense.js";
import { checkOptions } from "../../options.js";
import { structureOf } from "../factors/rotations.js";
import type { Dataset } from "../input/dataset.js";
import {
  type AnalysisOptions,
  complete,
  type CompleteDataset,
  type TableData,
  type TableNames,
} from "../input/prepare.js";
import {
  alignColumns,
  analysedColumns,
  constantColumns,
  inputNotes,
  newRows,
  standardisationOf,
} from "../model.js";
import { ANALYSIS_OPTIONS, NAME_OPTIONS } from "../options.js";
import { argmax, leadingRows, range, rowProducts, sum } from "../stats/data.js";
import { predictLinear } from "../stats/discrimination.js";
import { mahalanobisDistances } from "../stats/gaussian.js";
import { project, restore, squaredErrors } from "../stats/projection.js";
import type { Remoteness } from "../stats/remoteness.js";
import { plainScores, shownScores } from "./rotation.js";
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

/** What a fit knows of its own rows. */
export interface FittedRows {
  /** Those that took part in it. */
  readonly rows: ReadonlySet<number>;
  readonly remoteness?: Remoteness;
  /** Fisher's scores by row, where they take the place of the fitted ones. */
  readonly heldOut?: ReadonlyMap<number, readonly number[]>;
}

/** Scores, distances and errors of new rows, which have the model's columns in its order. */
export function applyPca(
  model: PcaModel,
  data: TableData,
  options: AnalysisOptions & Omit<TableNames, "variables"> = {},
): PcaResult {
  checkOptions(options, { ...ANALYSIS_OPTIONS, ...NAME_OPTIONS });
  return projectDataset(model, newRows(model, data, options), options);
}

/** The rows that these scores stand for, in the data's own units. */
export function reconstructRows(model: PcaModel, scores: PcaResult["scores"]): number[][] {
  const rebuild = reconstructor(model);
  return scores.map((entries) => [...rebuild(entries)]);
}

export function reconstructor(model: PcaModel): (scores: readonly number[]) => Float64Array {
  const standardisation = standardisationOf(model);
  const axes = fromRows(model.axes);
  return (scores) => restore(plainScores(model, fromRows([scores])).values, standardisation, axes);
}

export function projectDataset(model: PcaModel, input: Dataset, options: AnalysisOptions): PcaResult {
  const { classifier, gallery, spectrum } = model;
  const size = ({ image }: Pick<Dataset, "image">): string =>
    image ? `images of ${image.width} × ${image.height}` : "a table";
  if (size(spectrum) !== size(input))
    throw invalidInput(`The model takes ${size(spectrum)}, not ${size(input)}.`);
  const dataset = complete(alignColumns(model, input), options, 1, { means: model.centre });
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
  const plain = analysed.map((_, j) =>
    components.map((component, c) => component[j] * Math.sqrt(eigenvalues[c])),
  );
  const { rotation } = model;
  const loadings = rotation ? toRows(multiply(fromRows(plain), fromRows(rotation.transform))) : plain;
  let reached = 0;
  return {
    variables: analysed.map((j) => model.variables[j]),
    ...model.spectrum,
    proportion,
    cumulative: proportion.map((share) => Math.min(1, (reached += share))),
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

/** `fitted` is absent for new rows. */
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
  const excess = (i: number): number =>
    Math.max(distances[i] / cutoff, remoteness ? remoteness.distances[i] / remoteness.cutoff : 0);
  const isOutlier = (i: number): boolean => (fitted && spectrum.robust ? !fitted.rows.has(i) : excess(i) > 1);
  const analysed = analysedColumns(model);
  return {
    rows: rowNames,
    rowNumbers,
    labels: dataset.labels ?? dataset.classes,
    scores: toRows(shownScores(model, scores)),
    remoteness,
    mahalanobis: { space: metric.space, cutoff, distances },
    outliers: range(values.rows)
      .filter(isOutlier)
      .map((index) => ({ row: rowNames[index], index, distance: distances[index] }))
      .sort((a, b) => excess(b.index) - excess(a.index)),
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

/** The result on the first two components, for a biplot. The model may keep only one. */
export function firstPlane(
  model: PcaModel,
  dataset: Dataset,
  options: AnalysisOptions,
): PcaResult | undefined {
  if (model.spectrum.k > 1 || model.axes.length < 2 || !(model.spectrum.eigenvalues[1] > 0)) return undefined;
  const plane = { ...model, spectrum: { ...model.spectrum, k: 2 }, gallery: undefined };
  return model.metric ? projectDataset(plane, dataset, options) : describeModel(plane, dataset, []);
}
