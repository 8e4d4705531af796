// A query's keyword scores: BM25 over its clauses, and then a bonus for a title or a label that is about the query,
//
//   best BM25 · (share of the query that it holds, by idf)² · (the share of a title that the query holds, or ½).
//
// A passage's labels are its headings, and its document's file name, aliases, tags, keywords, description and
// the fields that the user has chosen to search.
import { type Bm25, idf, type WeightedTerm, matchWeight } from "../../corpus/scoring/bm25.js";
import { RANKING } from "../../corpus/scoring/parameters.js";
import { type Clause, documentFrequencyOf, type Lookup } from "../../corpus/words/clauses.js";
import type { IndexReader } from "../../model/reader.js";
import { IN_HEADING, IN_TITLE } from "../../terms/cell.js";
import type { TermEntry } from "../../terms/term.js";
import { BODY, CHOSEN_MARKS, type Field, isStem } from "../../text/marks.js";
import type { Query } from "../query/query.js";

/** For the rows that hold a clause in some place, how fully: up to 1. */
type Holders = Map<number, number>;

/** Returns how many of the query's words each title holds, by its row. */
export function scoreKeywords(
  reader: IndexReader,
  bm25: Bm25,
  { clauses, stopWords }: Query,
  b: number,
): Map<number, number> {
  const weights = clauses.map((clause) => clause.weight * clause.specificity * burstiness(reader, clause));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const found = clauses.flatMap((clause, i) => {
    const { lookups, role } = clause;
    addRelatives(reader, bm25, clause, weights[i] / total, b);
    if (lookups.length === 0) return [];
    const titles: Holders = new Map<number, number>();
    const labels: Holders = new Map<number, number>();
    const documentFrequency = documentFrequencyOf(reader, clause);
    const terms = byField(reader, lookups);
    bm25.add(terms, { weight: weights[i] / total, b, documentFrequency }, (term, pairs) => {
      for (let at = 0; at < pairs.length && role !== "part"; at += 2) {
        if (pairs[at + 1] & IN_TITLE) note(titles, pairs[at], term, pairs[at + 1]);
        if (pairs[at + 1] & IN_HEADING) note(labels, pairs[at], term, pairs[at + 1]);
      }
    });
    for (const lookup of lookups.filter(({ field }) => field !== BODY && role !== "part")) {
      const { indices, counts } = reader.postings(lookup.term);
      // The bonus is squared, and so is in proportion to the field's weight.
      const weight = lookup.weight * Math.sqrt(weightOf(reader, lookup.field) / RANKING.bm25.labelCount);
      indices.forEach((row, at) => note(labels, row, { ...lookup, weight }, counts[at]));
    }
    return {
      titles,
      labels,
      isWord: role === "word",
      worth: role === "part" ? 0 : weights[i] * idf(reader, documentFrequency),
    };
  });

  const { stopWord, stopWordRows } = RANKING.words;
  for (const term of stopWords)
    if ((reader.term(term) as TermEntry).documentFrequency <= stopWordRows)
      bm25.add([{ term, weight: 1 }], { weight: stopWord / total, b });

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
  for (const [row, share] of labels) bm25.raise(row, best * RANKING.bm25.labelBonus * share ** 2);
  for (const [row, words] of titleWords) {
    const bonus =
      best * (titles.get(row) ?? 0) ** 2 * Math.min(1, words / Math.max(1, reader.titleLengths[row]));
    bm25.raise(row, bonus);
  }
  return titled;
}

/** What a word counts for in a field, beside 1 in the body. */
function weightOf({ state }: IndexReader, field: Field): number {
  if (field === BODY) return 1;
  return Object.values(state.settings.searchFields)[CHOSEN_MARKS.indexOf(field)] ?? RANKING.bm25.labelCount;
}

function byField(reader: IndexReader, lookups: readonly Lookup[]): WeightedTerm[] {
  return lookups.map((lookup) => ({ ...lookup, weight: weightOf(reader, lookup.field) * lookup.weight }));
}

/**
 * Soft matching: a row that lacks a word scores for its best relative instead, with the smaller of the two idfs. That
 * stays below what the word itself gives any row.
 */
function addRelatives(reader: IndexReader, bm25: Bm25, clause: Clause, weight: number, b: number): void {
  if (clause.relatedWords.length === 0) return;
  const ownIdf = idf(reader, documentFrequencyOf(reader, clause));
  const own = bm25.termScores(byField(reader, clause.lookups), b);
  const best = new Map<number, number>();
  let lowestOwn = Infinity;
  for (const score of own.values()) lowestOwn = Math.min(lowestOwn, score * ownIdf);
  for (const { terms, strength } of clause.relatedWords) {
    const [first, ...others] = terms.map((term) => bm25.termScores([{ term, weight: 1 }], b));
    const factor = strength * Math.min(ownIdf, idf(reader, first.size));
    for (const [row, score] of first) {
      // A synonym of several words needs all of them.
      const gain = factor * others.reduce((least, scores) => Math.min(least, scores.get(row) ?? 0), score);
      if (!own.has(row) && gain > (best.get(row) ?? 0)) best.set(row, gain);
    }
  }
  const ceiling = RANKING.relatedWords.ceiling * lowestOwn;
  for (const [row, gain] of best) bm25.raise(row, weight * Math.min(gain, ceiling));
}

function note(holders: Holders, row: number, term: WeightedTerm, cell: number): void {
  holders.set(row, Math.max(holders.get(row) ?? 0, matchWeight(term, cell)));
}

function addTo(sums: Holders, holders: Holders, factor: number): void {
  for (const [row, held] of holders) sums.set(row, (sums.get(row) ?? 0) + factor * held);
}

/** A word that a passage repeats once it has used it is what passages are about: √(its mean count where it occurs). */
function burstiness(reader: IndexReader, { lookups }: Clause): number {
  const { burstinessPrior: prior, foreign } = RANKING.words;
  const meanCount = reader.state.words / reader.state.stemEntries || 1;
  const entry = lookups.length > 0 ? reader.term(lookups[0].term) : undefined;
  if (!entry || !isStem(entry.term)) return Math.sqrt(meanCount);
  const total = entry.spellings.reduce((sum, [, count]) => sum + count, 0);
  return (
    Math.sqrt((total + prior * meanCount) / (entry.documentFrequency + prior)) *
    (reader.weights[lookups[0].term] === 0 ? foreign : 1)
  );
}
