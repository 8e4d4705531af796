// Whether topics are in the documents, or only in the fit.
import { documentsMeeting } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { withTeam } from "../linalg/kernels/team.js";
import { uniformStream } from "../linalg/matrix/random.js";
import { COUNT } from "../terms/cell.js";
import { CountsBuilder } from "../terms/counts.js";
import { globalWeights, termSums, weigh } from "../terms/weighting.js";
import { documentTopics, type FitOptions, rememberFor, topicCount, topicFitter } from "./documents.js";
import { factorsBeside } from "./factors.js";
import { leadingSpace } from "./subspace.js";
import { describingWeights } from "./terms.js";

const SUBSAMPLES = 10;

/**
 * For each topic, how well it returns when the topics are fitted again to a random half of the documents: the mean
 * Jaccard similarity of its documents there with those of the most alike new topic (Hennig, 2007).
 */
export function stabilities(snapshot: Snapshot, options: FitOptions): number[] {
  return rememberFor(snapshot, "stability", options, () => {
    const { members, strongest } = documentTopics(snapshot, options);
    const fit = topicFitter(snapshot);
    const random = uniformStream(1);
    const count = topicCount(snapshot, options);
    const found = members.map((): number[] => []);
    for (let run = 0; run < SUBSAMPLES; run++) {
      options.onProgress?.({ phase: "resampling", done: run, total: SUBSAMPLES });
      const half = [...strongest.keys()].filter((document) => random() < 0.5 && strongest[document] >= 0);
      const again = fit(count, half, { threads: options.threads });
      const table = members.map(() => new Array<number>(again.members.length + 1).fill(0));
      for (const document of half) table[strongest[document]][again.strongest[document] + 1]++;
      table.forEach((counts, topic) => {
        const size = counts.reduce((sum, one) => sum + one, 0);
        const jaccards = again.members.map(
          ({ length }, other) => counts[other + 1] / (size + length - counts[other + 1]),
        );
        if (size > 0) found[topic].push(Math.max(0, ...jaccards));
      });
    }
    return found.map((values) => values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length));
  });
}

/** The test looks at passages of about this many words in all, and at this many dimensions after the first. */
const TESTED_WORDS = 400_000;
const TESTED_DIMENSIONS = 4;
/** There is structure if those dimensions hold this many times the energy that chance gives them. */
const LEAST_RATIO = 1.1;

/** A parallel analysis: it compares the passages with the same words dealt out at random to passages of the same lengths. */
export function hasStructure(snapshot: Snapshot, { where }: FitOptions): boolean {
  return snapshot.remember(JSON.stringify(["structure", [where ?? []].flat()]), () => {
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
        for (
          let left = term < describing.length && describing[term] > 0 ? values[at] & COUNT : 0;
          left > 0;
          left--
        )
          words.push(term);
      }
      starts.push(words.length);
    }
    const rows = starts.length - 1;
    const dealt = new Uint32Array(words);
    const energy = (): number => {
      const builder = new CountsBuilder(rows, describing.length, dealt.length);
      for (let row = 0; row < rows; row++) {
        for (let at = starts[row]; at < starts[row + 1]; at++) builder.add(dealt[at], 1);
        builder.endRow();
      }
      const counts = builder.finish();
      const matrix = weigh(counts, globalWeights(termSums(counts), rows, reader.weighting), reader.weighting);
      const squares = withTeam(1, false, (team) =>
        leadingSpace(factorsBeside(matrix, TESTED_DIMENSIONS + 1, team), rows),
      );
      return squares.slice(1).reduce((sum, square) => sum + square, 0);
    };
    const found = energy();
    const random = uniformStream(1);
    for (let i = dealt.length - 1; i > 0; i--) {
      const j = Math.floor(random() * (i + 1));
      [dealt[i], dealt[j]] = [dealt[j], dealt[i]];
    }
    const chance = energy();
    return found > LEAST_RATIO * chance;
  });
}
