// Chooses the typical documents of a topic, and an excerpt from each.
import { profileOf, type TermProfile } from "../corpus/documents.js";
import { findMatches } from "../corpus/hits/marking.js";
import { makeSnippet } from "../corpus/hits/snippet.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { Scored } from "../corpus/top-k.js";
import { listedTitle } from "../model/reader.js";

/** A document is not listed as typical if its weighted terms reach this cosine with those of an earlier one. */
const NEAR_DUPLICATE_COSINE = 0.8;
/**
 * The cap on the median length, in words, of a topic's documents (of their first passages). A typical
 * document needs half that capped length in distinct terms, and at least two.
 */
const AMPLE_WORDS = 20;

/** A document that is listed under a topic. */
export interface TopicDocument {
  /** The id that `show` takes to return the whole document. */
  readonly id: string;
  /** The document's title, or an empty string if it has none. */
  readonly title: string;
  /**
   * How much of the document the topic explains. For a topic stored in the index this is the mean cosine of
   * the document's passages with the topic's centroid, and for a singular vector the document's coordinate on
   * it.
   */
  readonly weight: number;
  /** A short excerpt from the part of the document that contains the most of the topic's words. */
  readonly excerpt: string;
}

/**
 * Returns the first `count` of a topic's `ranked` documents, skipping very short ones and near-duplicates of
 * those already chosen.
 */
export function typicalDocuments(
  { reader, wholeDocuments }: Snapshot,
  ranked: readonly Scored[],
  count: number,
): Scored[] {
  const lengths = Float64Array.from(
    ranked,
    ({ index }) => reader.lengths[wholeDocuments.firstRows[index]],
  ).sort();
  const minTerms = Math.min(AMPLE_WORDS, lengths[lengths.length >> 1]) / 2;
  const profile = (document: number): TermProfile => profileOf(reader, wholeDocuments.counts(document));
  const kept: { scored: Scored; weights: Map<number, number> }[] = [];
  for (const scored of ranked) {
    if (kept.length === count) break;
    const { terms, values } = profile(scored.index);
    const isCopy = kept.some(
      ({ weights }) =>
        values.reduce((sum, value, at) => sum + value * (weights.get(terms[at]) ?? 0), 0) >=
        NEAR_DUPLICATE_COSINE,
    );
    if (terms.length >= Math.max(2, minTerms) && !isCopy)
      kept.push({ scored, weights: new Map(Array.from(terms, (term, at) => [term, values[at]])) });
  }
  // If every document is too short, as in a topic of one-word answers, fall back on the top-ranked one.
  return kept.length > 0 ? kept.map(({ scored }) => scored) : ranked.slice(0, 1);
}

/**
 * Describes a topic's document, with an excerpt from the passage that best matches the topic's words. `stems`
 * has the term ids of those words, best first.
 */
export function describeDocument(
  snapshot: Snapshot,
  { index, score }: Scored,
  stems: readonly number[],
): TopicDocument {
  const { reader, wholeDocuments } = snapshot;
  const marks = stems.map((term, rank) => ({ term, weight: 1 / (2 + rank) }));
  let row = wholeDocuments.firstRows[index];
  let bestMatch = 0;
  const first = row;
  const end = wholeDocuments.endRows[index];
  for (let other = first; other < end && end > first + 1; other++) {
    const { indices } = reader.counts(other);
    const match = marks.reduce((sum, { term, weight }) => sum + (indices.includes(term) ? weight : 0), 0);
    if (match > bestMatch) {
      row = other;
      bestMatch = match;
    }
  }
  const document = reader.document(reader.owners[row]);
  const passage = document.text.slice(...reader.span(row));
  const { snippet } = makeSnippet(passage, findMatches(reader, passage, marks, []), []);
  return { id: document.id, title: listedTitle(reader, document), weight: score, excerpt: snippet };
}
