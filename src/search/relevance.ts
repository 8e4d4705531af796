// How well a hit answers a query, on a scale that is the same for every query. A score only compares the hits of one
// query, and the best of them scores high however poor it is. Relevance is the share of the query that a passage covers:
//
//   Σ importance of a word · what the passage earns for it / Σ importance,
//
// where a word's importance is its idf times its specificity, and a word that the index lacks has the highest idf. A passage
// earns most for the word itself, and less for a relative or for another word with its stem. A long passage earns
// less, and a long query need not be covered whole. Nearness in a latent space of
// enough dimensions counts in place of that, if it is more.
import { idf } from "../corpus/scoring/bm25.js";
import { RANKING } from "../corpus/scoring/parameters.js";
import { QueryVector } from "../corpus/scoring/query-vector.js";
import { SCAN_ERROR, type Scanner } from "../corpus/scoring/scanner.js";
import { documentFrequencyOf } from "../corpus/words/clauses.js";
import { type IndexReader, rowsAround } from "../model/reader.js";
import { USUAL_DIMENSIONS } from "../model/settings.js";
import { QueryCoverage, type Word } from "./coverage.js";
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

/** One word of the query, or several together. */
interface Need {
  readonly importance: number;
  /** Its importance times what a row earns for it. */
  readonly covered: (row: number) => number;
  /** Whether any passage of a document holds the word itself, or an inflection of it. */
  readonly isIn: (key: number) => boolean;
}

const importanceOf = (some: readonly { readonly importance: number }[]): number =>
  some.reduce((sum, { importance }) => sum + importance, 0);

function wordsOf(reader: IndexReader, { clauses, unmatched }: Query): Word[] {
  const words = clauses.filter(({ role }) => role === "word");
  return [
    ...(words.length > 0 ? words : clauses).map((clause) => ({
      word: clause.word,
      clause,
      importance:
        Math.min(1, clause.weight) * clause.specificity * idf(reader, documentFrequencyOf(reader, clause)),
    })),
    ...Array.from(unmatched, ([word, specificity]) => ({ word, importance: specificity * idf(reader, 0) })),
  ];
}

/** Judges the rows for one query. It reads each word's postings once, and so can tell all the rows that are relevant. */
export class Judge {
  readonly #reader: IndexReader;
  readonly #scanner: Scanner;
  readonly #probe: QueryVector;
  readonly #latentFactor: number;
  /** The importance that a long query needs to be covered for. */
  readonly #enough: number;
  /** The first is all the words that have no alternative. */
  readonly #needs: Need[];
  /** For each group of alternatives, the needs of each. */
  readonly #groups: Need[][][];
  readonly #earners: readonly number[];

  /** It is cheaper if it is told the `only` rows that it will be asked about. It is valid until the next is made. */
  constructor(
    reader: IndexReader,
    scanner: Scanner,
    { query, mode, vector, alternatives }: Asked,
    only?: readonly number[],
  ) {
    const words = wordsOf(reader, query);
    const isPlaced = ({ clause }: Word): boolean =>
      clause?.lookups.some(({ term }) => term < reader.modelTerms) ?? false;
    const { latent, enoughWords } = RANKING.relevance;
    const trust = {
      semantic: 1,
      keyword: 0,
      hybrid: latent * Math.min(1, reader.dimensions / USUAL_DIMENSIONS),
    }[mode];
    this.#reader = reader;
    this.#scanner = scanner;
    this.#probe = new QueryVector(vector, "plain");
    this.#latentFactor = trust * (importanceOf(words.filter(isPlaced)) / importanceOf(words)) ** 2;
    this.#enough = enoughWords * idf(reader, 0);

    const groups = alternatives.map((group) =>
      group.map((text) =>
        words.filter(({ word }) => ` ${phraseForm(text)} `.includes(` ${phraseForm(word)} `)),
      ),
    );
    const optional = new Set(groups.flat(2));
    const earnings = new QueryCoverage(reader, query.clauses, only);
    const needOf = (some: readonly Word[], covered: Need["covered"]): Need => ({
      importance: importanceOf(some),
      covered,
      isIn: earnings.holdingAll(some),
    });
    const needs = new Map(Array.from(optional, (word) => [word, needOf([word], earnings.of(word))]));
    const required = words.filter((word) => !optional.has(word));
    this.#needs = [needOf(required, earnings.sum(required)), ...needs.values()];
    this.#groups = groups.map((group) =>
      group.map((choice) => choice.map((word) => needs.get(word) as Need)),
    );
    this.#earners = earnings.earners;
  }

  of(row: number): Relevance {
    const relevance = Math.max(this.#byWords(row), this.#byMeaning(row));
    return { relevance, weak: relevance < RANKING.relevance.weak };
  }

  /** The rows whose relevance is at least this, which is above 0. It uses up the scanner's scores. */
  rowsReaching(least: number): Set<number> {
    const { owners } = this.#reader;
    const cosine = least / this.#latentFactor;
    const rows = new Set<number>();
    const judged = new Set<number>();
    for (const row of this.#earners) {
      const isWhole = owners[row - 1] !== owners[row] && owners[row + 1] !== owners[row];
      if (isWhole && this.#byWords(row) >= least) rows.add(row);
      if (isWhole || judged.has(owners[row])) continue;
      // Any passage of a document that holds every word is strong, so its passages are judged together.
      judged.add(owners[row]);
      for (const other of rowsAround(this.#reader, row)) if (this.#byWords(other) >= least) rows.add(other);
    }
    if (cosine > 1 + SCAN_ERROR || this.#probe.isZero) return rows;
    const rough = this.#scanner.scan(this.#probe);
    for (let row = 0; row < rough.length; row++) {
      if (rough[row] < cosine - SCAN_ERROR || rows.has(row) || owners[row] === 0) continue;
      if (rough[row] > cosine + SCAN_ERROR || this.#byMeaning(row) >= least) rows.add(row);
    }
    return rows;
  }

  #byMeaning(row: number): number {
    return this.#latentFactor > 0
      ? this.#latentFactor * this.#probe.similarity(this.#scanner.vector(row))
      : 0;
  }

  #byWords(row: number): number {
    const { weak } = RANKING.relevance;
    const asked = this.#groups.length === 0 ? this.#needs : this.#withBestAlternatives(row);
    const coverage = this.#coverage(asked, row);
    if (coverage >= weak) return coverage;
    for (const need of asked) if (!need.isIn(this.#reader.owners[row])) return coverage;
    return weak;
  }

  #coverage(needs: readonly Need[], row: number): number {
    let covered = 0;
    let importance = 0;
    for (const need of needs) {
      covered += need.covered(row);
      importance += need.importance;
    }
    return Math.min(
      1,
      (lengthFactor(this.#reader.lengths[row]) * covered) / Math.min(importance, this.#enough) || 0,
    );
  }

  /** The needs without those of each group's alternatives, but for the one that a row covers best. */
  #withBestAlternatives(row: number): Need[] {
    return this.#groups.reduce((needs, group) => {
      const choices = group.map((choice) => choice.filter((need) => needs.includes(need)));
      const best = choices.reduce((a, b) => (this.#coverage(b, row) > this.#coverage(a, row) ? b : a));
      return needs.filter((need) => best.includes(need) || !choices.some((choice) => choice.includes(need)));
    }, this.#needs);
  }
}

/** A power is slow, and most rows have one of a few hundred lengths. */
const lengthFactors = new Float64Array(4096);

function lengthFactor(length: number): number {
  const { usualLength, leastLength, lengthExponent } = RANKING.relevance;
  return (
    lengthFactors[length] ||
    (lengthFactors[length] = (Math.max(leastLength, length) / usualLength) ** -lengthExponent)
  );
}
