// What rows earn for the words of a query, from 0 to 1 for each word. It is the part of their relevance that the postings tell.
import { worthOf } from "../corpus/scoring/bm25.js";
import { RANKING } from "../corpus/scoring/parameters.js";
import type { Clause } from "../corpus/words/clauses.js";
import type { CountList, IndexReader } from "../model/reader.js";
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

export class Earnings {
  /** 1 for each row that earns anything for the words so far. */
  readonly earners: Uint8Array;
  readonly #reader: IndexReader;
  readonly #clauses: readonly Clause[];
  readonly #postings: Map<number, CountList> = new Map();
  /** What each row earns for the word at hand, and the rows for which that is not 0. */
  readonly #best: Float64Array;
  readonly #rows: number[] = [];

  constructor(reader: IndexReader, clauses: readonly Clause[]) {
    this.#reader = reader;
    this.#clauses = clauses;
    this.earners = new Uint8Array(reader.owners.length);
    this.#best = new Float64Array(reader.owners.length);
  }

  /** Returns, for a row, the sum of each word's importance times what the row earns for it. A dense sum is faster, and larger. */
  sum(words: readonly Word[], isDense: boolean): (row: number) => number {
    const sums: Float64Array | Record<number, number> = isDense ? new Float64Array(this.#best.length) : {};
    for (const { clause, importance } of words) {
      if (clause) this.#earn(clause);
      for (const row of this.#rows.splice(0)) {
        sums[row] = (sums[row] ?? 0) + importance * this.#best[row];
        this.earners[row] = 1;
        this.#best[row] = 0;
      }
    }
    return (row) => sums[row] ?? 0;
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
    return (key) => holders.has(key);
  }

  /** A row earns for its best match of a word. A name that it holds, such as 25,000 in 25000, answers for the words in it. */
  #earn({ word, lookups, relatives }: Clause): void {
    const wholes = this.#clauses.filter(
      (other) => other.role !== "word" && other.word.split(/[-_., ]/).includes(word),
    );
    for (const lookup of [...lookups, ...wholes.flatMap((whole) => whole.lookups)]) {
      const { indices, counts } = this.#postingsOf(lookup.term);
      for (let at = 0; at < indices.length; at++)
        this.#offer(indices[at], worthOf(lookup, counts[at]) * usesIn(counts[at]));
    }
    for (const { terms, similarity } of relatives) {
      const worth = similarity ** RANKING.relevance.relativePower;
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
    if (this.#best[row] === 0) this.#rows.push(row);
    this.#best[row] = earned;
  }

  #postingsOf(term: number): CountList {
    const postings = this.#postings.get(term) ?? this.#reader.postings(term);
    this.#postings.set(term, postings);
    return postings;
  }
}
