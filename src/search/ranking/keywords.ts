// Computes a query's keyword scores: BM25 over its clauses, plus a bonus for a title or for labels that match
// the query. With c as the fraction of the query, weighted by idf, that the title or the labels contain,
//
//   title bonus = best BM25 · c² · (the fraction of the title's words that are in the query)
//   label bonus = best BM25 · c² · ½.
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

/** A map from a passage's row to how well its title or its labels (headings, tags and so on) match the query. */
type RowWeights = Map<number, number>;

/**
 * Adds the query's keyword scores to `bm25`, with `b` as BM25's length normalisation. Returns the number of
 * query words in each matching title, by the row of the passage that has the title.
 */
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
    addRelatedWords(reader, bm25, clause, weights[i] / total, b);
    if (lookups.length === 0) return [];
    const titles: RowWeights = new Map<number, number>();
    const labels: RowWeights = new Map<number, number>();
    const documentFrequency = documentFrequencyOf(reader, clause);
    const terms = withFieldWeights(reader, lookups);
    bm25.add(terms, { weight: weights[i] / total, b, documentFrequency }, (term, pairs) => {
      for (let at = 0; at < pairs.length && role !== "part"; at += 2) {
        if (pairs[at + 1] & IN_TITLE) recordMatch(titles, pairs[at], term, pairs[at + 1]);
        if (pairs[at + 1] & IN_HEADING) recordMatch(labels, pairs[at], term, pairs[at + 1]);
      }
    });
    for (const lookup of lookups.filter(({ field }) => field !== BODY && role !== "part")) {
      const { indices, counts } = reader.postings(lookup.term);
      // The bonus for matching labels squares this weight, so the square root makes that bonus proportional
      // to the field's weight.
      const weight = lookup.weight * Math.sqrt(weightOf(reader, lookup.field) / RANKING.bm25.labelCount);
      indices.forEach((row, at) => recordMatch(labels, row, { ...lookup, weight }, counts[at]));
    }
    return {
      titles,
      labels,
      isWord: role === "word",
      importance: role === "part" ? 0 : weights[i] * idf(reader, documentFrequency),
    };
  });

  const { stopWord, stopWordRows } = RANKING.words;
  for (const term of stopWords)
    if ((reader.term(term) as TermEntry).documentFrequency <= stopWordRows)
      bm25.add([{ term, weight: 1 }], { weight: stopWord / total, b });

  const best = bm25.highest;
  const totalImportance = found.reduce((sum, { importance }) => sum + importance, 0);
  const titles: RowWeights = new Map<number, number>();
  const labels: RowWeights = new Map<number, number>();
  const titleWords: RowWeights = new Map<number, number>();
  const titleMatches: RowWeights = new Map<number, number>();
  for (const clause of found) {
    addTo(titles, clause.titles, clause.importance / totalImportance);
    addTo(labels, clause.labels, clause.importance / totalImportance);
    if (!clause.isWord) continue;
    addTo(titleWords, clause.titles, 1);
    for (const row of clause.titles.keys()) titleMatches.set(row, (titleMatches.get(row) ?? 0) + 1);
  }
  for (const [row, share] of labels) bm25.raise(row, best * RANKING.bm25.labelBonus * share ** 2);
  for (const [row, words] of titleWords) {
    const bonus =
      best * (titles.get(row) ?? 0) ** 2 * Math.min(1, words / Math.max(1, reader.titleLengths[row]));
    bm25.raise(row, bonus);
  }
  return titleMatches;
}

/** Returns the weight of a word in a field, where a word in the body has weight 1. */
function weightOf({ state }: IndexReader, field: Field): number {
  if (field === BODY) return 1;
  return Object.values(state.settings.searchFields)[CHOSEN_MARKS.indexOf(field)] ?? RANKING.bm25.labelCount;
}

function withFieldWeights(reader: IndexReader, lookups: readonly Lookup[]): WeightedTerm[] {
  return lookups.map((lookup) => ({ ...lookup, weight: weightOf(reader, lookup.field) * lookup.weight }));
}

/**
 * Adds soft matches: a passage that lacks a query word gets the BM25 score of its best related word instead,
 * using the smaller of the two idfs. That score is capped below the lowest that the word itself gives any
 * passage.
 */
function addRelatedWords(reader: IndexReader, bm25: Bm25, clause: Clause, weight: number, b: number): void {
  if (clause.relatedWords.length === 0) return;
  const ownIdf = idf(reader, documentFrequencyOf(reader, clause));
  const own = bm25.termScores(withFieldWeights(reader, clause.lookups), b);
  const best = new Map<number, number>();
  let lowestOwn = Infinity;
  for (const score of own.values()) lowestOwn = Math.min(lowestOwn, score * ownIdf);
  for (const { terms, strength } of clause.relatedWords) {
    const [first, ...others] = terms.map((term) => bm25.termScores([{ term, weight: 1 }], b));
    const factor = strength * Math.min(ownIdf, idf(reader, first.size));
    for (const [row, score] of first) {
      // A synonym of several words scores as its weakest word, so the passage must contain all of them.
      const gain = factor * others.reduce((lowest, scores) => Math.min(lowest, scores.get(row) ?? 0), score);
      if (!own.has(row) && gain > (best.get(row) ?? 0)) best.set(row, gain);
    }
  }
  const ceiling = RANKING.relatedWords.ceiling * lowestOwn;
  for (const [row, gain] of best) bm25.raise(row, weight * Math.min(gain, ceiling));
}

function recordMatch(weightsByRow: RowWeights, row: number, term: WeightedTerm, cell: number): void {
  weightsByRow.set(row, Math.max(weightsByRow.get(row) ?? 0, matchWeight(term, cell)));
}

function addTo(sums: RowWeights, weightsByRow: RowWeights, factor: number): void {
  for (const [row, matched] of weightsByRow) sums.set(row, (sums.get(row) ?? 0) + factor * matched);
}

/**
 * Returns a query word's burstiness: the square root of its smoothed mean frequency in the passages that
 * contain it. A word that passages repeat is likely to be their subject, so it gets more weight.
 */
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
