import type { Snapshot } from "../corpus/snapshot.js";
import { DEFAULT_SETTINGS } from "../model/settings.js";
import { carriesMeaning } from "../terms/term.js";
import { globalWeights, termSums } from "../terms/weighting.js";

/**
 * Returns the global weights, by term id, of the terms that may describe a topic or a group of documents.
 * Other terms have the weight 0 or lie beyond the end of the array. Normally the weights are the model's. A
 * model borrowed from another index lacks the very words that distinguish this corpus's documents, so the
 * weights are then computed from the corpus itself.
 */
export function describingWeights(snapshot: Snapshot): Float32Array {
  const { reader } = snapshot;
  const { model, analysis, rows, termIds } = reader.state;
  if (!model.isBorrowed) return reader.weights.subarray(0, reader.modelTerms);
  return snapshot.memoise("describing weights", () =>
    globalWeights(termSums({ rows, columns: termIds, ...reader.allCounts() }), rows, reader.weighting).map(
      (weight, id) => {
        const entry = weight > 0 && reader.weights[id] > 0 ? reader.term(id) : undefined;
        const isShared = entry && entry.documentFrequency >= DEFAULT_SETTINGS.minFrequency;
        return isShared && carriesMeaning(entry.term, analysis.language) ? weight : 0;
      },
    ),
  );
}
