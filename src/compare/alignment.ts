// Greedy word alignment, after Mihalcea, Corley and Strapparava (2006). Each word of a text is matched with the most alike
// word of another text. A match counts 1 for the same stem, and otherwise grows with the cosine of the two word vectors.
import { enlarged } from "../arrays.js";
import { Heap } from "../linalg/kernels/heap.js";
import type { WordVectors } from "../thesaurus/word-vectors.js";

/** A match by meaning counts this much times the square of its cosine, if that cosine is more than chance gives. */
const SOFT_MATCH = { factor: 0.8, leastCosine: 0.2 };
/** Only a text's heaviest words can match by meaning. Among thousands, any word would find a near one by chance. */
const MOST_SOFT_WORDS = 200;

/** The distinct words of a text, heaviest first. */
export interface WeightedWords {
  /** Equal stems have equal numbers. */
  readonly stems: readonly number[];
  /** This has each word's row in the table of word vectors, or −1 if the table lacks it. */
  readonly rows: readonly number[];
  readonly weights: readonly number[];
}

/** These are the rows that are near one row, and what a match with each counts. */
interface Matches {
  readonly rows: number[];
  readonly worths: number[];
}

export class Aligner {
  readonly #vectors: WordVectors | undefined;
  readonly #entriesOf: (row: number) => Int16Array;
  readonly #heap: Heap | undefined;
  /** While a text is aligned, these hold its best match for each row (one place on), and a 1 for each of its stems. */
  readonly #best: Float32Array;
  #isOwn: Uint8Array = new Uint8Array();
  #matchesOf: (row: number) => Matches = () => ({ rows: [], worths: [] });

  constructor(vectors: WordVectors | undefined, entriesOf: (row: number) => Int16Array) {
    const rows = vectors?.scales.length ?? 0;
    this.#vectors = vectors;
    this.#entriesOf = entriesOf;
    this.#heap = vectors && new Heap(rows * (vectors.rowBytes + 8) + 4 * vectors.rowBytes);
    this.#best = new Float32Array(rows + 1);
  }

  /** Prepares to match the words of these texts. A word's matches among them are then found only once. */
  aimAt(targets: readonly WeightedWords[]): void {
    const vectors = this.#vectors;
    const heap = this.#heap;
    if (!vectors || !heap) return;
    const { rowBytes } = vectors;
    const rows = [...new Set(targets.flatMap((target) => target.rows))].filter((row) => row >= 0);
    heap.clear();
    const codes = heap.allocate(Uint8Array, rows.length * rowBytes);
    const probe = heap.allocate(Int16Array, 2 * rowBytes);
    const [scales, dots] = [0, 1].map(() => heap.allocate(Float32Array, rows.length));
    rows.forEach((row, place) => {
      codes.set(vectors.code(row), place * rowBytes);
      scales[place] = vectors.scales[row];
    });
    const known = new Map<number, Matches>();
    this.#matchesOf = (row) => {
      let matches = known.get(row);
      if (matches) return matches;
      known.set(row, (matches = { rows: [], worths: [] }));
      probe.set(this.#entriesOf(row));
      heap.kernels.scanNibbles(
        heap.at(codes),
        rowBytes,
        rows.length,
        heap.at(scales),
        heap.at(probe),
        heap.at(dots),
      );
      for (let place = 0, scale = vectors.scales[row]; place < rows.length; place++) {
        const cosine = scale * dots[place];
        if (cosine < SOFT_MATCH.leastCosine) continue;
        matches.rows.push(rows[place]);
        matches.worths.push(SOFT_MATCH.factor * cosine * cosine);
      }
      return matches;
    };
  }

  /** For each of the `others`, which must be among the targets, this returns the weight of its words that `text` matches. */
  matchedWeights(text: WeightedWords, others: readonly WeightedWords[]): number[] {
    const highest = text.stems.reduce((a, b) => Math.max(a, b), 0);
    if (highest >= this.#isOwn.length) this.#isOwn = enlarged(this.#isOwn, 2 * highest + 1);
    const best = this.#best;
    const isOwn = this.#isOwn;
    const found = text.rows.slice(0, MOST_SOFT_WORDS).flatMap((row) => (row < 0 ? [] : this.#matchesOf(row)));
    for (const stem of text.stems) isOwn[stem] = 1;
    for (const { rows, worths } of found)
      for (let i = 0; i < rows.length; i++) best[rows[i] + 1] = Math.max(best[rows[i] + 1], worths[i]);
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
