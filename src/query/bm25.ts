// BM25: a term adds  weight · idf · count · (k₁ + 1) / (count + k₁ · (1 − b + b · length / mean length))
// to each row that holds it, with idf = ln(1 + (rows − holders + ½) / (holders + ½)).
import type { Corpus } from "./corpus.js";

const SATURATION = 1.2;
/** b in plain BM25. */
export const LENGTH_EFFECT = 0.75;

/** Adds the terms' scores to those of the rows, and returns the highest that it has made. */
export function addBm25(
  corpus: Corpus,
  terms: Iterable<readonly [term: number, weight: number]>,
  lengthEffect: number,
  scores: Float32Array,
): number {
  const { lengths, liveRows, meanLength } = corpus;
  const fixed = SATURATION * (1 - lengthEffect);
  const perWord = meanLength > 0 ? (SATURATION * lengthEffect) / meanLength : 0;
  let best = 0;
  for (const [term, weight] of terms) {
    const { indices, counts } = corpus.postings(term);
    const idf = Math.log(1 + (liveRows - indices.length + 0.5) / (indices.length + 0.5));
    const factor = weight * idf * (SATURATION + 1);
    for (let at = 0; at < indices.length; at++) {
      const row = indices[at];
      const count = counts[at];
      const score = Math.fround(scores[row] + (factor * count) / (count + fixed + perWord * lengths[row]));
      scores[row] = score;
      if (score > best) best = score;
    }
  }
  return best;
}
