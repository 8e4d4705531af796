import { invalidInput } from "../../errors.js";
import {
  type DenseMatrix,
  fromRows,
  leadingColumns,
  multiply,
  row,
  toRows,
} from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import { parseNumeral } from "../../text/numbers.js";
import type { AxesOptions, PrincipalAxes } from "../stats/axes.js";
import { eachClassifier } from "../stats/classifiers.js";
import { crossValidate, learn, type Plan } from "../stats/cross-validation.js";
import { argmax, at, type Data, leadingRows, range, rowProducts, selectRows, sum } from "../stats/data.js";
import { fitClassGaussians, linearRule } from "../stats/discrimination.js";
import { median } from "../stats/distributions.js";
import { columnMoments } from "../stats/moments.js";
import { project } from "../stats/projection.js";
import type { PcaModel, PcaResult } from "./types.js";

const MAX_CLASSES = 1000;
/** The maximum number of leading components that a classifier considers when it chooses how many to use. */
export const MAX_CLASSIFIER_COMPONENTS = 100;
/**
 * The tolerance for overfitting in discriminant scores. If an axis's between-class share of variance is
 * higher in sample than under cross-validation by more than this, the cross-validated scores are reported.
 */
const MAX_OPTIMISM = 0.05;

export interface KnownClasses {
  readonly names: readonly string[];
  /** The indices of the rows whose class is known. */
  readonly rows: readonly number[];
  /** The class of each row in `rows`, as an index into `names`. */
  readonly classOf: readonly number[];
  readonly sizes: readonly number[];
}

export interface LearntClasses
  extends Pick<PcaModel, "classifier" | "fisher">, Pick<PcaResult, "classification"> {
  /** Cross-validated discriminant scores by row index. Present only if overfitting exceeds `MAX_OPTIMISM`. */
  readonly heldOut?: ReadonlyMap<number, readonly number[]>;
}

/**
 * Numbers the classes in the order of their names, skipping rows whose class is "". Throws if the names look
 * like measurements, or if there are too few classes, too many, or too few rows for them.
 */
export function knownClasses(classes: readonly string[]): KnownClasses {
  const rows = range(classes.length).filter((i) => classes[i]);
  const names = [...new Set(rows.map((i) => classes[i]))].sort(
    new Intl.Collator("en", { numeric: true }).compare,
  );
  const numbers = new Map(names.map((name, c) => [name, c]));
  const classOf = rows.map((i) => numbers.get(classes[i])!);
  const sizes = names.map(() => 0);
  for (const c of classOf) sizes[c]++;
  if (isContinuous(names, sizes)) {
    throw invalidInput(
      `${mention("classify")} needs a column of groups, and this one holds ${names.length} different numbers, such as ${names.slice(0, 3).join(", ")}. Cut it into groups or, if the numbers stand for classes, give them names.`,
    );
  }
  if (names.length < 2 || rows.length < 2 * names.length || names.length > MAX_CLASSES) {
    throw invalidInput(
      `Classifying needs 2 to ${MAX_CLASSES} classes with several rows each, and there are ${names.length} in ${rows.length} rows. Name a column of groups, or put images in a subfolder for each class.`,
    );
  }
  return { names, rows, classOf, sizes };
}

/**
 * Returns true if the class names look like values of a continuous variable: more than ten distinct numbers.
 * They still count as classes if the classes are all of one size (above 1), or if the numbers are integers
 * and the classes are well populated.
 */
function isContinuous(names: readonly string[], sizes: readonly number[]): boolean {
  const values = names.map((name) => parseNumeral(name)?.value);
  if (names.length <= 10 || values.includes(undefined)) return false;
  if (sizes[0] > 1 && sizes.every((size) => size === sizes[0])) return false;
  const sparseClasses = sizes.filter((size) => size < median(sizes) / 4 || size === 1).length;
  return (
    !values.every(Number.isInteger) ||
    median(sizes) < 5 ||
    (names.length > 20 && sparseClasses >= names.length / 10)
  );
}

/**
 * Cross-validates the nearest-mean, LDA and QDA classifiers. Also fits LDA, and Fisher's axes if they were
 * requested, to the rows that have a known class and are in `fitted`.
 */
export async function learnClasses(
  fit: PrincipalAxes,
  values: Data,
  { names, rows, classOf, sizes }: KnownClasses,
  fitted: ReadonlySet<number>,
  plan: Plan,
  options: AxesOptions & { readonly discriminant?: boolean },
): Promise<LearntClasses> {
  const data = selectRows(values, rows);
  const isInlier = rows.map((i) => fitted.has(i));
  const axes = leadingRows(
    fit.axes,
    Math.min(fit.axes.rows, Math.max(plan.components, plan.fisherComponents ?? 0)),
  );
  const scores = project(data, fit, axes);
  const trainRows = range(rows.length).filter((i) => isInlier[i]);
  const train = selectRows(scores, trainRows);
  const trainClasses = trainRows.map((i) => classOf[i]);
  const { counts, fisher: fitFisher } = learn(train, trainClasses, plan, options.seed);
  const rule = linearRule(fitClassGaussians(leadingColumns(train, counts.linear), trainClasses));
  const fisher = options.discriminant ? withPositiveSigns(fitFisher(), axes) : undefined;
  const fisherScores =
    fisher && rowProducts(leadingColumns(scores, fisher.axes[0].length), fromRows(fisher.axes));

  const labelled = { data, classOf, classCount: names.length, isInlier };
  const { folds, results, heldOut } = await crossValidate(labelled, plan, options, fisherScores);
  const heldOutShares = heldOut && betweenClassShares(heldOut, classOf);
  const isOverfitted =
    heldOutShares &&
    betweenClassShares(fisherScores!, classOf).some((share, c) => share > heldOutShares[c] + MAX_OPTIMISM);
  return {
    classification: {
      classes: names,
      folds,
      baseline: Math.max(...sizes) / rows.length,
      chosen: plan.choose,
      ...eachClassifier((classifier) => ({ ...results[classifier], components: counts[classifier] })),
    },
    classifier: { classes: names, ...rule },
    fisher,
    heldOut: isOverfitted
      ? new Map(toRows(heldOut).map((entries, place) => [rows[place], entries]))
      : undefined,
  };
}

/**
 * Flips each discriminant axis, if needed, so that its largest weight in magnitude on the original variables
 * is positive. Also converts the eigenvalues to shares of the between-class variance.
 */
function withPositiveSigns(
  fisher: { axes: DenseMatrix; eigenvalues: number[] },
  components: DenseMatrix,
): PcaModel["fisher"] {
  const byVariable = multiply(fisher.axes, components);
  return {
    axes: toRows(fisher.axes).map((axis, c) => {
      const sign = Math.sign(row(byVariable, c)[argmax(row(byVariable, c).map(Math.abs))]);
      return axis.map((value) => sign * value);
    }),
    proportion: fisher.eigenvalues.map((value) => value / (sum(fisher.eigenvalues) || 1)),
  };
}

/** Returns, for each column of `scores`, the between-class variance as a share of the total variance. */
function betweenClassShares(scores: DenseMatrix, classOf: readonly number[]): number[] {
  const { means, priors } = fitClassGaussians(scores, classOf);
  const overall = columnMoments(scores);
  return range(scores.columns).map(
    (j) =>
      sum(priors.map((prior, c) => prior * (at(means, c, j) - overall.means[j]) ** 2)) /
      (overall.variances[j] || 1),
  );
}
