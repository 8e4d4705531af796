// The terms of a row that draw it toward a probe. A row's vector is x · V, the sum of its terms' weighted vectors. Once
// its length at each resolution is fixed, its similarity is linear in x, and so is the sum of one part for each term.
import type { QueryVector } from "../corpus/scoring/query-vector.js";
import { byScore, NO_SCORE, type Scored } from "../corpus/top-k.js";
import type { IndexReader } from "../model/reader.js";
import { resolutionsOf } from "../model/resolutions.js";
import { weigh } from "../terms/weighting.js";

/** Returns a function from a row to its terms, each with its part, strongest first. A term's vector is read once. */
export function termContributionFinder(reader: IndexReader, probe: QueryVector): (row: number) => Scored[] {
  const ends = resolutionsOf(reader.dimensions);
  const weights = probe.weights();
  const modelWeights = reader.weights.subarray(0, reader.modelTerms);
  const termDots = new Map<number, number[]>();

  /** The dot product over the dimensions of each resolution. */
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
      if (!own) termDots.set(term, (own = dots(reader.termVector(term), probe.vector)));
      return { index: term, score: x.values[at] * own.reduce((sum, dot, r) => sum + dot * factors[r], 0) };
    });
    return parts.filter(({ score }) => score > NO_SCORE).sort(byScore);
  };
}
