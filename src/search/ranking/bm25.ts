// BM25: a term adds  weight · idf · count · (k₁ + 1) / (count + k₁ · (1 − b + b · length / mean length))
// to each row that holds it, with idf = ln(1 + (rows − holders + ½) / (holders + ½)).
import type { Heap } from "../../linalg/kernels/heap.js";
import type { Address } from "../../linalg/kernels/signatures.js";
import type { IndexReader } from "../../model/reader.js";

const SATURATION = 1.2;
/** b in plain BM25. */
export const LENGTH_EFFECT = 0.75;

/** The keyword scores of one query at a time, in a heap that it shares with the scanner. */
export class Bm25 {
  /** The heap that it needs for each row: a score, a length, and a posting at its longest. */
  static readonly BYTES_PER_ROW: number = 18;
  readonly scores: Float32Array;
  readonly #reader: IndexReader;
  readonly #heap: Heap;
  readonly #lengths: Address;
  readonly #list: Uint8Array;

  constructor(reader: IndexReader, heap: Heap) {
    this.#reader = reader;
    this.#heap = heap;
    this.scores = heap.allocate(Float32Array, reader.lengths.length);
    this.#lengths = heap.copyIn(reader.lengths);
    this.#list = heap.allocate(Uint8Array, 10 * reader.lengths.length);
  }

  /** Adds the terms' scores to those of the rows, and returns the highest that it has made. */
  add(terms: Iterable<readonly [term: number, weight: number]>, lengthEffect: number): number {
    const { liveRows, words } = this.#reader.state;
    const meanLength = words / Math.max(1, liveRows);
    const { countPostings, addPostings } = this.#heap.kernels;
    const fixed = SATURATION * (1 - lengthEffect);
    const perWord = meanLength > 0 ? (SATURATION * lengthEffect) / meanLength : 0;
    const [list, scores] = [this.#heap.at(this.#list), this.#heap.at(this.scores)];
    let best = 0;
    for (const [term, weight] of terms) {
      const packed = this.#reader.packedPostings(term);
      this.#list.set(packed);
      const holders = countPostings(list, packed.length);
      const factor = weight * Math.log(1 + (liveRows - holders + 0.5) / (holders + 0.5)) * (SATURATION + 1);
      best = Math.max(best, addPostings(list, packed.length, this.#lengths, scores, factor, fixed, perWord));
    }
    return best;
  }
}
