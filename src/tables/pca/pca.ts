import { invalidOption } from "../../errors.js";
import { fromRows, toRows } from "../../linalg/matrix/dense.js";
import { DEFAULT_SEED } from "../../linalg/svd/options.js";
import { mention } from "../../mentions.js";
import { checkOptions, oneOf, refuse } from "../../options.js";
import { covarianceOf } from "../covariance.js";
import type { Dataset } from "../input/dataset.js";
import {
  type ColumnChoice,
  complete,
  type CompleteDataset,
  datasetToFit,
  PAIRWISE_ADVICE,
  type TableData,
  type TableNames,
} from "../input/prepare.js";
import { DEFAULT_RULE, NAME_OPTIONS, PCA_OPTIONS, ROTATIONS } from "../options.js";
import { axesOfCovariance, type AxesOptions, type PrincipalAxes } from "../stats/axes.js";
import { axesForRule, checkRule, type Choice, choose, type Rule } from "../stats/choose.js";
import { leadingRows, range, selectRows, sum } from "../stats/data.js";
import { mahalanobisMetric, type Metric } from "../stats/gaussian.js";
import { columnMoments } from "../stats/moments.js";
import { pairwiseMoments } from "../stats/pairwise.js";
import { project } from "../stats/projection.js";
import { type Remoteness, remoteness } from "../stats/remoteness.js";
import { robustRows, robustRowsByClass } from "../stats/robust.js";
import { knownClasses, learnClasses, MAX_CHOSEN } from "./classes.js";
import { describeModel, describeRows } from "./result.js";
import { rotateComponents } from "./rotation.js";
import type { PcaModel, PcaResult, PcaSettings } from "./types.js";

export interface PcaOptions extends PcaSettings, TableNames, ColumnChoice {
  /** A class for each row, or "" where it is unknown. Adds cross-validated classification. */
  readonly classes?: readonly string[];
}

export type Pca = PcaResult & { readonly model: PcaModel };

type Settings = PcaSettings & AxesOptions;

/** The components of some rows, and how many are kept. */
interface Fitted {
  readonly fit: PrincipalAxes;
  readonly choice: Choice;
  readonly metric: Metric;
  readonly rows: readonly number[];
  readonly remoteness?: Remoteness;
  readonly notes: readonly string[];
}

/** A biplot needs two axes, however few are kept. */
const LEAST_AXES = 2;

/** Principal component analysis of rows of numbers, or of a covariance matrix with `matrix: true`. */
export async function pca(data: TableData, options: PcaOptions = {}): Promise<Pca> {
  checkOptions(options, { ...PCA_OPTIONS, ...NAME_OPTIONS });
  if (!options.classes && !options.labels) refuse(options, ["discriminant"], `needs ${mention("classes")}`);
  return fitPca(datasetToFit(data, options), options);
}

export async function fitPca(input: Dataset, options: PcaSettings & ColumnChoice): Promise<Pca> {
  const isRotated = oneOf("rotate", options.rotate ?? "none", ROTATIONS) !== "none";
  // A share of the variance keeps components that are noise, and a rotation would mix those into the rest.
  const rule = checkRule(options.dimensions ?? (isRotated ? "parallel" : DEFAULT_RULE));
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
  const needsWholeRows = options.robust === true || classes !== undefined;
  if (needsWholeRows && options.missing === "pairwise") {
    throw invalidOption(
      `${mention('missing: "pairwise"')} does not go with ${mention(options.robust ? "robust" : "classify")}, which needs whole rows. Use drop or mean.`,
    );
  }
  const dataset = complete({ ...input, classes }, options, 2, {
    advice: needsWholeRows ? undefined : PAIRWISE_ADVICE,
  });
  const known = dataset.classes && knownClasses(dataset.classes);
  const isChosen = known !== undefined && options.dimensions === undefined;
  const fitted = dataset.gappy
    ? await fitPairwise(dataset, rule, settings)
    : await fitRows(dataset, rule, isChosen ? MAX_CHOSEN : LEAST_AXES, settings);
  const { fit, choice, metric } = fitted;
  const rows = new Set(fitted.rows);
  const notes = [...choiceNotes(rule, choice), ...fitted.notes];
  const unknown = known ? dataset.values.rows - known.rows.length : 0;
  if (unknown > 0) notes.push(`${unknown} rows have no class, and were not classified.`);

  const plan = {
    components: isChosen ? MAX_CHOSEN : choice.k,
    choose: isChosen,
    fisherComponents: options.discriminant && metric.space === "full" ? metric.variances.length : undefined,
  };
  const { classification, heldOut, ...learnt } = known
    ? await learnClasses(fit, dataset.values, known, rows, plan, settings)
    : {};
  let model = modelOf(fit, choice, dataset, settings, { metric, ...learnt });
  if (dataset.image) {
    const scores = toRows(project(dataset.values, fit, fromRows(model.axes.slice(0, choice.k))));
    model = { ...model, gallery: { rows: dataset.rowNames, labels: dataset.labels, scores } };
  }
  return {
    ...describeModel(model, dataset, notes),
    ...describeRows(model, dataset, { rows, remoteness: fitted.remoteness, heldOut }),
    classification,
    model,
  };
}

async function fitRows(
  { values, classes }: Dataset,
  rule: Rule,
  least: number,
  settings: Settings,
): Promise<Fitted> {
  let rows = range(values.rows);
  const whole = await axesForRule(values, rule, least, settings);
  let fit = whole;
  let choice = await choose(whole, rule, settings);
  if (settings.robust) {
    rows = classes
      ? await robustRowsByClass(values, classes, choice.k, settings)
      : await robustRows(values, whole, choice.k, settings);
  }
  if (rows.length < values.rows) {
    fit = await axesForRule(selectRows(values, rows), rule, least, settings);
    choice = await choose(fit, rule, settings);
  }
  const metric = mahalanobisMetric(fit, rows.length, choice.k);
  const isWide = metric.space === "retained" && !(settings.robust && classes);
  const many = `The robust fit left out ${values.rows - rows.length} of ${values.rows} rows. So many suggests separate groups or skewed columns.`;
  return {
    fit,
    choice,
    metric,
    rows,
    remoteness: isWide ? await remoteness(values, whole, settings) : undefined,
    notes: rows.length < 0.75 * values.rows ? [many] : [],
  };
}

async function fitPairwise(
  { gappy, values, variables }: CompleteDataset,
  rule: Rule,
  settings: Settings,
): Promise<Fitted> {
  const { means, covariance, scaledCorrelations, usualRows, note } = await pairwiseMoments(
    gappy!,
    variables,
    settings,
  );
  const matrix = settings.scale ? scaledCorrelations : covariance;
  const fit = { ...axesOfCovariance(matrix, values.rows, settings.scale, true), centre: means };
  const choice = await choose({ ...fit, observations: usualRows }, rule, settings);
  // Distances are those of the filled rows, whose variance along a small component is not its eigenvalue.
  const { variances } = columnMoments(project(values, fit, fit.axes));
  const metric = mahalanobisMetric({ ...fit, eigenvalues: [...variances] }, values.rows, choice.k);
  return { fit, choice, metric, rows: range(values.rows), notes: [note] };
}

function modelOf(
  fit: PrincipalAxes,
  choice: Choice,
  { variables, image, coding }: Dataset,
  settings: Settings,
  parts: Pick<PcaModel, "metric" | "classifier" | "fisher"> = {},
): PcaModel {
  const { k, picks, share, parallel } = choice;
  const { metric, classifier, fisher } = parts;
  const rotation = rotateComponents(fit, k, settings.rotate ?? "none");
  const used = [metric?.variances, classifier?.weights[0], fisher?.axes[0]].map(
    (entries) => entries?.length ?? 0,
  );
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
      whitened: settings.whiten === true || rotation !== undefined,
      robust: settings.robust ?? false,
      eigenvalues: range(length).map((c) => fit.eigenvalues[c] ?? 0),
      complete: fit.complete,
      totalVariance: sum(fit.variances),
      rules: { share, ...picks },
      noise: parallel?.thresholds,
      borderline: parallel?.borderline ?? undefined,
      image,
    },
    variables,
    centre: [...fit.centre],
    scale: [...fit.scale],
    coding,
    axes: toRows(leadingRows(fit.axes, Math.min(fit.axes.rows, Math.max(k, LEAST_AXES, ...used)))),
    rotation,
    ...parts,
  };
}

function choiceNotes(rule: Rule, { k, picks }: Choice): string[] {
  if (typeof rule === "number" && k < rule)
    return [`The data has rank ${k}, so k is lowered from ${rule} to ${k}.`];
  if ((rule === "kaiser" || rule === "parallel") && picks[rule] === 0)
    return [`The rule ${rule} keeps no component. One is shown.`];
  return [];
}
