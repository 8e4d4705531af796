// The words of a corpus that have a vector, and the search for the nearest of them to any word.
import { Heap } from "../linalg/kernels/heap.js";
import type { Meaning, RelatedWord, Thesaurus } from "./thesaurus.js";
import type { WordVectors } from "./word-vectors.js";

/** Only so many of the corpus's terms, the commonest, can be relatives. */
const MOST_TERMS = 32_768;
const MOST_RELATIVES = 12;
/** The least cosine of a relative: if the table links the two words, and if only their vectors speak for it. */
const LEAST_SIMILARITY = { linked: 0.25, unlinked: 0.5 };
const REMEMBERED_WORDS = 10_000;
/** A line of the lexicon that has a term without marks, and its first other form. */
const WORD_LINE = /\n([a-z\x80-\uffff][^\t\n]*)(?:\t([^\t\n]*))?/g;

export class CorpusWords implements Thesaurus {
  readonly vectors: WordVectors;
  readonly #lexicon: () => Iterable<string>;
  readonly #relatives: Map<number, RelatedWord[]> = new Map();
  #nearest: ((row: number) => RelatedWord[]) | undefined;

  /** `lexicon` gives the corpus's terms and their forms, as `IndexReader.lexicon` does. */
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
      relatives: () => this.#relatives.get(row) ?? this.#findRelatives(row),
    };
  }

  #findRelatives(row: number): RelatedWord[] {
    if (this.vectors.isName(row) || this.vectors.links(row)?.length === 0) return [];
    const relatives = (this.#nearest ??= nearestFinder(
      this.vectors,
      termsByRow(this.vectors, this.#lexicon()),
    ))(row);
    if (this.#relatives.size >= REMEMBERED_WORDS) this.#relatives.clear();
    this.#relatives.set(row, relatives);
    return relatives;
  }
}

/** The words of one piece of a lexicon: how many it has, and those that can be relatives, with their rows in the table. */
interface PieceWords {
  readonly count: number;
  readonly found: readonly (readonly [row: number, term: string])[];
}

/** The pieces that were last looked up in each table. A write changes few of them. */
const latestPieces = new WeakMap<WordVectors, Map<string, PieceWords>>();

/** A term goes by its first form. */
function wordsIn(piece: string, vectors: WordVectors): PieceWords {
  const found: [number, string][] = [];
  let count = 0;
  for (let line = WORD_LINE.exec(piece); line; line = WORD_LINE.exec(piece), count++) {
    const row = vectors.find(line[2] ?? line[1], line[1]);
    if (row !== undefined && !vectors.isName(row)) found.push([row, line[1]]);
  }
  return { count, found };
}

/** The corpus's terms that can be relatives, by their rows in the table. */
function termsByRow(vectors: WordVectors, lexicon: Iterable<string>): Map<number, string> {
  const terms = new Map<number, string>();
  const pieces = new Map<string, PieceWords>();
  let seen = 0;
  for (const piece of lexicon) {
    const words = latestPieces.get(vectors)?.get(piece) ?? wordsIn(piece, vectors);
    pieces.set(piece, words);
    for (const [row, term] of words.found) if (!terms.has(row)) terms.set(row, term);
    if ((seen += words.count) >= MOST_TERMS) break;
  }
  latestPieces.set(vectors, pieces);
  return terms;
}

/** Returns a function from a row to its relatives: the nearest of those that it is linked to, or else of all the terms. */
function nearestFinder(
  vectors: WordVectors,
  terms: ReadonlyMap<number, string>,
): (row: number) => RelatedWord[] {
  const { rowBytes } = vectors;
  const heap = new Heap(terms.size * (rowBytes + 8) + 4 * rowBytes);
  const codes = heap.allocate(Uint8Array, terms.size * rowBytes);
  const [scales, dots] = [0, 1].map(() => heap.allocate(Float32Array, terms.size));
  const probe = heap.allocate(Int16Array, 2 * rowBytes);
  const everyRow = [...terms.keys()];
  let loaded: readonly number[] = [];
  return (row) => {
    const links = vectors.links(row);
    const candidates = links ? [...links].filter((other) => terms.has(other)) : everyRow;
    if (candidates.length === 0) return [];
    if (candidates !== loaded) {
      candidates.forEach((other, place) => {
        codes.set(vectors.code(other), place * rowBytes);
        scales[place] = vectors.scales[other];
      });
      loaded = candidates;
    }
    vectors.addEntries(row, 1, probe.fill(0));
    heap.kernels.scanNibbles(
      heap.at(codes),
      rowBytes,
      candidates.length,
      heap.at(scales),
      heap.at(probe),
      heap.at(dots),
    );
    const least = links ? LEAST_SIMILARITY.linked : LEAST_SIMILARITY.unlinked;
    const relatives: RelatedWord[] = [];
    for (let place = 0; place < candidates.length; place++) {
      const similarity = Math.min(1, dots[place] * vectors.scales[row]);
      if (similarity >= least) relatives.push({ term: terms.get(candidates[place]) as string, similarity });
    }
    return relatives.sort((a, b) => b.similarity - a.similarity).slice(0, MOST_RELATIVES);
  };
}
