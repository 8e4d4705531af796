// Predicts a number for the documents that lack it, by ridge regression on those that have it.
import { kindOf } from "../corpus/column-values.js";
import { CHUNK, featureMaker } from "../corpus/features.js";
import { filterOf, unmetConditions, type Where } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { invalidInput } from "../errors.js";
import { withTeam } from "../linalg/kernels/team.js";
import { zeros32 } from "../linalg/matrix/dense.js";
import { multiplier } from "../linalg/matrix/products.js";
import { firstNames, mention } from "../mentions.js";
import type { JobOptions } from "../progress.js";
import { asNumber, isMissing, parseNumeral } from "../text/numbers.js";
import { examplesOf, foldsOf, targetColumn, THREADED_ENTRIES } from "./examples.js";
import { ridge } from "./ridge.js";

/** Cross-validation chooses among these strengths of the ridge. */
const LAMBDAS = [0.3, 1, 4];
const LEAST_EXAMPLES = 5;
/** A model whose error is above this share of the mean's has learnt next to nothing. */
const USEFUL_ERROR = 0.98;

export interface RegressionOptions extends Pick<JobOptions, "threads" | "onProgress"> {
  /** Only the documents that meet these conditions teach, or get a prediction. */
  readonly where?: Where;
}

export interface Scoring {
  /** The documents that lack the field come in the order of their sources. A `guess` shares no word with any example. */
  readonly predictions: { readonly id: string; readonly value: number; readonly guess?: true }[];
  /** These are root mean squared errors in cross-validation: that of the model, and that of always predicting the mean. */
  readonly rmse: number;
  readonly baseline: number;
  readonly folds: number;
  /** This many documents have the field. */
  readonly examples: number;
  readonly warnings: string[];
}

const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;
/** The regression works in single precision, so further digits would be noise. */
const rounded = (value: number): number => Number(value.toPrecision(7));

/** Returns a test of whether a document has a word that one of the examples has. Stop words do not count. */
function wordSharer(
  { reader, wholeDocuments }: Snapshot,
  examples: readonly number[],
): (document: number) => boolean {
  const { rowStarts, columnIndices } = reader.allCounts();
  const termsOf = (document: number): Uint32Array =>
    columnIndices.subarray(
      rowStarts[wholeDocuments.firstRows[document]],
      rowStarts[wholeDocuments.endRows[document]],
    );
  const isTaught = new Uint8Array(reader.weights.length);
  for (const example of examples)
    for (const term of termsOf(example)) isTaught[term] = Number(reader.weights[term] > 0);
  return (document) => termsOf(document).some((term) => isTaught[term] === 1);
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
  // A document with a list of numbers, such as the grades of two markers, teaches their mean.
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
  const unread = [...new Set(others.flatMap(cellsOf))].map((cell) => JSON.stringify(cell));
  if (labelled.length < LEAST_EXAMPLES)
    throw invalidInput(
      unread.length > 0 && kindOf(column) !== "number"
        ? `The field ${column.name} does not hold plain numbers, but ${firstNames(unread)}. To predict a label, use ${mention("classify()")}.`
        : [
            ...unmetConditions(snapshot, where),
            `A score needs at least ${LEAST_EXAMPLES} documents with a number in the field ${column.name}, and there are ${labelled.length}.`,
          ].join(" "),
    );

  const targets = labelled.map(numberOf);
  const { folds, foldOf } = foldsOf(targets);
  const [lowest, highest] = [Math.min, Math.max].map((pick) => targets.reduce((a, b) => pick(a, b)));
  // The targets are centred and scaled for the solver, and no prediction leaves their range.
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
  const sharesWord = wordSharer(snapshot, labelled);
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
    // No example is in the last fold, so this model holds nothing out.
    const weights = fit([{ fold: folds, lambda: LAMBDAS[errors.indexOf(Math.min(...errors))] }], 1);
    for (let first = 0; first < others.length; first += CHUNK) {
      const chunk = others.slice(first, first + CHUNK);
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
      `These documents share no word with any that has the field, so their values are guesses: ${firstNames(guessed)}.`,
    unread.length > 0 &&
      `These values of ${column.name} are not numbers, so their documents get a prediction: ${firstNames(unread)}.`,
    rmse >= USEFUL_ERROR * baseline &&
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
