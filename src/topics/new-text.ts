// The topics of a text that is not in the index. They are those that it would get as a new document among kept topics.
import { toCountList } from "../corpus/documents.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { checkQuery, stemsOf } from "../corpus/words/stems.js";
import { assignmentFor, learnTopics, scoreDocuments, type TopicClassifier } from "../model/kept-topics.js";
import { ownText } from "../model/reader.js";
import { documentTopics, type FitOptions, keptFor, rememberFor } from "./documents.js";
import { sharesOf } from "./membership.js";
import { describingWeights } from "./terms.js";

/** This has each document's topic id by its key, as the kept topics do. */
export function assignmentsByKey({ reader, wholeDocuments }: Snapshot, strongest: Int32Array): Uint16Array {
  const assignments = new Uint16Array(reader.state.nextKey);
  wholeDocuments.keys().forEach((key, document) => (assignments[key] = strongest[document] + 1));
  return assignments;
}

export function classifierOf(snapshot: Snapshot, assignments: Uint16Array, topics: number): TopicClassifier {
  const { reader } = snapshot;
  const rows = { counts: reader.allCounts(), owners: reader.owners, weights: reader.weights };
  return learnTopics(rows, assignments, { terms: describingWeights(snapshot).length, topics });
}

/** Returns the text's share in each topic, or nothing if it fits none. */
export function sharesOfText(snapshot: Snapshot, text: string, options: FitOptions): Float64Array {
  const { reader } = snapshot;
  const kept = keptFor(snapshot, options) && reader.keptTopics;
  const classifier =
    kept?.classifier ??
    rememberFor(snapshot, "classifier", options, () => {
      const { strongest, members } = documentTopics(snapshot, options);
      return classifierOf(snapshot, assignmentsByKey(snapshot, strongest), members.length);
    });
  const exists = Array.from(
    { length: classifier.topics },
    (_, j) => kept?.topics.some(({ id }) => id === j + 1) ?? true,
  );
  const { counts: known, unknownTerms } = stemsOf(snapshot, ownText(reader, checkQuery(text)));
  // Words that the index lacks speak for no topic, but count towards the text's length. They get the next free numbers.
  const weights = new Float32Array(reader.weights.length + unknownTerms.length).fill(1);
  weights.set(reader.weights);
  unknownTerms.forEach((_, i) => known.set(reader.weights.length + i, 1));
  const { indices, counts } = toCountList(known);
  const row = { rowStarts: Uint32Array.of(0, indices.length), columnIndices: indices, values: counts };
  let shares: Float64Array = new Float64Array();
  scoreDocuments(
    { counts: row, owners: [1], weights },
    classifier,
    () => true,
    (_, scores) => {
      if (assignmentFor(scores, classifier) > 0) shares = sharesOf(scores, exists);
    },
  );
  return shares;
}
