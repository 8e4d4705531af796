// Keeps the kept topics up with a write. Each new document is assigned once, by the classifier as it was before the write. So
// the topics also outlast a write that replaces every document.
import {
  assignmentFor,
  learnTopics,
  POOR_FIT,
  remarkableMisfits,
  scoreDocuments,
  type TopicClassifier,
} from "../model/kept-topics.js";
import type { IndexState } from "../model/state.js";
import { Blocks } from "../store/blocks.js";
import { StoredIndex } from "../store/stored-index.js";
import { assignmentRecords, ratioRecords, storedClassifier } from "../store/topic-store.js";
import type { Editing } from "./context.js";

/** Reads the classifier's rows under the terms themselves, which a fit leaves as they are. */
export function ratiosByTerm(index: StoredIndex | undefined): Map<string, Float32Array> {
  const [ratios, classifier] = [new Map<string, Float32Array>(), index?.keptTopics?.classifier];
  for (let id = 0; index && classifier && id < classifier.terms; id++) {
    const entry = index.term(id);
    if (entry) ratios.set(entry.term, classifier.logRatios(id));
  }
  return ratios;
}

/** Learns the classifier of the kept topics anew, and stores it. Returns the state that describes it. */
export function relearnTopics(index: StoredIndex): IndexState {
  const [{ state, weights, owners }, blocks] = [index, new Blocks(index.sql)];
  blocks.removeAll("topic-ratios");
  if (!state.keptTopics) return { ...state, topicClassifier: undefined };
  // A borrowed model lacks just the words that set these documents apart.
  const shape = {
    terms: state.model.isBorrowed ? state.termIds : state.model.terms,
    topics: state.keptTopics.lastId,
  };
  const assignments = assignmentRecords(blocks, state.nextKey).all(Uint16Array);
  const { table, poorScore } = learnTopics(
    { counts: index.allCounts(), owners, weights },
    assignments,
    shape,
  );
  ratioRecords(blocks, { ...shape, terms: 0 }).append(table.values);
  return { ...state, topicClassifier: { ...shape, poorScore } };
}

/** Assigns the documents from `firstKey` on. It reads only the rows from `firstRow` on, so a small write stays cheap. */
function assignNew(
  { store, state, weights }: StoredIndex,
  classifier: TopicClassifier,
  firstKey: number,
  firstRow: number,
): Uint16Array {
  const owners = Uint32Array.from(
    { length: state.rows - firstRow },
    (_, i) => store.owners.get(firstRow + i, Uint32Array)[0],
  );
  const entries =
    firstRow === 0
      ? state.entries
      : owners.reduce((sum, _, i) => sum + store.counts.row(firstRow + i).indices.length, 0);
  const assignments = new Uint16Array(state.nextKey - firstKey);
  scoreDocuments(
    { counts: store.counts.from(firstRow, entries), owners, weights },
    classifier,
    (key) => key >= firstKey,
    (key, scores) => (assignments[key - firstKey] = assignmentFor(scores, classifier)),
  );
  return assignments;
}

/** `after` is the state that the write has reached. Returns it with the kept topics, which have followed. */
export function followTopics(
  { before, blocks, warnings, editedTopics, ratiosByTerm: saved }: Editing,
  after: IndexState,
): IndexState {
  const keptTopics = editedTopics ? editedTopics.kept : before?.state.keptTopics;
  if (!before || !(keptTopics ?? editedTopics)) return after;
  const { nextKey: firstKey, topicClassifier: shape, rows } = before.state;
  // A fit has written every block anew, while a fold has only appended rows.
  const index = new StoredIndex(before.sql, {
    state: { ...after, keptTopics },
    store: saved ? undefined : before.store,
  });
  if (editedTopics) {
    blocks.removeAll("topic-assignments");
    assignmentRecords(blocks, 0).append(editedTopics.assignments);
  } else if (keptTopics && shape && firstKey < after.nextKey) {
    const none = new Float32Array(shape.topics);
    const classifier = saved
      ? {
          ...shape,
          terms: after.termIds,
          logRatios: (id: number) => saved.get(index.term(id)?.term ?? "") ?? none,
        }
      : storedClassifier(blocks, shape);
    const assignments = assignNew(index, classifier, firstKey, saved ? 0 : rows);
    const misfits = remarkableMisfits(assignments, keptTopics);
    // So many poor fits are no chance, but a new subject, which must not swell the old topics.
    assignmentRecords(blocks, firstKey).append(
      assignments.map((own) => (misfits > 0 && own >= POOR_FIT ? 0 : own)),
    );
    if (misfits > 0)
      warnings.push(
        `${misfits} of the ${assignments.length} new documents fit none of the kept topics, and have no topic.`,
      );
  }
  return (editedTopics ?? saved) ? relearnTopics(index) : index.state;
}
