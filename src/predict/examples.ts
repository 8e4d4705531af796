// The documents that a prediction learns from, and their folds for cross-validation.
import { type Column, columnOf } from "../corpus/fields.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { uniformStream } from "../linalg/matrix/random.js";

/** With many examples, fewer folds tell as much. */
const FOLDS = { usual: 5, fewer: 3, from: 10_000 };
/** Features with so many entries are worth several threads. */
export const THREADED_ENTRIES = 1e6;

/** An empty column leaves no trace in the index, so it looks like a field that is not there. */
export function targetColumn(snapshot: Snapshot, field: string): Column {
  try {
    return columnOf(snapshot, field, "field");
  } catch (error) {
    (error as Error).message += " If it is an empty column, fill it in for some documents first.";
    throw error;
  }
}

/** The labelled documents come in the order of their ids, and the others in that of their sources. */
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

/** The folds are stratified: the examples are sorted by their targets, at random among equals, and dealt out in turn. */
export function foldsOf(targets: readonly number[]): { folds: number; foldOf: Uint8Array } {
  const folds = Math.min(targets.length, targets.length >= FOLDS.from ? FOLDS.fewer : FOLDS.usual);
  const random = uniformStream(1);
  const foldOf = new Uint8Array(targets.length);
  targets
    .map((target, i) => ({ i, target, lot: random() }))
    .sort((a, b) => a.target - b.target || a.lot - b.lot)
    .forEach(({ i }, place) => (foldOf[i] = place % folds));
  return { folds, foldOf };
}
