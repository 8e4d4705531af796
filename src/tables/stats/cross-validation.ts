import { uniformStream } from "../../linalg/matrix/random.js";
import { checkpoint } from "../../workers/checkpoint.js";
import { type AxesOptions, principalAxes } from "./axes.js";
import { type Data, range, selectRows, sum } from "./data.js";
import {
  describeClasses,
  linearRule,
  nearestMeanRule,
  predictLinear,
  predictQuadratic,
} from "./discrimination.js";
import { shuffled } from "./distributions.js";
import { project } from "./projection.js";

export interface Performance {
  readonly accuracy: number;
  /** Counts, with a row for each true class and a column for each predicted one. */
  readonly confusion: number[][];
}

export interface CrossValidation {
  readonly folds: number;
  readonly nearestMean: Performance;
  readonly linear: Performance;
  readonly quadratic: Performance;
}

const FOLDS = 10;

/**
 * Stratified cross-validation of three Gaussian classifiers on `k` principal components. The centre,
 * scale and axes are fitted inside each fold. `classOf` numbers the classes from 0 to `classCount` − 1.
 */
export async function crossValidate(
  data: Data,
  classOf: readonly number[],
  classCount: number,
  k: number,
  options: AxesOptions,
): Promise<CrossValidation> {
  const folds = Math.min(FOLDS, data.rows);
  // Dealing out rows that are sorted by class gives each fold its share of each class.
  const dealt = shuffled(uniformStream(options.seed), data.rows).sort((a, b) => classOf[a] - classOf[b]);
  const confusions = range(3).map(() => range(classCount).map(() => new Array<number>(classCount).fill(0)));
  for (let fold = 0; fold < folds; fold++) {
    await checkpoint(options, { phase: "decomposing", done: fold, total: folds });
    const trainRows = dealt.filter((_, place) => place % folds !== fold);
    const testRows = dealt.filter((_, place) => place % folds === fold);
    const train = selectRows(data, trainRows);
    const fit = await principalAxes(train, k, { ...options, onProgress: undefined });
    const trainClasses = trainRows.map((i) => classOf[i]);
    const classes = describeClasses(project(train, fit, fit.axes), trainClasses);
    const test = project(selectRows(data, testRows), fit, fit.axes);
    [
      predictLinear(nearestMeanRule(classes), test),
      predictLinear(linearRule(classes), test),
      predictQuadratic(classes, test),
    ].forEach((predicted, method) => {
      testRows.forEach((i, place) => confusions[method][classOf[i]][classes.ids[predicted[place]]]++);
    });
  }
  const [nearestMean, linear, quadratic] = confusions.map((confusion) => ({
    accuracy: sum(confusion.map((counts, c) => counts[c])) / data.rows,
    confusion,
  }));
  return { folds, nearestMean, linear, quadratic };
}
