import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { type DocumentBody, type IndexReader, unknownId } from "../model/reader.js";
import type { TermEntry } from "../terms/term.js";
import { weigh } from "../terms/weighting.js";
import { WholeDocuments } from "./documents.js";
import { FieldCache } from "./field-cache.js";
import { Scanner } from "./scoring/scanner.js";

const REMEMBERED_RESULTS = 12;

/** One version of an index, with what has been worked out from it. A later version gets a new snapshot. */
export class Snapshot<Reader extends IndexReader = IndexReader> {
  readonly reader: Reader;
  readonly fields: FieldCache;
  readonly #threads: number | undefined;
  #scanner: Scanner | undefined;
  #inherited: Scanner | undefined;
  #documents: WholeDocuments | undefined;
  readonly #remembered: Map<string, unknown> = new Map();

  /** It takes over what it can from the snapshot of an `earlier` version. */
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

  /** The entry of a term that some row holds. */
  term(id: number): TermEntry {
    return this.reader.term(id) as TermEntry;
  }

  /** The document with this id, or from the file at this path. */
  document(name: string): DocumentBody {
    const document = this.reader.documentNamed(String(name));
    if (document) return document;
    throw unknownId(name, "A search shows each hit's id.");
  }

  /** Its number among the `wholeDocuments`. */
  numberOf(name: string): number {
    return this.wholeDocuments.ofRow[this.reader.owners.indexOf(this.document(name).key)];
  }

  /** The id of each of the `wholeDocuments`. */
  ids(): string[] {
    const byKey = new Map(Array.from(this.reader.heads(), ({ key, id }) => [key, id]));
    return this.wholeDocuments.firstRows.map((row) => byKey.get(this.reader.owners[row]) as string);
  }

  /** The numbers of the `wholeDocuments`, as their sources have them. */
  inSourceOrder(): number[] {
    const numbers = new Map(this.wholeDocuments.keys().map((key, document) => [key, document]));
    return this.reader.keysInSourceOrder().map((key) => numbers.get(key) as number);
  }

  /** The model's terms in every row, or those that have other `weights`: as an SVD sees them, or as raw counts. */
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

  /** Works a result out once. The ones that were used least lately are forgotten. */
  remember<Result>(name: string, compute: () => Result): Result {
    const result = this.#remembered.has(name) ? (this.#remembered.get(name) as Result) : compute();
    this.#remembered.delete(name);
    this.#remembered.set(name, result);
    if (this.#remembered.size > REMEMBERED_RESULTS)
      this.#remembered.delete(this.#remembered.keys().next().value as string);
    return result;
  }
}

/** How to read the index, and the files that an output must not replace. */
export interface Source {
  readonly read: <Result>(job: (snapshot: Snapshot) => Result) => Result;
  readonly inputs: readonly string[];
  /** Once it is aborted, no further file is written. */
  readonly signal?: AbortSignal;
}
