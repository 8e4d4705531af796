import { type CsrMatrix, keepRows } from "../linalg/matrix/csr.js";
import { type DenseMatrix, row, zeros, zeros32 } from "../linalg/matrix/dense.js";
import type { Factor } from "../linalg/matrix/products.js";
import { wholeNumber } from "../options.js";
import type { JobOptions } from "../progress.js";
import { documentsMeeting, type Where } from "../search/filter.js";
import type { Snapshot } from "../search/snapshot.js";
import { defaultTopicCount, fitTopics } from "./fit.js";

/** What decides the topics, and how the work is done. */
export interface FitOptions extends Pick<JobOptions, "threads" | "onProgress"> {
  /** Default: by the size of the corpus. At most the index's dimensions. */
  readonly count?: number;
  /** Conditions, as for a search. The topics are then those of the documents that meet them. */
  readonly where?: Where;
}

/** Topics over whole documents. They are numbered from 0, largest first, and each has a document. */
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
export function leadingTermVectors({ reader }: Snapshot, count: number): DenseMatrix {
  const v = zeros(reader.modelTerms, count);
  for (let term = 0; term < v.rows; term++)
    v.values.set(reader.termVector(term).subarray(0, count), term * count);
  return v;
}

/** The number of topics to make: as asked or by default, and no more than there are dimensions. */
export function topicCount(snapshot: Snapshot, { count, where }: FitOptions): number {
  const { reader, wholeDocuments } = snapshot;
  const chosen = documentsMeeting(snapshot, where);
  const rows = chosen?.reduce((sum, i) => sum + wholeDocuments.endRows[i] - wholeDocuments.firstRows[i], 0);
  return Math.min(
    reader.dimensions,
    wholeNumber("count", count ?? defaultTopicCount(rows ?? reader.state.liveRows)),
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
    JSON.stringify([what, topicCount(snapshot, options), [options.where ?? []].flat()]),
    compute,
  );
}

export function documentTopics(snapshot: Snapshot, options: FitOptions): DocumentTopics {
  return rememberFor(snapshot, "topics", options, () =>
    topicFitter(snapshot)(topicCount(snapshot, options), documentsMeeting(snapshot, options.where), options),
  );
}

/** Fits topics to some documents, or to all. */
export type TopicFitter = (
  count: number,
  documents: readonly number[] | undefined,
  job: FitOptions,
) => DocumentTopics;

export function topicFitter(snapshot: Snapshot): TopicFitter {
  const { wholeDocuments, reader } = snapshot;
  const [weighted, counts] = [snapshot.modelMatrix("weighted"), snapshot.modelMatrix("counts")];
  const allLengths = reader.lengths;
  return (count, documents, job) => {
    const [chosen, v] = [new Set(documents), documents ? undefined : leadingTermVectors(snapshot, count)];
    const part = (matrix: CsrMatrix<Float32Array>): CsrMatrix =>
      documents ? keepRows(matrix, (row) => chosen.has(wholeDocuments.ofRow[row])) : matrix;
    reader.release();
    const model = fitTopics(part(weighted), part(counts), v ?? count, job);

    // A document is the mean of its passages, by their length.
    const [weights, shares] = [zeros32(wholeDocuments.count, count), zeros32(wholeDocuments.count, count)];
    const members = Array.from({ length: count }, (): number[] => []);
    wholeDocuments.firstRows.forEach((first, document) => {
      const lengths = allLengths.subarray(first, wholeDocuments.endRows[document]);
      const total = lengths.reduce((sum, length) => sum + length, 0) || 1;
      lengths.forEach((length, i) => {
        for (let j = 0; j < count; j++) {
          weights.values[document * count + j] +=
            (length / total) * model.weights.values[(first + i) * count + j];
          shares.values[document * count + j] +=
            (length / total) * model.shares.values[(first + i) * count + j];
        }
      });
      const own = row(shares, document);
      const best = own.reduce((top, share, j) => (share > own[top] ? j : top), 0);
      if (own[best] > 0) members[best].push(document);
    });
    return inOrder(weights, shares, members);
  };
}

/** Drops the topics that are no document's strongest, sorts the rest, and makes each document's shares sum to 1. */
function inOrder(weights: Factor, shares: Factor, members: readonly number[][]): DocumentTopics {
  const order = [...members.keys()]
    .filter((j) => members[j].length > 0)
    .sort((a, b) => members[b].length - members[a].length);
  const [sortedWeights, sortedShares] = [0, 1].map(() => zeros32(weights.rows, order.length));
  const strongest = new Int32Array(weights.rows).fill(-1);
  order.forEach((column, topic) => {
    for (const document of members[column]) {
      const [from, to] = [document * weights.columns, document * order.length];
      const total = order.reduce((sum, j) => sum + shares.values[from + j], 0);
      strongest[document] = topic;
      order.forEach((j, place) => {
        sortedWeights.values[to + place] = weights.values[from + j];
        sortedShares.values[to + place] = shares.values[from + j] / total;
      });
    }
  });
  return { weights: sortedWeights, shares: sortedShares, strongest, members: order.map((j) => members[j]) };
}
