import { byScore, type Corpus, NO_SCORE, type Scored } from "./corpus.js";
import type { Probe } from "./probe.js";
import { resolutionsOf } from "./resolutions.js";
import { profileOf } from "./term-profile.js";

/**
 * The terms of a row that draw it toward the probe, strongest first. A row's vector is the sum of its terms'
 * weighted vectors, so its similarity is the sum of their parts: each score is a term's part.
 */
export function carriersOf(corpus: Corpus, row: number, probe: Probe): Scored[] {
  const { terms, values } = profileOf(corpus, corpus.counts(row));
  const vectors = Array.from(terms, (term) =>
    term < corpus.modelTerms ? corpus.termVector(term) : undefined,
  );
  const sum = new Float64Array(corpus.dimensions);
  vectors.forEach((vector, at) => vector?.forEach((value, j) => (sum[j] += values[at] * value)));

  // The similarity is linear in the row once its lengths are fixed; this is that linear function.
  const gradient = new Float64Array(corpus.dimensions);
  const weights = probe.weights();
  resolutionsOf(corpus.dimensions).forEach((end, r) => {
    const length = Math.hypot(...sum.subarray(0, end));
    for (let j = 0; j < end && length > NO_SCORE; j++) gradient[j] += (weights[r] * probe.vector[j]) / length;
  });
  return vectors
    .map((vector, at) => ({
      index: terms[at],
      score: values[at] * (vector?.reduce((dot, value, j) => dot + value * gradient[j], 0) ?? 0),
    }))
    .filter(({ score }) => score > NO_SCORE)
    .sort(byScore);
}
