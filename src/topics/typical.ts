// The documents that show a topic.
import { profileOf, type TermProfile } from "../corpus/documents.js";
import { findMatches } from "../corpus/hits/marking.js";
import { makeSnippet } from "../corpus/hits/snippet.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { Scored } from "../corpus/top-k.js";
import { listedTitle } from "../model/reader.js";

/** From this cosine of their weighted terms on, two documents are copies of each other. */
const COPY = 0.8;
/** A typical document has two different words or more, and at least half as many as this or as its topic's median. */
const AMPLE_WORDS = 20;

export interface TopicDocument {
  readonly id: string;
  readonly title: string;
  /** How much of it the topic explains. */
  readonly weight: number;
  /** The stretch of its text that has most of the topic's words. */
  readonly excerpt: string;
}

/** The first of a topic's ranked documents that say something, and that repeat no earlier one. */
export function typicalOf(
  { reader, wholeDocuments }: Snapshot,
  ranked: readonly Scored[],
  count: number,
): Scored[] {
  const lengths = Float64Array.from(
    ranked,
    ({ index }) => reader.lengths[wholeDocuments.firstRows[index]],
  ).sort();
  const least = Math.min(AMPLE_WORDS, lengths[lengths.length >> 1]) / 2;
  const profile = (document: number): TermProfile => profileOf(reader, wholeDocuments.counts(document));
  const kept: { scored: Scored; weights: Map<number, number> }[] = [];
  for (const scored of ranked) {
    if (kept.length === count) break;
    const { terms, values } = profile(scored.index);
    const isCopy = kept.some(
      ({ weights }) =>
        values.reduce((sum, value, at) => sum + value * (weights.get(terms[at]) ?? 0), 0) >= COPY,
    );
    if (terms.length >= Math.max(2, least) && !isCopy)
      kept.push({ scored, weights: new Map(Array.from(terms, (term, at) => [term, values[at]])) });
  }
  // A topic of one-word answers has nothing better.
  return kept.length > 0 ? kept.map(({ scored }) => scored) : ranked.slice(0, 1);
}

/** `stems` are the topic's words, best first. */
export function describeDocument(
  snapshot: Snapshot,
  { index, score }: Scored,
  stems: readonly number[],
): TopicDocument {
  const { reader, wholeDocuments } = snapshot;
  const marks = stems.map((term, rank) => ({ term, weight: 1 / (2 + rank) }));
  let row = wholeDocuments.firstRows[index];
  let most = 0;
  for (
    let first = row, end = wholeDocuments.endRows[index], other = first;
    other < end && end > first + 1;
    other++
  ) {
    const { indices } = reader.counts(other);
    const held = marks.reduce((sum, { term, weight }) => sum + (indices.includes(term) ? weight : 0), 0);
    if (held > most) {
      row = other;
      most = held;
    }
  }
  const document = reader.document(reader.owners[row]);
  const passage = document.text.slice(...reader.span(row));
  const { snippet } = makeSnippet(passage, findMatches(reader, passage, marks, []), []);
  return { id: document.id, title: listedTitle(reader, document), weight: score, excerpt: snippet };
}
