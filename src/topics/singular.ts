// Presents the raw singular vectors in the same form as topics, for the option `raw`.
import type { Snapshot } from "../corpus/snapshot.js";
import { topScores } from "../corpus/top-k.js";
import { type DenseMatrix, type Floats, zeros32 } from "../linalg/matrix/dense.js";
import { isReadable, wordOf } from "../terms/term.js";
import { leadingTermVectors } from "./documents.js";
import type { WeightedTerm } from "./labels.js";
import type { Topic } from "./types.js";
import { describeDocument } from "./typical.js";

/** An entry of a singular vector that is no larger than this is treated as rounding error. */
const NEGLIGIBLE_WEIGHT = 1e-7;

function column({ rows, columns, values }: DenseMatrix<Floats>, j: number, sign: number = 1): Float32Array {
  return new Float32Array(rows).map((_, i) => sign * values[i * columns + j]);
}

/**
 * Returns the `count` terms with the largest `weights`, among those that pass `isReadable`. Each reported
 * weight is multiplied by `sign`.
 */
function heaviestTerms(
  { reader }: Snapshot,
  weights: Float32Array,
  count: number,
  sign: number,
): WeightedTerm[] {
  for (let candidates = 2 * count; ; candidates *= 4) {
    const top = topScores(weights, candidates, NEGLIGIBLE_WEIGHT);
    const terms = top.flatMap(({ index, score }) => {
      const entry = reader.term(index);
      return entry && isReadable(entry) ? [{ term: wordOf(entry), weight: sign * score }] : [];
    });
    if (terms.length >= count || top.length < candidates) return terms.slice(0, count);
  }
}

export function singularTopics(snapshot: Snapshot, count: number, terms: number, documents: number): Topic[] {
  const { wholeDocuments, reader } = snapshot;
  const { singularValues, squaredNorm } = reader.state.model;
  const v = leadingTermVectors(snapshot, count);
  const coordinates = zeros32(wholeDocuments.count, count);
  for (let i = 0; i < wholeDocuments.count; i++)
    coordinates.values.set(wholeDocuments.vector(i).subarray(0, count), i * count);
  return singularValues.slice(0, count).map((sigma, j) => ({
    id: j + 1,
    share: (sigma * sigma) / squaredNorm,
    terms: heaviestTerms(snapshot, column(v, j), terms, 1),
    opposite: heaviestTerms(snapshot, column(v, j, -1), terms, -1),
    documents: topScores(column(coordinates, j), documents, NEGLIGIBLE_WEIGHT).map((scored) =>
      describeDocument(snapshot, scored, []),
    ),
  }));
}
