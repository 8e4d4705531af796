// Predicts a numeric field for the documents that lack it, by ridge regression on the documents that have it.
import { kindOf } from "../corpus/column-values.js";
import { FEATURE_BATCH_SIZE, featureMaker } from "../corpus/features.js";
import { filterOf, unmetConditions, type Where } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { invalidInput } from "../errors.js";
import { withTeam } from "../linalg/kernels/team.js";
import { zeros32 } from "../linalg/matrix/dense.js";
import { multiplier } from "../linalg/matrix/products.js";
import { abbreviatedList, mention } from "../mentions.js";
import type { JobOptions } from "../progress.js";
import { asNumber, isMissing, parseNumeral } from "../text/numbers.js";
import { examplesOf, foldsOf, targetColumn, THREADED_ENTRIES } from "./examples.js";
import { ridge } from "./ridge.js";

/** The ridge penalties λ among which cross-validation chooses. */
const LAMBDAS = [0.3, 1, 4];
const MIN_EXAMPLES = 5;
/**
 * A warning is given if the model's error is at least this fraction of the error of always predicting the
 * mean.
 */
const MAX_USEFUL_ERROR = 0.98;

/** The options of `score`, which predicts a numeric field for the documents that lack it. */
export interface RegressionOptions extends Pick<JobOptions, "threads" | "onProgress"> {
  /** Conditions on the documents. Only those that meet them are used as examples or get a prediction. */
  readonly where?: Where;
}

/** The result of `score`: the predicted numbers, and their error as estimated by cross-validation. */
export interface Scoring {
  /** One prediction for each document with no number in the field, sorted by file and position in the file. */
  readonly predictions: {
    /** The id of the document, which has no number in the field. */
    readonly id: string;
    /** The predicted number, which always lies within the range of the examples' numbers. */
    readonly value: number;
    /** True if `value` is only a guess, because the document shares no word but stop words with any example. */
    readonly guess?: true;
  }[];
  /** The model's root mean squared error in cross-validation, in the units of the field. */
  readonly rmse: number;
  /** The root mean squared error in cross-validation of always predicting the mean. */
  readonly baseline: number;
  /** The number of cross-validation folds: 5, or 3 from 10,000 examples on. */
  readonly folds: number;
  /** The number of documents that have a number in the field, and from which the model learnt. */
  readonly examples: number;
  /** Messages for the user, for example that the model is no better than the baseline. */
  readonly warnings: string[];
}

const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;
/** Rounds to seven significant digits. The regression uses single precision, so further digits would be noise. */
const rounded = (value: number): number => Number(value.toPrecision(7));

/** Returns a function that tests whether a document shares a word with any example. Stop words are ignored. */
function sharedWordTest(
  { reader, wholeDocuments }: Snapshot,
  examples: readonly number[],
): (document: number) => boolean {
  const { rowStarts, columnIndices } = reader.allCounts();
  const termsOf = (document: number): Uint32Array =>
    columnIndices.subarray(
      rowStarts[wholeDocuments.firstRows[document]],
      rowStarts[wholeDocuments.endRows[document]],
    );
  const inExamples = new Uint8Array(reader.weights.length);
  for (const example of examples)
    for (const term of termsOf(example)) inExamples[term] = Number(reader.weights[term] > 0);
  return (document) => termsOf(document).some((term) => inExamples[term] === 1);
}

export function score(
  snapshot: Snapshot,
  field: string,
  { where, threads, onProgress }: RegressionOptions,
): Scoring {
  const column = targetColumn(snapshot, field);
  const keys = snapshot.wholeDocuments.keys();
  const ids = snapshot.ids();
  const cellsOf = (document: number): string[] =>
    (column.values.get(keys[document]) ?? []).filter((cell) => !isMissing(cell));
  // If a document has a list of numbers, such as the grades from two markers, its target is their mean.
  const numberOf = (document: number): number =>
    mean(cellsOf(document).map((cell) => asNumber(cell) || (parseNumeral(cell)?.value ?? NaN)));
  const passes = filterOf(snapshot, where);
  const chosen = snapshot.inSourceOrder().filter((document) => passes?.(keys[document]) ?? true);
  const { labelled, others } = examplesOf(
    snapshot,
    ids,
    (document) => !Number.isNaN(numberOf(document)),
    chosen,
  );
  const nonNumeric = [...new Set(others.flatMap(cellsOf))].map((cell) => JSON.stringify(cell));
  if (labelled.length < MIN_EXAMPLES)
    throw invalidInput(
      nonNumeric.length > 0 && kindOf(column) !== "number"
        ? `The field ${column.name} does not hold plain numbers, but ${abbreviatedList(nonNumeric)}. To predict a label, use ${mention("classify()")}.`
        : [
            ...unmetConditions(snapshot, where),
            `A score needs at least ${MIN_EXAMPLES} documents with a number in the field ${column.name}, and there are ${labelled.length}.`,
          ].join(" "),
    );

  const targets = labelled.map(numberOf);
  const { folds, foldOf } = foldsOf(targets);
  const lowest = targets.reduce((a, b) => Math.min(a, b));
  const highest = targets.reduce((a, b) => Math.max(a, b));
  // The targets are centred and divided by their range for the solver. Predictions are clamped to that range.
  const unit = highest - lowest || 1;
  const means = Array.from({ length: folds + 1 }, (_, fold) =>
    mean(targets.filter((_, i) => foldOf[i] !== fold)),
  );
  const valueOf = (fold: number, gain: number): number =>
    Math.min(highest, Math.max(lowest, means[fold] + unit * gain));
  const errorOf = (gainOf: (example: number) => number): number =>
    Math.sqrt(mean(targets.map((target, i) => (valueOf(foldOf[i], gainOf(i)) - target) ** 2)));

  const featuresOf = featureMaker(snapshot.wholeDocuments);
  const features = featuresOf(labelled);
  const predictions = [] as Scoring["predictions"];
  const sharesWord = sharedWordTest(snapshot, labelled);
  const rmse = withTeam(threads, features.values.length >= THREADED_ENTRIES, (team) => {
    const x = multiplier(features, team);
    const fit = (
      problems: readonly { fold: number; lambda: number }[],
      done: number,
    ): ReturnType<typeof ridge> => {
      snapshot.reader.release();
      onProgress?.({ phase: "learning", done, total: 2 });
      const centred = zeros32(targets.length, problems.length);
      targets.forEach((target, i) =>
        problems.forEach(({ fold }, j) => {
          centred.values[i * problems.length + j] = foldOf[i] === fold ? NaN : (target - means[fold]) / unit;
        }),
      );
      return ridge(
        x,
        centred,
        problems.map(({ lambda }) => lambda),
      );
    };
    const trials = LAMBDAS.flatMap((lambda) =>
      Array.from({ length: folds }, (_, fold) => ({ fold, lambda })),
    );
    const gains = x.times(fit(trials, 0)).values;
    const errors = LAMBDAS.map((_, l) => errorOf((i) => gains[i * trials.length + l * folds + foldOf[i]]));
    // No example is in the fold numbered `folds`, so the final model is trained on all of them.
    const weights = fit([{ fold: folds, lambda: LAMBDAS[errors.indexOf(Math.min(...errors))] }], 1);
    for (let first = 0; first < others.length; first += FEATURE_BATCH_SIZE) {
      const chunk = others.slice(first, first + FEATURE_BATCH_SIZE);
      const { values } = multiplier(featuresOf(chunk), team).times(weights);
      chunk.forEach((document, i) =>
        predictions.push({
          id: ids[document],
          value: rounded(valueOf(folds, values[i])),
          ...(!sharesWord(document) && { guess: true }),
        }),
      );
    }
    return Math.min(...errors);
  });

  const baseline = errorOf(() => 0);
  const guessed = predictions.filter(({ guess }) => guess).map(({ id }) => id);
  const warnings = [
    guessed.length > 0 &&
      `These documents share no word with any that has the field, so their values are guesses: ${abbreviatedList(guessed)}.`,
    nonNumeric.length > 0 &&
      `These values of ${column.name} are not numbers, so their documents get a prediction: ${abbreviatedList(nonNumeric)}.`,
    rmse >= MAX_USEFUL_ERROR * baseline &&
      "Held out, the documents are scored no better than by the mean. Do not rely on these predictions.",
    others.length === 0 && `Every document has the field ${column.name}, so there is none to score.`,
  ].filter((warning) => warning !== false);
  return {
    predictions,
    rmse: rounded(rmse),
    baseline: rounded(baseline),
    folds,
    examples: labelled.length,
    warnings,
  };
}
