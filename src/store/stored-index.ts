import type { Corpus, CountList } from "../model/reader.js";
import type { IndexState } from "../model/state.js";
import type { Weighting } from "../terms/weighting.js";
import type { CountRows } from "../terms/word-counter.js";
import type { MatrixStore } from "./matrix-store.js";

/** Row vectors kept at hand: a query looks at a few hundred, most of them more than once. */
const REMEMBERED_VECTORS = 2048;

/** The stored blocks as ranking sees them. Nothing is read until it is needed. */
export class StoredCorpus implements Corpus {
  readonly dimensions: number;
  readonly weighting: Weighting;
  readonly modelTerms: number;
  readonly liveRows: number;
  readonly meanLength: number;
  readonly #store: MatrixStore;
  readonly #entries: number;
  readonly #vectors: Map<number, Float32Array> = new Map();
  #weights: Float32Array | undefined;
  #owners: Uint32Array | undefined;
  #lengths: Uint32Array | undefined;

  constructor(store: MatrixStore, { model, settings, liveRows, words, entries }: IndexState) {
    this.dimensions = model.singularValues.length;
    this.weighting = settings.weighting;
    this.modelTerms = model.terms;
    this.liveRows = liveRows;
    this.meanLength = words / Math.max(1, liveRows);
    this.#store = store;
    this.#entries = entries;
  }

  get weights(): Float32Array {
    return (this.#weights ??= new Float32Array(this.#store.weights.all()));
  }

  get owners(): Uint32Array {
    return (this.#owners ??= new Uint32Array(this.#store.owners.all()));
  }

  get lengths(): Uint32Array {
    return (this.#lengths ??= new Uint32Array(this.#store.lengths.all()));
  }

  postings(term: number): CountList {
    return this.#store.postings.of(term);
  }

  packedPostings(term: number): Uint8Array {
    return this.#store.postings.packed(term);
  }

  counts(row: number): CountList {
    return this.#store.counts.row(row);
  }

  allCounts(): CountRows {
    return this.#store.counts.all(this.#entries);
  }

  termVector(term: number): Float32Array {
    return this.#store.termVectors.get(term, Float32Array);
  }

  rowVector(row: number): Float32Array {
    let vector = this.#vectors.get(row);
    if (!vector) {
      if (this.#vectors.size === REMEMBERED_VECTORS) this.#vectors.clear();
      this.#vectors.set(row, (vector = this.#store.rowVectors.get(row, Float32Array)));
    }
    return vector;
  }

  codes(part: "heads" | "tails"): Generator<Uint8Array> {
    return this.#store.codes[part].chunks();
  }
}
