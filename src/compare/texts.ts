// Prepares texts for comparison, by computing their weighted words and their coordinates in two spaces: the
// index's latent space, and the space of the word vectors, which by default are the built-in English ones.
import { idf } from "../corpus/scoring/bm25.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { foldIn, projectTerm } from "../model/projection.js";
import { type IndexReader, stripBoilerplate } from "../model/reader.js";
import { DEFAULT_SETTINGS } from "../model/settings.js";
import type { Analyser } from "../text/analyser.js";
import { fold } from "../text/folding.js";
import { isStopTerm, withoutMarks } from "../text/marks.js";
import { analyserFor } from "../text/natural.js";
import { analysisFor } from "../text/stop-words.js";
import { englishVectors } from "../thesaurus/english.js";
import { MAX_RARITY, type WordVectors } from "../thesaurus/word-vectors.js";
import type { WeightedWords } from "./alignment.js";

/** The weight of a stop word, on a scale where the rarest word has the weight `MAX_RARITY`. */
const STOP_WORD_WEIGHT = 1;

export interface ComparedText extends WeightedWords {
  /** The sum of the weights of the text's words. */
  readonly weight: number;
  /** The weighted sum of the text's word vectors, without stop words. It is zero if no word has a vector. */
  readonly meanVector: Float32Array;
  /**
   * The text's coordinates x · V in the index's latent space. They are zero if the model has none of its
   * words.
   */
  readonly latentVector: Float32Array;
  /** The word's row of V · Σ, if the text is a single word that the model has. */
  readonly termVector: Float32Array | undefined;
  /** The share of the text's total weight that comes from terms in the model, from 0 to 1. */
  readonly knownShare: number;
}

/** The cached lookup of one spelling of a word, in both the index and the word vectors. */
interface KnownWord {
  readonly stem: number;
  readonly isStopWord: boolean;
  /** The word's row in the table of word vectors, or −1 if the table lacks the word. */
  readonly row: number;
  readonly rarity: number;
  /** The word's column in the model's matrix, or undefined if the model lacks the word. */
  readonly column: number | undefined;
}

/**
 * Returns false for an index that has never been written. Such an index has no model, so texts are compared
 * with the built-in English word vectors alone.
 */
export function hasModel({ state }: IndexReader): boolean {
  return state.model.convergence !== null || state.documents > 0;
}

export class TextReader {
  readonly vectors: WordVectors | undefined;
  readonly #snapshot: Snapshot;
  readonly #analyser: Analyser;
  readonly #analysed: Parameters<Analyser["tokens"]>[1] = new Map();
  readonly #words: Map<string, KnownWord> = new Map();
  readonly #stems: Map<string, number> = new Map();
  readonly #entries: Map<number, Int16Array> = new Map();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
    const { reader } = snapshot;
    this.vectors = hasModel(reader) ? reader.corpusWords?.vectors : englishVectors();
    this.#analyser = hasModel(reader) ? reader.analyser : analyserFor(analysisFor("en", DEFAULT_SETTINGS));
  }

  /** Prepares texts for comparison. They are folded in together, so that each term's vector is read only once. */
  read(texts: readonly string[]): ComparedText[] {
    const { reader } = this.#snapshot;
    const counted = texts.map((text) => this.#count(stripBoilerplate(reader, text)));
    const rowStarts: number[] = [0];
    const columns: number[] = [];
    const counts: number[] = [];
    for (const words of counted) {
      for (const [{ column }, count] of words) {
        if (column === undefined) continue;
        columns.push(column);
        counts.push(count);
      }
      rowStarts.push(columns.length);
    }
    const k = reader.dimensions;
    const rows = Uint32Array.from(rowStarts);
    const { vectors } =
      columns.length > 0
        ? foldIn(
            { rowStarts: rows, columnIndices: Uint32Array.from(columns), values: Uint32Array.from(counts) },
            reader,
          )
        : { vectors: new Float32Array(k * texts.length) };
    return counted.map((words, i) => {
      const column = words.length === 1 && words[0][1] === 1 ? words[0][0].column : undefined;
      const termVector = column === undefined ? undefined : projectTerm(column, reader);
      return { ...this.#weigh(words), latentVector: vectors.subarray(i * k, (i + 1) * k), termVector };
    });
  }

  /** Prepares indexed documents for comparison. Each uses its stored latent vector instead of being folded in. */
  readDocuments(names: readonly string[]): ComparedText[] {
    const snapshot = this.#snapshot;
    return names.map((name) => {
      const { title, text } = snapshot.document(name);
      // The form feed puts the title on a page of its own, so that boilerplate at the start of the text is
      // recognised as it was during indexing.
      const words = this.#count(stripBoilerplate(snapshot.reader, `${title}\f${text}`));
      const latentVector = snapshot.wholeDocuments.vector(snapshot.numberOf(name));
      return { ...this.#weigh(words), latentVector, termVector: undefined };
    });
  }

  /** Returns one word vector's entries, unpacked from 4 bits each. They are cached, because unpacking is slow. */
  entriesOf(row: number): Int16Array {
    const vectors = this.vectors as WordVectors;
    let entries = this.#entries.get(row);
    if (!entries) {
      entries = new Int16Array(2 * vectors.rowBytes);
      this.#entries.set(row, entries);
      vectors.addEntries(row, 1, entries);
    }
    return entries;
  }

  /** Counts a text's words by stem. The first spelling of a stem in the text represents all of its spellings. */
  #count(text: string): [word: KnownWord, count: number][] {
    const counts = new Map<string, [KnownWord, number]>();
    for (const { word, term } of this.#analyser.tokens(text, this.#analysed)) {
      const counted = counts.get(term);
      if (counted) counted[1]++;
      else counts.set(term, [this.#words.get(`${word} ${term}`) ?? this.#lookUp(word, term), 1]);
    }
    return [...counts.values()];
  }

  /**
   * Looks up a word in the index and the word vectors, and caches the result. The word's `rarity` is its idf
   * in general text, which the word vectors record, or its idf in the index if there are no word vectors.
   */
  #lookUp(spelling: string, term: string): KnownWord {
    const { reader } = this.#snapshot;
    const { vectors } = this;
    const id = reader.findTerm(term);
    const row = vectors?.find(fold(spelling), withoutMarks(term));
    const rarityInIndex = (): number =>
      (MAX_RARITY * idf(reader, id === undefined ? 0 : (reader.term(id)?.documentFrequency ?? 0))) /
      idf(reader, 0);
    let rarity: number;
    if (!vectors) rarity = rarityInIndex();
    else rarity = row === undefined ? MAX_RARITY : vectors.rarity(row);
    if (!this.#stems.has(term)) this.#stems.set(term, this.#stems.size);
    const word = {
      stem: this.#stems.get(term) as number,
      isStopWord: isStopTerm(term),
      row: row ?? -1,
      rarity: isStopTerm(term) ? STOP_WORD_WEIGHT : rarity,
      column: id !== undefined && id < reader.modelTerms ? id : undefined,
    };
    this.#words.set(`${spelling} ${term}`, word);
    return word;
  }

  #weigh(counts: readonly [KnownWord, number][]): Omit<ComparedText, "latentVector" | "termVector"> {
    const weighted = counts
      .map(([word, count]) => ({ word, weight: word.rarity * Math.log2(1 + count) }))
      .sort((a, b) => b.weight - a.weight);
    const meanVector = new Float32Array(2 * (this.vectors?.rowBytes ?? 0));
    let total = 0;
    let known = 0;
    for (const { word, weight } of weighted) {
      total += weight;
      if (word.column !== undefined) known += weight;
      if (word.row < 0 || word.isStopWord) continue;
      const entries = this.entriesOf(word.row);
      const factor = weight * (this.vectors as WordVectors).scales[word.row];
      for (let j = 0; j < meanVector.length; j++) meanVector[j] += factor * entries[j];
    }
    return {
      stems: weighted.map(({ word }) => word.stem),
      rows: weighted.map(({ word }) => word.row),
      weights: weighted.map(({ weight }) => weight),
      weight: total,
      meanVector,
      knownShare: known / (total || 1),
    };
  }
}
