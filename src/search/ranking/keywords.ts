// A query's keyword scores: BM25 over its clauses, and then a bonus for a title or a label that is about the query,
//
//   best BM25 · (share of the query that it holds, by idf)² · (the share of a title that the query holds, or ½).
//
// A passage's labels are its headings, and its document's file name, aliases, tags, keywords and description.
import type { IndexReader } from "../../model/reader.js";
import { formsIn, IN_HEADING, IN_TITLE } from "../../terms/cell.js";
import type { TermEntry } from "../../terms/term.js";
import { BODY, type Field, isStem } from "../../text/marks.js";
import type { Clause } from "../query/clauses.js";
import type { Bm25, WeightedTerm } from "./bm25.js";

/** What an alias or a tag counts for, as a word of the title does. */
const LABEL_COUNT = 2;
const LABEL_BONUS = 0.5;
/** The passages' worth of the corpus's mean count that a word's own is steadied with. */
const PRIOR_ROWS = 3;
/** What a function word of the corpus's other languages counts for. */
const FOREIGN = 0.2;

/** For the rows that hold a clause in some place, how fully: up to 1. */
type Holders = Map<number, number>;

/** Returns how many of the query's words each title holds, by its row. */
export function scoreKeywords(
  reader: IndexReader,
  bm25: Bm25,
  clauses: readonly Clause[],
  lengthEffect: number,
): Map<number, number> {
  const weights = clauses.map((clause) => clause.weight * burstiness(reader, clause));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const found = clauses.map(({ lookups, role }, i) => {
    const [titles, labels]: Holders[] = [new Map<number, number>(), new Map<number, number>()];
    const holders = holdersOf(reader, clauses[i]);
    const terms = lookups.map((lookup) =>
      lookup.field === BODY ? lookup : { ...lookup, weight: LABEL_COUNT * lookup.weight },
    );
    bm25.add(terms, { weight: weights[i] / total, lengthEffect, holders }, (term, pairs) => {
      for (let at = 0; at < pairs.length && role !== "part"; at += 2) {
        if (pairs[at + 1] & IN_TITLE) note(titles, pairs[at], term, pairs[at + 1]);
        if (pairs[at + 1] & IN_HEADING) note(labels, pairs[at], term, pairs[at + 1]);
      }
    });
    for (const lookup of lookups.filter(({ field }) => field !== BODY && role !== "part")) {
      const { indices, counts } = reader.postings(lookup.term);
      indices.forEach((row, at) => note(labels, row, lookup, counts[at]));
    }
    return {
      titles,
      labels,
      isWord: role === "word",
      worth: role === "part" ? 0 : weights[i] * bm25.idf(holders),
    };
  });

  const best = bm25.highest;
  const whole = found.reduce((sum, { worth }) => sum + worth, 0);
  const [titles, labels, titleWords, titled]: Holders[] = [0, 1, 2, 3].map(() => new Map<number, number>());
  for (const clause of found) {
    addTo(titles, clause.titles, clause.worth / whole);
    addTo(labels, clause.labels, clause.worth / whole);
    if (!clause.isWord) continue;
    addTo(titleWords, clause.titles, 1);
    for (const row of clause.titles.keys()) titled.set(row, (titled.get(row) ?? 0) + 1);
  }
  for (const [row, share] of labels) bm25.raise(row, best * LABEL_BONUS * share ** 2);
  for (const [row, words] of titleWords) {
    const bonus =
      best * (titles.get(row) ?? 0) ** 2 * Math.min(1, words / Math.max(1, reader.titleLengths[row]));
    bm25.raise(row, bonus);
  }
  return titled;
}

function note(holders: Holders, row: number, { weight, forms }: WeightedTerm, cell: number): void {
  const held = formsIn(cell);
  const best =
    forms?.reduce((most, worth, form) => ((held >> form) & 1 ? Math.max(most, worth) : most), 0) ?? 1;
  holders.set(row, Math.max(holders.get(row) ?? 0, weight * best));
}

function addTo(sums: Holders, holders: Holders, factor: number): void {
  for (const [row, held] of holders) sums.set(row, (sums.get(row) ?? 0) + factor * held);
}

/** A word that a passage repeats once it has used it is what passages are about: √(its mean count where it occurs). */
function burstiness(reader: IndexReader, { lookups: [{ term }] }: Clause): number {
  const { term: text, frequency, spellings } = reader.term(term) as TermEntry;
  const meanCount = reader.state.words / reader.state.stemEntries || 1;
  if (!isStem(text)) return Math.sqrt(meanCount);
  const total = spellings.reduce((sum, [, count]) => sum + count, 0);
  return (
    Math.sqrt((total + PRIOR_ROWS * meanCount) / (frequency + PRIOR_ROWS)) *
    (reader.weights[term] === 0 ? FOREIGN : 1)
  );
}

/** Roughly, the rows that hold a clause in the field where most do. */
function holdersOf(reader: IndexReader, { lookups }: Clause): number {
  const sums = new Map<Field, number>();
  for (const { term, field, weight } of lookups) {
    const { frequency } = reader.term(term) as TermEntry;
    sums.set(field, sums.has(field) ? (sums.get(field) as number) + weight * frequency : frequency);
  }
  return Math.max(...sums.values());
}
