import { neighbourLimits, type NeighbourOptions, rounded } from "../corpus/options.js";
import { Probe, sumOfDirections } from "../corpus/scoring/probe.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { byScore, NO_SCORE, type Scored } from "../corpus/top-k.js";
import type { Suggestion } from "../corpus/words/spelling.js";
import { checkQuery, stemsOf, type Unplaced } from "../corpus/words/stems.js";
import { hasDirection, projectCounts } from "../model/projection.js";
import { ownText } from "../model/reader.js";
import { isReadable, wordOf } from "../terms/term.js";

export interface TermsResult extends Unplaced {
  readonly terms: { readonly term: string; readonly score: number }[];
  readonly suggestions: Suggestion[];
}

export interface Projection extends Unplaced {
  /** x · V, where x is the text's weighted row. */
  readonly vector: number[];
}

export function project(snapshot: Snapshot, text: string): Projection {
  const { counts, unknownTerms, rareTerms } = stemsOf(snapshot, ownText(snapshot.reader, checkQuery(text)));
  return { vector: [...projectCounts(counts, snapshot.reader)], unknownTerms, rareTerms };
}

/** A term of a few rows lies wherever those rows do, so it would be near everything that they are near. */
function leastFrequency(rows: number): number {
  return rows < 50 ? 1 : Math.round(Math.cbrt(rows) / 3) + 1;
}

/** The terms nearest to some words. Terms are compared as rows of V · Σ. */
export function nearestTerms(snapshot: Snapshot, words: string, options: NeighbourOptions): TermsResult {
  const { limit, minScore } = neighbourLimits(options);
  const { reader } = snapshot;
  const { counts, unknownTerms, rareTerms, suggestions } = stemsOf(snapshot, words);
  const { singularValues } = reader.state.model;
  const scale = (vector: Float32Array): Float32Array => vector.map((value, j) => value * singularValues[j]);
  const directions = [...counts.keys()].map(
    (term) => [scale(projectCounts(new Map([[term, 1]]), reader)), 1] as const,
  );
  const probe = new Probe(sumOfDirections(reader.dimensions, directions));
  const least = leastFrequency(reader.state.model.rows);
  const scored: Scored[] = [];
  for (let index = 0, end = probe.isZero ? 0 : reader.modelTerms; index < end; index++) {
    const entry = reader.term(index);
    if (!entry || (entry.lent?.[1] ?? entry.frequency) < least || counts.has(index)) continue;
    const vector = reader.termVector(index);
    const score = rounded(probe.similarity(scale(vector)));
    if (score > NO_SCORE && score >= minScore && hasDirection(vector) && isReadable(entry))
      scored.push({ index, score });
  }
  const terms = scored
    .sort(byScore)
    .slice(0, limit)
    .map(({ index, score }) => ({ term: wordOf(snapshot.term(index)), score }));
  return { terms, unknownTerms, rareTerms, suggestions: suggestions() };
}
