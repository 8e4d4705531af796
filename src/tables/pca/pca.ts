import { invalidOption } from "../../errors.js";
import { fromRows, toRows } from "../../linalg/matrix/dense.js";
import { DEFAULT_SEED } from "../../linalg/svd/options.js";
import { mention } from "../../mentions.js";
import { checkOptions, refuse } from "../../options.js";
import type { Dataset } from "../../sources/numeric/dataset.js";
import { covarianceOf } from "../covariance.js";
import {
  type ColumnChoice,
  complete,
  datasetOf,
  type TableData,
  type TableNames,
  withChosenColumns,
} from "../input.js";
import { DEFAULT_RULE, NAME_OPTIONS, PCA_OPTIONS } from "../options.js";
import { axesOfCovariance, type AxesOptions, type PrincipalAxes } from "../stats/axes.js";
import { axesForRule, checkRule, type Choice, choose, type Rule } from "../stats/choose.js";
import { leadingRows, range, selectRows, sum } from "../stats/data.js";
import { mahalanobisMetric, type Metric } from "../stats/gaussian.js";
import { project } from "../stats/projection.js";
import { robustRows } from "../stats/robust.js";
import { knownClasses, learnClasses } from "./classes.js";
import { describeModel, describeRows } from "./result.js";
import type { PcaModel, PcaResult, PcaSettings } from "./types.js";

export interface PcaOptions extends PcaSettings, TableNames, ColumnChoice {
  /** A class for each row, or "" where it is unknown. Adds cross-validated classification. */
  readonly classes?: readonly string[];
}

export type Pca = PcaResult & { readonly model: PcaModel };

/** Principal component analysis of rows of numbers, or of a covariance matrix with `matrix: true`. */
export async function pca(data: TableData, options: PcaOptions = {}): Promise<Pca> {
  checkOptions(options, { ...PCA_OPTIONS, ...NAME_OPTIONS });
  if (!options.classes && !options.labels) refuse(options, ["discriminant"], `needs ${mention("classes")}`);
  return fitPca(withChosenColumns(datasetOf(data, options), options), options);
}

export async function fitPca(input: Dataset, options: PcaSettings & ColumnChoice): Promise<Pca> {
  const rule = checkRule(options.dimensions ?? DEFAULT_RULE);
  const settings = { ...options, scale: options.scale ?? !input.image, seed: options.seed ?? DEFAULT_SEED };
  if (options.matrix) {
    refuse(options, ["robust", "whiten", "discriminant"], "needs rows of data, not a covariance matrix");
    const { covariance, variables, observations } = covarianceOf(input, options);
    const fit = axesOfCovariance(covariance, observations, settings.scale);
    const choice = await choose(fit, rule, settings);
    const model = modelOf(fit, choice, { ...input, variables }, settings);
    return { ...describeModel(model, { ...input, setAside: [] }, choiceNotes(rule, choice)), model };
  }
  refuse(options, ["observations"], `goes with ${mention("matrix")}`);
  const classes = input.classes ?? (options.discriminant ? input.labels : undefined);
  if (options.discriminant && !classes)
    throw invalidOption(`${mention("discriminant")} needs classes. Add ${mention("classify: COLUMN")}.`);
  const dataset = complete({ ...input, classes }, options, 2);
  const { values } = dataset;
  let rows = range(values.rows);
  if (dataset.classes) knownClasses(dataset.classes, rows);

  let fit = await axesForRule(values, rule, settings);
  let choice = await choose(fit, rule, settings);
  if (options.robust) rows = await robustRows(values, fit, choice.k, settings);
  if (rows.length < values.rows) {
    fit = await axesForRule(selectRows(values, rows), rule, settings);
    choice = await choose(fit, rule, settings);
  }
  let model = modelOf(fit, choice, dataset, settings, mahalanobisMetric(fit, rows.length, choice.k));
  const notes = choiceNotes(rule, choice);
  if (rows.length < 0.75 * values.rows) {
    notes.push(
      `The robust fit left out ${values.rows - rows.length} of ${values.rows} rows. So many suggests separate groups or skewed columns.`,
    );
  }

  const known = dataset.classes && knownClasses(dataset.classes, rows);
  if (known && known.rows.length < rows.length)
    notes.push(`${rows.length - known.rows.length} rows have no class, and were not classified.`);
  const { classification, ...learnt } = known ? await learnClasses(model, values, known, settings) : {};
  model = { ...model, ...learnt };
  if (dataset.image) {
    const scores = toRows(project(values, fit, fromRows(model.axes.slice(0, choice.k))));
    model = { ...model, gallery: { rows: dataset.rowNames, labels: dataset.labels, scores } };
  }
  return {
    ...describeModel(model, dataset, notes),
    ...describeRows(model, dataset, new Set(rows)),
    classification,
    model,
  };
}

function modelOf(
  fit: PrincipalAxes,
  choice: Choice,
  { variables, image }: Dataset,
  settings: PcaSettings & AxesOptions,
  metric?: Metric,
): PcaModel {
  const { k, picks, share, parallel } = choice;
  // As in R's prcomp, a whole spectrum has min(n, p) values, zeros included.
  const length = fit.complete
    ? Math.min(fit.variances.length, (metric && fit.observations) ?? Infinity)
    : fit.eigenvalues.length;
  return {
    kind: "pca",
    version: 1,
    spectrum: {
      observations: fit.observations,
      k,
      scaled: settings.scale,
      whitened: settings.whiten ?? false,
      robust: settings.robust ?? false,
      eigenvalues: range(length).map((c) => fit.eigenvalues[c] ?? 0),
      complete: fit.complete,
      totalVariance: sum(fit.variances),
      rules: { share, ...picks },
      noise: parallel?.thresholds,
      image,
    },
    variables,
    centre: [...fit.centre],
    scale: [...fit.scale],
    axes: toRows(leadingRows(fit.axes, metric?.variances.length ?? k)),
    metric,
  };
}

function choiceNotes(rule: Rule, { k, picks }: Choice): string[] {
  if (typeof rule === "number" && k < rule)
    return [`The data has rank ${k}, so k is lowered from ${rule} to ${k}.`];
  if ((rule === "kaiser" || rule === "parallel") && picks[rule] === 0)
    return [`The rule ${rule} keeps no component. One is shown.`];
  return [];
}
