import { withoutBoilerplate } from "../boilerplate/runs.js";
import { LatentError } from "../errors.js";
import type { CountRows } from "../terms/counts.js";
import type { TermEntry } from "../terms/term.js";
import type { Weighting } from "../terms/weighting.js";
import type { Analyser } from "../text/analyser.js";
import type { Outline } from "../text/outline.js";
import type { Span } from "../text/passages.js";
import { withoutSuffix } from "../text/titles.js";
import type { CorpusWords } from "../thesaurus/corpus-words.js";
import type { SynonymRule } from "../thesaurus/synonyms.js";
import type { Thesaurus, WordList } from "../thesaurus/thesaurus.js";
import type { KeptTopics, TopicClassifier } from "./kept-topics.js";
import type { CodeParts } from "./resolutions.js";
import type { IndexState } from "./state.js";

/**
 * A sparse row or column of the count matrix: term or passage numbers in `indices`, and the count cell for
 * each in `counts` (see terms/cell.ts).
 */
export interface CountList {
  readonly indices: Uint32Array;
  readonly counts: Uint32Array;
}

/** A passage's int8 quantised vector: its leading dimensions in `head`, and the others in `tail`. */
export type Code = Pick<CodeParts<Int8Array>, "head" | "tail">;

/** A document's metadata: an object that maps field names to JSON values. */
export type Metadata = Record<string, unknown>;

/** A document's identity, title and metadata, without its text. */
export interface DocumentHead {
  /** The document's internal number. It identifies one version of the text, so a changed text gets a new key. */
  readonly key: number;
  /** The user's name for the document, such as a file's path or a record's id. */
  readonly id: string;
  readonly title: string;
  /** The document's metadata, as the JSON text of an object. */
  readonly metadata: string;
  /**
   * Whether positions in the document are reported by line or by page. Null for a record (such as a row of a
   * table), which is always a single passage, however long.
   */
  readonly locator: "line" | "page" | null;
}

/** A document with its text and headings. */
export interface DocumentBody extends DocumentHead {
  readonly text: string;
  readonly outline: Outline;
}

/** The topics stored in an index, with each document's assignment and the classifier for new documents. */
export interface StoredTopics extends KeptTopics {
  /** Each document's topic id, indexed by document key. The id is 0 for none, and may have the `POOR_FIT` bit. */
  readonly assignments: Uint16Array;
  readonly classifier: TopicClassifier;
}

/**
 * Read access to one version of an index, for search, topics and export. A row of the matrix is a passage,
 * and a column is a term. Implementations may load data lazily; store/ has the one for SQLite.
 */
export interface IndexReader {
  readonly state: IndexState;
  readonly dimensions: number;
  readonly weighting: Weighting;
  /** The number of terms in the model. Only terms with a lower number than this have a latent vector. */
  readonly modelTerms: number;

  /** The analyser that the documents were indexed with, which must also be used for queries. */
  readonly analyser: Analyser;
  /** Returns a term's number, or undefined if the index does not have the term. */
  findTerm(term: string): number | undefined;
  /** Returns the entry for a term number, or undefined if the term has been removed from the vocabulary. */
  term(id: number): TermEntry | undefined;
  /**
   * Returns the vocabulary as chunks of text, with one `lexiconLine` for each term and the model's commonest
   * terms first. Given `start`, a reader may omit the lines in which nothing starts with it. Without `start`,
   * a reader may list only the words and compound names (such as `os.path`), in any order.
   */
  lexicon(start?: string): readonly string[];
  /** The hashes of the repeated text that the fit found to be boilerplate: see boilerplate/runs.ts. */
  readonly boilerplate: ReadonlySet<number>;
  /** Each term's global weight. It is 0 for a stop word or any other prefixed term (see text/marks.ts). */
  readonly weights: Float32Array;

  /** The source of related words and word rarities. Undefined if the index uses no word vectors. */
  readonly thesaurus: Thesaurus | undefined;
  /** The same thesaurus, typed to expose its word vectors. An exported static site does not have it. */
  readonly corpusWords?: CorpusWords;
  readonly synonyms: readonly SynonymRule[];
  /** A spelling check for the index's language. Undefined if Latent has no word list for the language. */
  readonly wordList: WordList | undefined;

  /** Returns a term's postings: the passages that contain it, in ascending order, with their count cells. */
  postings(term: number): CountList;
  /**
   * Returns a term's postings still encoded, as consecutive lists of varints that the BM25 kernel reads: see
   * linalg/kernels/assembly/postings.ts.
   */
  packedPostings(term: number): readonly Uint8Array[];

  /** Returns the terms of one passage, each with its frequency and flags. */
  counts(row: number): CountList;
  allCounts(): CountRows;
  /** Returns a term's frequency and flags in a passage (see terms/cell.ts), or undefined if it is not there. */
  cell(row: number, term: number): number | undefined;
  /** The number of words in each passage, excluding stop words and boilerplate. */
  readonly lengths: Uint32Array;
  /** The number of distinct stems in the title, for a document's first passage. It is 0 for the others. */
  readonly titleLengths: Uint32Array;

  /** Returns a model term's row of V. */
  termVector(term: number): Float32Array;
  /**
   * Returns a passage's latent vector, to about 16 bits of precision. A caller that already has the passage's
   * int8 quantised vector can pass it as `code`, to save reading it again.
   */
  rowVector(row: number, code?: Code): Float32Array;
  /**
   * Returns the leading ("heads") or remaining ("tails") dimensions of the passages' int8 quantised vectors,
   * in order: see `CodeParts`. Both are divided into chunks at the same passages. A caller passes a
   * `firstRow` above 0 only to a reader that implements `headsChangedSince`.
   */
  codes(part: "heads" | "tails", firstRow?: number): Iterable<Uint8Array>;

  /** The key of each passage's document, or 0 for a removed passage. A document's passages are consecutive. */
  readonly owners: Uint32Array;
  /** Returns the start and end offsets of a passage in its document's text. */
  span(row: number): Span;

  /**
   * Returns a document with its text. If `row` is given, a reader may blank out the text outside that
   * passage, except for page breaks and the headings above the passage.
   */
  document(key: number, row?: number): DocumentBody;
  head(key: number): DocumentHead;
  heads(): Iterable<DocumentHead>;
  /**
   * Returns the documents that have changed since the index had this `IndexState.digest`, by key. A removed
   * document maps to undefined. Returns undefined if the changes are not known.
   */
  headsChangedSince?(digest: number): ReadonlyMap<number, DocumentHead | undefined> | undefined;
  /** Returns the modification time of each document that is a file, by key, in milliseconds since 1970. */
  fileTimes?(): ReadonlyMap<number, number>;
  readonly keptTopics?: StoredTopics;
  /**
   * Returns all document keys in source order: files sorted by path, each file's records in their own order,
   * and then the documents that were added without a file.
   */
  keysInSourceOrder(): number[];
  findDocument(id: string): DocumentBody | undefined;
  /** Finds a document from a name that a user has typed, which may be its id or the path of its file. */
  documentNamed(name: string): DocumentBody | undefined;

  /** Returns a path by which the user can open the document's file. Returns undefined for a record. */
  pathOf(document: DocumentBody): string | undefined;

  /** Ends the read transaction before a long computation, so writers need not wait. The next read starts one. */
  release(): void;
}

export function unknownId(id: string, advice: string): LatentError {
  return new LatentError(
    "UNKNOWN_ID",
    `The index has no document with the id ${JSON.stringify(id)}. ${advice}`,
  );
}

/** Returns the title to show in lists of results. A file's title has any site name removed from its end. */
export function listedTitle({ state }: IndexReader, { title, locator }: DocumentHead): string {
  return locator === null ? title : withoutSuffix(title, state.titleSuffixes);
}

/** Removes from a text the boilerplate that indexing would remove, unless the index keeps boilerplate. */
export function stripBoilerplate(reader: IndexReader, text: string): string {
  return reader.state.settings.boilerplate === "keep" ? text : withoutBoilerplate(text, reader.boilerplate);
}

/** Returns the row numbers of all the passages in the same document as passage `row`. */
export function rowsOfSameDocument({ owners }: IndexReader, row: number): number[] {
  let first = row;
  let end = row;
  while (owners[first - 1] === owners[row]) first--;
  while (owners[end] === owners[row]) end++;
  return Array.from({ length: end - first }, (_, i) => first + i);
}
