// The topics of a text that is not in the index. They are those that it would get as a new document among kept topics.
import { toCountList } from "../corpus/documents.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { checkQuery, stemsOf } from "../corpus/words/stems.js";
import { idsInUse, POOR_FIT } from "../model/kept-topics.js";
import { ownText } from "../model/reader.js";
import { assignmentFor, learnTopics, ownedRows, scoreDocuments } from "../model/topic-classifier.js";
import { documentTopics, type FitOptions, keptFor, rememberFor } from "./documents.js";
import { sharesOf } from "./membership.js";

/** This has each document's topic id by its key, as the kept topics do. */
export function assignmentsByKey({ reader, wholeDocuments }: Snapshot, strongest: Int32Array): Uint16Array {
  const assignments = new Uint16Array(reader.state.nextKey);
  wholeDocuments.keys().forEach((key, document) => (assignments[key] = strongest[document] + 1));
  return assignments;
}

/** Returns the text's share in each topic, or none if it fits none. */
export function sharesOfText(
  snapshot: Snapshot,
  text: string,
  options: FitOptions,
): { shares: Float64Array; isPoor: boolean } {
  const { reader } = snapshot;
  const kept = keptFor(snapshot, options) && reader.keptTopics;
  const classifier =
    kept?.classifier ??
    rememberFor(snapshot, "classifier", options, () => {
      const { strongest, members } = documentTopics(snapshot, options);
      return learnTopics(reader, assignmentsByKey(snapshot, strongest), members.length);
    });
  const exists = kept ? idsInUse(kept) : new Array<boolean>(classifier.topics).fill(true);
  const { counts: known, unknownTerms } = stemsOf(snapshot, ownText(reader, checkQuery(text)));
  // Words that the index lacks speak for no topic, but count towards the text's length. They get the next free numbers.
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
