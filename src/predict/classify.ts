// Labels the documents that lack a field from those that have it: one ridge regression for each class.
import { kindOf } from "../corpus/column-values.js";
import { CHUNK, featureMaker } from "../corpus/features.js";
import { type Column, plain } from "../corpus/fields.js";
import { opening } from "../corpus/hits/snippet.js";
import { rounded } from "../corpus/options.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { invalidInput, pastLimit } from "../errors.js";
import { withTeam } from "../linalg/kernels/team.js";
import { zeros32 } from "../linalg/matrix/dense.js";
import { SINGLE } from "../linalg/matrix/precision.js";
import { type Factor, multiplier } from "../linalg/matrix/products.js";
import { mention } from "../mentions.js";
import type { JobOptions } from "../progress.js";
import { calibrate } from "./calibrate.js";
import { examplesOf, foldsOf, targetColumn, THREADED_ENTRIES } from "./examples.js";
import { ridge } from "./ridge.js";

const MOST_CLASSES = 200;
/** A signal is weak if this share of the labelled documents have a weaker one, and as good as none at this share of that. */
const WEAK_SHARE = 0.1;
const NO_SUPPORT = 0.2;
const LAMBDA = 0.5;

export interface Prediction {
  readonly id: string;
  readonly label: string;
  /** Its text's opening words. */
  readonly excerpt: string;
  /** How often predictions as clear as this one were right in cross-validation. Near 0 if the text is like no labelled one. */
  readonly confidence: number;
}

export interface Classification {
  /** For the documents that lack the field, in the order of their sources. */
  readonly predictions: Prediction[];
  /** The share of the labelled documents that are labelled right when they are held out; and that of the commonest class. */
  readonly accuracy: number;
  readonly baseline: number;
  readonly folds: number;
  /** Commonest first: the labelled documents, and the share of them that are labelled right when held out. */
  readonly classes: { readonly label: string; readonly documents: number; readonly recall: number }[];
  readonly warnings: string[];
}

/** The best and the second-best score that each document has had, the class of the best, and how far its text has raised any class. */
class Leaders {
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

/** The classes, commonest first, and those of each labelled document. "Yes" and "yes" are one. */
function classesOf(column: Column, keys: readonly number[]): { names: string[]; of: number[][] } {
  const { name, values } = column;
  const spellings = new Map<string, string[]>();
  const folded = keys.map((key) => {
    const own = new Map(values.get(key)?.map((value) => [plain(value), value]));
    for (const [label, spelt] of own) if (!spellings.get(label)?.push(spelt)) spellings.set(label, [spelt]);
    return [...own.keys()];
  });
  if (spellings.size < 2)
    throw invalidInput(
      `The field ${name} has fewer than two values. Label some documents of each class, and leave it empty for the rest.`,
    );
  if (spellings.size > MOST_CLASSES)
    throw pastLimit(
      `The field ${name} has ${spellings.size} values, and at most ${MOST_CLASSES} classes can be told apart. ${adviceOnNumbers(column) ?? "Choose another field."}`,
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

  // The last model holds nothing out.
  const { folds, foldOf } = foldsOf(of.map(([label]) => label));
  const problems = Array.from({ length: folds + Number(others.length > 0) }, (_, fold) =>
    names.map((_name, label) => {
      const taught = of.filter((_own, i) => foldOf[i] !== fold);
      return { fold, label, prior: taught.filter((own) => own.includes(label)).length / taught.length };
    }),
  ).flat();

  const featuresOf = featureMaker(wholeDocuments);
  const features = featuresOf(labelled);
  const checked = new Leaders(labelled.length);
  const predicted = new Leaders(others.length);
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
          if (foldOf[i] === fold) checked.offer(i, label, prior, scores[i * batch.length + j]);
        for (let f = 0; f < final.rows && fold === folds; f++)
          final.values[f * names.length + label] = weights.values[f * batch.length + j];
      });
    }
    for (let first = 0; first < others.length; first += CHUNK) {
      const chunk = featuresOf(others.slice(first, first + CHUNK));
      const scores = multiplier(chunk, team).times(final).values;
      for (let i = 0; i < chunk.rows; i++) {
        for (const { label, prior } of problems.slice(-names.length))
          predicted.offer(first + i, label, prior, scores[i * names.length + label]);
      }
    }
  });

  const isRight = of.map((own, i) => own.includes(checked.classes[i]));
  const confidenceOf = calibrate(
    of.map((_, i) => checked.margin(i)),
    isRight,
  );
  const classes = names.map((label, place) => {
    const own = isRight.filter((_, i) => of[i].includes(place));
    return { label, documents: own.length, recall: own.filter(Boolean).length / own.length };
  });
  const accuracy = isRight.filter(Boolean).length / labelled.length;
  const baseline = classes[0].documents / labelled.length;
  // Cross-validation says nothing of a text that speaks for every class far less than the labelled ones do.
  const weak = checked.signals.toSorted()[Math.floor(WEAK_SHARE * labelled.length)] || Number.EPSILON;
  const support = predicted.signals.map((signal) => Math.min(1, signal / weak));
  const strangers = support.filter((share) => share < NO_SUPPORT).length;
  const predictions = others.map((document, i) => ({
    id: ids[document],
    label: names[predicted.classes[i]],
    excerpt: opening(reader.document(keys[document]).text),
    confidence: rounded(confidenceOf(predicted.margin(i)) * support[i]),
  }));
  const advice = names.length > 2 && adviceOnNumbers(column);
  const warnings = [
    ...(advice ? [advice] : []),
    ...(strangers > 0
      ? [
          `${strangers} of the ${others.length} unlabelled documents are like no labelled one. Their labels are guesses, with a confidence near 0.`,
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
