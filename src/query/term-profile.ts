import { type CsrMatrix, squaredNorm } from "../matrix/csr.js";
import { weigh } from "../terms/weighting.js";
import type { CountRows } from "../terms/word-counter.js";
import type { Corpus, CountList } from "./corpus.js";

/** A text as a unit vector of weighted terms, the ones outside the model included. */
export interface TermProfile {
  readonly terms: Uint32Array;
  readonly values: Float32Array;
}

/** The profile of each row of counts. */
export function profilesOf(corpus: Corpus, counts: CountRows): CsrMatrix<Float32Array> {
  const rows = weigh(counts, corpus.weights, corpus.weighting);
  for (let i = 0; i < rows.rows && corpus.weighting === "count"; i++) {
    const values = rows.values.subarray(rows.rowStarts[i], rows.rowStarts[i + 1]);
    const length = Math.sqrt(squaredNorm({ values }));
    for (let at = 0; at < values.length; at++) values[at] /= length;
  }
  return rows;
}

export function profileOf(corpus: Corpus, { indices, counts }: CountList): TermProfile {
  const row = { rowStarts: Uint32Array.of(0, indices.length), columnIndices: indices, values: counts };
  const { columnIndices, values } = profilesOf(corpus, row);
  return { terms: columnIndices, values };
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
