// Computes each passage's credit for each word of a query: how well the passage matches the word, from 0 to
// 1. This is the part of relevance (see relevance.ts) that comes from the postings.
import { matchWeight } from "../corpus/scoring/bm25.js";
import { RANKING } from "../corpus/scoring/parameters.js";
import type { Clause } from "../corpus/words/clauses.js";
import { type CountList, type IndexReader, rowsOfSameDocument } from "../model/reader.js";
import { COUNT, formsIn, IN_HEADING, IN_TITLE } from "../terms/cell.js";

/** A word of the query, with its importance (its weight in the query: see relevance.ts). */
export interface Word {
  readonly word: string;
  readonly importance: number;
  /** The terms that can match the word, or undefined if the index has neither it nor a related word. */
  readonly clause?: Clause;
}

/**
 * Returns the credit, from 0 to 1, for a term's frequency in a passage, given its count cell (terms/cell.ts).
 * Being in the title or a heading counts as one more occurrence.
 */
function frequencyCredit(cell: number): number {
  const count = Math.max(1, cell & COUNT) + Number((cell & (IN_TITLE | IN_HEADING)) !== 0);
  return 1 - (1 - RANKING.relevance.firstUse) / count;
}

/** The maximum number of passages for which their own term counts are read, as cheaper than the postings. */
const FEW_ROWS = 64;

/**
 * Scratch arrays with an entry for each passage. They are reused between queries, since allocating them would
 * cost more than computing the coverage.
 */
let scratch = { best: new Float64Array(0), sums: new Float64Array(0), creditedRows: [] as number[] };

/**
 * Computes how much of a query each passage matches. An instance is valid only until the next one is
 * constructed, since they share scratch arrays.
 */
export class QueryCoverage {
  /** The passages that match any query word processed so far. A passage may be listed more than once. */
  readonly creditedRows: number[] = [];
  readonly #reader: IndexReader;
  readonly #clauses: readonly Clause[];
  /**
   * The only passages to examine, if they are few enough to be read one by one instead of through the
   * postings.
   */
  readonly #fewRows: Uint32Array | undefined;
  readonly #postings: Map<number, CountList> = new Map();
  /** Each passage's credit (its best match, from 0 to 1) for the word being processed. */
  readonly #best: Float64Array;
  /** The passages whose credit for the word being processed is not 0. */
  #rows: number[] = [];

  /** If `only` lists the passages that will be asked about, the results for other passages may be missing. */
  constructor(reader: IndexReader, clauses: readonly Clause[], only?: readonly number[]) {
    const { length } = reader.owners;
    this.#reader = reader;
    this.#clauses = clauses;
    const rows = only && [...new Set(only.flatMap((row) => rowsOfSameDocument(reader, row)))];
    this.#fewRows = rows && rows.length <= FEW_ROWS ? Uint32Array.from(rows).sort() : undefined;
    if (scratch.best.length < length)
      scratch = { best: new Float64Array(2 * length), sums: new Float64Array(2 * length), creditedRows: [] };
    for (const row of scratch.creditedRows) scratch.best[row] = scratch.sums[row] = 0;
    scratch.creditedRows = this.creditedRows;
    this.#best = scratch.best;
  }

  /**
   * Returns a function from a passage to the sum, over `words`, of each word's importance times the passage's
   * credit for it. This method may be called only once, since it uses the shared scratch array.
   */
  sum(words: readonly Word[]): (row: number) => number {
    const { sums } = scratch;
    for (const word of words) this.#visit(word, (row, credit) => (sums[row] += credit));
    return (row) => sums[row];
  }

  /** Returns a function from a passage to one word's importance times the passage's credit for that word. */
  of(word: Word): (row: number) => number {
    const own = new Map<number, number>();
    this.#visit(word, (row, credit) => own.set(row, credit));
    return (row) => own.get(row) ?? 0;
  }

  /**
   * Returns a test of whether a document contains each of the words, or an inflection of it, in any of its
   * passages.
   */
  containsAll(words: readonly Word[]): (key: number) => boolean {
    if (words.length === 0) return () => true;
    const { owners } = this.#reader;
    let keys: Set<number> | undefined;
    // Intersect from the most important word, which is usually the rarest and so leaves the fewest documents.
    for (const { clause } of words.toSorted((a, b) => b.importance - a.importance)) {
      const keysWithWord = new Set<number>();
      for (const { term, sameWord = -1 } of keys?.size === 0 ? [] : (clause?.lookups ?? [])) {
        const { indices, counts } = this.#postingsOf(term);
        for (let at = 0; at < indices.length; at++)
          if (formsIn(counts[at]) & sameWord && (!keys || keys.has(owners[indices[at]])))
            keysWithWord.add(owners[indices[at]]);
      }
      keys = keysWithWord;
    }
    const matchingKeys = keys as Set<number>;
    return (key) => matchingKeys.size > 0 && matchingKeys.has(key);
  }

  /**
   * Calls `visit` for each passage that matches a query word, with how well it matches (its credit, from 0 to
   * 1) times the word's importance.
   */
  #visit({ clause, importance }: Word, visit: (row: number, credit: number) => void): void {
    if (clause) this.#creditMatches(clause);
    for (const row of this.#rows) {
      visit(row, importance * this.#best[row]);
      this.#best[row] = 0;
    }
    this.#rows = [];
  }

  /**
   * Credits each passage for its best match of a query word. A match of a whole compound name, such as
   * "25000" for "25,000", also counts for each word inside the name.
   */
  #creditMatches({ word, lookups, relatedWords }: Clause): void {
    const wholes = this.#clauses.filter(
      (other) => other.role !== "word" && other.word.split(/[-_., ]/).includes(word),
    );
    for (const lookup of [...lookups, ...wholes.flatMap((whole) => whole.lookups)]) {
      const { indices, counts } = this.#postingsOf(lookup.term);
      for (let at = 0; at < indices.length; at++)
        this.#raiseCredit(indices[at], matchWeight(lookup, counts[at]) * frequencyCredit(counts[at]));
    }
    for (const { terms, similarity } of relatedWords) {
      const relatedWeight = similarity ** RANKING.relevance.relatedWordPower;
      const { indices, counts } = this.#postingsOf(terms[0]);
      indices.forEach((row, at) => {
        // A synonym of several words matches only if the passage contains all of them.
        const others = terms.slice(1).map((term) => this.#reader.cell(row, term));
        if (!others.includes(undefined))
          this.#raiseCredit(
            row,
            relatedWeight * Math.min(...[counts[at], ...(others as number[])].map(frequencyCredit)),
          );
      });
    }
  }

  #raiseCredit(row: number, credit: number): void {
    if (credit <= this.#best[row]) return;
    if (this.#best[row] === 0) {
      this.#rows.push(row);
      if (scratch.sums[row] === 0) this.creditedRows.push(row);
    }
    this.#best[row] = credit;
  }

  #postingsOf(term: number): CountList {
    if (!this.#postings.has(term)) {
      const cellOf = (row: number): number | undefined => this.#reader.cell(row, term);
      const indices = this.#fewRows?.filter((row) => cellOf(row) !== undefined);
      this.#postings.set(
        term,
        indices
          ? { indices, counts: indices.map((row) => cellOf(row) as number) }
          : this.#reader.postings(term),
      );
    }
    return this.#postings.get(term) as CountList;
  }
}
