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
  chooseCounts,
  type Classifier,
  CLASSIFIERS,
  classify,
  eachClassifier,
  stratifiedFolds,
} from "./classifiers.js";
import { at, type Data, dot, range, rowProducts, selectRows, sum, tabulate } from "./data.js";
import { describeClasses, fisherAxes } from "./discrimination.js";
import { project } from "./projection.js";

export interface Performance {
  readonly accuracy: number;
  /** Counts, with a row for each true class and a column for each predicted one. */
  readonly confusion: number[][];
}

/** Rows of data whose classes are numbered from 0. All are tested, but only the `trusted` are learnt from. */
export interface Labelled {
  readonly data: Data;
  readonly classOf: readonly number[];
  readonly classCount: number;
  readonly trusted: readonly boolean[];
}

export interface Plan {
  /** The principal components to use or, with `choose`, to choose from. */
  readonly components: number;
  readonly choose: boolean;
  /** The components for Fisher's axes, unless they are the linear classifier's. */
  readonly fisherComponents?: number;
}

export interface Learnt {
  readonly counts: Record<Classifier, number>;
  /** Fisher's axes, on the leading scores. */
  readonly fisher: () => ReturnType<typeof fisherAxes>;
}

const FOLDS = 10;

/** All that is decided from the scores of rows whose classes are known. */
export function learn(scores: DenseMatrix, classOf: readonly number[], plan: Plan, seed: number): Learnt {
  const upTo = (count: number): DenseMatrix => leadingColumns(scores, Math.min(count, scores.columns));
  const offered = upTo(plan.components);
  const counts = plan.choose ? chooseCounts(offered, classOf, seed) : eachClassifier(() => offered.columns);
  return {
    counts,
    fisher: () => fisherAxes(describeClasses(upTo(plan.fisherComponents ?? counts.linear), classOf)),
  };
}

/**
 * Stratified cross-validation. The centre, scale and axes are fitted, and the components chosen, inside each fold.
 * Given the rows' `fisherScores` from all the data, it also returns their scores on axes that were fitted without them.
 */
export async function crossValidate(
  { data, classOf, classCount, trusted }: Labelled,
  plan: Plan,
  options: AxesOptions,
  fisherScores?: DenseMatrix,
): Promise<{ folds: number; results: Record<Classifier, Performance>; heldOut?: DenseMatrix }> {
  const folds = stratifiedFolds(classOf, FOLDS, options.seed);
  const confusions = eachClassifier(() => range(classCount).map(() => new Array<number>(classCount).fill(0)));
  const heldOut = fisherScores && zeros(fisherScores.rows, fisherScores.columns);
  for (const [done, fold] of folds.entries()) {
    await checkpoint(options, { phase: "decomposing", done, total: folds.length });
    const trainRows = fold.train.filter((i) => trusted[i]);
    const known = selectRows(data, trainRows);
    const trainClasses = trainRows.map((i) => classOf[i]);
    const needed = Math.max(plan.components, plan.fisherComponents ?? 0);
    const fit = await principalAxes(known, needed, { ...options, onProgress: undefined });
    const [train, test] = [known, selectRows(data, fold.test)].map((rows) => project(rows, fit, fit.axes));
    const { counts, fisher } = learn(train, trainClasses, plan, options.seed);
    for (const classifier of CLASSIFIERS) {
      classify(classifier, train, trainClasses, test, counts[classifier]).forEach(
        (predicted, place) => confusions[classifier][classOf[fold.test[place]]][predicted]++,
      );
    }
    if (!heldOut) continue;
    const { axes } = fisher();
    const [fitted, unseen] = [train, test].map((scores) =>
      rowProducts(leadingColumns(scores, axes.columns), axes),
    );
    const aligned = multiply(unseen, alignment(fitted, selectRows(fisherScores, trainRows)));
    fold.test.forEach((i, place) => row(heldOut, i).set(row(aligned, place)));
  }
  const results = eachClassifier((classifier) => ({
    accuracy: sum(confusions[classifier].map((counts, c) => counts[c])) / data.rows,
    confusion: confusions[classifier],
  }));
  return { folds: folds.length, results, heldOut };
}

/** A fold's axes come in their own signs and order. This regresses the common ones on them, in the fold's training rows. */
function alignment(own: DenseMatrix, common: DenseMatrix): DenseMatrix {
  const columns = transpose(own);
  const products = multiply(columns, common);
  const lengths = range(own.columns).map((c) => dot(row(columns, c), row(columns, c)) || 1);
  return tabulate(own.columns, common.columns, (a, b) => at(products, a, b) / lengths[a]);
}
