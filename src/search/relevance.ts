// Relevance measures how well a hit answers a query, on a scale that is the same for every query. (A score
// only compares the hits of one query, and the best hit scores high however poor it is.) Relevance is the
// fraction of the query that a passage covers:
//
//   Σ (importance of a word · the passage's credit for it) / Σ importance.
//
// A word's importance is its idf times its specificity (a weight from its rarity in general text), and a word
// that the index lacks has the highest idf. A passage gets the most credit for the word itself, and less for
// a related word or another word with the same stem. A long passage gets less credit, and a long query need
// not be covered in full. If the passage's cosine with the query in the latent space, times `#latentFactor`,
// is higher than this coverage, it is the relevance instead.
import { idf } from "../corpus/scoring/bm25.js";
import { RANKING } from "../corpus/scoring/parameters.js";
import { QueryVector } from "../corpus/scoring/query-vector.js";
import { SCAN_ERROR, type Scanner } from "../corpus/scoring/scanner.js";
import { documentFrequencyOf } from "../corpus/words/clauses.js";
import { type IndexReader, rowsOfSameDocument } from "../model/reader.js";
import { MAX_DEFAULT_DIMENSIONS } from "../model/settings.js";
import { QueryCoverage, type Word } from "./coverage.js";
import type { Mode } from "./options.js";
import { phraseForm } from "./phrases.js";
import type { Query } from "./query/query.js";

/** How well a hit answers the query. */
export interface Relevance {
  /**
   * The fraction of the query that the hit answers, from 0 to 1, in which rare words count most. Unlike
   * `score`, it can be compared between queries.
   */
  readonly relevance: number;
  /**
   * True if `relevance` is below 0.28, which is too low for the hit to be taken as an answer. A hit is never
   * weak if its document contains every word of the query, or an inflection of it.
   */
  readonly weak: boolean;
}

export interface RelevanceQuery {
  readonly query: Query;
  readonly mode: Mode;
  /** The query's vector in the latent space, before any feedback. */
  readonly vector: Float32Array;
  /** Groups of words and phrases that were joined by OR. Matching any one member covers its whole group. */
  readonly alternatives: readonly (readonly string[])[];
}

/** A part of the query whose coverage is measured: one word, or several words together. */
interface QueryPart {
  readonly importance: number;
  /** Returns the sum, over the part's words, of each word's importance times the passage's credit for it. */
  readonly covered: (row: number) => number;
  /**
   * Returns true if the document with this key contains each of the part's words, or an inflection of it, in
   * any of its passages.
   */
  readonly isIn: (key: number) => boolean;
}

const importanceOf = (some: readonly { readonly importance: number }[]): number =>
  some.reduce((sum, { importance }) => sum + importance, 0);

/** Returns a query's words with their importance (idf × specificity), including those that the index lacks. */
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

/**
 * Computes the relevance of passages to one query. It reads each word's postings once, and so can also list
 * all the passages that reach a given relevance.
 */
export class RelevanceScorer {
  readonly #reader: IndexReader;
  readonly #scanner: Scanner;
  readonly #queryVector: QueryVector;
  /**
   * The factor that turns a latent cosine into a relevance. It falls if the model lacks some of the query's
   * words.
   */
  readonly #latentFactor: number;
  /** The cap on the summed weights of the query's words, so that a long query need not be covered in full. */
  readonly #maxImportance: number;
  /** The parts of the query: first all the words outside OR groups together, and then each word inside one. */
  readonly #parts: QueryPart[];
  /** The query's OR groups. Each is a list of alternatives, and each alternative is a list of its words. */
  readonly #groups: QueryPart[][][];
  readonly #creditedRows: readonly number[];

  /**
   * Passing `only`, the passages that will be asked about, makes construction cheaper. An instance is valid
   * only until the next one is constructed, since they share scratch arrays.
   */
  constructor(
    reader: IndexReader,
    scanner: Scanner,
    { query, mode, vector, alternatives }: RelevanceQuery,
    only?: readonly number[],
  ) {
    const words = wordsOf(reader, query);
    const isInModel = ({ clause }: Word): boolean =>
      clause?.lookups.some(({ term }) => term < reader.modelTerms) ?? false;
    const { latent, enoughWords } = RANKING.relevance;
    const latentWeight = {
      semantic: 1,
      keyword: 0,
      hybrid: latent * Math.min(1, reader.dimensions / MAX_DEFAULT_DIMENSIONS),
    }[mode];
    this.#reader = reader;
    this.#scanner = scanner;
    this.#queryVector = new QueryVector(vector, "plain");
    this.#latentFactor = latentWeight * (importanceOf(words.filter(isInModel)) / importanceOf(words)) ** 2;
    this.#maxImportance = enoughWords * idf(reader, 0);

    const groups = alternatives.map((group) =>
      group.map((text) =>
        words.filter(({ word }) => ` ${phraseForm(text)} `.includes(` ${phraseForm(word)} `)),
      ),
    );
    const optional = new Set(groups.flat(2));
    const queryCoverage = new QueryCoverage(reader, query.clauses, only);
    const partOf = (some: readonly Word[], covered: QueryPart["covered"]): QueryPart => ({
      importance: importanceOf(some),
      covered,
      isIn: queryCoverage.containsAll(some),
    });
    const parts = new Map(Array.from(optional, (word) => [word, partOf([word], queryCoverage.of(word))]));
    const required = words.filter((word) => !optional.has(word));
    this.#parts = [partOf(required, queryCoverage.sum(required)), ...parts.values()];
    this.#groups = groups.map((group) =>
      group.map((choice) => choice.map((word) => parts.get(word) as QueryPart)),
    );
    this.#creditedRows = queryCoverage.creditedRows;
  }

  /** Returns a passage's relevance: the higher of its coverage of the query and `#latentFactor` × its cosine. */
  of(row: number): Relevance {
    const relevance = Math.max(this.#byWords(row), this.#byMeaning(row));
    return { relevance, weak: relevance < RANKING.relevance.weak };
  }

  /**
   * Returns the passages whose relevance is at least `minRelevance`, which must be above 0. It overwrites the
   * scanner's scores.
   */
  rowsReaching(minRelevance: number): Set<number> {
    const { owners } = this.#reader;
    const cosine = minRelevance / this.#latentFactor;
    const rows = new Set<number>();
    const judged = new Set<number>();
    for (const row of this.#creditedRows) {
      const isOnlyPassage = owners[row - 1] !== owners[row] && owners[row + 1] !== owners[row];
      if (isOnlyPassage && this.#byWords(row) >= minRelevance) rows.add(row);
      if (isOnlyPassage || judged.has(owners[row])) continue;
      // If a document contains all the query's words, none of its passages is weak, even one that matches no
      // word itself. So all of the document's passages are checked.
      judged.add(owners[row]);
      for (const other of rowsOfSameDocument(this.#reader, row))
        if (this.#byWords(other) >= minRelevance) rows.add(other);
    }
    if (cosine > 1 + SCAN_ERROR || this.#queryVector.isZero) return rows;
    const rough = this.#scanner.scan(this.#queryVector);
    for (let row = 0; row < rough.length; row++) {
      if (rough[row] < cosine - SCAN_ERROR || rows.has(row) || owners[row] === 0) continue;
      if (rough[row] > cosine + SCAN_ERROR || this.#byMeaning(row) >= minRelevance) rows.add(row);
    }
    return rows;
  }

  #byMeaning(row: number): number {
    return this.#latentFactor > 0
      ? this.#latentFactor * this.#queryVector.similarity(this.#scanner.vector(row))
      : 0;
  }

  /**
   * Returns a passage's coverage of the query, raised to at least `RANKING.relevance.weak` if its document
   * contains every word.
   */
  #byWords(row: number): number {
    const { weak } = RANKING.relevance;
    const asked = this.#groups.length === 0 ? this.#parts : this.#withBestAlternatives(row);
    const coverage = this.#coverage(asked, row);
    if (coverage >= weak) return coverage;
    for (const part of asked) if (!part.isIn(this.#reader.owners[row])) return coverage;
    return weak;
  }

  #coverage(parts: readonly QueryPart[], row: number): number {
    let covered = 0;
    let importance = 0;
    for (const part of parts) {
      covered += part.covered(row);
      importance += part.importance;
    }
    return Math.min(
      1,
      (lengthFactor(this.#reader.lengths[row]) * covered) / Math.min(importance, this.#maxImportance) || 0,
    );
  }

  /**
   * Returns the parts of the query, keeping from each OR group only the alternative that the passage covers
   * best.
   */
  #withBestAlternatives(row: number): QueryPart[] {
    return this.#groups.reduce((parts, group) => {
      const choices = group.map((choice) => choice.filter((part) => parts.includes(part)));
      const best = choices.reduce((a, b) => (this.#coverage(b, row) > this.#coverage(a, row) ? b : a));
      return parts.filter((part) => best.includes(part) || !choices.some((choice) => choice.includes(part)));
    }, this.#parts);
  }
}

/**
 * A cache of the length normalisation factor by passage length. Exponentiation is slow, and most passages
 * have one of a few hundred lengths.
 */
const lengthFactors = new Float64Array(4096);

function lengthFactor(length: number): number {
  const { usualLength, minLength, lengthExponent } = RANKING.relevance;
  const cached = lengthFactors[length];
  if (cached) return cached;
  const factor = (Math.max(minLength, length) / usualLength) ** -lengthExponent;
  lengthFactors[length] = factor;
  return factor;
}
