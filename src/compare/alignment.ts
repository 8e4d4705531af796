// Greedy word alignment, after Mihalcea, Corley and Strapparava (2006). Each word of a text is matched with the most alike
// word of another text. A match counts 1 for the same stem, and otherwise grows with the cosine of the two word vectors.
import { withHeap } from "../linalg/kernels/heap.js";
import type { WordVectors } from "../thesaurus/word-vectors.js";

/** A match by meaning counts this much times the square of its cosine. */
const SOFT_MATCH = 0.8;
/** Only a text's heaviest words can match by meaning. Among thousands, any word would find a near one by chance. */
const MOST_SOFT_WORDS = 200;

/** One spelling of a word. */
export interface Word {
  readonly term: string;
  /** The word's row in the table of word vectors, and that row's entries. Both are undefined if the table lacks it. */
  readonly row: number | undefined;
  readonly entries: Int16Array | undefined;
}

/** The distinct words of a text, heaviest first. */
export interface WeightedWords {
  readonly words: readonly Word[];
  readonly weights: readonly number[];
}

/** For each of the `others`, this returns the weight of its words that `text` matches. */
export function matchedWeights(
  text: WeightedWords,
  others: readonly WeightedWords[],
  vectors: WordVectors | undefined,
): number[] {
  const own = new Set(text.words.map(({ term }) => term));
  const places = new Map<Word, number>();
  for (const { words } of others)
    for (const word of words) if (!places.has(word)) places.set(word, places.size);
  const words = [...places.keys()];
  const cosines = vectors && bestCosines(text.words.slice(0, MOST_SOFT_WORDS), words, vectors);
  const matches = words.map(({ term }, place) =>
    own.has(term) ? 1 : SOFT_MATCH * (cosines?.[place] ?? 0) ** 2,
  );
  return others.map(({ words, weights }) =>
    words.reduce((sum, word, i) => sum + weights[i] * matches[places.get(word) as number], 0),
  );
}

/** For each of the `words`, this returns its highest cosine with one of the `probes`, or 0 if none is positive. */
function bestCosines(probes: readonly Word[], words: readonly Word[], vectors: WordVectors): Float32Array {
  const [{ rowBytes }, best] = [vectors, new Float32Array(words.length)];
  return withHeap(words.length * (rowBytes + 8) + 4 * rowBytes, (heap) => {
    const codes = heap.allocate(Uint8Array, words.length * rowBytes);
    const [scales, dots] = [0, 1].map(() => heap.allocate(Float32Array, words.length));
    const probe = heap.allocate(Int16Array, 2 * rowBytes);
    words.forEach(({ row }, place) => {
      if (row === undefined) return;
      codes.set(vectors.code(row), place * rowBytes);
      scales[place] = vectors.scales[row];
    });
    for (const { row, entries } of probes) {
      if (row === undefined || !entries) continue;
      probe.set(entries);
      heap.kernels.scanNibbles(
        heap.at(codes),
        rowBytes,
        words.length,
        heap.at(scales),
        heap.at(probe),
        heap.at(dots),
      );
      const scale = vectors.scales[row];
      for (let place = 0; place < best.length; place++)
        best[place] = Math.max(best[place], scale * dots[place]);
    }
    return best;
  });
}
