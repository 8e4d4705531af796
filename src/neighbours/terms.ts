import { profileOf } from "../corpus/documents.js";
import { neighbourLimits, type NeighbourOptions, rounded } from "../corpus/options.js";
import { plainCosine, QueryVector, sumOfDirections } from "../corpus/scoring/query-vector.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { byScore, NO_SCORE, type Scored } from "../corpus/top-k.js";
import type { Suggestion } from "../corpus/words/spelling.js";
import { checkQuery, stemsOf, type Unplaced } from "../corpus/words/stems.js";
import { projectCounts, projectTerm } from "../model/projection.js";
import { stripBoilerplate } from "../model/reader.js";
import { isReadable, wordOf } from "../terms/term.js";

/** The terms nearest to some words in the latent space, as returned by `terms`. */
export interface TermsResult extends Unplaced {
  /** The nearest terms, highest score first. The query's own terms are left out. */
  readonly terms: {
    /** The term, in its commonest spelling. */
    readonly term: string;
    /**
     * The term's similarity to the query, from −1 to 1: the mean of the cosines in the first k/8, k/4, k/2
     * and all k latent dimensions, using at least 8 dimensions each time (or k, if that is fewer).
     */
    readonly score: number;
    /** The plain cosine of the term and the query over all k dimensions, from −1 to 1. */
    readonly cosine: number;
  }[];
  /** Alternative spellings for the query's words that the index lacks. */
  readonly suggestions: Suggestion[];
}

/** The words that best characterise one document. */
export interface KeyTerms {
  /** The document's key terms, highest score first. */
  readonly terms: {
    /** The term, in its commonest spelling. */
    readonly term: string;
    /** The mean of the term's weight in the document and its weight as reconstructed from the latent space. */
    readonly score: number;
  }[];
}

/** A text's coordinates in the latent space, as returned by `project`. */
export interface Projection extends Unplaced {
  /** The coordinates x · V, one per dimension, where x is the text's vector of weighted terms. */
  readonly vector: number[];
}

export function project(snapshot: Snapshot, text: string): Projection {
  const { counts, unknownTerms, rareTerms } = stemsOf(
    snapshot,
    stripBoilerplate(snapshot.reader, checkQuery(text)),
  );
  return { vector: [...projectCounts(counts, snapshot.reader)], unknownTerms, rareTerms };
}

/**
 * Returns the minimum document frequency for a term to be listed as a neighbour. A term that occurs in only a
 * few passages lies wherever those passages do, so it would seem near to everything that they are near.
 */
function minDocumentFrequency(rows: number): number {
  return rows < 50 ? 1 : Math.round(Math.cbrt(rows) / 3) + 1;
}

/** Returns the terms nearest to `words` in the latent space. Terms are compared as rows of V · Σ. */
export function nearestTerms(snapshot: Snapshot, words: string, options: NeighbourOptions): TermsResult {
  const { limit, minScore } = neighbourLimits(options);
  const { reader } = snapshot;
  const { counts, unknownTerms, rareTerms, suggestions } = stemsOf(snapshot, words);
  const directions = [...counts.keys()]
    .filter((term) => term < reader.modelTerms)
    .map((term) => [projectTerm(term, reader), 1] as const);
  const queryVector = new QueryVector(sumOfDirections(reader.dimensions, directions));
  const minFrequency = minDocumentFrequency(reader.state.model.rows);
  const scored: Scored[] = [];
  for (let index = 0, end = queryVector.isZero ? 0 : reader.modelTerms; index < end; index++) {
    const entry = reader.term(index);
    if (!entry || (entry.borrowed?.[1] ?? entry.documentFrequency) < minFrequency || counts.has(index))
      continue;
    const vector = projectTerm(index, reader);
    const score = rounded(queryVector.similarity(vector));
    if (score >= minScore && (score > NO_SCORE || minScore < 0) && vector.some(Boolean) && isReadable(entry))
      scored.push({ index, score });
  }
  const terms = scored
    .sort(byScore)
    .slice(0, limit)
    .map(({ index, score }) => ({
      term: wordOf(snapshot.term(index)),
      score,
      cosine: rounded(plainCosine(queryVector.vector, projectTerm(index, reader)) as number),
    }));
  return { terms, unknownTerms, rareTerms, suggestions: suggestions() };
}

/**
 * Returns a document's key terms, which are chosen from its own words. Each scores the mean of its weight in
 * the document, x, and its weight in the low-rank reconstruction, x · V · Vᵀ. So a word that belongs to the
 * document's subject ranks above one that is merely rare.
 */
export function keyTerms(snapshot: Snapshot, id: string, options: NeighbourOptions): KeyTerms {
  const { limit, minScore } = neighbourLimits(options);
  const { reader, wholeDocuments } = snapshot;
  const { terms, values } = profileOf(reader, wholeDocuments.counts(snapshot.numberOf(id)));
  const vectors = Array.from(terms, (term) => (term < reader.modelTerms ? reader.termVector(term) : []));
  const coordinates = new Float64Array(reader.dimensions);
  vectors.forEach((vector, at) => vector.forEach((value, j) => (coordinates[j] += values[at] * value)));
  const reconstructed = vectors.map((vector) =>
    [...vector].reduce((sum, value, j) => sum + value * coordinates[j], 0),
  );
  return {
    terms: Array.from(terms, (index, at) => ({ index, score: rounded((values[at] + reconstructed[at]) / 2) }))
      .filter(({ index, score }) => score >= minScore && isReadable(snapshot.term(index)))
      .sort(byScore)
      .slice(0, limit)
      .map(({ index, score }) => ({ term: wordOf(snapshot.term(index)), score })),
  };
}
