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

const CARRIERS = 6;
/** What a match counts for in choosing the snippet, if its term has no weight of its own. */
const UNWEIGHTED = 0.5;

export interface Explanation {
  /** The keyword score, as a share of the best. In hybrid mode it includes the terms that the best hits lent. */
  readonly keyword: number;
  readonly latent: number;
  /** The query's words that the passage holds. */
  readonly matched: string[];
  /** The words of the passage that stand in for words of the query which it lacks. */
  readonly related: { readonly term: string; readonly for: string }[];
  /** Its other words that add most to the latent score, with what each adds. */
  readonly carriers: { readonly term: string; readonly weight: number }[];
}

/** Its place is that of the snippet. */
export interface Hit<Fields = Metadata> extends Place {
  readonly id: string;
  /** From 0 to 1. */
  readonly score: number;
  readonly title: string;
  /** The start and end of each word of the title that matches the query. */
  readonly titleHighlights: [start: number, end: number][];
  /** Plain text, and the start and end of each marked word in it. */
  readonly snippet: string;
  readonly highlights: [start: number, end: number][];
  /** Whether all the marked words were found by meaning. Otherwise some are the query's own. */
  readonly byMeaning: boolean;
  /** Where the passage starts and ends in the document's text, and where the snippet's first marked word stands. */
  readonly start: number;
  readonly end: number;
  readonly offset: number;
  readonly metadata: Fields;
  readonly explanation?: Explanation;
}

/** A row, and where in its document's text a phrase stands. */
export interface MatchedRow {
  readonly index: number;
  readonly focus?: Span;
  /** Set if the phrase is in this title, alias or tag, and not in the text. The focus is then within it. */
  readonly label?: string;
}

/** A row to be shown. */
export interface Found extends Scored, MatchedRow {
  /** The heading in the row that the query is, if any. The snippet starts there. */
  readonly section?: Span;
}

/** What a hit was found by. */
export interface Reasons {
  readonly clauses: readonly Clause[];
  readonly probe: QueryVector;
  readonly keyword: (row: number) => number;
  readonly carriers: (row: number) => Scored[];
  readonly explain: boolean;
}

/** The hit for a row. Its snippet marks the query's words and their relatives or, if it has none, the words that carried the meaning. */
export function describeHit(
  reader: IndexReader,
  { index: row, score, focus: phrase, section, label }: Found,
  reasons?: Reasons,
): Hit {
  const document = reader.document(reader.owners[row], phrase ? undefined : row);
  const focus = phrase ?? section;
  const { id, text } = document;
  const matched: Set<string> = new Set();
  const own: Mark[] = [];
  const inLabels: Mark[] = [];
  const holds = (term: number): boolean => reader.cell(row, term) !== undefined;
  const standIns: { readonly word: string; readonly terms: readonly number[]; readonly strength: number }[] =
    [];
  for (const { word, weight, lookups, relatedWords } of reasons?.clauses ?? []) {
    const held = lookups.filter(({ term }) => holds(term));
    const relative = held.length === 0 ? relatedWords.find(({ terms }) => terms.every(holds)) : undefined;
    if (relative) standIns.push({ word, ...relative });
    for (const { term, field } of held) {
      matched.add(word);
      (field === BODY ? own : inLabels).push({
        term,
        weight: Math.min(1, weight) * (reader.weights[term] || UNWEIGHTED),
        typed: word,
      });
    }
  }
  const related = standIns.flatMap(({ terms, strength }) =>
    terms.map((term) => ({ term, weight: strength * (reader.weights[term] || UNWEIGHTED) })),
  );
  const carriers =
    reasons && (reasons.explain || matched.size + related.length === 0)
      ? reasons
          .carriers(row)
          .filter(({ index }) => !own.some(({ term }) => term === index))
          .slice(0, CARRIERS)
      : [];
  const marks =
    matched.size + related.length > 0
      ? [...related, ...own, ...inLabels]
      : carriers.map(({ index: term, score: weight }) => ({ term, weight }));

  const [start, passageEnd] = reader.span(row);
  const end = Math.max(passageEnd, label === undefined ? (focus?.[1] ?? 0) : 0);
  // What has matched outside the text is shown ahead of it.
  const outside =
    label ?? (own.length === 0 && inLabels.length > 0 ? matchingLabels(reader, document, inLabels) : "");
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
  // A later passage need not hold the words that the title does.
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
    latent: reasons.probe.similarity(reader.rowVector(row)),
    matched: [...matched],
    related: standIns.map(({ word, terms }) => ({
      term: terms.map((term) => wordOf(entry(term))).join(" "),
      for: word,
    })),
    carriers: carriers.map(({ index, score: weight }) => ({ term: wordOf(entry(index)), weight })),
  };
  return { ...hit, explanation };
}

function matchingLabels(reader: IndexReader, document: DocumentHead, marks: readonly Mark[]): string {
  return fieldTexts(document, reader.state.settings.searchFields)
    .flat()
    .filter((text) => findMatches(reader, text, marks, []).length > 0)
    .join(", ");
}
