import type { Metadata } from "../model/reader.js";
import { wordOf } from "../terms/term.js";
import type { Probe } from "./ranking/probe.js";
import type { Scored } from "./ranking/select.js";
import type { Snapshot } from "./snapshot.js";
import { makeSnippet, type Marks } from "./snippet.js";

const CARRIERS = 6;

export interface Explanation {
  /** BM25. In hybrid mode it includes the terms that the best hits lent, and is a share of the best. */
  readonly keyword: number;
  readonly latent: number;
  /** The query's words that the passage holds. */
  readonly matched: string[];
  /** Its other words that add most to the latent score, with what each adds. */
  readonly carriers: { readonly term: string; readonly weight: number }[];
}

export interface Hit {
  readonly id: string;
  readonly score: number;
  readonly title: string;
  /** Plain text, and the start and end of each marked word in it. */
  readonly snippet: string;
  readonly highlights: [start: number, end: number][];
  /** Where the snippet is in a file: one or the other. Records have neither. */
  readonly line?: number;
  readonly page?: number;
  readonly metadata: Metadata;
  readonly explanation?: Explanation;
}

/** What a hit was found by. */
export interface Reasons {
  readonly terms: ReadonlySet<number>;
  readonly probe: Probe;
  readonly keyword: (row: number) => number;
  readonly carriers: (row: number) => Scored[];
  readonly explain: boolean;
}

/** The hit for a row. Its snippet marks the query's words or, if it has none, the words that carried the meaning. */
export function describeHit(snapshot: Snapshot, { index: row, score }: Scored, reasons?: Reasons): Hit {
  const { reader } = snapshot;
  const { id, title, text, metadata, locator } = reader.document(reader.owners[row]);
  const matched = reasons ? [...reader.counts(row).indices].filter((term) => reasons.terms.has(term)) : [];
  const carriers =
    reasons && (reasons.explain || matched.length === 0)
      ? reasons
          .carriers(row)
          .filter(({ index }) => !reasons.terms.has(index))
          .slice(0, CARRIERS)
      : [];
  const marked =
    matched.length > 0 ? matched.map((index) => ({ index, score: reader.weights[index] + 0.01 })) : carriers;
  const [start, end] = reader.span(row);
  const marks = marksOf(snapshot, marked);
  const { snippet, highlights, offset } = makeSnippet(text.slice(start, end), marks, reader.analyser);
  const place =
    locator === null
      ? {}
      : { [locator]: 1 + occurrences(text, locator === "line" ? "\n" : "\f", start + offset) };
  const hit = { id, score, title, snippet, highlights, ...place, metadata: JSON.parse(metadata) as Metadata };
  if (!reasons?.explain) return hit;
  const explanation = {
    keyword: reasons.keyword(row),
    latent: reasons.probe.similarity(reader.rowVector(row)),
    matched: matched.map((term) => wordOf(snapshot.term(term))),
    carriers: carriers.map(({ index, score: weight }) => ({ term: wordOf(snapshot.term(index)), weight })),
  };
  return { ...hit, explanation };
}

function marksOf(snapshot: Snapshot, terms: readonly Scored[]): Marks {
  return new Map(
    terms.flatMap(({ index: term, score: weight }) =>
      snapshot.term(term).spellings.map(([word]) => [word, { term, weight }]),
    ),
  );
}

function occurrences(text: string, character: string, end: number): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0 && at < end; at = text.indexOf(character, at + 1)) count++;
  return count;
}
