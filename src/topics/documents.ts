import { type DenseMatrix, row, zeros, zeros32 } from "../linalg/matrix/dense.js";
import type { Snapshot } from "../search/snapshot.js";
import { fitTopics } from "./fit.js";
import type { Factor } from "./products.js";

/** Topics over whole documents. A topic is a column of each factor. */
export interface DocumentTopics {
  readonly terms: Factor;
  /** documents × topics. */
  readonly weights: Factor;
  readonly shares: Factor;
  /** Each document's strongest column, or −1 if it has no term of the model. */
  readonly strongest: Int32Array;
  /** The columns, largest topic first: a topic's id is its place here plus one. */
  readonly order: readonly number[];
  /** The documents of each column. */
  readonly sizes: readonly number[];
}

/** The first `count` columns of V. */
export function leadingTermVectors({ reader }: Snapshot, count: number): DenseMatrix {
  const v = zeros(reader.modelTerms, count);
  for (let term = 0; term < v.rows; term++)
    v.values.set(reader.termVector(term).subarray(0, count), term * count);
  return v;
}

export function documentTopics(snapshot: Snapshot, count: number, threads?: number): DocumentTopics {
  return snapshot.remember(`topics ${count}`, () => {
    const { wholeDocuments, reader } = snapshot;
    const [weighted, counts] = [snapshot.modelMatrix("weighted"), snapshot.modelMatrix("counts")];
    const [v, allLengths] = [leadingTermVectors(snapshot, count), reader.lengths];
    reader.release();
    const model = fitTopics(weighted, counts, v, threads);

    // A document is the mean of its passages, by their length.
    const [weights, shares] = [zeros32(wholeDocuments.count, count), zeros32(wholeDocuments.count, count)];
    const strongest = new Int32Array(wholeDocuments.count);
    const sizes = new Array<number>(count).fill(0);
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
      strongest[document] = own[best] > 0 ? best : -1;
      if (own[best] > 0) sizes[best]++;
    });
    const order = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]);
    return { terms: model.terms, weights, shares, strongest, order, sizes };
  });
}
