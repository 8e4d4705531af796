// Splits a passage's latent similarity to a query into one contribution for each term. A passage's vector is
// x · V, the weighted sum of its terms' vectors, and the similarity is a mean of cosines over that vector's
// leading dimensions. With the norms in those cosines held fixed, it is linear in x, and so is a sum over the
// terms.
import type { QueryVector } from "../corpus/scoring/query-vector.js";
import { byScore, NO_SCORE, type Scored } from "../corpus/top-k.js";
import type { IndexReader } from "../model/reader.js";
import { resolutionsOf } from "../model/resolutions.js";
import { weigh } from "../terms/weighting.js";

/**
 * Returns a function that lists a passage's terms with their positive contributions to its similarity to
 * `query`, largest first. Each term's vector is read only once.
 */
export function termContributionFinder(reader: IndexReader, query: QueryVector): (row: number) => Scored[] {
  const ends = resolutionsOf(reader.dimensions);
  const weights = query.weights();
  const modelWeights = reader.weights.subarray(0, reader.modelTerms);
  const termDots = new Map<number, number[]>();

  /** Returns the dot product of two vectors at each resolution: over the first k/8, k/4, k/2 and k dimensions. */
  const dots = (x: Float32Array, y: Float32Array): number[] => {
    let sum = 0;
    let j = 0;
    return ends.map((end) => {
      for (; j < end; j++) sum += x[j] * y[j];
      return sum;
    });
  };

  return (row) => {
    const { indices, counts } = reader.counts(row);
    const x = weigh(
      { rowStarts: Uint32Array.of(0, indices.length), columnIndices: indices, values: counts },
      modelWeights,
      reader.weighting,
    );
    const vector = reader.rowVector(row);
    const factors = dots(vector, vector).map((square, r) =>
      square > NO_SCORE ** 2 ? weights[r] / Math.sqrt(square) : 0,
    );
    const parts = Array.from(x.columnIndices, (term, at) => {
      let own = termDots.get(term);
      if (!own) {
        own = dots(reader.termVector(term), query.vector);
        termDots.set(term, own);
      }
      return { index: term, score: x.values[at] * own.reduce((sum, dot, r) => sum + dot * factors[r], 0) };
    });
    return parts.filter(({ score }) => score > NO_SCORE).sort(byScore);
  };
}
