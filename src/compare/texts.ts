// Turns texts into all that a comparison needs of them: their weighted words, and their places in two latent spaces. One is
// the index's own. The other is that of the word vectors, which are by default Latent's built-in English.
import { idf } from "../corpus/scoring/bm25.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { foldIn, projectTerm } from "../model/projection.js";
import { type IndexReader, ownText } from "../model/reader.js";
import { DEFAULT_SETTINGS } from "../model/settings.js";
import type { Analyser } from "../text/analyser.js";
import { fold } from "../text/folding.js";
import { isStopTerm, withoutMarks } from "../text/marks.js";
import { analyserFor } from "../text/natural.js";
import { analysisFor } from "../text/stop-words.js";
import { englishVectors } from "../thesaurus/english.js";
import { MOST_RARITY, type WordVectors } from "../thesaurus/word-vectors.js";
import type { WeightedWords } from "./alignment.js";

/** A stop word weighs this much, where the rarest word weighs `MOST_RARITY`. */
const STOP_WORD_WEIGHT = 1;

export interface ComparedText extends WeightedWords {
  /** This is the sum of the weights. */
  readonly weight: number;
  /** The weighted sum of the vectors of its words is zero if none of them has one. */
  readonly meanVector: Float32Array;
  /** The text's coordinates in the index's space are x · V. They are zero if the model has none of its words. */
  readonly latentVector: Float32Array;
  /** A text of one word also has that word's row of V · Σ. */
  readonly termVector: Float32Array | undefined;
  /** The model's terms have this share of the text's weight. */
  readonly knownShare: number;
}

/** One spelling of a word. */
interface KnownWord {
  readonly stem: number;
  readonly isStopWord: boolean;
  /** This is the word's row in the table of word vectors, or −1. */
  readonly row: number;
  readonly rarity: number;
  /** This is the word's column in the model, if it has one. */
  readonly column: number | undefined;
}

/** An index that has never been written has no model, and knows only the built-in English. */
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
    const { reader } = (this.#snapshot = snapshot);
    this.vectors = hasModel(reader) ? reader.corpusWords?.vectors : englishVectors();
    this.#analyser = hasModel(reader) ? reader.analyser : analyserFor(analysisFor("en", DEFAULT_SETTINGS));
  }

  /** The texts are folded in together, which reads each term's vector once. */
  read(texts: readonly string[]): ComparedText[] {
    const { reader } = this.#snapshot;
    const counted = texts.map((text) => this.#count(ownText(reader, text)));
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

  /** A document keeps the vector that the index has for it. */
  readDocuments(names: readonly string[]): ComparedText[] {
    const snapshot = this.#snapshot;
    return names.map((name) => {
      const { title, text } = snapshot.document(name);
      // On a page of its own, the title leaves any boilerplate at the start of the text where the index found it.
      const words = this.#count(ownText(snapshot.reader, `${title}\f${text}`));
      const latentVector = snapshot.wholeDocuments.vector(snapshot.numberOf(name));
      return { ...this.#weigh(words), latentVector, termVector: undefined };
    });
  }

  /** Gives the entries of a row of the word vectors, which are slow to unpack. */
  entriesOf(row: number): Int16Array {
    const vectors = this.vectors as WordVectors;
    let entries = this.#entries.get(row);
    if (!entries) {
      this.#entries.set(row, (entries = new Int16Array(2 * vectors.rowBytes)));
      vectors.addEntries(row, 1, entries);
    }
    return entries;
  }

  /** The first spelling of a stem stands for all of them. */
  #count(text: string): [word: KnownWord, count: number][] {
    const counts = new Map<string, [KnownWord, number]>();
    for (const { word, term } of this.#analyser.tokens(text, this.#analysed)) {
      const counted = counts.get(term);
      if (counted) counted[1]++;
      else counts.set(term, [this.#words.get(`${word} ${term}`) ?? this.#lookUp(word, term), 1]);
    }
    return [...counts.values()];
  }

  /** A word's rarity is that in general text. Only an index without word vectors goes by its own documents. */
  #lookUp(spelling: string, term: string): KnownWord {
    const { reader } = this.#snapshot;
    const { vectors } = this;
    const id = reader.findTerm(term);
    const row = vectors?.find(fold(spelling), withoutMarks(term));
    const rarityHere = (): number =>
      (MOST_RARITY * idf(reader, id === undefined ? 0 : (reader.term(id)?.documentFrequency ?? 0))) /
      idf(reader, 0);
    const rarity = !vectors ? rarityHere() : row === undefined ? MOST_RARITY : vectors.rarity(row);
    const word = {
      stem: this.#stems.get(term) ?? this.#stems.set(term, this.#stems.size).size - 1,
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
