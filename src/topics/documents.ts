// Finds and caches the topics of an index's documents: those stored in the index (the kept topics), or a new
// fit.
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
import { type DocumentTopics, documentMeans } from "./document-topics.js";
import { defaultTopicCount, fitTopics } from "./fit.js";
import { keptDocumentTopics } from "./kept.js";
import { findRepeats } from "./repeats.js";
import { describingWeights } from "./terms.js";

/** The options that determine which topics are found. */
export interface FitOptions extends Pick<JobOptions, "threads" | "onProgress"> {
  /**
   * The number of topics, which is capped at the index's number of dimensions. By default the topics stored
   * in the index are used if there are any, and otherwise the number grows with the corpus, from 2 to 50.
   */
  readonly count?: number;
  /** Conditions on the documents, as for a search. Only the documents that meet them are considered. */
  readonly where?: Where;
}

/** Returns the first `count` columns of V, the right singular vectors, as a terms × `count` matrix. */
export function leadingTermVectors({ reader }: Snapshot, count: number): Factor {
  const v = zeros32(reader.modelTerms, count);
  for (let term = 0; term < v.rows; term++)
    v.values.set(reader.termVector(term).subarray(0, count), term * count);
  return v;
}

/**
 * Returns the topics stored in the index if `count` is absent, or if it equals their number and there is no
 * `where`. Otherwise returns undefined, and the caller fits new topics.
 */
export function keptTopicsFor(
  { reader }: Snapshot,
  { count, where = [] }: FitOptions,
): KeptTopics | undefined {
  const kept = reader.state.keptTopics;
  return count === undefined || (count === kept?.topics.length && [where].flat().length === 0)
    ? kept
    : undefined;
}

export function topicCount(snapshot: Snapshot, options: FitOptions): number {
  return keptTopicsFor(snapshot, options)?.topics.length ?? fittedCount(snapshot, options);
}

/** Returns the number of topics to fit: `count` or its default, capped at the index's dimensions. */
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

/**
 * Caches a result that is derived from the topics, for the life of the snapshot. The cache key is `what`, the
 * number of topics ("kept" for the topics stored in the index) and the option `where`.
 */
export function cacheForTopics<Result>(
  snapshot: Snapshot,
  what: string,
  options: FitOptions,
  compute: () => Result,
): Result {
  return snapshot.memoise(
    JSON.stringify([
      what,
      keptTopicsFor(snapshot, options) ? "kept" : topicCount(snapshot, options),
      [options.where ?? []].flat(),
    ]),
    compute,
  );
}

export function documentTopics(snapshot: Snapshot, options: FitOptions): DocumentTopics {
  return cacheForTopics(snapshot, "topics", options, () => {
    const chosen = documentsMeeting(snapshot, options.where);
    return keptTopicsFor(snapshot, options)
      ? keptDocumentTopics(snapshot, chosen)
      : topicFitter(snapshot)(topicCount(snapshot, options), chosen, options);
  });
}

/** Fits `count` topics to the given documents, or to all documents if `documents` is undefined. */
export type TopicFitter = (
  count: number,
  documents: readonly number[] | undefined,
  job: FitOptions,
) => DocumentTopics;

/** Prepares the index's matrices once, and returns a function that fits topics to any subset of documents. */
export function topicFitter(snapshot: Snapshot): TopicFitter {
  const { wholeDocuments, reader } = snapshot;
  const terms = describingWeights(snapshot);
  const weighted = snapshot.modelMatrix("weighted", terms);
  const logCounts = snapshot.modelMatrix("counts", terms);
  for (let at = 0, { values } = logCounts; at < values.length; at++) values[at] = logOfCount(1 + values[at]);
  const { lengths } = reader;
  const nonAnswers = nonAnswerTerms(reader);
  return (count, documents, job) => {
    const chosen = documents && new Set(documents);
    const { leftOut, originals, maxCopies } = findRepeats(
      weighted,
      nonAnswers,
      (row) => chosen?.has(wholeDocuments.ofRow[row]) ?? true,
    );
    const withoutLeftOut = (matrix: CsrMatrix<Float32Array>): CsrMatrix =>
      leftOut.includes(1) ? keepRows(matrix, (row) => leftOut[row] === 0) : matrix;
    // The index's V is a good starting point only for the rows that it was fitted to. Those include the
    // repeated texts that this fit leaves out, and n copies of a row add a direction with σ² ≈ n. So V is
    // used only if n is too small for that direction to be among its first `count` columns.
    const { isBorrowed, singularValues } = reader.state.model;
    const canStartFromV =
      !documents && !isBorrowed && (maxCopies === 0 || 2 * maxCopies < singularValues[count - 1] ** 2);
    const v = canStartFromV ? leadingTermVectors(snapshot, count) : undefined;
    reader.release();
    const model = fitTopics(withoutLeftOut(weighted), withoutLeftOut(logCounts), v ?? count, job);
    const [weights, shares] = [model.weights, model.shares].map((rows) => {
      for (const [copy, original] of originals) row(rows, copy).set(row(rows, original));
      return documentMeans(rows, wholeDocuments, lengths);
    });
    return sortTopics(weights, shares);
  };
}

/**
 * Finds each document's strongest topic, drops the topics that are no document's strongest, and sorts the
 * rest by size. Each document's shares are rescaled to sum to 1.
 */
function sortTopics(weights: Factor, shares: Factor): DocumentTopics {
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
  const sortedWeights = zeros32(rows, order.length);
  const sortedShares = zeros32(rows, order.length);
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
