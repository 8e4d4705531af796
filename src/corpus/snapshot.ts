import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { type DocumentBody, type IndexReader, unknownId } from "../model/reader.js";
import type { TermEntry } from "../terms/term.js";
import { weigh } from "../terms/weighting.js";
import { WholeDocuments } from "./documents.js";
import { FieldCache } from "./field-cache.js";
import { Scanner } from "./scoring/scanner.js";

const MAX_CACHED_RESULTS = 12;

/**
 * One version of an index, with the caches that are derived from it. Each later version gets its own
 * snapshot.
 */
export class Snapshot<Reader extends IndexReader = IndexReader> {
  readonly reader: Reader;
  readonly fields: FieldCache;
  readonly #threads: number | undefined;
  #scanner: Scanner | undefined;
  /** An earlier snapshot's scanner, which is reused on first access if it can switch to this version. */
  #inherited: Scanner | undefined;
  #documents: WholeDocuments | undefined;
  readonly #resultCache: Map<string, unknown> = new Map();

  /** `earlier` is the snapshot of a previous version, whose field cache and scanner are reused where possible. */
  constructor(reader: Reader, threads?: number, earlier?: Snapshot) {
    this.reader = reader;
    this.fields = earlier?.fields ?? new FieldCache();
    this.#inherited = earlier && (earlier.#scanner ?? earlier.#inherited);
    this.#threads = threads;
  }

  get scanner(): Scanner {
    if (this.#inherited?.follow(this.reader)) this.#scanner = this.#inherited;
    else this.#inherited?.close();
    this.#inherited = undefined;
    return (this.#scanner ??= new Scanner(this.reader, this.#threads));
  }

  get wholeDocuments(): WholeDocuments {
    return (this.#documents ??= new WholeDocuments(this.reader));
  }

  /** Returns the dictionary entry of a term, which must occur in some passage. */
  term(id: number): TermEntry {
    return this.reader.term(id) as TermEntry;
  }

  /** Returns the document with this id or file path. Throws `UNKNOWN_ID` if there is none. */
  document(name: string): DocumentBody {
    const document = this.reader.documentNamed(String(name));
    if (document) return document;
    throw unknownId(name, "A search shows each hit's id.");
  }

  /** Returns the number, in `wholeDocuments`, of the document with this id or file path. */
  numberOf(name: string): number {
    return this.wholeDocuments.ofRow[this.reader.owners.indexOf(this.document(name).key)];
  }

  /** Returns the id of each document, in the order of `wholeDocuments`. */
  ids(): string[] {
    const byKey = new Map(Array.from(this.reader.heads(), ({ key, id }) => [key, id]));
    return this.wholeDocuments.firstRows.map((row) => byKey.get(this.reader.owners[row]) as string);
  }

  /**
   * Returns the documents' numbers in `wholeDocuments`, ordered by file path and then by position in the
   * file.
   */
  inSourceOrder(): number[] {
    const numbers = new Map(this.wholeDocuments.keys().map((key, document) => [key, document]));
    return this.reader.keysInSourceOrder().map((key) => numbers.get(key) as number);
  }

  /**
   * Returns the document–term matrix with a row for each passage, either weighted as for the SVD or as raw
   * counts. `weights` are the terms' global weights, by default those of the model's terms.
   */
  modelMatrix(
    values: "weighted" | "counts",
    weights: Float32Array = this.reader.weights.subarray(0, this.reader.modelTerms),
  ): CsrMatrix<Float32Array> {
    const all = this.reader.allCounts();
    const ones = weights.map(Math.sign);
    return values === "counts" ? weigh(all, ones, "count") : weigh(all, weights, this.reader.weighting);
  }

  close(): void {
    (this.#scanner ?? this.#inherited)?.close();
  }

  /** Memoises the result of `compute` under `name`, in a small LRU cache. */
  memoise<Result>(name: string, compute: () => Result): Result {
    const result = this.#resultCache.has(name) ? (this.#resultCache.get(name) as Result) : compute();
    this.#resultCache.delete(name);
    this.#resultCache.set(name, result);
    if (this.#resultCache.size > MAX_CACHED_RESULTS)
      this.#resultCache.delete(this.#resultCache.keys().next().value as string);
    return result;
  }
}

/** Access to an index for a job that writes files. */
export interface Source {
  readonly read: <Result>(job: (snapshot: Snapshot) => Result) => Result;
  /** The paths of the files that an output must not overwrite. */
  readonly inputs: readonly string[];
  /** A signal that stops any further file from being written once it is aborted. */
  readonly signal?: AbortSignal;
}
