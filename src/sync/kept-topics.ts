// Updates the kept topics (the topics stored in the index) during a write. Each new document is assigned
// once, by the classifier as it was before the write, so the topics survive even a write that replaces every
// document.
import {
  hasTooManyMisfits,
  countMisfits,
  unassignPoorFits,
  type TopicClassifier,
} from "../model/kept-topics.js";
import type { IndexState } from "../model/state.js";
import { assignmentFor, learnTopics, ownedRows, scoreDocuments } from "../model/topic-classifier.js";
import { Blocks } from "../store/blocks.js";
import { StoredIndex } from "../store/stored-index.js";
import { assignmentRecords, ratioRecords, storedClassifier } from "../store/topic-store.js";
import type { Editing } from "./context.js";

/**
 * Returns the topic classifier's ln(1 + P(term | topic) / P(term)) for each topic, keyed by the term's
 * string. Unlike term ids, the strings survive a refit.
 */
export function ratiosByTerm(index: StoredIndex | undefined): Map<string, Float32Array> {
  const ratios = new Map<string, Float32Array>();
  const classifier = index?.keptTopics?.classifier;
  for (let id = 0; index && classifier && id < classifier.terms; id++) {
    const entry = index.term(id);
    if (entry) ratios.set(entry.term, classifier.logRatios(id));
  }
  return ratios;
}

/** Retrains the topic classifier on the stored assignments, and saves it. Returns the updated state. */
export function relearnTopics(index: StoredIndex): IndexState {
  const { state } = index;
  const blocks = new Blocks(index.sql);
  blocks.removeAll("topic-ratios");
  if (!state.keptTopics) return { ...state, topicClassifier: undefined };
  const assignments = assignmentRecords(blocks, state.nextKey).all(Uint16Array);
  const { table, terms, topics, poorScores } = learnTopics(index, assignments, state.keptTopics.lastId);
  ratioRecords(blocks, { topics, terms: 0 }).append(table.values);
  return { ...state, topicClassifier: { terms, topics, poorScores } };
}

/**
 * Classifies the documents whose keys are `firstKey` or higher, and returns their topic assignments. Only the
 * matrix rows from `firstRow` on are read, so that a small write stays cheap.
 */
function assignNew(
  index: StoredIndex,
  classifier: TopicClassifier,
  firstKey: number,
  firstRow: number,
): Uint16Array {
  const { store, state } = index;
  const owners = index.owners.subarray(firstRow);
  const entries = (sum: number, _: number, i: number): number =>
    sum + store.counts.row(firstRow + i).indices.length;
  const counts = firstRow === 0 ? index.allCounts() : store.counts.from(firstRow, owners.reduce(entries, 0));
  const assignments = new Uint16Array(state.nextKey - firstKey);
  scoreDocuments(
    ownedRows(index, counts, owners),
    classifier,
    (key) => key >= firstKey,
    (key, scores) => (assignments[key - firstKey] = assignmentFor(scores, classifier)),
  );
  return assignments;
}

/**
 * Brings the stored topics up to date with a write: saves the user's edit to them or assigns the new
 * documents, and retrains the classifier after an edit or a refit. Returns the write's state `after`, with
 * the topics added.
 */
export function updateKeptTopics(
  { before, blocks, warnings, editedTopics, ratiosByTerm: savedRatios }: Editing,
  after: IndexState,
): IndexState {
  const keptTopics = editedTopics ? editedTopics.kept : before?.state.keptTopics;
  if (!before || !(keptTopics ?? editedTopics)) return after;
  const { nextKey: firstKey, topicClassifier: shape, rows } = before.state;
  // A rebuild replaces the blocks behind `before.store`, which is then stale. Folding in keeps that store
  // current.
  const index = new StoredIndex(before.sql, {
    state: { ...after, keptTopics },
    store: savedRatios ? undefined : before.store,
  });
  if (editedTopics) {
    blocks.removeAll("topic-assignments");
    assignmentRecords(blocks, 0).append(editedTopics.assignments);
  } else if (keptTopics && shape && firstKey < after.nextKey) {
    const none = new Float32Array(shape.topics);
    const classifier = savedRatios
      ? {
          ...shape,
          terms: after.termIds,
          logRatios: (id: number) => savedRatios.get(index.term(id)?.term ?? "") ?? none,
        }
      : storedClassifier(blocks, shape);
    const firstRow = savedRatios ? 0 : rows;
    const assignments = assignNew(index, classifier, firstKey, firstRow);
    if (
      hasTooManyMisfits(
        countMisfits(index, (key) => assignments[key - firstKey], firstRow),
        keptTopics,
      )
    )
      unassignPoorFits(assignments, () => true, warnings);
    assignmentRecords(blocks, firstKey).append(assignments);
  }
  return (editedTopics ?? savedRatios) ? relearnTopics(index) : index.state;
}
