import type { WholeDocuments } from "../corpus/documents.js";
import { documentsMeeting, type Where } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { withTeam } from "../linalg/kernels/team.js";
import { type CsrMatrix, keepRows } from "../linalg/matrix/csr.js";
import { row, zeros32 } from "../linalg/matrix/dense.js";
import { type Factor, multiplier } from "../linalg/matrix/products.js";
import { type KeptTopics, scoreDocuments, TOPIC_ID } from "../model/kept-topics.js";
import type { StoredTopics } from "../model/reader.js";
import { wholeNumber } from "../options.js";
import type { JobOptions } from "../progress.js";
import { logOfCount } from "../terms/weighting.js";
import { defaultTopicCount, fitTopics } from "./fit.js";
import { sharesOf } from "./membership.js";
import { findRepeats } from "./repeats.js";
import { describingWeights } from "./terms.js";

/** What decides the topics, and how the work is done. */
export interface FitOptions extends Pick<JobOptions, "threads" | "onProgress"> {
  /** Default: the kept topics, or else by the size of the corpus. At most the index's dimensions. */
  readonly count?: number;
  /** Conditions, as for a search. The topics are then those of the documents that meet them. */
  readonly where?: Where;
}

/**
 * Topics over whole documents. They are numbered from 0, which is one less than their ids. Those of a fit come largest first,
 * and each has a document. Kept topics stay in their places, so some of those can be empty.
 */
export interface DocumentTopics {
  /** documents × topics: how much of a document a topic explains, and the document's share in it. */
  readonly weights: Factor;
  readonly shares: Factor;
  /** Each document's strongest topic, or −1 if it is left out or fits none. */
  readonly strongest: Int32Array;
  /** The documents of each topic, in order. */
  readonly members: readonly number[][];
}

/** The first `count` columns of V. */
export function leadingTermVectors({ reader }: Snapshot, count: number): Factor {
  const v = zeros32(reader.modelTerms, count);
  for (let term = 0; term < v.rows; term++)
    v.values.set(reader.termVector(term).subarray(0, count), term * count);
  return v;
}

/** The kept topics answer every call but one that asks for another number of topics. */
export function keptFor({ reader }: Snapshot, { count }: FitOptions): KeptTopics | undefined {
  const kept = reader.state.keptTopics;
  return count === undefined || count === kept?.topics.length ? kept : undefined;
}

export function topicCount(snapshot: Snapshot, options: FitOptions): number {
  return keptFor(snapshot, options)?.topics.length ?? fittedCount(snapshot, options);
}

/** The number of topics to fit: as asked or by default, and no more than there are dimensions. */
export function fittedCount(snapshot: Snapshot, { count, where }: FitOptions): number {
  const { reader, wholeDocuments } = snapshot;
  const chosen = documentsMeeting(snapshot, where);
  const rows = chosen?.reduce((sum, i) => sum + wholeDocuments.endRows[i] - wholeDocuments.firstRows[i], 0);
  return Math.min(
    reader.dimensions,
    wholeNumber(
      "count",
      count ?? defaultTopicCount(rows ?? (reader.state.liveRows || reader.state.model.rows)),
    ),
  );
}

/** Works out something that follows from the topics once for each version of the index. */
export function rememberFor<Result>(
  snapshot: Snapshot,
  what: string,
  options: FitOptions,
  compute: () => Result,
): Result {
  return snapshot.remember(
    JSON.stringify([
      what,
      keptFor(snapshot, options) ? "kept" : topicCount(snapshot, options),
      [options.where ?? []].flat(),
    ]),
    compute,
  );
}

export function documentTopics(snapshot: Snapshot, options: FitOptions): DocumentTopics {
  return rememberFor(snapshot, "topics", options, () => {
    const chosen = documentsMeeting(snapshot, options.where);
    return keptFor(snapshot, options)
      ? keptDocumentTopics(snapshot, chosen)
      : topicFitter(snapshot)(topicCount(snapshot, options), chosen, options);
  });
}

/** A document's weight is its cosine with the topic's centroid, and its shares are the softmax of the classifier's scores. */
function keptDocumentTopics(snapshot: Snapshot, chosen: readonly number[] | undefined): DocumentTopics {
  const { reader, wholeDocuments } = snapshot;
  const [{ assignments, classifier }, keys] = [reader.keptTopics as StoredTopics, wholeDocuments.keys()];
  const { topics } = classifier;
  const strongest = new Int32Array(keys.length).fill(-1);
  const members = Array.from({ length: topics }, (): number[] => []);
  const [indicators, shares] = [reader.owners.length, keys.length].map((rows) => zeros32(rows, topics));
  const numbers = new Map<number, number>();
  for (const document of chosen ?? keys.keys()) {
    const topic = (strongest[document] = (assignments[keys[document]] & TOPIC_ID) - 1);
    if (topic < 0) continue;
    members[topic].push(document);
    numbers.set(keys[document], document);
    for (let i = wholeDocuments.firstRows[document]; i < wholeDocuments.endRows[document]; i++)
      row(indicators, i)[topic] = 1;
  }
  const rows = { counts: reader.allCounts(), owners: reader.owners, weights: reader.weights };
  const isKept = members.map(
    (_, j) => reader.state.keptTopics?.topics.some(({ id }) => id === j + 1) === true,
  );
  scoreDocuments(
    rows,
    classifier,
    (key) => numbers.has(key),
    (key, scores) => {
      const document = numbers.get(key) as number;
      // A document stays in its topic, and so has its largest share there, even if the classifier has come to prefer another.
      const [own, best] = [strongest[document], scores.indexOf(Math.max(...scores))];
      [scores[own], scores[best]] = [scores[best], scores[own]];
      row(shares, document).set(sharesOf(scores, isKept));
    },
  );
  const weighted = snapshot.modelMatrix("weighted", describingWeights(snapshot));
  const cosines = withTeam(1, false, (team) => {
    const x = multiplier(weighted, team);
    const [centroids, squares] = [x.transposedTimes(indicators), new Float64Array(topics)];
    centroids.values.forEach((value, at) => (squares[at % topics] += value * value));
    return x.times({
      ...centroids,
      values: centroids.values.map((value, at) => value / Math.sqrt(squares[at % topics] || 1)),
    });
  });
  return { weights: meansOf(cosines, wholeDocuments, reader.lengths), shares, strongest, members };
}

/** Fits topics to some documents, or to all. */
export type TopicFitter = (
  count: number,
  documents: readonly number[] | undefined,
  job: FitOptions,
) => DocumentTopics;

export function topicFitter(snapshot: Snapshot): TopicFitter {
  const { wholeDocuments, reader } = snapshot;
  const terms = describingWeights(snapshot);
  const [weighted, damped] = [snapshot.modelMatrix("weighted", terms), snapshot.modelMatrix("counts", terms)];
  for (let at = 0, { values } = damped; at < values.length; at++) values[at] = logOfCount(1 + values[at]);
  const { lengths } = reader;
  return (count, documents, job) => {
    const chosen = new Set(documents);
    const part = (matrix: CsrMatrix<Float32Array>): CsrMatrix =>
      documents ? keepRows(matrix, (row) => chosen.has(wholeDocuments.ofRow[row])) : matrix;
    const { originals, mostCopies } = findRepeats(part(weighted));
    const once = (matrix: CsrMatrix<Float32Array>): CsrMatrix =>
      originals.size > 0 ? keepRows(part(matrix), (row) => !originals.has(row)) : part(matrix);
    // V is a good start only for the rows that it was fitted to. So many copies of one row have about so large a σ².
    const { isBorrowed, singularValues } = reader.state.model;
    const isFitted =
      !documents && !isBorrowed && (mostCopies === 0 || 2 * mostCopies < singularValues[count - 1] ** 2);
    const v = isFitted ? leadingTermVectors(snapshot, count) : undefined;
    reader.release();
    const model = fitTopics(once(weighted), once(damped), v ?? count, job);
    const [weights, shares] = [model.weights, model.shares].map((rows) => {
      for (const [copy, original] of originals) row(rows, copy).set(row(rows, original));
      return meansOf(rows, wholeDocuments, lengths);
    });
    return inOrder(weights, shares);
  };
}

/** A document is the mean of its passages, by their length. The result takes the place of the rows. */
function meansOf({ columns, values }: Factor, documents: WholeDocuments, lengths: Uint32Array): Factor {
  const sums = new Float64Array(columns);
  for (let document = 0; document < documents.count; document++) {
    const [first, end] = [documents.firstRows[document], documents.endRows[document]];
    let total = 0;
    for (let row = first; row < end; total += lengths[row++])
      for (let j = 0; j < columns; j++) sums[j] += lengths[row] * values[row * columns + j];
    for (let j = 0; j < columns; sums[j++] = 0) values[document * columns + j] = sums[j] / (total || 1);
  }
  return { rows: documents.count, columns, values };
}

/** Drops the topics that are no document's strongest, sorts the rest, and makes each document's shares sum to 1. */
function inOrder(weights: Factor, shares: Factor): DocumentTopics {
  const { rows, columns, values } = shares;
  const members = Array.from({ length: columns }, (): number[] => []);
  for (let document = 0, at = 0; document < rows; document++, at += columns) {
    let best = 0;
    for (let j = 1; j < columns; j++) if (values[at + j] > values[at + best]) best = j;
    if (columns > 0 && values[at + best] > 0) members[best].push(document);
  }
  const order = [...members.keys()]
    .filter((j) => members[j].length > 0)
    .sort((a, b) => members[b].length - members[a].length);
  const strongest = new Int32Array(rows).fill(-1);
  order.forEach((column, topic) => members[column].forEach((document) => (strongest[document] = topic)));
  const [sortedWeights, sortedShares] = [0, 1].map(() => zeros32(rows, order.length));
  for (let document = 0; document < rows; document++) {
    if (strongest[document] < 0) continue;
    const [from, to] = [document * columns, document * order.length];
    let total = 0;
    for (let place = 0; place < order.length; place++) total += values[from + order[place]];
    for (let place = 0; place < order.length; place++) {
      sortedWeights.values[to + place] = weights.values[from + order[place]];
      sortedShares.values[to + place] = values[from + order[place]] / total;
    }
  }
  return { weights: sortedWeights, shares: sortedShares, strongest, members: order.map((j) => members[j]) };
}
