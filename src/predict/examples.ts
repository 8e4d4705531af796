// Selects the labelled documents that a prediction learns from, and assigns them to cross-validation folds.
import { type Column, columnOf } from "../corpus/fields.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { uniformStream } from "../linalg/matrix/random.js";

/**
 * The number of cross-validation folds is `usual`, or `fewer` if the number of examples is at least `from`,
 * since fewer folds then estimate the error just as well.
 */
const FOLDS = { usual: 5, fewer: 3, from: 10_000 };
/** Training uses several threads once the feature matrix has this number of non-zero entries. */
export const THREADED_ENTRIES = 1e6;

/**
 * Returns the field to predict. A column that is empty for every document is not stored in the index, so the
 * error for an unknown field gets a hint about that case.
 */
export function targetColumn(snapshot: Snapshot, field: string): Column {
  try {
    return columnOf(snapshot, field, "field");
  } catch (error) {
    (error as Error).message += " If it is an empty column, fill it in for some documents first.";
    throw error;
  }
}

/** Splits the documents into the labelled ones, sorted by id, and the others, which keep their order. */
export function examplesOf(
  snapshot: Snapshot,
  ids: readonly string[],
  isLabelled: (document: number) => boolean,
  documents: readonly number[] = snapshot.inSourceOrder(),
): { labelled: number[]; others: number[] } {
  return {
    labelled: documents.filter(isLabelled).sort((a, b) => (ids[a] < ids[b] ? -1 : 1)),
    others: documents.filter((document) => !isLabelled(document)),
  };
}

/**
 * Assigns each example to a stratified cross-validation fold. The examples are sorted by target, with ties in
 * random order, and are then assigned to the folds in rotation.
 */
export function foldsOf(targets: readonly number[]): { folds: number; foldOf: Uint8Array } {
  const folds = Math.min(targets.length, targets.length >= FOLDS.from ? FOLDS.fewer : FOLDS.usual);
  const random = uniformStream(1);
  const foldOf = new Uint8Array(targets.length);
  targets
    .map((target, i) => ({ i, target, tieBreak: random() }))
    .sort((a, b) => a.target - b.target || a.tieBreak - b.tieBreak)
    .forEach(({ i }, place) => (foldOf[i] = place % folds));
  return { folds, foldOf };
}
