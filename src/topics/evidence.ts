// Tests whether topics reflect real structure in the documents or are artefacts of the fit: cluster stability
// under subsampling, and a parallel analysis against shuffled words.
import { documentsMeeting } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { withTeam } from "../linalg/kernels/team.js";
import { uniformStream } from "../linalg/matrix/random.js";
import { COUNT } from "../terms/cell.js";
import { CountsBuilder } from "../terms/counts.js";
import { globalWeights, termSums, weigh } from "../terms/weighting.js";
import { documentTopics, type FitOptions, cacheForTopics, topicCount, topicFitter } from "./documents.js";
import { allocateFactors } from "./factors.js";
import { leadingSpace } from "./subspace.js";
import { describingWeights } from "./terms.js";

const SUBSAMPLES = 10;

/**
 * Returns each topic's stability, from 0 to 1 (Hennig, 2007). The topics are refitted to random halves of the
 * documents. A topic scores the mean Jaccard similarity between its documents in a half and those of the
 * best-matching refitted topic.
 */
export function stabilities(snapshot: Snapshot, options: FitOptions): number[] {
  return cacheForTopics(snapshot, "stability", options, () => {
    const { members, strongest } = documentTopics(snapshot, options);
    const fit = topicFitter(snapshot);
    const random = uniformStream(1);
    const count = topicCount(snapshot, options);
    const found = members.map((): number[] => []);
    for (let run = 0; run < SUBSAMPLES; run++) {
      options.onProgress?.({ phase: "resampling", done: run, total: SUBSAMPLES });
      const half = [...strongest.keys()].filter((document) => random() < 0.5 && strongest[document] >= 0);
      const refitted = fit(count, half, { threads: options.threads });
      const table = members.map(() => new Array<number>(refitted.members.length + 1).fill(0));
      for (const document of half) table[strongest[document]][refitted.strongest[document] + 1]++;
      table.forEach((counts, topic) => {
        const size = counts.reduce((sum, one) => sum + one, 0);
        const jaccards = refitted.members.map(
          ({ length }, other) => counts[other + 1] / (size + length - counts[other + 1]),
        );
        if (size > 0) found[topic].push(Math.max(0, ...jaccards));
      });
    }
    return found.map((values) => values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length));
  });
}

/** `hasStructure` samples passages that contain at most about this number of words in total. */
const TESTED_WORDS = 400_000;
/** The number of dimensions, after the first, whose squared singular values `hasStructure` sums. */
const TESTED_DIMENSIONS = 4;
/**
 * The documents have topical structure if the squared singular values of the `TESTED_DIMENSIONS` sum to more
 * than this multiple of their sum once the words are shuffled among the passages.
 */
const MIN_ENERGY_RATIO = 1.1;

/**
 * Returns true if the documents show topical structure, by a parallel analysis. The leading singular values
 * of the passages are compared with those of the same words, shuffled at random among passages of the same
 * lengths.
 */
export function hasStructure(snapshot: Snapshot, { where }: FitOptions): boolean {
  return snapshot.memoise(JSON.stringify(["structure", [where ?? []].flat()]), () => {
    const { reader, wholeDocuments } = snapshot;
    const chosen = documentsMeeting(snapshot, where) ?? [...wholeDocuments.firstRows.keys()];
    const all: number[] = [];
    for (const i of chosen)
      for (let row = wholeDocuments.firstRows[i]; row < wholeDocuments.endRows[i]; row++) all.push(row);
    const step = Math.ceil(all.reduce((sum, row) => sum + reader.lengths[row], 1) / TESTED_WORDS);
    const { rowStarts, columnIndices, values } = reader.allCounts();
    const describing = describingWeights(snapshot);
    const words: number[] = [];
    const starts: number[] = [0];
    for (const row of all.filter((_, i) => i % step === 0)) {
      for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++) {
        const term = columnIndices[at];
        const count = term < describing.length && describing[term] > 0 ? values[at] & COUNT : 0;
        for (let left = count; left > 0; left--) words.push(term);
      }
      starts.push(words.length);
    }
    const rows = starts.length - 1;
    const tokens = new Uint32Array(words);
    const energy = (): number => {
      const builder = new CountsBuilder(rows, describing.length, tokens.length);
      for (let row = 0; row < rows; row++) {
        for (let at = starts[row]; at < starts[row + 1]; at++) builder.add(tokens[at], 1);
        builder.endRow();
      }
      const counts = builder.finish();
      const matrix = weigh(counts, globalWeights(termSums(counts), rows, reader.weighting), reader.weighting);
      const squares = withTeam(1, false, (team) =>
        leadingSpace(allocateFactors(matrix, TESTED_DIMENSIONS + 1, team), rows),
      );
      return squares.slice(1).reduce((sum, square) => sum + square, 0);
    };
    const found = energy();
    const random = uniformStream(1);
    for (let i = tokens.length - 1; i > 0; i--) {
      const j = Math.floor(random() * (i + 1));
      [tokens[i], tokens[j]] = [tokens[j], tokens[i]];
    }
    const chance = energy();
    return found > MIN_ENERGY_RATIO * chance;
  });
}
