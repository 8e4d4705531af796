/** Three Gaussian classifiers, on every number of leading components at once. */
import { type DenseMatrix, identity, leadingColumns, row, zeros } from "../../linalg/matrix/dense.js";
import { uniformStream } from "../../linalg/matrix/random.js";
import { at, range, selectRows } from "./data.js";
import { type Classes, describeClasses, ownCovariance } from "./discrimination.js";
import { shuffled } from "./distributions.js";
import { enoughRows } from "./gaussian.js";

/** Each class is round, or all share one covariance, or each has its own. */
export const CLASSIFIERS = ["nearestMean", "linear", "quadratic"] as const;
export type Classifier = (typeof CLASSIFIERS)[number];

export interface Fold {
  readonly train: readonly number[];
  readonly test: readonly number[];
}

const INNER_FOLDS = 5;
/** So many rows are enough to choose by, unless the classes are many. */
const CHOOSING_ROWS = 2000;
const CHOOSING_ROWS_OF_CLASS = 5;

export function eachClassifier<Value>(value: (classifier: Classifier) => Value): Record<Classifier, Value> {
  return Object.fromEntries(CLASSIFIERS.map((name) => [name, value(name)])) as Record<Classifier, Value>;
}

/** Dealing out rows that are sorted by class gives each fold its share of each class. At most `most` rows take part. */
export function stratifiedFolds(
  classOf: readonly number[],
  count: number,
  seed: number,
  most: number = Infinity,
): Fold[] {
  const sorted = shuffled(uniformStream(seed), classOf.length).sort((a, b) => classOf[a] - classOf[b]);
  const length = Math.min(most, sorted.length);
  const dealt = range(length).map((i) => sorted[Math.floor((i * sorted.length) / length)]);
  const folds = Math.min(count, length);
  return range(folds).map((fold) => ({
    train: dealt.filter((_, place) => place % folds !== fold),
    test: dealt.filter((_, place) => place % folds === fold),
  }));
}

/** The class of each row of `test`, by the first `count` components. */
export function classify(
  classifier: Classifier,
  train: DenseMatrix,
  classOf: readonly number[],
  test: DenseMatrix,
  count: number,
): number[] {
  const classes = describeClasses(leadingColumns(train, count), classOf);
  const predicted = predictNested(classifier, classes, leadingColumns(test, count));
  return range(test.rows).map((i) => at(predicted, i, count - 1));
}

/**
 * How many components each classifier should use, by cross-validation within these rows: the number with the fewest
 * mistakes, or all of them if the rows are enough and they do as well, within a standard error.
 */
export function chooseCounts(
  scores: DenseMatrix,
  classOf: readonly number[],
  seed: number,
): Record<Classifier, number> {
  const mistakes = eachClassifier(() => new Array<number>(scores.columns).fill(0));
  const most = Math.max(CHOOSING_ROWS, CHOOSING_ROWS_OF_CLASS * new Set(classOf).size);
  for (const { train, test } of stratifiedFolds(classOf, INNER_FOLDS, seed, most)) {
    if (train.length < 2) continue;
    const classes = describeClasses(
      selectRows(scores, train),
      train.map((i) => classOf[i]),
    );
    for (const classifier of CLASSIFIERS) {
      predictNested(classifier, classes, selectRows(scores, test)).values.forEach((predicted, entry) => {
        if (predicted !== classOf[test[Math.floor(entry / scores.columns)]])
          mistakes[classifier][entry % scores.columns]++;
      });
    }
  }
  return eachClassifier((classifier) => {
    const counts = mistakes[classifier];
    const fewest = Math.min(...mistakes[classifier]);
    const allDo =
      enoughRows(scores.rows, scores.columns) && counts[counts.length - 1] <= fewest + Math.sqrt(fewest);
    return allDo ? counts.length : counts.lastIndexOf(fewest) + 1;
  });
}

/**
 * Entry (i, c) is the likeliest class of row i on the first c + 1 components. With Σ = L·Lᵀ and z = L⁻¹·(x − μ), the
 * leading part of z is what the leading part of Σ would give, so each component adds −z²/2 − log Lcc to the log density.
 */
function predictNested(classifier: Classifier, classes: Classes, test: DenseMatrix): DenseMatrix {
  const size = test.columns;
  const predicted = zeros(test.rows, size);
  const best = new Float64Array(predicted.values.length).fill(-Infinity);
  const shared = { nearestMean: identity(size), linear: classes.pooled, quadratic: undefined }[classifier];
  const whiten = (covariance: DenseMatrix): [DenseMatrix, DenseMatrix] => {
    const lower = cholesky(covariance);
    return [lower, solveRows(lower, test)];
  };
  const common = shared && whiten(shared);
  classes.ids.forEach((id, c) => {
    const [lower, white] = common ?? whiten(ownCovariance(classes, c));
    const mean = solveRows(lower, selectRows(classes.means, [c])).values;
    const logs = range(size).map((j) => Math.log(at(lower, j, j)));
    const prior = classifier === "nearestMean" ? 0 : Math.log(classes.priors[c]);
    for (let i = 0, entry = 0; i < test.rows; i++) {
      for (let j = 0, density = prior; j < size; j++, entry++) {
        density -= (white.values[entry] - mean[j]) ** 2 / 2 + logs[j];
        if (!(density > best[entry])) continue;
        best[entry] = density;
        predicted.values[entry] = id;
      }
    }
  });
  return predicted;
}

/** The lower triangle L with L·Lᵀ = Σ. A pivot is kept above rounding, for a component that is constant in these rows. */
function cholesky(covariance: DenseMatrix): DenseMatrix {
  const size = covariance.rows;
  const lower = zeros(size, size);
  const out = lower.values;
  for (let a = 0; a < size; a++) {
    for (let b = 0; b <= a; b++) {
      let rest = at(covariance, a, b);
      for (let j = 0; j < b; j++) rest -= out[a * size + j] * out[b * size + j];
      out[a * size + b] =
        a > b ? rest / out[b * size + b] : Math.sqrt(Math.max(rest, 1e-14 * at(covariance, a, a)) || 1);
    }
  }
  return lower;
}

/** L⁻¹·x for each row x. */
function solveRows({ columns: size, values: lower }: DenseMatrix, data: DenseMatrix): DenseMatrix {
  const result = { ...data, values: data.values.slice() };
  for (let i = 0; i < data.rows; i++) {
    const z = row(result, i);
    for (let a = 0; a < size; a++) {
      let rest = z[a];
      for (let j = 0; j < a; j++) rest -= lower[a * size + j] * z[j];
      z[a] = rest / lower[a * size + a];
    }
  }
  return result;
}
