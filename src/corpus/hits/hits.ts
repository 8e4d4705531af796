import { type DocumentHead, type IndexReader, listedTitle, type Metadata } from "../../model/reader.js";
import { type TermEntry, wordOf } from "../../terms/term.js";
import { BODY } from "../../text/marks.js";
import { hasWords } from "../../text/outline.js";
import type { Span } from "../../text/passages.js";
import { fieldTexts } from "../../text/titles.js";
import type { QueryVector } from "../scoring/query-vector.js";
import type { Scored } from "../top-k.js";
import type { Clause } from "../words/clauses.js";
import { findMatches, type Mark } from "./marking.js";
import { outlineOf, type Place, placeOf } from "./places.js";
import { makeSnippet } from "./snippet.js";

/** The maximum number of terms that a hit highlights or lists for their contribution to its latent similarity. */
const MAX_CONTRIBUTIONS = 6;
/** The weight of a match in choosing the snippet, if its term has a global weight of 0. */
const DEFAULT_MATCH_WEIGHT = 0.5;

/** The scores and the words behind a hit. A search returns this with `explain: true`. */
export interface Explanation {
  /**
   * The passage's BM25 keyword score divided by the best passage's, from 0 to 1. In hybrid mode it includes
   * the terms that query expansion added from the top hits.
   */
  readonly keyword: number;
  /**
   * The similarity of the passage to the query in the latent space, from −1 to 1. In hybrid mode it is the
   * mean of the cosines in the first k/8, k/4, k/2 and k dimensions, after Rocchio feedback has moved the
   * query toward the top hits. In the other modes it is the cosine over all k dimensions.
   */
  readonly latent: number;
  /** The query's words that the passage contains. */
  readonly matched: string[];
  /** The related words, from word vectors or a synonym list, that matched in place of query words. */
  readonly related: {
    /** The related word that the passage contains. */
    readonly term: string;
    /** The query word that it matched in place of. */
    readonly for: string;
  }[];
  /** Up to six words of the passage, other than the query's own, that contribute most to `latent`. */
  readonly carriers: {
    /** The word, in its commonest spelling in the corpus. */
    readonly term: string;
    /** The amount that the word adds to the latent similarity. */
    readonly weight: number;
  }[];
}

/** A passage that a search or `similar` found. Its line, page and heading are those of the position `offset`. */
export interface Hit<Fields = Metadata> extends Place {
  /** The id of the passage's document, which `show` accepts. */
  readonly id: string;
  /**
   * The ranking score, higher for a better hit. In a search it runs from 0 to 1, and is comparable only
   * between the hits of one query.
   */
  readonly score: number;
  /**
   * The document's title. A file's title is given without a trailing site name, such as " — Django
   * documentation".
   */
  readonly title: string;
  /** The start and end (exclusive) offsets in `title` of each word that matches the query. */
  readonly titleHighlights: [start: number, end: number][];
  /** An extract of the passage, about 220 characters long, as plain text on one line. */
  readonly snippet: string;
  /** The start and end (exclusive) offsets in `snippet` of each word to highlight. */
  readonly highlights: [start: number, end: number][];
  /**
   * True if the snippet has highlights although the passage contains none of the query's own words. The
   * highlights are then related words, or the words that contribute most to the latent similarity.
   */
  readonly byMeaning: boolean;
  /** The offset in the document's text at which the passage starts, in UTF-16 code units. */
  readonly start: number;
  /** The offset in the document's text at which the passage ends (exclusive). */
  readonly end: number;
  /**
   * The offset in the document's text of the match that the snippet is built around, or of the snippet's
   * start if it has none.
   */
  readonly offset: number;
  /** The document's metadata. */
  readonly metadata: Fields;
  /** The scores and the words behind the hit. It is present only with `explain: true`. */
  readonly explanation?: Explanation;
}

/** A passage, with the location of the query phrase that it matched, if any. */
export interface MatchedRow {
  /** The passage's row (its number in the index). */
  readonly index: number;
  /** Where the query's phrase matched: a span of `label` if that is set, or else of the document's text. */
  readonly focus?: Span;
  /** The title, alias, tag or other searched field that contains the phrase, if the document's text does not. */
  readonly label?: string;
}

export interface ScoredPassage extends Scored, MatchedRow {
  /** The span of the passage's heading that equals the query, if there is one. The snippet starts there. */
  readonly section?: Span;
}

/** The query and its scoring, from which a hit's highlights and explanation are made. */
export interface HitEvidence {
  readonly clauses: readonly Clause[];
  readonly queryVector: QueryVector;
  /** Returns a passage's keyword score divided by the best passage's. */
  readonly keyword: (row: number) => number;
  /** Returns a passage's terms with their contributions to the latent similarity, largest first. */
  readonly contributions: (row: number) => Scored[];
  readonly explain: boolean;
}

/**
 * Builds the hit for a passage. The snippet highlights the query's words and their related words or, if the
 * passage has neither, the words that contribute most to the latent similarity.
 */
export function describeHit(
  reader: IndexReader,
  { index: row, score, focus: phrase, section, label }: ScoredPassage,
  reasons?: HitEvidence,
): Hit {
  const document = reader.document(reader.owners[row], phrase ? undefined : row);
  const focus = phrase ?? section;
  const { id, text } = document;
  const matched: Set<string> = new Set();
  const inBody: Mark[] = [];
  const inLabels: Mark[] = [];
  const contains = (term: number): boolean => reader.cell(row, term) !== undefined;
  const relatedMatches: {
    readonly word: string;
    readonly terms: readonly number[];
    readonly strength: number;
  }[] = [];
  for (const { word, weight, lookups, relatedWords } of reasons?.clauses ?? []) {
    const present = lookups.filter(({ term }) => contains(term));
    const relatedWord =
      present.length === 0 ? relatedWords.find(({ terms }) => terms.every(contains)) : undefined;
    if (relatedWord) relatedMatches.push({ word, ...relatedWord });
    for (const { term, field } of present) {
      matched.add(word);
      (field === BODY ? inBody : inLabels).push({
        term,
        weight: Math.min(1, weight) * (reader.weights[term] || DEFAULT_MATCH_WEIGHT),
        typed: word,
      });
    }
  }
  const related = relatedMatches.flatMap(({ terms, strength }) =>
    terms.map((term) => ({ term, weight: strength * (reader.weights[term] || DEFAULT_MATCH_WEIGHT) })),
  );
  const contributions =
    reasons && (reasons.explain || matched.size + related.length === 0)
      ? reasons
          .contributions(row)
          .filter(({ index }) => !inBody.some(({ term }) => term === index))
          .slice(0, MAX_CONTRIBUTIONS)
      : [];
  const marks =
    matched.size + related.length > 0
      ? [...related, ...inBody, ...inLabels]
      : contributions.map(({ index: term, score: weight }) => ({ term, weight }));

  const [start, passageEnd] = reader.span(row);
  const end = Math.max(passageEnd, label === undefined ? (focus?.[1] ?? 0) : 0);
  // A match outside the text, such as in an alias or a tag, is shown ahead of the passage.
  const outside =
    label ?? (inBody.length === 0 && inLabels.length > 0 ? matchingLabels(reader, document, inLabels) : "");
  const lead = outside && `${outside} · `;
  const passage = lead + text.slice(start, end);
  const shift = lead.length - start;
  const headings = outlineOf(reader, document)
    .filter((heading) => hasWords(heading) && heading.start >= start && heading.start < end)
    .map((heading): Span => [heading.start + shift, heading.end + shift]);
  const {
    snippet,
    highlights,
    offset: marked,
  } = makeSnippet(
    passage,
    findMatches(reader, passage, marks, headings),
    headings.map(([from]) => from),
    label === undefined ? focus && [focus[0] + shift, focus[1] + shift] : focus,
  );
  const offset = Math.max(start, marked - shift);
  const title = listedTitle(reader, document);
  // Look for all of the query's terms in the title, not only those that this passage matched. The title is
  // indexed only with the document's first passage.
  const wanted = [...related, ...(reasons?.clauses ?? []).flatMap(({ lookups }) => lookups)];
  const hit = {
    id,
    score,
    title,
    titleHighlights: findMatches(reader, title, title === "" ? [] : wanted, []).map(
      ({ start, end }): [number, number] => [start, end],
    ),
    snippet,
    highlights,
    byMeaning: matched.size === 0 && highlights.length > 0,
    start,
    end,
    offset,
    ...placeOf(reader, document, offset),
    metadata: JSON.parse(document.metadata) as Metadata,
  };
  if (!reasons?.explain) return hit;
  const entry = (term: number): TermEntry => reader.term(term) as TermEntry;
  const explanation = {
    keyword: reasons.keyword(row),
    latent: reasons.queryVector.similarity(reader.rowVector(row)),
    matched: [...matched],
    related: relatedMatches.map(({ word, terms }) => ({
      term: terms.map((term) => wordOf(entry(term))).join(" "),
      for: word,
    })),
    carriers: contributions.map(({ index, score: weight }) => ({ term: wordOf(entry(index)), weight })),
  };
  return { ...hit, explanation };
}

/** Returns the document's aliases, tags and other searched fields that contain a match, joined by commas. */
function matchingLabels(reader: IndexReader, document: DocumentHead, marks: readonly Mark[]): string {
  return fieldTexts(document, reader.state.settings.searchFields)
    .flat()
    .filter((text) => findMatches(reader, text, marks, []).length > 0)
    .join(", ");
}
