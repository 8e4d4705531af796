// What rows earn for the words of a query, from 0 to 1 for each word. It is the part of their relevance that the postings tell.
import { matchWeight } from "../corpus/scoring/bm25.js";
import { RANKING } from "../corpus/scoring/parameters.js";
import type { Clause } from "../corpus/words/clauses.js";
import { type CountList, type IndexReader, rowsAround } from "../model/reader.js";
import { COUNT, formsIn, IN_HEADING, IN_TITLE } from "../terms/cell.js";

export interface Word {
  readonly word: string;
  readonly importance: number;
  /** Undefined for a word that has neither a match nor a relative in the index. */
  readonly clause?: Clause;
}

/** What a cell earns for the uses of its term. One in the title or a heading counts twice. */
function usesIn(cell: number): number {
  const count = Math.max(1, cell & COUNT) + Number((cell & (IN_TITLE | IN_HEADING)) !== 0);
  return 1 - (1 - RANKING.relevance.firstUse) / count;
}

/** Up to so many rows, their own counts are less to read than the postings. */
const FEW_ROWS = 64;

/** Arrays with a number for each row. They serve one query after another, since new ones would cost more than the judging. */
let scratch = { best: new Float64Array(0), sums: new Float64Array(0), earners: [] as number[] };

/** It is valid until the next is made. */
export class QueryCoverage {
  /** The rows that earn anything for the words so far. Some may be listed twice. */
  readonly earners: number[] = [];
  readonly #reader: IndexReader;
  readonly #clauses: readonly Clause[];
  readonly #few: Uint32Array | undefined;
  readonly #postings: Map<number, CountList> = new Map();
  /** What each row earns for the word at hand, and the rows for which that is not 0. */
  readonly #best: Float64Array;
  #rows: number[] = [];

  /** If it is given the `only` rows that will be asked about, it may know nothing of the others. */
  constructor(reader: IndexReader, clauses: readonly Clause[], only?: readonly number[]) {
    const { length } = reader.owners;
    this.#reader = reader;
    this.#clauses = clauses;
    const rows = only && [...new Set(only.flatMap((row) => rowsAround(reader, row)))];
    this.#few = rows && rows.length <= FEW_ROWS ? Uint32Array.from(rows).sort() : undefined;
    if (scratch.best.length < length)
      scratch = { best: new Float64Array(2 * length), sums: new Float64Array(2 * length), earners: [] };
    for (const row of scratch.earners) scratch.best[row] = scratch.sums[row] = 0;
    scratch.earners = this.earners;
    this.#best = scratch.best;
  }

  /** Returns, for a row, the sum of each word's importance times what the row earns for it. It may be called once. */
  sum(words: readonly Word[]): (row: number) => number {
    const { sums } = scratch;
    for (const word of words) this.#visit(word, (row, earned) => (sums[row] += earned));
    return (row) => sums[row];
  }

  /** The same for one word by itself. */
  of(word: Word): (row: number) => number {
    const own = new Map<number, number>();
    this.#visit(word, (row, earned) => own.set(row, earned));
    return (row) => own.get(row) ?? 0;
  }

  /** Returns a test of whether a document holds each of these words itself, or an inflection of it, in any of its passages. */
  holdingAll(words: readonly Word[]): (key: number) => boolean {
    if (words.length === 0) return () => true;
    const { owners } = this.#reader;
    let keys: Set<number> | undefined;
    // The rarest word leaves the fewest documents to look for.
    for (const { clause } of words.toSorted((a, b) => b.importance - a.importance)) {
      const held = new Set<number>();
      for (const { term, sameWord = -1 } of keys?.size === 0 ? [] : (clause?.lookups ?? [])) {
        const { indices, counts } = this.#postingsOf(term);
        for (let at = 0; at < indices.length; at++)
          if (formsIn(counts[at]) & sameWord && (!keys || keys.has(owners[indices[at]])))
            held.add(owners[indices[at]]);
      }
      keys = held;
    }
    const holders = keys as Set<number>;
    return (key) => holders.size > 0 && holders.has(key);
  }

  #visit({ clause, importance }: Word, visit: (row: number, earned: number) => void): void {
    if (clause) this.#earn(clause);
    for (const row of this.#rows) {
      visit(row, importance * this.#best[row]);
      this.#best[row] = 0;
    }
    this.#rows = [];
  }

  /** A row earns for its best match of a word. A name that it holds, such as 25,000 in 25000, answers for the words in it. */
  #earn({ word, lookups, relatedWords }: Clause): void {
    const wholes = this.#clauses.filter(
      (other) => other.role !== "word" && other.word.split(/[-_., ]/).includes(word),
    );
    for (const lookup of [...lookups, ...wholes.flatMap((whole) => whole.lookups)]) {
      const { indices, counts } = this.#postingsOf(lookup.term);
      for (let at = 0; at < indices.length; at++)
        this.#offer(indices[at], matchWeight(lookup, counts[at]) * usesIn(counts[at]));
    }
    for (const { terms, similarity } of relatedWords) {
      const worth = similarity ** RANKING.relevance.relatedWordPower;
      const { indices, counts } = this.#postingsOf(terms[0]);
      indices.forEach((row, at) => {
        // A synonym of several words needs all of them.
        const others = terms.slice(1).map((term) => this.#reader.cell(row, term));
        if (!others.includes(undefined))
          this.#offer(row, worth * Math.min(...[counts[at], ...(others as number[])].map(usesIn)));
      });
    }
  }

  #offer(row: number, earned: number): void {
    if (earned <= this.#best[row]) return;
    if (this.#best[row] === 0) {
      this.#rows.push(row);
      if (scratch.sums[row] === 0) this.earners.push(row);
    }
    this.#best[row] = earned;
  }

  #postingsOf(term: number): CountList {
    if (!this.#postings.has(term)) {
      const cellOf = (row: number): number | undefined => this.#reader.cell(row, term);
      const indices = this.#few?.filter((row) => cellOf(row) !== undefined);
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
