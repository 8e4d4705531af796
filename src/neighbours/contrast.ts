// Ranks documents by their similarity to positive examples and dissimilarity to negative ones, as when papers
// are screened for a review.
import type { WholeDocuments } from "../corpus/documents.js";
import { FEATURE_BATCH_SIZE, featureMaker } from "../corpus/features.js";
import { byScore, type Scored } from "../corpus/top-k.js";
import { withTeam } from "../linalg/kernels/team.js";
import { multiplier } from "../linalg/matrix/products.js";

/**
 * Scores the candidates and returns them best first. The score is ½ + ½ · (mean similarity to the `wanted`
 * documents − mean similarity to the `unwanted`), clamped to the range 0 to 1.
 */
export function contrast(
  documents: WholeDocuments,
  wanted: readonly number[],
  unwanted: readonly number[],
  candidates: readonly number[],
): Scored[] {
  const featuresOf = featureMaker(documents);
  const signs = Float32Array.from([
    ...wanted.map(() => 1 / wanted.length),
    ...unwanted.map(() => -1 / unwanted.length),
  ]);
  return withTeam(1, false, (team) => {
    const examples = multiplier(featuresOf([...wanted, ...unwanted]), team);
    const y = { rows: signs.length, columns: 1, values: signs };
    const direction = examples.transposedTimes(y);
    const scored: Scored[] = [];
    for (let first = 0; first < candidates.length; first += FEATURE_BATCH_SIZE) {
      const chunk = candidates.slice(first, first + FEATURE_BATCH_SIZE);
      const { values } = multiplier(featuresOf(chunk), team).times(direction);
      chunk.forEach((index, i) =>
        scored.push({ index, score: Math.max(0, Math.min(1, (1 + values[i]) / 2)) }),
      );
    }
    return scored.sort(byScore);
  });
}
