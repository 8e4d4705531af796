import type { Snapshot } from "../corpus/snapshot.js";
import { DEFAULT_SETTINGS } from "../model/settings.js";
import { carriesMeaning } from "../terms/term.js";
import { globalWeights, termSums } from "../terms/weighting.js";

/**
 * The weight of each term that can describe the documents. Any other has 0, or lies past the end. They are the model's
 * terms, unless that is borrowed: it then lacks just the words that set these documents apart, so their own are taken.
 */
export function describingWeights(snapshot: Snapshot): Float32Array {
  const { reader } = snapshot;
  const { model, analysis, rows, termIds } = reader.state;
  if (!model.isBorrowed) return reader.weights.subarray(0, reader.modelTerms);
  return snapshot.remember("describing weights", () =>
    globalWeights(termSums({ rows, columns: termIds, ...reader.allCounts() }), rows, reader.weighting).map(
      (weight, id) => {
        const entry = weight > 0 && reader.weights[id] > 0 ? reader.term(id) : undefined;
        const isShared = entry && entry.documentFrequency >= DEFAULT_SETTINGS.minFrequency;
        return isShared && carriesMeaning(entry.term, analysis.language) ? weight : 0;
      },
    ),
  );
}
