/**
 * Three Gaussian classifiers: nearest mean, and linear and quadratic discriminant analysis (LDA and QDA). One
 * pass evaluates a classifier for every number of leading components.
 */
import { type DenseMatrix, identity, leadingColumns, row, zeros } from "../../linalg/matrix/dense.js";
import { uniformStream } from "../../linalg/matrix/random.js";
import { at, range, selectRows } from "./data.js";
import { type Classes, fitClassGaussians, classCovariance } from "./discrimination.js";
import { shuffled } from "./distributions.js";
import { enoughRows } from "./gaussian.js";

/**
 * The names of the Gaussian classifiers. `nearestMean` assumes spherical classes, `linear` (LDA) assumes one
 * covariance for all classes, and `quadratic` (QDA) estimates a covariance for each class.
 */
export const CLASSIFIERS = ["nearestMean", "linear", "quadratic"] as const;
export type Classifier = (typeof CLASSIFIERS)[number];

export interface Fold {
  readonly train: readonly number[];
  readonly test: readonly number[];
}

const INNER_FOLDS = 5;
/** The number of rows sampled to choose the component count, unless `TUNING_ROWS_PER_CLASS` gives more. */
const TUNING_ROWS = 2000;
/** The number of rows sampled per class to choose the component count, if that exceeds `TUNING_ROWS` in all. */
const TUNING_ROWS_PER_CLASS = 5;

export function eachClassifier<Value>(value: (classifier: Classifier) => Value): Record<Classifier, Value> {
  return Object.fromEntries(CLASSIFIERS.map((name) => [name, value(name)])) as Record<Classifier, Value>;
}

/**
 * Splits at most `maxRows` rows into `count` stratified cross-validation folds. The rows are shuffled, sorted
 * by class and assigned round-robin, so that each fold gets its share of each class.
 */
export function stratifiedFolds(
  classOf: readonly number[],
  count: number,
  seed: number,
  maxRows: number = Infinity,
): Fold[] {
  const sorted = shuffled(uniformStream(seed), classOf.length).sort((a, b) => classOf[a] - classOf[b]);
  const length = Math.min(maxRows, sorted.length);
  const sampled = range(length).map((i) => sorted[Math.floor((i * sorted.length) / length)]);
  const folds = Math.min(count, length);
  return range(folds).map((fold) => ({
    train: sampled.filter((_, place) => place % folds !== fold),
    test: sampled.filter((_, place) => place % folds === fold),
  }));
}

/** Trains a classifier on the first `count` columns of `train`, and predicts the class of each row of `test`. */
export function classify(
  classifier: Classifier,
  train: DenseMatrix,
  classOf: readonly number[],
  test: DenseMatrix,
  count: number,
): number[] {
  const classes = fitClassGaussians(leadingColumns(train, count), classOf);
  const predicted = predictNested(classifier, classes, leadingColumns(test, count));
  return range(test.rows).map((i) => at(predicted, i, count - 1));
}

/**
 * Chooses the number of leading components for each classifier, by cross-validation on the given rows. It
 * picks the number with the fewest errors. If there are enough rows, it prefers all the components as long as
 * their error count is within one standard error of that minimum.
 */
export function chooseClassifierComponents(
  scores: DenseMatrix,
  classOf: readonly number[],
  seed: number,
): Record<Classifier, number> {
  const errors = eachClassifier(() => new Array<number>(scores.columns).fill(0));
  const maxRows = Math.max(TUNING_ROWS, TUNING_ROWS_PER_CLASS * new Set(classOf).size);
  for (const { train, test } of stratifiedFolds(classOf, INNER_FOLDS, seed, maxRows)) {
    if (train.length < 2) continue;
    const classes = fitClassGaussians(
      selectRows(scores, train),
      train.map((i) => classOf[i]),
    );
    for (const classifier of CLASSIFIERS) {
      predictNested(classifier, classes, selectRows(scores, test)).values.forEach((predicted, entry) => {
        if (predicted !== classOf[test[Math.floor(entry / scores.columns)]])
          errors[classifier][entry % scores.columns]++;
      });
    }
  }
  return eachClassifier((classifier) => {
    const counts = errors[classifier];
    const fewest = Math.min(...errors[classifier]);
    const useAll =
      enoughRows(scores.rows, scores.columns) && counts[counts.length - 1] <= fewest + Math.sqrt(fewest);
    return useAll ? counts.length : counts.lastIndexOf(fewest) + 1;
  });
}

/**
 * Returns a matrix whose entry (i, c) is the most probable class of test row i, using the first c + 1
 * components. Let Σ = L·Lᵀ (Cholesky) and z = L⁻¹·(x − μ). The leading entries of z depend only on the
 * leading block of Σ, so component c simply adds −z[c]²/2 − log L[c][c] to the log density.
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
    const [lower, white] = common ?? whiten(classCovariance(classes, c));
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

/**
 * Returns the Cholesky factor: the lower triangular L with L·Lᵀ = `covariance`. Each pivot is kept above
 * rounding error, because a component can be constant in the training rows.
 */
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

/** Returns L⁻¹·x for each row x of `data`, by forward substitution with the lower triangular matrix L. */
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
