import { profileOf } from "../corpus/documents.js";
import { neighbourLimits, type NeighbourOptions, rounded } from "../corpus/options.js";
import { plainCosine, QueryVector, sumOfDirections } from "../corpus/scoring/query-vector.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { byScore, NO_SCORE, type Scored } from "../corpus/top-k.js";
import type { Suggestion } from "../corpus/words/spelling.js";
import { checkQuery, stemsOf, type Unplaced } from "../corpus/words/stems.js";
import { projectCounts, projectTerm } from "../model/projection.js";
import { ownText } from "../model/reader.js";
import { isReadable, wordOf } from "../terms/term.js";

export interface TermsResult extends Unplaced {
  /** The score is the mean of the cosines at four resolutions. The cosine is the plain one, over all dimensions. */
  readonly terms: { readonly term: string; readonly score: number; readonly cosine: number }[];
  readonly suggestions: Suggestion[];
}

export interface KeyTerms {
  readonly terms: { readonly term: string; readonly score: number }[];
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
  const directions = [...counts.keys()]
    .filter((term) => term < reader.modelTerms)
    .map((term) => [projectTerm(term, reader), 1] as const);
  const probe = new QueryVector(sumOfDirections(reader.dimensions, directions));
  const least = leastFrequency(reader.state.model.rows);
  const scored: Scored[] = [];
  for (let index = 0, end = probe.isZero ? 0 : reader.modelTerms; index < end; index++) {
    const entry = reader.term(index);
    if (!entry || (entry.borrowed?.[1] ?? entry.documentFrequency) < least || counts.has(index)) continue;
    const vector = projectTerm(index, reader);
    const score = rounded(probe.similarity(vector));
    if (score >= minScore && (score > NO_SCORE || minScore < 0) && vector.some(Boolean) && isReadable(entry))
      scored.push({ index, score });
  }
  const terms = scored
    .sort(byScore)
    .slice(0, limit)
    .map(({ index, score }) => ({
      term: wordOf(snapshot.term(index)),
      score,
      cosine: rounded(plainCosine(probe.vector, projectTerm(index, reader)) as number),
    }));
  return { terms, unknownTerms, rareTerms, suggestions: suggestions() };
}

/**
 * A document's key terms are words of its own. Each scores the mean of its weight in the document and of the weight that the
 * latent space gives it back, x · V · Vᵀ. So a word of the document's subject goes before one that is merely rare.
 */
export function keyTerms(snapshot: Snapshot, id: string, options: NeighbourOptions): KeyTerms {
  const { limit, minScore } = neighbourLimits(options);
  const { reader, wholeDocuments } = snapshot;
  const { terms, values } = profileOf(reader, wholeDocuments.counts(snapshot.numberOf(id)));
  const vectors = Array.from(terms, (term) => (term < reader.modelTerms ? reader.termVector(term) : []));
  const place = new Float64Array(reader.dimensions);
  vectors.forEach((vector, at) => vector.forEach((value, j) => (place[j] += values[at] * value)));
  const restored = vectors.map((vector) => [...vector].reduce((sum, value, j) => sum + value * place[j], 0));
  return {
    terms: Array.from(terms, (index, at) => ({ index, score: rounded((values[at] + restored[at]) / 2) }))
      .filter(({ index, score }) => score >= minScore && isReadable(snapshot.term(index)))
      .sort(byScore)
      .slice(0, limit)
      .map(({ index, score }) => ({ term: wordOf(snapshot.term(index)), score })),
  };
}
