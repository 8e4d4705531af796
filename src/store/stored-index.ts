import { relative } from "node:path";
import type { IndexInfo } from "../model/info.js";
import type { Code, CountList, DocumentHead, IndexReader, StoredTopics } from "../model/reader.js";
import { decoderFor } from "../model/resolutions.js";
import { type IndexState, wordVectorsOf } from "../model/state.js";
import type { CountRows } from "../terms/counts.js";
import type { TermEntry } from "../terms/term.js";
import type { Weighting } from "../terms/weighting.js";
import type { Analyser } from "../text/analyser.js";
import { analyserFor } from "../text/natural.js";
import type { Span } from "../text/passages.js";
import { CorpusWords } from "../thesaurus/corpus-words.js";
import { englishVectors, isEnglishWord } from "../thesaurus/english.js";
import type { SynonymRule } from "../thesaurus/synonyms.js";
import type { WordList } from "../thesaurus/thesaurus.js";
import { decodeWordVectors } from "../thesaurus/word-vectors.js";
import { Blocks } from "./blocks.js";
import { checkSchema, formatVersion, type Sql } from "./connection.js";
import { DocumentStore, type StoredDocument } from "./document-store.js";
import { keysChangedSince } from "./journal.js";
import { extentOf, MatrixStore } from "./matrix-store.js";
import { IndexPaths } from "./index-paths.js";
import { BoundedCache } from "./bounded-cache.js";
import { SourceStore, type StoredFile, type StoredSource } from "./source-store.js";
import { assignmentRecords, storedClassifier } from "./topic-store.js";

/** Reads one version of an index from SQLite. */
export class StoredIndex implements IndexReader {
  readonly state: IndexState;
  readonly dimensions: number;
  readonly weighting: Weighting;
  readonly modelTerms: number;
  /** True if the blocks are of an earlier format. Only the write that upgrades them sees such an index. */
  readonly isOutdated: boolean;
  readonly sql: Sql;
  readonly store: MatrixStore;
  readonly documents: DocumentStore;
  // Vectors, rows of counts and texts are cached, because a query reads a few hundred vectors and some counts
  // and texts, most of them more than once.
  readonly #vectors: BoundedCache<Float32Array, Code> = new BoundedCache(
    (row, code?: Code) => this.#readVector(row, code),
    () => 1 / 2048,
  );
  readonly #counts: BoundedCache<CountList> = new BoundedCache(
    (row) => this.store.counts.row(row),
    ({ indices }) => (indices.length + 100) / 2 ** 17,
  );
  readonly #texts: BoundedCache<StoredDocument> = new BoundedCache(
    (key) => this.documents.get(key),
    ({ text }) => (text.length + 1000) / 2 ** 22,
  );
  readonly #decode: ReturnType<typeof decoderFor>;
  /** The whole count matrix, held weakly: one job often needs it several times, but it is too large to keep. */
  #allCounts: WeakRef<CountRows> | undefined;
  #analyser: Analyser | undefined;
  #weights: Float32Array | undefined;
  #owners: Uint32Array | undefined;
  #lengths: Uint32Array | undefined;
  #titleLengths: Uint32Array | undefined;
  #lexicon: string[] | undefined;
  #boilerplate: Set<number> | undefined;
  #places: IndexPaths | undefined;
  #thesaurus: CorpusWords | undefined;
  #synonyms: SynonymRule[] | undefined;
  #keptTopics: StoredTopics | undefined;

  /**
   * A writer passes the `IndexState` and `MatrixStore` that it already has as `known`, to save rereading
   * them.
   */
  constructor(sql: Sql, known?: Pick<StoredIndex, "state"> & Partial<Pick<StoredIndex, "store">>) {
    if (!known) checkSchema(sql);
    const blocks = new Blocks(sql);
    const state = known?.state ?? blocks.getJson<IndexState>("state", 0);
    this.state = state;
    this.dimensions = state.model.singularValues.length;
    this.weighting = state.settings.weighting;
    this.modelTerms = state.model.terms;
    this.isOutdated = !Object.hasOwn(state, "knowledge");
    this.#decode = decoderFor(this.dimensions);
    this.sql = sql;
    this.store = known?.store ?? new MatrixStore(blocks, extentOf(state));
    this.documents = new DocumentStore(sql, state.digest);
  }

  get analyser(): Analyser {
    return (this.#analyser ??= analyserFor(this.state.analysis));
  }

  findTerm(term: string): number | undefined {
    return this.store.terms.find(term);
  }

  term(id: number): TermEntry | undefined {
    return this.store.terms.get(id);
  }

  lexicon(): readonly string[] {
    return (this.#lexicon ??= this.store.terms.lexicon());
  }

  get boilerplate(): ReadonlySet<number> {
    return (this.#boilerplate ??= new Set(
      new Uint32Array(Uint8Array.from(new Blocks(this.sql).get("boilerplate", 0)).buffer),
    ));
  }

  get thesaurus(): CorpusWords | undefined {
    return this.corpusWords;
  }

  get corpusWords(): CorpusWords | undefined {
    const wordVectors = wordVectorsOf(this.state);
    if (wordVectors === "none") return undefined;
    return (this.#thesaurus ??= new CorpusWords(
      wordVectors === "own"
        ? decodeWordVectors(new Blocks(this.sql).get("word-vectors", 0))
        : englishVectors(),
      () => this.lexicon(),
    ));
  }

  get synonyms(): readonly SynonymRule[] {
    return (this.#synonyms ??=
      this.state.knowledge.synonyms > 0 ? new Blocks(this.sql).getJson<SynonymRule[]>("synonyms", 0) : []);
  }

  get wordList(): WordList | undefined {
    return this.analyser.language === "en" ? isEnglishWord : undefined;
  }

  get weights(): Float32Array {
    return (this.#weights ??= this.store.weights.all(Float32Array));
  }

  postings(term: number): CountList {
    return this.store.postings.of(term);
  }

  packedPostings(term: number): Uint8Array[] {
    return this.store.postings.packed(term);
  }

  counts(row: number): CountList {
    return this.#counts.get(row);
  }

  cell(row: number, term: number): number | undefined {
    const { indices, counts } = this.counts(row);
    const at = indices.indexOf(term);
    return at < 0 ? undefined : counts[at];
  }

  allCounts(): CountRows {
    const counts = this.#allCounts?.deref() ?? this.store.counts.from(0, this.state.entries);
    this.#allCounts = new WeakRef(counts);
    return counts;
  }

  get lengths(): Uint32Array {
    return (this.#lengths ??= this.store.lengths.all(Uint32Array));
  }

  get titleLengths(): Uint32Array {
    return (this.#titleLengths ??= this.store.titleLengths.all(Uint32Array));
  }

  termVector(term: number): Float32Array {
    return this.store.termVectors.get(term, Float32Array);
  }

  rowVector(row: number, code?: Code): Float32Array {
    return this.#vectors.get(row, code);
  }

  #readVector(row: number, code: Code | undefined): Float32Array {
    const { heads, tails, rests } = this.store.codes;
    const head = code?.head ?? heads.get(row, Int8Array);
    const tail = code?.tail ?? tails.get(row, Int8Array);
    return this.#decode({ head, tail, rest: rests.get(row, Int8Array) });
  }

  codes(part: "heads" | "tails", firstRow?: number): Iterable<Uint8Array> {
    return this.store.codes[part].chunks(firstRow);
  }

  get owners(): Uint32Array {
    return (this.#owners ??= this.store.owners.all(Uint32Array));
  }

  span(row: number): Span {
    const [start, end] = this.store.spans.get(row, Uint32Array);
    return [start, end];
  }

  document(key: number): StoredDocument {
    return this.#texts.get(key);
  }

  head(key: number): DocumentHead {
    return this.documents.head(key);
  }

  heads(): Iterable<DocumentHead> {
    return this.documents.heads(this.state.documents);
  }

  headsChangedSince(digest: number): Map<number, DocumentHead | undefined> | undefined {
    const keys = digest === this.state.digest ? [] : keysChangedSince(new Blocks(this.sql), digest);
    return keys && new Map(keys.map((key) => [key, this.documents.findHead(key)]));
  }

  fileTimes(): Map<number, number> {
    const stamps = new SourceStore(this.sql).documentStamps();
    // A stored stamp, which identifies a version of a file, starts with "size:mtime".
    return new Map(stamps.map(({ key, stamp }) => [key, Number(stamp.split(":")[1])]));
  }

  get keptTopics(): StoredTopics | undefined {
    const { keptTopics, topicClassifier, nextKey } = this.state;
    const blocks = new Blocks(this.sql);
    return (this.#keptTopics ??= keptTopics &&
      topicClassifier && {
        ...keptTopics,
        assignments: assignmentRecords(blocks, nextKey).all(Uint16Array),
        classifier: storedClassifier(blocks, topicClassifier),
      });
  }

  keysInSourceOrder(): number[] {
    return this.documents.keysInSourceOrder();
  }

  findDocument(id: string): StoredDocument | undefined {
    return this.documents.find(id);
  }

  documentNamed(name: string, sources: SourceStore = new SourceStore(this.sql)): StoredDocument | undefined {
    const { documents } = this;
    const atPath = (path: string): StoredDocument | undefined => {
      const file = sources.findFile(path);
      const document = file?.documents === 1 ? documents.get(documents.keysOfFile(file.key)[0]) : undefined;
      // A path names a document only if that document is the whole file. One record of a file has no
      // `locator`.
      return document?.locator ? document : documents.find(path);
    };
    const found =
      documents.find(name) ?? new IndexPaths(this.sql.path).namesFor(name).map(atPath).find(Boolean);
    if (!found) documents.confirmAbsent(name);
    return found;
  }

  pathOf({ id, file, locator }: StoredDocument): string | undefined {
    if (file === null || locator === null) return undefined;
    // Verifying the checksum of the files table would read all of it. The document's id, which is already
    // verified, is the file's name after any prefix. So a name that the id ends with is trusted as it is.
    const name = this.sql.prepared("SELECT path FROM files WHERE key = ?").pluck().get(file) as
      string | undefined;
    const places = (this.#places ??= new IndexPaths(this.sql.path));
    return relative(
      "",
      places.pathOf(name && id.endsWith(name) ? name : new SourceStore(this.sql).file(file).path),
    );
  }

  release(): void {
    this.sql.release?.();
  }

  /**
   * Returns the file's format version, and the names of the sources that list any file. "-" stands for
   * documents from standard input or the library's `add`.
   */
  origins(): Pick<IndexInfo, "sources" | "formatVersion"> {
    const named = new SourceStore(this.sql).sources().filter(({ files }) => files.length > 0);
    const sources = [
      ...named.map(({ path }) => path),
      ...(this.documents.hasDocumentsWithoutFile() ? ["-"] : []),
    ];
    return { sources, formatVersion: formatVersion(this.sql) };
  }

  listings(): { sources: StoredSource[]; files: StoredFile[] } {
    const store = new SourceStore(this.sql);
    return { sources: store.sources(), files: store.files() };
  }

  /** Returns the absolute path of every indexed file. */
  sourceFiles(): string[] {
    const places = new IndexPaths(this.sql.path);
    return new SourceStore(this.sql).files().map(({ path }) => places.pathOf(path));
  }
}
