import { documentsMeeting, type Where } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { type CsrMatrix, keepRows } from "../linalg/matrix/csr.js";
import { row, zeros32 } from "../linalg/matrix/dense.js";
import type { Factor } from "../linalg/matrix/products.js";
import type { KeptTopics } from "../model/kept-topics.js";
import { nonAnswerTerms } from "../model/non-answers.js";
import { wholeNumber } from "../options.js";
import type { JobOptions } from "../progress.js";
import { logOfCount } from "../terms/weighting.js";
import { type DocumentTopics, meansOf } from "./document-topics.js";
import { defaultTopicCount, fitTopics } from "./fit.js";
import { keptDocumentTopics } from "./kept.js";
import { findRepeats } from "./repeats.js";
import { describingWeights } from "./terms.js";

/** What decides the topics, and how the work is done. */
export interface FitOptions extends Pick<JobOptions, "threads" | "onProgress"> {
  /** Default: the kept topics, or else by the size of the corpus. At most the index's dimensions. */
  readonly count?: number;
  /** Conditions, as for a search. The topics are then those of the documents that meet them. */
  readonly where?: Where;
}

/** The first `count` columns of V. */
export function leadingTermVectors({ reader }: Snapshot, count: number): Factor {
  const v = zeros32(reader.modelTerms, count);
  for (let term = 0; term < v.rows; term++)
    v.values.set(reader.termVector(term).subarray(0, count), term * count);
  return v;
}

/** The kept topics answer a call that gives no count, or that asks for just so many topics of all the documents. */
export function keptFor({ reader }: Snapshot, { count, where = [] }: FitOptions): KeptTopics | undefined {
  const kept = reader.state.keptTopics;
  return count === undefined || (count === kept?.topics.length && [where].flat().length === 0)
    ? kept
    : undefined;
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

/** Fits topics to some documents, or to all. */
export type TopicFitter = (
  count: number,
  documents: readonly number[] | undefined,
  job: FitOptions,
) => DocumentTopics;

export function topicFitter(snapshot: Snapshot): TopicFitter {
  const { wholeDocuments, reader } = snapshot;
  const terms = describingWeights(snapshot);
  const weighted = snapshot.modelMatrix("weighted", terms);
  const damped = snapshot.modelMatrix("counts", terms);
  for (let at = 0, { values } = damped; at < values.length; at++) values[at] = logOfCount(1 + values[at]);
  const { lengths } = reader;
  const nonAnswers = nonAnswerTerms(reader);
  return (count, documents, job) => {
    const chosen = documents && new Set(documents);
    const { leftOut, originals, mostCopies } = findRepeats(
      weighted,
      nonAnswers,
      (row) => chosen?.has(wholeDocuments.ofRow[row]) ?? true,
    );
    const part = (matrix: CsrMatrix<Float32Array>): CsrMatrix =>
      leftOut.includes(1) ? keepRows(matrix, (row) => leftOut[row] === 0) : matrix;
    // V is a good start only for the rows that it was fitted to. So many copies of one row have about so large a σ².
    const { isBorrowed, singularValues } = reader.state.model;
    const isFitted =
      !documents && !isBorrowed && (mostCopies === 0 || 2 * mostCopies < singularValues[count - 1] ** 2);
    const v = isFitted ? leadingTermVectors(snapshot, count) : undefined;
    reader.release();
    const model = fitTopics(part(weighted), part(damped), v ?? count, job);
    const [weights, shares] = [model.weights, model.shares].map((rows) => {
      for (const [copy, original] of originals) row(rows, copy).set(row(rows, original));
      return meansOf(rows, wholeDocuments, lengths);
    });
    return inOrder(weights, shares);
  };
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
    const from = document * columns;
    const to = document * order.length;
    let total = 0;
    for (let place = 0; place < order.length; place++) total += values[from + order[place]];
    for (let place = 0; place < order.length; place++) {
      sortedWeights.values[to + place] = weights.values[from + order[place]];
      sortedShares.values[to + place] = values[from + order[place]] / total;
    }
  }
  return { weights: sortedWeights, shares: sortedShares, strongest, members: order.map((j) => members[j]) };
}
