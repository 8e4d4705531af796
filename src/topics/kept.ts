// Converts the kept topics, which are stored in the index, to the same form as newly fitted topics.
import type { Snapshot } from "../corpus/snapshot.js";
import { withTeam } from "../linalg/kernels/team.js";
import { row, zeros32 } from "../linalg/matrix/dense.js";
import { multiplier } from "../linalg/matrix/products.js";
import { idsInUse, TOPIC_ID } from "../model/kept-topics.js";
import type { StoredTopics } from "../model/reader.js";
import { ownedRows, scoreDocuments } from "../model/topic-classifier.js";
import { type DocumentTopics, documentMeans } from "./document-topics.js";
import { sharesOf } from "./membership.js";
import { describingWeights } from "./terms.js";

/**
 * Returns the stored topics of the `chosen` documents, or of all documents. A document's weight for a topic
 * is the mean cosine of its passages with the topic's centroid. Its shares are the softmax of its naive Bayes
 * scores (see model/topic-classifier.ts).
 */
export function keptDocumentTopics(
  snapshot: Snapshot,
  chosen: readonly number[] | undefined,
): DocumentTopics {
  const { reader, wholeDocuments } = snapshot;
  const { assignments, classifier } = reader.keptTopics as StoredTopics;
  const keys = wholeDocuments.keys();
  const { topics } = classifier;
  const strongest = new Int32Array(keys.length).fill(-1);
  const members = Array.from({ length: topics }, (): number[] => []);
  const [indicators, shares] = [reader.owners.length, keys.length].map((rows) => zeros32(rows, topics));
  const documentOfKey = new Map<number, number>();
  for (const document of chosen ?? keys.keys()) {
    const topic = (assignments[keys[document]] & TOPIC_ID) - 1;
    strongest[document] = topic;
    if (topic < 0) continue;
    members[topic].push(document);
    documentOfKey.set(keys[document], document);
    for (let i = wholeDocuments.firstRows[document]; i < wholeDocuments.endRows[document]; i++)
      row(indicators, i)[topic] = 1;
  }
  const isKept = idsInUse(reader.keptTopics as StoredTopics);
  scoreDocuments(
    ownedRows(reader),
    classifier,
    (key) => documentOfKey.has(key),
    (key, scores) => {
      const document = documentOfKey.get(key) as number;
      // A document stays in its assigned topic even if the classifier prefers another. Swapping the two
      // scores gives the assigned topic the largest share.
      const assigned = strongest[document];
      const best = scores.indexOf(Math.max(...scores));
      [scores[assigned], scores[best]] = [scores[best], scores[assigned]];
      row(shares, document).set(sharesOf(scores, isKept));
    },
  );
  const weighted = snapshot.modelMatrix("weighted", describingWeights(snapshot));
  const cosines = withTeam(1, false, (team) => {
    const x = multiplier(weighted, team);
    const centroids = x.transposedTimes(indicators);
    const squares = new Float64Array(topics);
    centroids.values.forEach((value, at) => (squares[at % topics] += value * value));
    return x.times({
      ...centroids,
      values: centroids.values.map((value, at) => value / Math.sqrt(squares[at % topics] || 1)),
    });
  });
  return { weights: documentMeans(cosines, wholeDocuments, reader.lengths), shares, strongest, members };
}
