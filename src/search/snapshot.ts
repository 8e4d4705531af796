import type { CsrMatrix } from "../linalg/matrix/csr.js";
import type { IndexState } from "../model/state.js";
import { Blocks } from "../store/blocks.js";
import type { Sql } from "../store/connection.js";
import { DocumentStore, type StoredDocument } from "../store/document-store.js";
import { findDocument } from "../store/find-document.js";
import { extentOf, MatrixStore } from "../store/matrix-store.js";
import { Places } from "../store/places.js";
import { SourceStore } from "../store/source-store.js";
import { StoredCorpus } from "../store/stored-index.js";
import type { TermEntry } from "../terms/term.js";
import { weigh } from "../terms/weighting.js";
import { Analyser } from "../text/analyser.js";
import { threadCount } from "../workers/threads.js";
import { Documents } from "./documents.js";
import { Scanner } from "./ranking/scanner.js";

const REMEMBERED_RESULTS = 12;

/** One committed version of an index, with all that has been read of it. A later commit gets a new snapshot. */
export class Snapshot {
  readonly sql: Sql;
  /** Lets go of the file ahead of a long computation. Reading on takes it again. */
  readonly release: () => void;
  readonly blocks: Blocks;
  readonly state: IndexState;
  readonly store: MatrixStore;
  readonly documents: DocumentStore;
  readonly corpus: StoredCorpus;
  readonly analyser: Analyser;
  readonly #threads: number | undefined;
  #scanner: Scanner | undefined;
  #wholes: Documents | undefined;
  readonly #remembered: Map<string, unknown> = new Map();

  constructor(sql: Sql, release: () => void, threads?: number) {
    this.#threads = threads;
    this.sql = sql;
    this.release = release;
    const blocks = (this.blocks = new Blocks(sql));
    this.state = blocks.getJson<IndexState>("state", 0);
    this.store = new MatrixStore(blocks, extentOf(this.state));
    this.documents = new DocumentStore(sql);
    this.corpus = new StoredCorpus(this.store, this.state);
    this.analyser = new Analyser(this.state.analysis);
  }

  get scanner(): Scanner {
    return (this.#scanner ??= new Scanner(this.corpus, () => threadCount(this.#threads)));
  }

  get sources(): SourceStore {
    return new SourceStore(this.sql);
  }

  get places(): Places {
    return new Places(this.sql.path);
  }

  /** The documents as wholes. */
  get wholes(): Documents {
    return (this.#wholes ??= new Documents(this.corpus));
  }

  /** The entry of a term that some row holds. */
  term(id: number): TermEntry {
    return this.store.terms.get(id) as TermEntry;
  }

  /** A file can also be named by its path from the working directory. */
  document(id: string): StoredDocument {
    return findDocument(this, id, "A search shows each hit's id.");
  }

  /** The id of each of the `wholes`. */
  ids(): string[] {
    const byKey = new Map(Array.from(this.documents.heads(this.state.documents), ({ key, id }) => [key, id]));
    return this.wholes.firstRows.map((row) => byKey.get(this.corpus.owners[row]) as string);
  }

  /** The model's terms in every row: as the SVD sees them, or as raw counts. */
  modelMatrix(values: "weighted" | "counts"): CsrMatrix<Float32Array> {
    const all = this.corpus.allCounts();
    const weights = this.corpus.weights.subarray(0, this.corpus.modelTerms);
    return values === "counts"
      ? weigh(
          all,
          weights.map(() => 1),
          "count",
        )
      : weigh(all, weights, this.corpus.weighting);
  }

  close(): void {
    this.#scanner?.close();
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
