import { invalidOption } from "../../errors.js";
import { fromRows, toRows } from "../../linalg/matrix/dense.js";
import { DEFAULT_SEED } from "../../linalg/svd/options.js";
import { mention } from "../../mentions.js";
import { checkOptions, oneOf, rejectOptions } from "../../options.js";
import { covarianceOf } from "../covariance.js";
import type { Dataset } from "../input/dataset.js";
import {
  type ColumnChoice,
  handleMissingValues,
  type CompleteDataset,
  datasetToFit,
  PAIRWISE_ADVICE,
  type TableData,
  type TableNames,
} from "../input/prepare.js";
import { DEFAULT_RULE, NAME_OPTIONS, PCA_OPTIONS, ROTATIONS } from "../options.js";
import { axesOfCovariance, type AxesOptions, type PrincipalAxes } from "../stats/axes.js";
import { axesForRule, checkRule, type Choice, chooseComponentCount, type Rule } from "../stats/choose.js";
import { leadingRows, range, selectRows, sum } from "../stats/data.js";
import { mahalanobisMetric, type Metric } from "../stats/gaussian.js";
import { columnMoments } from "../stats/moments.js";
import { pairwiseMoments } from "../stats/pairwise.js";
import { project } from "../stats/projection.js";
import { type Remoteness, remoteness } from "../stats/remoteness.js";
import { inlierRows, inlierRowsByClass } from "../stats/robust.js";
import { knownClasses, learnClasses, MAX_CLASSIFIER_COMPONENTS } from "./classes.js";
import { describeModel, describeRows } from "./result.js";
import { rotateComponents } from "./rotation.js";
import type { PcaModel, PcaResult, PcaSettings } from "./types.js";

/** The options of `pca`. */
export interface PcaOptions extends PcaSettings, TableNames, ColumnChoice {
  /**
   * The class of each row, or "" where it is unknown. If classes are given, the result includes a
   * cross-validated `classification`.
   */
  readonly classes?: readonly string[];
}

/** The value that `pca` returns: the result of the analysis, together with the fitted model. */
export type Pca = PcaResult & {
  /** The fitted model, for `applyPca`, `reconstructRows` and `saveModel`. */
  readonly model: PcaModel;
};

type Settings = PcaSettings & AxesOptions;

/** The principal axes of a dataset, with the number of components to retain and the outlier measures. */
interface Fitted {
  readonly fit: PrincipalAxes;
  readonly choice: Choice;
  readonly metric: Metric;
  /** The indices of the rows that were used in the fit. A robust fit leaves out its outliers. */
  readonly rows: readonly number[];
  readonly remoteness?: Remoteness;
  readonly notes: readonly string[];
}

/** The minimum number of axes to compute. A biplot needs two, even if only one component is retained. */
const MIN_AXES = 2;

/**
 * Fits a principal component analysis (PCA) to data in memory. By default, it scales the variables to unit
 * variance, drops rows with missing values, and retains enough components to explain 90% of the variance.
 *
 * @param data One row for each observation or, with `matrix: true`, a covariance or correlation matrix.
 * @param options The settings of the analysis, and names for the rows and columns.
 * @returns The eigenvalues, loadings, scores and outliers, and a `model` for `applyPca` or `saveModel`.
 * @throws A LatentError with the code `INVALID_OPTION` or `UNKNOWN_FIELD` for a bad option or column name;
 * `INVALID_INPUT` if the data is malformed, constant or has too few rows; `AMBIGUOUS_INPUT` if a value such
 * as 99 looks like an undeclared missing-value code; `LIMIT_EXCEEDED` if the problem is too large; or
 * `NOT_CONVERGED` if the solver or the rotation fails.
 * @example
 * ```js
 * import { pca } from "latent-lsa/tables";
 *
 * const rows = [[2, 1], [1, 2], [-1, -2], [-2, -1]];
 * const result = await pca(rows, { variables: ["x", "y"], scale: false });
 *
 * console.log(result.k); // 1, because one component explains 90% of the variance
 * console.log(result.eigenvalues); // about [6, 0.67]
 * console.log(result.components); // about [[0.71, 0.71]]
 * console.log(result.scores); // about [[2.12], [2.12], [-2.12], [-2.12]]
 * ```
 */
export async function pca(data: TableData, options: PcaOptions = {}): Promise<Pca> {
  checkOptions(options, { ...PCA_OPTIONS, ...NAME_OPTIONS });
  if (!options.classes && !options.labels)
    rejectOptions(options, ["discriminant"], `needs ${mention("classes")}`);
  return fitPca(datasetToFit(data, options), options);
}

export async function fitPca(input: Dataset, options: PcaSettings & ColumnChoice): Promise<Pca> {
  const isRotated = oneOf("rotate", options.rotate ?? "none", ROTATIONS) !== "none";
  // With a rotation, the default rule is parallel analysis. Retaining a share of the variance would keep
  // noise components, and the rotation would mix them into the real ones.
  const rule = checkRule(options.dimensions ?? (isRotated ? "parallel" : DEFAULT_RULE));
  const settings = { ...options, scale: options.scale ?? !input.image, seed: options.seed ?? DEFAULT_SEED };
  if (options.matrix) {
    rejectOptions(
      options,
      ["robust", "whiten", "discriminant"],
      "needs rows of data, not a covariance matrix",
    );
    const { covariance, variables, observations } = covarianceOf(input, options);
    const fit = axesOfCovariance(covariance, observations, settings.scale);
    const choice = await chooseComponentCount(fit, rule, settings);
    const model = modelOf(fit, choice, { ...input, variables }, settings);
    return { ...describeModel(model, { ...input, setAside: [] }, choiceNotes(rule, choice)), model };
  }
  rejectOptions(options, ["observations"], `goes with ${mention("matrix")}`);
  const classes = input.classes ?? (options.discriminant ? input.labels : undefined);
  if (options.discriminant && !classes)
    throw invalidOption(`${mention("discriminant")} needs classes. Add ${mention("classify: COLUMN")}.`);
  const needsCompleteRows = options.robust === true || classes !== undefined;
  if (needsCompleteRows && options.missing === "pairwise") {
    throw invalidOption(
      `${mention('missing: "pairwise"')} does not go with ${mention(options.robust ? "robust" : "classify")}, which needs whole rows. Use drop or mean.`,
    );
  }
  const dataset = handleMissingValues({ ...input, classes }, options, 2, {
    advice: needsCompleteRows ? undefined : PAIRWISE_ADVICE,
  });
  const known = dataset.classes && knownClasses(dataset.classes);
  const tunesComponents = known !== undefined && options.dimensions === undefined;
  const fitted = dataset.unimputed
    ? await fitPairwise(dataset, rule, settings)
    : await fitRows(dataset, rule, tunesComponents ? MAX_CLASSIFIER_COMPONENTS : MIN_AXES, settings);
  const { fit, choice, metric } = fitted;
  const rows = new Set(fitted.rows);
  const notes = [...choiceNotes(rule, choice), ...fitted.notes];
  const unknown = known ? dataset.values.rows - known.rows.length : 0;
  if (unknown > 0) notes.push(`${unknown} rows have no class, and were not classified.`);

  const plan = {
    components: tunesComponents ? MAX_CLASSIFIER_COMPONENTS : choice.k,
    choose: tunesComponents,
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

/**
 * Fits the principal axes to complete rows, computing at least `minAxes` of them if the rank allows. A robust
 * fit finds the outliers and then fits again without them.
 */
async function fitRows(
  { values, classes }: Dataset,
  rule: Rule,
  minAxes: number,
  settings: Settings,
): Promise<Fitted> {
  let rows = range(values.rows);
  const fitOfAllRows = await axesForRule(values, rule, minAxes, settings);
  let fit = fitOfAllRows;
  let choice = await chooseComponentCount(fitOfAllRows, rule, settings);
  if (settings.robust) {
    rows = classes
      ? await inlierRowsByClass(values, classes, choice.k, settings)
      : await inlierRows(values, fitOfAllRows, choice.k, settings);
  }
  if (rows.length < values.rows) {
    fit = await axesForRule(selectRows(values, rows), rule, minAxes, settings);
    choice = await chooseComponentCount(fit, rule, settings);
  }
  const metric = mahalanobisMetric(fit, rows.length, choice.k);
  const isWide = metric.space === "retained" && !(settings.robust && classes);
  const manyOutliersNote = `The robust fit left out ${values.rows - rows.length} of ${values.rows} rows. So many suggests separate groups or skewed columns.`;
  return {
    fit,
    choice,
    metric,
    rows,
    remoteness: isWide ? await remoteness(values, fitOfAllRows, settings) : undefined,
    notes: rows.length < 0.75 * values.rows ? [manyOutliersNote] : [],
  };
}

/** Fits the principal axes to a covariance matrix that is estimated by pairwise deletion. */
async function fitPairwise(
  { unimputed, values, variables }: CompleteDataset,
  rule: Rule,
  settings: Settings,
): Promise<Fitted> {
  const { means, covariance, scaledCorrelations, effectiveSampleSize, note } = await pairwiseMoments(
    unimputed!,
    variables,
    settings,
  );
  const matrix = settings.scale ? scaledCorrelations : covariance;
  const fit = { ...axesOfCovariance(matrix, values.rows, settings.scale, true), centre: means };
  const choice = await chooseComponentCount({ ...fit, observations: effectiveSampleSize }, rule, settings);
  // Mahalanobis distances are computed for rows whose missing values are filled with means. Their variance
  // along a minor component differs from its eigenvalue, so the metric uses the variances of their scores.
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
  const axesUsed = [metric?.variances, classifier?.weights[0], fisher?.axes[0]].map(
    (entries) => entries?.length ?? 0,
  );
  // As in R's prcomp, a complete spectrum has min(n, p) eigenvalues, including any zeros.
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
    axes: toRows(leadingRows(fit.axes, Math.min(fit.axes.rows, Math.max(k, MIN_AXES, ...axesUsed)))),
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
