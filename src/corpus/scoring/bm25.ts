// BM25: a word adds  weight · idf · count · (k₁ + 1) / (count + k₁ · (1 − b + b · length / mean length))
// to each row that holds it, with idf = ln(1 + (rows − holders + ½) / (holders + ½)). As in BM25F, the count is a
// weighted sum: over several terms, their forms, and the title and the headings.
import type { Heap } from "../../linalg/kernels/heap.js";
import type { IndexReader } from "../../model/reader.js";
import { FORMS, formsIn } from "../../terms/cell.js";
import { RANKING } from "./parameters.js";

export interface WeightedTerm {
  readonly term: number;
  readonly weight: number;
  /** A further factor for each of its forms, by their place in a cell. By default 1. */
  readonly forms?: readonly number[];
}

/** What a term counts for in a cell: its weight, times the factor of the best form that the cell has. */
export function matchWeight({ weight, forms }: WeightedTerm, cell: number): number {
  if (!forms) return weight;
  let most = 0;
  for (let held = formsIn(cell), form = 0; held !== 0 && form < forms.length; held >>= 1, form++)
    if (held & 1) most = Math.max(most, forms[form]);
  return weight * most;
}

export function idf({ state }: IndexReader, documentFrequency: number): number {
  return Math.log(1 + (Math.max(0, state.liveRows - documentFrequency) + 0.5) / (documentFrequency + 0.5));
}

/** The keyword scores of one query at a time, in a heap that it shares with the scanner. */
export class Bm25 {
  /** The heap that it needs for each row: a score, a count, a length, and a posting at its longest and decoded. */
  static readonly BYTES_PER_ROW: number = 30;
  scores!: Float32Array;
  /** The best of them. */
  highest: number = 0;
  #reader!: IndexReader;
  readonly #room: Float32Array;
  readonly #heap: Heap;
  /** All zero between words. */
  readonly #counts: Float32Array;
  readonly #lengths: Uint32Array;
  readonly #list: Uint8Array;
  readonly #pairs: Uint32Array;
  readonly #weights: Float32Array;

  /** It has room for so many rows. */
  constructor(reader: IndexReader, heap: Heap, rows: number) {
    this.#heap = heap;
    this.#room = heap.allocate(Float32Array, rows);
    this.#counts = heap.allocate(Float32Array, rows);
    this.#lengths = heap.allocate(Uint32Array, rows);
    this.#list = heap.allocate(Uint8Array, 10 * rows);
    this.#pairs = heap.allocate(Uint32Array, 2 * rows);
    this.#weights = heap.allocate(Float32Array, 2 + FORMS).fill(RANKING.bm25.emphasis);
    this.follow(reader);
  }

  /** Scores this version of the index from now on. */
  follow(reader: IndexReader): void {
    this.#reader = reader;
    this.scores = this.#room.subarray(0, reader.lengths.length);
    this.#lengths.set(reader.lengths);
  }

  clear(): void {
    this.scores.fill(0);
    this.highest = 0;
  }

  /** What makes a score a share of the best. A borrowed model knows words that no row holds, so there may be none. */
  get scale(): number {
    return this.highest || 1;
  }

  /**
   * Adds one word's score, with b as `b`. By default its holders are those of its first term. `onEmphasis`
   * gets the rows that have a term in their title or a heading, each followed by its cell.
   */
  add(
    terms: readonly WeightedTerm[],
    { weight, b, documentFrequency }: { weight: number; b: number; documentFrequency?: number },
    onEmphasis?: (term: WeightedTerm, pairs: Uint32Array) => void,
  ): void {
    const { addCounts, addScores, keepEmphasised } = this.#heap.kernels;
    const { fixed, perWord } = this.#saturation(b);
    const pairs = this.#heap.at(this.#pairs);
    const weights = this.#heap.at(this.#weights);
    const scores = this.#heap.at(this.scores);
    const counts = this.#heap.at(this.#counts);
    const lengths = this.#heap.at(this.#lengths);
    const lists = terms.map(({ term }) => this.#reader.packedPostings(term));
    for (let i = 1; i < terms.length; i++) addCounts(pairs, this.#load(lists[i], terms[i]), weights, counts);
    // A row's count is used up by the first list that holds the row.
    terms.forEach((term, i) => {
      const count = this.#load(lists[i], i === 0 ? term : { ...term, weight: 0 });
      const factor = weight * idf(this.#reader, (documentFrequency ??= count)) * (RANKING.bm25.k1 + 1);
      const best = addScores(pairs, count, weights, counts, lengths, scores, factor, fixed, perWord);
      this.highest = Math.max(this.highest, best);
      onEmphasis?.(term, this.#pairs.subarray(0, 2 * keepEmphasised(pairs, count)));
    });
  }

  /** What `add` would give each row that holds the terms, for a word of weight 1 and idf 1. It changes no score. */
  termScores(terms: readonly WeightedTerm[], b: number): Map<number, number> {
    const { addCounts } = this.#heap.kernels;
    const { fixed, perWord } = this.#saturation(b);
    const scores = new Map<number, number>();
    for (const term of terms) {
      const count = this.#load(this.#reader.packedPostings(term.term), term);
      addCounts(this.#heap.at(this.#pairs), count, this.#heap.at(this.#weights), this.#heap.at(this.#counts));
      for (let at = 0; at < count; at++) scores.set(this.#pairs[2 * at], 0);
    }
    const { lengths } = this.#reader;
    for (const row of scores.keys()) {
      const count = this.#counts[row];
      scores.set(row, ((RANKING.bm25.k1 + 1) * count) / (count + fixed + perWord * lengths[row]));
      this.#counts[row] = 0;
    }
    return scores;
  }

  raise(row: number, gain: number): void {
    this.scores[row] += gain;
    this.highest = Math.max(this.highest, this.scores[row]);
  }

  /** The two parts of k₁ · (1 − b + b · length / mean length). */
  #saturation(b: number): { fixed: number; perWord: number } {
    const { k1 } = RANKING.bm25;
    const { liveRows, words } = this.#reader.state;
    return { fixed: k1 * (1 - b), perWord: words > 0 ? (k1 * b * liveRows) / words : 0 };
  }

  /** Readies a term's postings and worths for the kernels, and returns the number of its rows. */
  #load(lists: readonly Uint8Array[], { weight, forms }: WeightedTerm): number {
    const heap = this.#heap;
    for (let form = 0; form < FORMS; form++) this.#weights[2 + form] = weight * (forms?.[form] ?? 1);
    return lists.reduce((count, list) => {
      this.#list.set(list);
      return (
        count + heap.kernels.decodePostings(heap.at(this.#list), list.length, heap.at(this.#pairs, 2 * count))
      );
    }, 0);
  }
}
