// Greedy word alignment, after Mihalcea, Corley and Strapparava (2006). Each word of a text is matched with
// the most similar word of another text. The match weight is 1 for the same stem, and otherwise grows with
// the cosine of the two word vectors.
import { enlarged } from "../arrays.js";
import { Heap } from "../linalg/kernels/heap.js";
import type { WordVectors } from "../thesaurus/word-vectors.js";

/**
 * A match between two different words has the weight `factor` × cosine² of their word vectors. A cosine below
 * `minCosine` could be chance, and gives no match.
 */
const SOFT_MATCH = { factor: 0.8, minCosine: 0.2 };
/**
 * When a text is searched for matches, only this number of its highest-weighted words can match by word
 * vectors. Among thousands of words, any word would find a close one by chance.
 */
const MAX_SOFT_WORDS = 200;

/** The distinct words of a text as parallel arrays, in descending order of weight. */
export interface WeightedWords {
  /** An id for each word's stem. Words with the same stem have the same id in every text. */
  readonly stems: readonly number[];
  /** Each word's row in the table of word vectors, or −1 if the table lacks the word. */
  readonly rows: readonly number[];
  readonly weights: readonly number[];
}

/** The words that are close to one word, as rows of the table of word vectors, and the match weight of each. */
interface Matches {
  readonly rows: number[];
  readonly matchWeights: number[];
}

export class Aligner {
  readonly #vectors: WordVectors | undefined;
  readonly #entriesOf: (row: number) => Int16Array;
  readonly #heap: Heap | undefined;
  /**
   * During `matchedWeights`, index row + 1 has the best match weight in `text` for the word with that row of
   * the word vectors. Index 0 stays 0, for the words that have no vector.
   */
  readonly #best: Float32Array;
  /** During `matchedWeights`, this contains 1 at the id of each stem of `text`. */
  #isOwn: Uint8Array = new Uint8Array();
  #matchesOf: (row: number) => Matches = () => ({ rows: [], matchWeights: [] });

  constructor(vectors: WordVectors | undefined, entriesOf: (row: number) => Int16Array) {
    const rows = vectors?.scales.length ?? 0;
    this.#vectors = vectors;
    this.#entriesOf = entriesOf;
    this.#heap = vectors && new Heap(rows * (vectors.rowBytes + 8) + 4 * vectors.rowBytes);
    this.#best = new Float32Array(rows + 1);
  }

  /**
   * Sets the texts whose words can be matched. Each word's matches among them are then computed once and
   * cached.
   */
  setTargets(targets: readonly WeightedWords[]): void {
    const vectors = this.#vectors;
    const heap = this.#heap;
    if (!vectors || !heap) return;
    const { rowBytes } = vectors;
    const rows = [...new Set(targets.flatMap((target) => target.rows))].filter((row) => row >= 0);
    heap.clear();
    const quantisedVectors = heap.allocate(Uint8Array, rows.length * rowBytes);
    const queryVector = heap.allocate(Int16Array, 2 * rowBytes);
    const scales = heap.allocate(Float32Array, rows.length);
    const dots = heap.allocate(Float32Array, rows.length);
    rows.forEach((row, place) => {
      quantisedVectors.set(vectors.quantisedRow(row), place * rowBytes);
      scales[place] = vectors.scales[row];
    });
    const known = new Map<number, Matches>();
    this.#matchesOf = (row) => {
      let matches = known.get(row);
      if (matches) return matches;
      matches = { rows: [], matchWeights: [] };
      known.set(row, matches);
      queryVector.set(this.#entriesOf(row));
      heap.kernels.scanNibbles(
        heap.at(quantisedVectors),
        rowBytes,
        rows.length,
        heap.at(scales),
        heap.at(queryVector),
        heap.at(dots),
      );
      for (let place = 0, scale = vectors.scales[row]; place < rows.length; place++) {
        const cosine = scale * dots[place];
        if (cosine < SOFT_MATCH.minCosine) continue;
        matches.rows.push(rows[place]);
        matches.matchWeights.push(SOFT_MATCH.factor * cosine * cosine);
      }
      return matches;
    };
  }

  /**
   * Returns, for each of the `others`, the sum over its words of the word's weight times its best match
   * weight in `text`. The `others` must be among the texts last passed to `setTargets`.
   */
  matchedWeights(text: WeightedWords, others: readonly WeightedWords[]): number[] {
    const highest = text.stems.reduce((a, b) => Math.max(a, b), 0);
    if (highest >= this.#isOwn.length) this.#isOwn = enlarged(this.#isOwn, 2 * highest + 1);
    const best = this.#best;
    const isOwn = this.#isOwn;
    const found = text.rows.slice(0, MAX_SOFT_WORDS).flatMap((row) => (row < 0 ? [] : this.#matchesOf(row)));
    for (const stem of text.stems) isOwn[stem] = 1;
    for (const { rows, matchWeights } of found)
      for (let i = 0; i < rows.length; i++) best[rows[i] + 1] = Math.max(best[rows[i] + 1], matchWeights[i]);
    const matched = others.map(({ stems, rows, weights }) => {
      let sum = 0;
      for (let i = 0; i < stems.length; i++)
        sum += weights[i] * (stems[i] <= highest && isOwn[stems[i]] === 1 ? 1 : best[rows[i] + 1]);
      return sum;
    });
    for (const stem of text.stems) isOwn[stem] = 0;
    for (const { rows } of found) for (const row of rows) best[row + 1] = 0;
    return matched;
  }
}
