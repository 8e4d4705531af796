// How well a hit answers a query, on a scale that is the same for every query. A score only compares the hits of one
// query, and the best of them scores high however poor it is. Relevance is the share of the query that a passage covers:
//
//   Σ importance of a word · what the passage earns for it / Σ importance,
//
// where a word's importance is its idf times its specificity, and a word that the index lacks has the highest idf. A passage
// earns most for the word itself, and less for a relative or for another word with its stem. A long passage earns
// less, and a long query need not be covered whole. Nearness in a latent space of
// enough dimensions counts in place of that, if it is more.
import { idf, worthOf } from "../corpus/scoring/bm25.js";
import { RANKING } from "../corpus/scoring/parameters.js";
import { Probe } from "../corpus/scoring/probe.js";
import { type Clause, holdersOf, type Lookup } from "../corpus/words/clauses.js";
import { type IndexReader, rowsAround } from "../model/reader.js";
import { USUAL_DIMENSIONS } from "../model/settings.js";
import { COUNT, formsIn, IN_HEADING, IN_TITLE } from "../terms/cell.js";
import { countBefore } from "../text/sorted.js";
import type { Mode } from "./options.js";
import { phraseForm } from "./phrases.js";
import type { Query } from "./query/query.js";

export interface Relevance {
  /** From 0 to 1: how much of the query the hit answers. Unlike the score, it can be compared between queries. */
  readonly relevance: number;
  /** Whether the relevance is too low for the hit to be taken as an answer. */
  readonly weak: boolean;
}

export interface Asked {
  readonly query: Query;
  readonly mode: Mode;
  /** The query's place in the latent space. */
  readonly vector: Float32Array;
  /** Groups of words and phrases, any one of which answers for its group. */
  readonly alternatives: readonly (readonly string[])[];
}

interface Need {
  readonly word: string;
  readonly importance: number;
  /** Undefined for a word that has neither a match nor a relative in the index. */
  readonly clause?: Clause;
}

export function relevanceJudge(
  reader: IndexReader,
  { query, mode, vector, alternatives }: Asked,
): (row: number) => Relevance {
  const { clauses, unmatched } = query;
  const words = clauses.filter(({ role }) => role === "word");
  const needs: Need[] = [
    ...(words.length > 0 ? words : clauses).map((clause) => ({
      word: clause.word,
      clause,
      importance: Math.min(1, clause.weight) * clause.specificity * idf(reader, holdersOf(reader, clause)),
    })),
    ...Array.from(unmatched, ([word, specificity]) => ({ word, importance: specificity * idf(reader, 0) })),
  ];
  const importanceOf = (some: readonly Need[]): number =>
    some.reduce((sum, { importance }) => sum + importance, 0);
  const isPlaced = ({ clause }: Need): boolean =>
    clause?.lookups.some(({ term }) => term < reader.modelTerms) ?? false;
  const trust =
    mode === "semantic"
      ? 1
      : mode === "keyword"
        ? 0
        : RANKING.relevance.latent * Math.min(1, reader.dimensions / USUAL_DIMENSIONS);
  const latentFactor = trust * (importanceOf(needs.filter(isPlaced)) / importanceOf(needs)) ** 2;
  const probe = new Probe(vector, "plain");
  const { weak, enoughWords, usualLength, leastLength, lengthEffect } = RANKING.relevance;
  const enough = enoughWords * idf(reader, 0);
  const documentHolds = documentTest(reader);

  return (row) => {
    const earned = new Map(
      needs.map((need) => [need, need.clause ? earnings(reader, row, need.clause, clauses) : 0]),
    );
    const byLength = (Math.max(leastLength, reader.lengths[row]) / usualLength) ** -lengthEffect;
    const coverageOf = (some: readonly Need[]): number => {
      const covered = some.reduce((sum, need) => sum + need.importance * (earned.get(need) as number), 0);
      return Math.min(1, (byLength * covered) / Math.min(importanceOf(some), enough) || 0);
    };
    const asked = alternatives.reduce((left, group) => withBestOf(group, left, coverageOf), needs);
    let relevance = Math.max(
      coverageOf(asked),
      latentFactor > 0 ? latentFactor * probe.similarity(reader.rowVector(row)) : 0,
    );
    if (relevance < weak && asked.every(({ clause }) => clause && documentHolds(row, clause)))
      relevance = weak;
    return { relevance, weak: relevance < weak };
  };
}

/** The needs without those of a group's alternatives, but for the one that is covered best. */
function withBestOf(
  group: readonly string[],
  needs: Need[],
  coverageOf: (some: readonly Need[]) => number,
): Need[] {
  const choices = group.map((text) =>
    needs.filter(({ word }) => ` ${phraseForm(text)} `.includes(` ${phraseForm(word)} `)),
  );
  const best = choices.reduce((a, b) => (coverageOf(b) > coverageOf(a) ? b : a));
  return needs.filter((need) => best.includes(need) || !choices.flat().includes(need));
}

/** From 0 to 1: what a row earns for one word. A name that it holds, such as 25,000 in 25000, answers for the words in it. */
function earnings(
  reader: IndexReader,
  row: number,
  { word, lookups, relatives }: Clause,
  all: readonly Clause[],
): number {
  const { firstUse, relativePower } = RANKING.relevance;
  const usesIn = (cell: number): number => {
    const count = Math.max(1, cell & COUNT) + Number((cell & (IN_TITLE | IN_HEADING)) !== 0);
    return 1 - (1 - firstUse) / count;
  };
  const wholes = all.filter((other) => other.role !== "word" && other.word.split(/[-_., ]/).includes(word));
  let best = 0;
  for (const lookup of [...lookups, ...wholes.flatMap((whole) => whole.lookups)]) {
    const cell = reader.cell(row, lookup.term);
    if (cell !== undefined) best = Math.max(best, worthOf(lookup, cell) * usesIn(cell));
  }
  for (const { terms, similarity } of relatives) {
    if (similarity ** relativePower <= best) continue;
    const uses = terms
      .map((term) => reader.cell(row, term))
      .map((cell) => (cell === undefined ? 0 : usesIn(cell)));
    best = Math.max(best, similarity ** relativePower * Math.min(...uses));
  }
  return best;
}

/** Returns a test of whether any passage of a row's document holds a word itself, or an inflection of it. */
function documentTest(reader: IndexReader): (row: number, clause: Clause) => boolean {
  const postings = new Map<number, ReturnType<IndexReader["postings"]>>();
  const isSameWord = ({ sameWord = -1 }: Lookup, cell: number | undefined): boolean =>
    cell !== undefined && (formsIn(cell) & sameWord) !== 0;
  return (row, { lookups }) => {
    const rows = rowsAround(reader, row);
    return lookups.some((lookup) => {
      if (rows.length === 1) return isSameWord(lookup, reader.cell(row, lookup.term));
      const { indices, counts } = postings.get(lookup.term) ?? reader.postings(lookup.term);
      postings.set(lookup.term, { indices, counts });
      const [from, to] = [rows[0], rows[0] + rows.length].map((bound) =>
        countBefore(indices, (other) => other < bound),
      );
      return counts.subarray(from, to).some((cell) => isSameWord(lookup, cell));
    });
  };
}
