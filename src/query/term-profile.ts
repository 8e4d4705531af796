import { squaredNorm } from "../matrix/csr.js";
import { weigh } from "../terms/weighting.js";
import type { Corpus, CountList } from "./corpus.js";

/** A text as a unit vector of weighted terms, the ones outside the model included. */
export interface TermProfile {
  readonly terms: Uint32Array;
  readonly values: Float32Array;
}

export function profileOf(corpus: Corpus, { indices, counts }: CountList): TermProfile {
  const row = { rowStarts: Uint32Array.of(0, indices.length), columnIndices: indices, values: counts };
  const { columnIndices, values } = weigh(row, corpus.weights, corpus.weighting);
  const length = corpus.weighting === "count" ? Math.sqrt(squaredNorm({ values })) : 1;
  return { terms: columnIndices, values: length === 1 ? values : values.map((value) => value / length) };
}

export function toCountList(counts: ReadonlyMap<number, number>): CountList {
  return { indices: Uint32Array.from(counts.keys()), counts: Uint32Array.from(counts.values()) };
}

/** The counts of several texts as those of one. */
export function mergeCounts(lists: readonly CountList[]): CountList {
  if (lists.length === 1) return lists[0];
  const merged = new Map<number, number>();
  for (const { indices, counts } of lists) {
    indices.forEach((term, at) => merged.set(term, (merged.get(term) ?? 0) + counts[at]));
  }
  return toCountList(merged);
}
