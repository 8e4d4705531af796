import type { IndexInfo } from "../model/info.js";
import type { CountList, DocumentHead, IndexReader } from "../model/reader.js";
import type { IndexState } from "../model/state.js";
import type { CountRows } from "../terms/counts.js";
import type { TermEntry } from "../terms/term.js";
import type { Weighting } from "../terms/weighting.js";
import type { Analyser } from "../text/analyser.js";
import type { Span } from "../text/passages.js";
import { analyserFor } from "../text/stemmers.js";
import { Blocks } from "./blocks.js";
import { checkSchema, formatVersion, type Sql } from "./connection.js";
import { DocumentStore, type StoredDocument } from "./document-store.js";
import { extentOf, MatrixStore } from "./matrix-store.js";
import { Places } from "./places.js";
import { SourceStore } from "./source-store.js";

/** Row vectors kept at hand: a query looks at a few hundred, most of them more than once. */
const REMEMBERED_VECTORS = 2048;

/** One version of an index in SQLite. */
export class StoredIndex implements IndexReader {
  readonly state: IndexState;
  readonly dimensions: number;
  readonly weighting: Weighting;
  readonly modelTerms: number;
  readonly analyser: Analyser;
  readonly sql: Sql;
  readonly store: MatrixStore;
  readonly documents: DocumentStore;
  readonly #vectors: Map<number, Float32Array> = new Map();
  #weights: Float32Array | undefined;
  #owners: Uint32Array | undefined;
  #lengths: Uint32Array | undefined;

  constructor(sql: Sql) {
    checkSchema(sql);
    const blocks = new Blocks(sql);
    const state = (this.state = blocks.getJson<IndexState>("state", 0));
    this.dimensions = state.model.singularValues.length;
    this.weighting = state.settings.weighting;
    this.modelTerms = state.model.terms;
    this.analyser = analyserFor(state.analysis);
    this.sql = sql;
    this.store = new MatrixStore(blocks, extentOf(state));
    this.documents = new DocumentStore(sql, state.digest);
  }

  findTerm(term: string): number | undefined {
    return this.store.terms.find(term);
  }

  term(id: number): TermEntry | undefined {
    return this.store.terms.get(id);
  }

  get weights(): Float32Array {
    return (this.#weights ??= new Float32Array(this.store.weights.all()));
  }

  postings(term: number): CountList {
    return this.store.postings.of(term);
  }

  packedPostings(term: number): Uint8Array {
    return this.store.postings.packed(term);
  }

  counts(row: number): CountList {
    return this.store.counts.row(row);
  }

  allCounts(): CountRows {
    return this.store.counts.all(this.state.entries);
  }

  get lengths(): Uint32Array {
    return (this.#lengths ??= new Uint32Array(this.store.lengths.all()));
  }

  termVector(term: number): Float32Array {
    return this.store.termVectors.get(term, Float32Array);
  }

  rowVector(row: number): Float32Array {
    let vector = this.#vectors.get(row);
    if (!vector) {
      if (this.#vectors.size === REMEMBERED_VECTORS) this.#vectors.clear();
      this.#vectors.set(row, (vector = this.store.rowVectors.get(row, Float32Array)));
    }
    return vector;
  }

  codes(part: "heads" | "tails"): Iterable<Uint8Array> {
    return this.store.codes[part].chunks();
  }

  get owners(): Uint32Array {
    return (this.#owners ??= new Uint32Array(this.store.owners.all()));
  }

  span(row: number): Span {
    const [start, end] = this.store.spans.get(row, Uint32Array);
    return [start, end];
  }

  document(key: number): StoredDocument {
    return this.documents.get(key);
  }

  head(key: number): DocumentHead {
    return this.documents.head(key);
  }

  heads(): Iterable<DocumentHead> {
    return this.documents.heads(this.state.documents);
  }

  findDocument(id: string): StoredDocument | undefined {
    return this.documents.find(id);
  }

  documentNamed(name: string, sources: SourceStore = new SourceStore(this.sql)): StoredDocument | undefined {
    const { documents } = this;
    const atPath = (path: string): StoredDocument | undefined => {
      const file = sources.findFile(path);
      const document = file?.documents === 1 ? documents.get(documents.keysOfFile(file.key)[0]) : undefined;
      // A record has no locator, and is not its file.
      return document?.locator ? document : documents.find(path);
    };
    const found = documents.find(name) ?? new Places(this.sql.path).namesFor(name).map(atPath).find(Boolean);
    if (!found) documents.confirmAbsent(name);
    return found;
  }

  release(): void {
    this.sql.release?.();
  }

  /** The names of the sources that have documents, and the file's format. */
  origins(): Pick<IndexInfo, "sources" | "formatVersion"> {
    const named = new SourceStore(this.sql).sources().filter(({ files }) => files.length > 0);
    const sources = [...named.map(({ path }) => path), ...(this.documents.hasUnfiled() ? ["-"] : [])];
    return { sources, formatVersion: formatVersion(this.sql) };
  }

  /** The absolute path of each file that was read. */
  sourceFiles(): string[] {
    const places = new Places(this.sql.path);
    return new SourceStore(this.sql).files().map(({ path }) => places.pathOf(path));
  }
}
