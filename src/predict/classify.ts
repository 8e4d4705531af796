// Predicts a field's value for the documents that lack it, from the documents that have it, by one-vs-rest
// ridge regression.
import { appendTo } from "../arrays.js";
import { kindOf } from "../corpus/column-values.js";
import { FEATURE_BATCH_SIZE, featureMaker } from "../corpus/features.js";
import { type Column, foldValue } from "../corpus/fields.js";
import { opening } from "../corpus/hits/snippet.js";
import { rounded } from "../corpus/options.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { invalidInput, limitExceeded } from "../errors.js";
import { withTeam } from "../linalg/kernels/team.js";
import { zeros32 } from "../linalg/matrix/dense.js";
import { SINGLE } from "../linalg/matrix/precision.js";
import { type Factor, multiplier } from "../linalg/matrix/products.js";
import { mention } from "../mentions.js";
import type { JobOptions } from "../progress.js";
import { calibrate } from "./calibrate.js";
import { examplesOf, foldsOf, targetColumn, THREADED_ENTRIES } from "./examples.js";
import { ridge } from "./ridge.js";

const MAX_CLASSES = 200;
/**
 * A document's signal is the most that its text raises any class's score above that class's prior. Below this
 * quantile of the labelled documents' signals, a prediction's confidence is reduced in proportion to its
 * signal.
 */
const WEAK_SIGNAL_QUANTILE = 0.1;
/**
 * A warning counts a prediction as a guess if its signal is below this fraction of the signal at
 * `WEAK_SIGNAL_QUANTILE`.
 */
const MIN_SUPPORT = 0.2;
/** The ridge penalty λ. */
const LAMBDA = 0.5;

/** The predicted label of one document. */
export interface Prediction {
  /** The id of the document, which lacks the field. */
  readonly id: string;
  /** The predicted value of the field. */
  readonly label: string;
  /** The opening words of the document's text. */
  readonly excerpt: string;
  /**
   * The estimated probability that the label is right, from 0 to 1, based on how often predictions with the
   * same lead over the next class were right in cross-validation. It is near 0 if the text resembles no
   * labelled document.
   */
  readonly confidence: number;
}

/** The result of `classify`: the predicted labels, and their accuracy as estimated by cross-validation. */
export interface Classification {
  /** One prediction for each document that lacks the field, sorted by file path and position in the file. */
  readonly predictions: Prediction[];
  /** The share of the labelled documents that were classified correctly in cross-validation, from 0 to 1. */
  readonly accuracy: number;
  /** The accuracy of always predicting the commonest class, from 0 to 1. */
  readonly baseline: number;
  /**
   * The number of cross-validation folds: 5, or 3 from 10,000 labelled documents on, and at most one per
   * document.
   */
  readonly folds: number;
  /** The classes, which are the field's distinct values, commonest first. */
  readonly classes: {
    /** The field's value for this class. Values that differ only in case or accents are one class. */
    readonly label: string;
    /** The number of labelled documents in this class. */
    readonly documents: number;
    /** The share of the class's documents that were classified correctly in cross-validation, from 0 to 1. */
    readonly recall: number;
  }[];
  /** Messages for the user, for example that the accuracy is no better than the baseline. */
  readonly warnings: string[];
}

/**
 * Tracks, for each document, its best class and its two highest scores. It also tracks the document's signal,
 * which is the most that its text raises any class's score above the prior.
 */
class BestClasses {
  readonly classes: Int32Array;
  readonly signals: Float32Array;
  readonly #scores: Float32Array;

  constructor(count: number) {
    this.classes = new Int32Array(count);
    this.signals = new Float32Array(count);
    this.#scores = new Float32Array(2 * count).fill(-Infinity);
  }

  offer(i: number, label: number, prior: number, gain: number): void {
    const score = prior + gain;
    this.signals[i] = Math.max(this.signals[i], gain);
    this.#scores[2 * i + 1] = Math.max(this.#scores[2 * i + 1], Math.min(this.#scores[2 * i], score));
    if (score > this.#scores[2 * i]) {
      this.#scores[2 * i] = score;
      this.classes[i] = label;
    }
  }

  margin(i: number): number {
    return this.#scores[2 * i] - this.#scores[2 * i + 1];
  }
}

function adviceOnNumbers(column: Column): string | undefined {
  return kindOf(column) === "number"
    ? `The field ${column.name} holds numbers, and each is taken for a class of its own. If they are amounts or grades, use ${mention("score()")}.`
    : undefined;
}

/**
 * Returns the class `names`, commonest first, and in `of` the class numbers of each labelled document. Values
 * that differ only in case or accents, such as "Yes" and "yes", are one class.
 */
function classesOf(column: Column, keys: readonly number[]): { names: string[]; of: number[][] } {
  const { name, values } = column;
  const spellings = new Map<string, string[]>();
  const folded = keys.map((key) => {
    const own = new Map(values.get(key)?.map((value) => [foldValue(value), value]));
    for (const [label, spelt] of own) {
      appendTo(spellings, label, spelt);
    }
    return [...own.keys()];
  });
  if (spellings.size < 2)
    throw invalidInput(
      `The field ${name} has fewer than two values. Label some documents of each class, and leave it empty for the rest.`,
    );
  if (spellings.size > MAX_CLASSES)
    throw limitExceeded(
      `The field ${name} has ${spellings.size} values, and at most ${MAX_CLASSES} classes can be told apart. ${adviceOnNumbers(column) ?? "Choose another field."}`,
    );
  const sorted = [...spellings].sort(([a, x], [b, y]) => y.length - x.length || (a < b ? -1 : 1));
  const places = new Map(sorted.map(([label], place) => [label, place]));
  return {
    names: sorted.map(([, all]) => all[0]),
    of: folded.map((own) => own.map((label) => places.get(label) as number)),
  };
}

export function classify(
  snapshot: Snapshot,
  field: string,
  { threads, onProgress }: JobOptions,
): Classification {
  const { wholeDocuments, reader } = snapshot;
  const column = targetColumn(snapshot, field);
  const keys = wholeDocuments.keys();
  const ids = snapshot.ids();
  const { labelled, others } = examplesOf(snapshot, ids, (document) => column.values.has(keys[document]));
  const { names, of } = classesOf(
    column,
    labelled.map((document) => keys[document]),
  );

  // There is one regression for each fold and class. If there are documents to label, an extra fold that
  // holds out no example gives the final model.
  const { folds, foldOf } = foldsOf(of.map(([label]) => label));
  const problems = Array.from({ length: folds + Number(others.length > 0) }, (_, fold) =>
    names.map((_name, label) => {
      const training = of.filter((_own, i) => foldOf[i] !== fold);
      return { fold, label, prior: training.filter((own) => own.includes(label)).length / training.length };
    }),
  ).flat();

  const featuresOf = featureMaker(wholeDocuments);
  const features = featuresOf(labelled);
  const heldOut = new BestClasses(labelled.length);
  const predicted = new BestClasses(others.length);
  withTeam(threads, features.values.length >= THREADED_ENTRIES, (team) => {
    const x = multiplier(features, team);
    const final: Factor = zeros32(others.length > 0 ? features.columns : 0, names.length);
    for (let first = 0; first < problems.length; first += SINGLE.width) {
      reader.release();
      onProgress?.({ phase: "learning", done: first, total: problems.length });
      const batch = problems.slice(first, first + SINGLE.width);
      const targets = zeros32(labelled.length, batch.length);
      of.forEach((own, i) =>
        batch.forEach(({ fold, label, prior }, j) => {
          targets.values[i * batch.length + j] =
            foldOf[i] === fold ? NaN : Number(own.includes(label)) - prior;
        }),
      );
      const weights = ridge(
        x,
        targets,
        batch.map(() => LAMBDA),
      );
      const scores = x.times(weights).values;
      batch.forEach(({ fold, label, prior }, j) => {
        for (let i = 0; i < labelled.length; i++)
          if (foldOf[i] === fold) heldOut.offer(i, label, prior, scores[i * batch.length + j]);
        for (let f = 0; f < final.rows && fold === folds; f++)
          final.values[f * names.length + label] = weights.values[f * batch.length + j];
      });
    }
    for (let first = 0; first < others.length; first += FEATURE_BATCH_SIZE) {
      const chunk = featuresOf(others.slice(first, first + FEATURE_BATCH_SIZE));
      const scores = multiplier(chunk, team).times(final).values;
      for (let i = 0; i < chunk.rows; i++) {
        for (const { label, prior } of problems.slice(-names.length))
          predicted.offer(first + i, label, prior, scores[i * names.length + label]);
      }
    }
  });

  const isRight = of.map((own, i) => own.includes(heldOut.classes[i]));
  const confidenceOf = calibrate(
    of.map((_, i) => heldOut.margin(i)),
    isRight,
  );
  const classes = names.map((label, place) => {
    const own = isRight.filter((_, i) => of[i].includes(place));
    return { label, documents: own.length, recall: own.filter(Boolean).length / own.length };
  });
  const accuracy = isRight.filter(Boolean).length / labelled.length;
  const baseline = classes[0].documents / labelled.length;
  // Cross-validation says nothing about a text whose evidence for every class is far weaker than that of the
  // labelled texts, so the confidence of such a prediction is scaled down.
  const weakSignal =
    heldOut.signals.toSorted()[Math.floor(WEAK_SIGNAL_QUANTILE * labelled.length)] || Number.EPSILON;
  const support = predicted.signals.map((signal) => Math.min(1, signal / weakSignal));
  const guesses = support.filter((share) => share < MIN_SUPPORT).length;
  const predictions = others.map((document, i) => ({
    id: ids[document],
    label: names[predicted.classes[i]],
    excerpt: opening(reader.document(keys[document]).text),
    confidence: rounded(confidenceOf(predicted.margin(i)) * support[i]),
  }));
  const advice = names.length > 2 && adviceOnNumbers(column);
  const warnings = [
    ...(advice ? [advice] : []),
    ...(guesses > 0
      ? [
          `${guesses} of the ${others.length} unlabelled documents are like no labelled one. Their labels are guesses, with a confidence near 0.`,
        ]
      : []),
    ...(accuracy <= baseline
      ? [
          "Held out, the labelled documents are labelled no better than by the commonest class. Label more of them before you rely on this.",
        ]
      : []),
    ...(others.length === 0
      ? [`Every document has the field ${column.name}, so there is none to label.`]
      : []),
  ];
  return { predictions, accuracy, baseline, folds, classes, warnings };
}
