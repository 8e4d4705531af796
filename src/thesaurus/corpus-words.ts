// Finds related words: the terms of the corpus whose word vectors are nearest to that of a given word.
import { Heap } from "../linalg/kernels/heap.js";
import type { Meaning, RelatedWord, Thesaurus } from "./thesaurus.js";
import type { WordVectors } from "./word-vectors.js";

/** Only about this many of the corpus's commonest terms are candidates for related words. */
const MAX_TERMS = 32_768;
const MAX_RELATED_WORDS = 12;
/**
 * The minimum cosine for a related word: `linked` if the word-vector table lists the pair (see
 * `WordVector.links`), and `unlinked` if the table lists no pairs and the vectors are the only evidence.
 */
const MIN_SIMILARITY = { linked: 0.25, unlinked: 0.5 };
const MAX_CACHED_WORDS = 10_000;
/** Matches a `lexiconLine` whose term has no prefix, and captures the term and the spelling after it, if any. */
const WORD_LINE = /\n([a-z\x80-\uffff][^\t\n]*)(?:\t([^\t\n]*))?/g;

/** A thesaurus that looks words up in a table of word vectors, and draws related words from the corpus. */
export class CorpusWords implements Thesaurus {
  readonly vectors: WordVectors;
  readonly #lexicon: () => Iterable<string>;
  readonly #relatedCache: Map<number, RelatedWord[]> = new Map();
  #nearest: ((row: number) => RelatedWord[]) | undefined;

  /** `lexicon` returns the corpus's terms and their spellings, in the format of `IndexReader.lexicon`. */
  constructor(vectors: WordVectors, lexicon: () => Iterable<string>) {
    this.vectors = vectors;
    this.#lexicon = lexicon;
  }

  meaningOf(form: string, stem: string): Meaning | undefined {
    const row = this.vectors.find(form, stem);
    return row === undefined ? undefined : this.meaningAt(row);
  }

  meaningAt(row: number): Meaning {
    return {
      rarity: this.vectors.rarity(row),
      relatedWords: () => this.#relatedCache.get(row) ?? this.#findRelated(row),
    };
  }

  #findRelated(row: number): RelatedWord[] {
    if (this.vectors.isName(row) || this.vectors.links(row)?.length === 0) return [];
    this.#nearest ??= nearestFinder(this.vectors, termsByRow(this.vectors, this.#lexicon()));
    const related = this.#nearest(row);
    if (this.#relatedCache.size >= MAX_CACHED_WORDS) this.#relatedCache.clear();
    this.#relatedCache.set(row, related);
    return related;
  }
}

/**
 * The words in one chunk of `IndexReader.lexicon`. `count` is the number of terms without a prefix. `found`
 * lists the candidates for related words, each with its row in the word-vector table.
 */
interface ChunkWords {
  readonly count: number;
  readonly found: readonly (readonly [row: number, term: string])[];
}

/**
 * For each word-vector table, the chunks of `IndexReader.lexicon` that were last looked up in it. A write to
 * the index changes few chunks, so most can be reused.
 */
const chunkCache = new WeakMap<WordVectors, Map<string, ChunkWords>>();

/** Looks up the terms of one chunk of `IndexReader.lexicon` in the word vectors, by spelling and then by stem. */
function wordsIn(chunk: string, vectors: WordVectors): ChunkWords {
  const found: [number, string][] = [];
  let count = 0;
  for (let line = WORD_LINE.exec(chunk); line; line = WORD_LINE.exec(chunk), count++) {
    const row = vectors.find(line[2] ?? line[1], line[1]);
    if (row !== undefined && !vectors.isName(row)) found.push([row, line[1]]);
  }
  return { count, found };
}

/** Maps rows of the word-vector table to the corpus terms that are candidates for related words. */
function termsByRow(vectors: WordVectors, lexicon: Iterable<string>): Map<number, string> {
  const terms = new Map<number, string>();
  const chunks = new Map<string, ChunkWords>();
  let seen = 0;
  for (const chunk of lexicon) {
    const words = chunkCache.get(vectors)?.get(chunk) ?? wordsIn(chunk, vectors);
    chunks.set(chunk, words);
    for (const [row, term] of words.found) if (!terms.has(row)) terms.set(row, term);
    seen += words.count;
    if (seen >= MAX_TERMS) break;
  }
  chunkCache.set(vectors, chunks);
  return terms;
}

/**
 * Returns a function that finds the related words for a row of the word-vector table, nearest first. The
 * candidates are `terms`, narrowed to the row's `WordVector.links` if the table has any.
 */
function nearestFinder(
  vectors: WordVectors,
  terms: ReadonlyMap<number, string>,
): (row: number) => RelatedWord[] {
  const { rowBytes } = vectors;
  const heap = new Heap(terms.size * (rowBytes + 8) + 4 * rowBytes);
  const quantised = heap.allocate(Uint8Array, terms.size * rowBytes);
  const scales = heap.allocate(Float32Array, terms.size);
  const dots = heap.allocate(Float32Array, terms.size);
  const query = heap.allocate(Int16Array, 2 * rowBytes);
  const everyRow = [...terms.keys()];
  let loaded: readonly number[] = [];
  return (row) => {
    const links = vectors.links(row);
    const candidates = links ? [...links].filter((other) => terms.has(other)) : everyRow;
    if (candidates.length === 0) return [];
    if (candidates !== loaded) {
      candidates.forEach((other, place) => {
        quantised.set(vectors.quantisedRow(other), place * rowBytes);
        scales[place] = vectors.scales[other];
      });
      loaded = candidates;
    }
    query.fill(0);
    vectors.addEntries(row, 1, query);
    heap.kernels.scanNibbles(
      heap.at(quantised),
      rowBytes,
      candidates.length,
      heap.at(scales),
      heap.at(query),
      heap.at(dots),
    );
    const minSimilarity = links ? MIN_SIMILARITY.linked : MIN_SIMILARITY.unlinked;
    const related: RelatedWord[] = [];
    for (let place = 0; place < candidates.length; place++) {
      const similarity = Math.min(1, dots[place] * vectors.scales[row]);
      if (similarity >= minSimilarity)
        related.push({ term: terms.get(candidates[place]) as string, similarity });
    }
    return related.sort((a, b) => b.similarity - a.similarity).slice(0, MAX_RELATED_WORDS);
  };
}
