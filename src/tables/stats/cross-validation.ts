import {
  type DenseMatrix,
  leadingColumns,
  multiply,
  row,
  transpose,
  zeros,
} from "../../linalg/matrix/dense.js";
import { checkpoint } from "../../workers/checkpoint.js";
import { type AxesOptions, principalAxes } from "./axes.js";
import {
  chooseClassifierComponents,
  type Classifier,
  CLASSIFIERS,
  classify,
  eachClassifier,
  stratifiedFolds,
} from "./classifiers.js";
import { at, type Data, dot, range, rowProducts, selectRows, sum, tabulate } from "./data.js";
import { fitClassGaussians, fisherAxes } from "./discrimination.js";
import { project } from "./projection.js";

/** The cross-validated performance of one classifier. */
export interface Performance {
  /** The share of the rows whose class was predicted correctly, from 0 to 1. */
  readonly accuracy: number;
  /** The confusion matrix of counts, with a row for each true class and a column for each predicted class. */
  readonly confusion: number[][];
}

/**
 * Rows of data with their classes, which are numbered from 0. Every row is used for testing, but only those
 * marked in `isInlier` (the rows that a robust fit kept) are used for training.
 */
export interface Labelled {
  readonly data: Data;
  readonly classOf: readonly number[];
  readonly classCount: number;
  readonly isInlier: readonly boolean[];
}

/** Specifies how many principal components the classifiers and Fisher's axes use. */
export interface Plan {
  /** The number of leading components to use or, if `choose` is true, the maximum number to consider. */
  readonly components: number;
  /** True if each classifier chooses its own number of components, by an inner cross-validation. */
  readonly choose: boolean;
  /** The number of components for Fisher's axes. By default, it is the number that the linear classifier uses. */
  readonly fisherComponents?: number;
}

export interface Learnt {
  /** The number of leading components that each classifier uses. */
  readonly counts: Record<Classifier, number>;
  /** Computes Fisher's discriminant axes, as weights on the leading component scores. */
  readonly fisher: () => ReturnType<typeof fisherAxes>;
}

const FOLDS = 10;

/**
 * Decides from the training rows' scores how many components each classifier uses. Also returns a function
 * that fits Fisher's axes to the same rows.
 */
export function learn(scores: DenseMatrix, classOf: readonly number[], plan: Plan, seed: number): Learnt {
  const upTo = (count: number): DenseMatrix => leadingColumns(scores, Math.min(count, scores.columns));
  const offered = upTo(plan.components);
  const counts = plan.choose
    ? chooseClassifierComponents(offered, classOf, seed)
    : eachClassifier(() => offered.columns);
  return {
    counts,
    fisher: () => fisherAxes(fitClassGaussians(upTo(plan.fisherComponents ?? counts.linear), classOf)),
  };
}

/**
 * Runs stratified cross-validation of the nearest-mean, LDA and QDA classifiers. Standardisation, PCA and the
 * choice of components are repeated inside each fold. Given `fisherScores` (the discriminant scores from the
 * fit to all rows), it also returns `heldOut`: each row's scores on axes that were fitted without that row.
 */
export async function crossValidate(
  { data, classOf, classCount, isInlier }: Labelled,
  plan: Plan,
  options: AxesOptions,
  fisherScores?: DenseMatrix,
): Promise<{ folds: number; results: Record<Classifier, Performance>; heldOut?: DenseMatrix }> {
  const folds = stratifiedFolds(classOf, FOLDS, options.seed);
  const confusions = eachClassifier(() => range(classCount).map(() => new Array<number>(classCount).fill(0)));
  const heldOut = fisherScores && zeros(fisherScores.rows, fisherScores.columns);
  for (const [done, fold] of folds.entries()) {
    await checkpoint(options, { phase: "decomposing", done, total: folds.length });
    const trainRows = fold.train.filter((i) => isInlier[i]);
    const trainData = selectRows(data, trainRows);
    const trainClasses = trainRows.map((i) => classOf[i]);
    const needed = Math.max(plan.components, plan.fisherComponents ?? 0);
    const fit = await principalAxes(trainData, needed, { ...options, onProgress: undefined });
    const testData = selectRows(data, fold.test);
    const train = project(trainData, fit, fit.axes);
    const test = project(testData, fit, fit.axes);
    const { counts, fisher } = learn(train, trainClasses, plan, options.seed);
    for (const classifier of CLASSIFIERS) {
      classify(classifier, train, trainClasses, test, counts[classifier]).forEach(
        (predicted, place) => confusions[classifier][classOf[fold.test[place]]][predicted]++,
      );
    }
    if (!heldOut) continue;
    const { axes } = fisher();
    const fitted = rowProducts(leadingColumns(train, axes.columns), axes);
    const unseen = rowProducts(leadingColumns(test, axes.columns), axes);
    const aligned = multiply(unseen, alignment(fitted, selectRows(fisherScores, trainRows)));
    fold.test.forEach((i, place) => row(heldOut, i).set(row(aligned, place)));
  }
  const results = eachClassifier((classifier) => ({
    accuracy: sum(confusions[classifier].map((counts, c) => counts[c])) / data.rows,
    confusion: confusions[classifier],
  }));
  return { folds: folds.length, results, heldOut };
}

/**
 * Returns the matrix that maps one fold's discriminant scores onto those of the fit to all rows, since a
 * fold's axes can differ in sign and order. It regresses `overallScores` on `foldScores`, over the fold's
 * training rows.
 */
function alignment(foldScores: DenseMatrix, overallScores: DenseMatrix): DenseMatrix {
  const columns = transpose(foldScores);
  const products = multiply(columns, overallScores);
  const lengths = range(foldScores.columns).map((c) => dot(row(columns, c), row(columns, c)) || 1);
  return tabulate(foldScores.columns, overallScores.columns, (a, b) => at(products, a, b) / lengths[a]);
}
