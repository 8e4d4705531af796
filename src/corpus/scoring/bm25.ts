// BM25 keyword scoring. A query word adds
//
//   weight · idf · tf · (k₁ + 1) / (tf + k₁ · (1 − b + b · length / mean length))
//
// to each passage that contains it, with idf = ln(1 + (N − df + ½) / (df + ½)) for N passages and the
// document frequency df. As in BM25F, the term frequency tf is a weighted sum: over the terms that match the
// word, their forms (the words that share a stem), and the title and the headings.
import type { Heap } from "../../linalg/kernels/heap.js";
import type { IndexReader } from "../../model/reader.js";
import { FORMS, formsIn } from "../../terms/cell.js";
import { RANKING } from "./parameters.js";

/** A term's id, with the weight by which its frequency in a passage is multiplied. */
export interface WeightedTerm {
  readonly term: number;
  readonly weight: number;
  /** A further factor for each of the term's forms (spellings), in the order of `formsOf`. By default 1. */
  readonly forms?: readonly number[];
}

/**
 * Returns a term's match weight in a passage: its weight times the highest factor among the forms (spellings)
 * that the passage's count cell records. See terms/cell.ts.
 */
export function matchWeight({ weight, forms }: WeightedTerm, cell: number): number {
  if (!forms) return weight;
  let maxFactor = 0;
  for (let formBits = formsIn(cell), form = 0; formBits !== 0 && form < forms.length; formBits >>= 1, form++)
    if (formBits & 1) maxFactor = Math.max(maxFactor, forms[form]);
  return weight * maxFactor;
}

/** Returns BM25's inverse document frequency, which is always positive. */
export function idf({ state }: IndexReader, documentFrequency: number): number {
  return Math.log(1 + (Math.max(0, state.liveRows - documentFrequency) + 0.5) / (documentFrequency + 0.5));
}

/** Accumulates the BM25 score of every passage for one query at a time, in a heap shared with the `Scanner`. */
export class Bm25 {
  /**
   * The heap bytes needed for each passage: a score, a term frequency and a length (4 each), and one posting
   * both encoded (up to 10) and decoded (8).
   */
  static readonly BYTES_PER_ROW: number = 30;
  /** The keyword score of each passage for the current query. */
  scores!: Float32Array;
  highest: number = 0;
  #reader!: IndexReader;
  readonly #scoreBuffer: Float32Array;
  readonly #heap: Heap;
  /** Each passage's weighted term frequency for the word being scored. All entries are zero between words. */
  readonly #counts: Float32Array;
  readonly #lengths: Uint32Array;
  readonly #encodedPostings: Uint8Array;
  /** The decoded postings of one term, as pairs of a row and a count cell (see terms/cell.ts). */
  readonly #pairs: Uint32Array;
  /**
   * The kernels' weights: `RANKING.bm25.emphasis` for the title and for a heading, then each form's match
   * weight.
   */
  readonly #weights: Float32Array;

  constructor(reader: IndexReader, heap: Heap, rows: number) {
    this.#heap = heap;
    this.#scoreBuffer = heap.allocate(Float32Array, rows);
    this.#counts = heap.allocate(Float32Array, rows);
    this.#lengths = heap.allocate(Uint32Array, rows);
    this.#encodedPostings = heap.allocate(Uint8Array, 10 * rows);
    this.#pairs = heap.allocate(Uint32Array, 2 * rows);
    this.#weights = heap.allocate(Float32Array, 2 + FORMS).fill(RANKING.bm25.emphasis);
    this.follow(reader);
  }

  /** Switches to scoring the version of the index that `reader` reads. */
  follow(reader: IndexReader): void {
    this.#reader = reader;
    this.scores = this.#scoreBuffer.subarray(0, reader.lengths.length);
    this.#lengths.set(reader.lengths);
  }

  clear(): void {
    this.scores.fill(0);
    this.highest = 0;
  }

  /**
   * The divisor that normalises the keyword scores so that the best is 1. It is 1 if no passage has a score,
   * which can happen because a model borrowed from another corpus has terms that no passage contains.
   */
  get scale(): number {
    return this.highest || 1;
  }

  /**
   * Adds the BM25 score of one query word, which may match any of `terms`, to every passage. `b` is BM25's
   * length normalisation, and `documentFrequency` defaults to that of the first term. `onEmphasis` receives,
   * for each term, the (row, count cell) pairs of the passages that have it in the title or a heading.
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
    const postings = terms.map(({ term }) => this.#reader.packedPostings(term));
    for (let i = 1; i < terms.length; i++)
      addCounts(pairs, this.#load(postings[i], terms[i]), weights, counts);
    // `addScores` resets a passage's summed term frequency once it has scored it, so a passage is scored only
    // under the first term that it contains. The later terms get weight 0 because the loop above has counted
    // them.
    terms.forEach((term, i) => {
      const count = this.#load(postings[i], i === 0 ? term : { ...term, weight: 0 });
      documentFrequency ??= count;
      const factor = weight * idf(this.#reader, documentFrequency) * (RANKING.bm25.k1 + 1);
      const best = addScores(pairs, count, weights, counts, lengths, scores, factor, fixed, perWord);
      this.highest = Math.max(this.highest, best);
      onEmphasis?.(term, this.#pairs.subarray(0, 2 * keepEmphasised(pairs, count)));
    });
  }

  /**
   * Returns the BM25 score of each passage that contains any of the terms, for a word of weight 1 and idf 1.
   * The accumulated scores do not change.
   */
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

  /** Splits BM25's k₁ · (1 − b + b · length / mean length) into `fixed` + `perWord` · length. */
  #saturation(b: number): { fixed: number; perWord: number } {
    const { k1 } = RANKING.bm25;
    const { liveRows, words } = this.#reader.state;
    return { fixed: k1 * (1 - b), perWord: words > 0 ? (k1 * b * liveRows) / words : 0 };
  }

  /** Decodes a term's postings and sets its match weights for the kernels. Returns the number of postings. */
  #load(postings: readonly Uint8Array[], { weight, forms }: WeightedTerm): number {
    const heap = this.#heap;
    for (let form = 0; form < FORMS; form++) this.#weights[2 + form] = weight * (forms?.[form] ?? 1);
    return postings.reduce((count, chunk) => {
      this.#encodedPostings.set(chunk);
      return (
        count +
        heap.kernels.decodePostings(
          heap.at(this.#encodedPostings),
          chunk.length,
          heap.at(this.#pairs, 2 * count),
        )
      );
    }, 0);
  }
}
