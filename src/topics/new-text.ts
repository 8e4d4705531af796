// Finds the topics of a text that is not in the index, with the naive Bayes classifier of
// model/topic-classifier.ts.
import { toCountList } from "../corpus/documents.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { checkQuery, stemsOf } from "../corpus/words/stems.js";
import { idsInUse, POOR_FIT } from "../model/kept-topics.js";
import { stripBoilerplate } from "../model/reader.js";
import { assignmentFor, learnTopics, ownedRows, scoreDocuments } from "../model/topic-classifier.js";
import { documentTopics, type FitOptions, keptTopicsFor, cacheForTopics } from "./documents.js";
import { sharesOf } from "./membership.js";

/**
 * Converts `strongest`, each document's topic by document number, to the form that the index stores: an array
 * of topic ids indexed by document key, with 0 for no topic.
 */
export function assignmentsByKey({ reader, wholeDocuments }: Snapshot, strongest: Int32Array): Uint16Array {
  const assignments = new Uint16Array(reader.state.nextKey);
  wholeDocuments.keys().forEach((key, document) => (assignments[key] = strongest[document] + 1));
  return assignments;
}

/**
 * Returns a text's share in each topic, or an empty array if it fits no topic. `isPoor` is true if the text
 * fits even its best topic poorly.
 */
export function sharesOfText(
  snapshot: Snapshot,
  text: string,
  options: FitOptions,
): { shares: Float64Array; isPoor: boolean } {
  const { reader } = snapshot;
  const kept = keptTopicsFor(snapshot, options) && reader.keptTopics;
  const classifier =
    kept?.classifier ??
    cacheForTopics(snapshot, "classifier", options, () => {
      const { strongest, members } = documentTopics(snapshot, options);
      return learnTopics(reader, assignmentsByKey(snapshot, strongest), members.length);
    });
  const exists = kept ? idsInUse(kept) : new Array<boolean>(classifier.topics).fill(true);
  const { counts: known, unknownTerms } = stemsOf(snapshot, stripBoilerplate(reader, checkQuery(text)));
  // Words that the index lacks support no topic, but count towards the text's length. They are given
  // temporary term ids after the index's last.
  const weights = new Float32Array(reader.weights.length + unknownTerms.length).fill(1);
  weights.set(reader.weights);
  unknownTerms.forEach((_, i) => known.set(reader.weights.length + i, 1));
  const { indices, counts } = toCountList(known);
  const row = { rowStarts: Uint32Array.of(0, indices.length), columnIndices: indices, values: counts };
  let found: ReturnType<typeof sharesOfText> = { shares: new Float64Array(), isPoor: false };
  scoreDocuments(
    { ...ownedRows(reader, row, [1]), weights },
    classifier,
    () => true,
    (_, scores) => {
      const assignment = assignmentFor(scores, classifier);
      if (assignment > 0) found = { shares: sharesOf(scores, exists), isPoor: assignment >= POOR_FIT };
    },
  );
  return found;
}
