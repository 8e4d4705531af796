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
import { describeClasses, linearRule } from "../stats/discrimination.js";
import { median } from "../stats/distributions.js";
import { columnMoments } from "../stats/moments.js";
import { project } from "../stats/projection.js";
import type { PcaModel, PcaResult } from "./types.js";

const MAX_CLASSES = 1000;
/** The most components that a classifier chooses among. */
export const MAX_CHOSEN = 100;
/** How much more of an axis's variance may lie between the classes in fitted scores than in cross-validated ones. */
const MAX_FLATTERY = 0.05;

export interface KnownClasses {
  readonly names: readonly string[];
  /** The rows whose class is known, and the number of each one's class. */
  readonly rows: readonly number[];
  readonly classOf: readonly number[];
  readonly sizes: readonly number[];
}

export interface LearntClasses
  extends Pick<PcaModel, "classifier" | "fisher">, Pick<PcaResult, "classification"> {
  /** Cross-validated Fisher's scores by row, if the fitted ones would flatter. */
  readonly heldOut?: ReadonlyMap<number, readonly number[]>;
}

/** Numbers the classes, and checks that there is something to learn from them. */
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

/** Many numbers are measurements, unless they are whole and their classes are well filled or all of one size. */
function isContinuous(names: readonly string[], sizes: readonly number[]): boolean {
  const values = names.map((name) => parseNumeral(name)?.value);
  if (names.length <= 10 || values.includes(undefined)) return false;
  if (sizes[0] > 1 && sizes.every((size) => size === sizes[0])) return false;
  const thin = sizes.filter((size) => size < median(sizes) / 4 || size === 1).length;
  return (
    !values.every(Number.isInteger) || median(sizes) < 5 || (names.length > 20 && thin >= names.length / 10)
  );
}

/**
 * Cross-validates the classifiers, and fits the linear one and, on request, Fisher's axes to the known rows that are
 * among the `fitted` ones.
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
  const trusted = rows.map((i) => fitted.has(i));
  const axes = leadingRows(
    fit.axes,
    Math.min(fit.axes.rows, Math.max(plan.components, plan.fisherComponents ?? 0)),
  );
  const scores = project(data, fit, axes);
  const taught = range(rows.length).filter((i) => trusted[i]);
  const train = selectRows(scores, taught);
  const trainClasses = taught.map((i) => classOf[i]);
  const { counts, fisher: fitFisher } = learn(train, trainClasses, plan, options.seed);
  const rule = linearRule(describeClasses(leadingColumns(train, counts.linear), trainClasses));
  const fisher = options.discriminant ? pointed(fitFisher(), axes) : undefined;
  const fisherScores =
    fisher && rowProducts(leadingColumns(scores, fisher.axes[0].length), fromRows(fisher.axes));

  const labelled = { data, classOf, classCount: names.length, trusted };
  const { folds, results, heldOut } = await crossValidate(labelled, plan, options, fisherScores);
  const honest = heldOut && separations(heldOut, classOf);
  const flatters =
    honest && separations(fisherScores!, classOf).some((share, c) => share > honest[c] + MAX_FLATTERY);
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
    heldOut: flatters ? new Map(toRows(heldOut).map((entries, place) => [rows[place], entries])) : undefined,
  };
}

/** Turns each axis so that its largest weight on a variable is positive. */
function pointed(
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

/** The share of each column's variance that lies between the classes. */
function separations(scores: DenseMatrix, classOf: readonly number[]): number[] {
  const { means, priors } = describeClasses(scores, classOf);
  const whole = columnMoments(scores);
  return range(scores.columns).map(
    (j) =>
      sum(priors.map((prior, c) => prior * (at(means, c, j) - whole.means[j]) ** 2)) /
      (whole.variances[j] || 1),
  );
}
