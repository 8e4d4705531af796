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

/** Indices with a cell for each, which holds a count: see terms/cell.ts. */
export interface CountList {
  readonly indices: Uint32Array;
  readonly counts: Uint32Array;
}

export type Code = Pick<CodeParts<Int8Array>, "head" | "tail">;

export type Metadata = Record<string, unknown>;

/** A document without its text. */
export interface DocumentHead {
  /** Names this version of the document's text: a new text gets a new key. */
  readonly key: number;
  readonly id: string;
  readonly title: string;
  /** A JSON object. */
  readonly metadata: string;
  /** How a place in the text is named. Null for a record, which is one passage however long it is. */
  readonly locator: "line" | "page" | null;
}

export interface DocumentBody extends DocumentHead {
  readonly text: string;
  readonly outline: Outline;
}

export interface StoredTopics extends KeptTopics {
  /** This has the assignment of each document, by its key. */
  readonly assignments: Uint16Array;
  readonly classifier: TopicClassifier;
}

/**
 * One version of an index: all that search, topics and export know of it. A row of the matrix is a passage, and a
 * column is a term. Nothing need be read until it is asked for. store/ implements this over SQLite.
 */
export interface IndexReader {
  readonly state: IndexState;
  readonly dimensions: number;
  readonly weighting: Weighting;
  /** The terms numbered below this have a vector. */
  readonly modelTerms: number;

  /** Turns a text into terms, as the documents were. */
  readonly analyser: Analyser;
  findTerm(term: string): number | undefined;
  /** Undefined for a term that no row holds any more. */
  term(id: number): TermEntry | undefined;
  /**
   * Every term, the commonest of the model first, in pieces. Each is a line: the term, and its other forms, parted by tabs.
   * Given a `start`, a reader may leave out the lines in which nothing starts so. Without one, only the words and
   * names are needed, in any order.
   */
  lexicon(start?: string): readonly string[];
  /** The keys of the runs that the fit found to be boilerplate: see boilerplate/runs.ts. */
  readonly boilerplate: ReadonlySet<number>;
  /** Each term's global weight; 0 for a stop word or a marked term. */
  readonly weights: Float32Array;

  /** Undefined if the index uses no word vectors. */
  readonly thesaurus: Thesaurus | undefined;
  /** The same with the vectors themselves, which an exported site lacks. */
  readonly corpusWords?: CorpusWords;
  readonly synonyms: readonly SynonymRule[];
  readonly wordList: WordList | undefined;

  /** The rows that hold a term, ascending. */
  postings(term: number): CountList;
  /** The same as consecutive lists of varints, which the BM25 kernel reads: see linalg/kernels/assembly/postings.ts. */
  packedPostings(term: number): readonly Uint8Array[];

  /** The terms of a row, and of all rows. */
  counts(row: number): CountList;
  allCounts(): CountRows;
  /** Undefined if the row lacks the term. */
  cell(row: number, term: number): number | undefined;
  /** Each row's words, stop words aside. */
  readonly lengths: Uint32Array;
  /** The different words of its title, if it is a document's first. */
  readonly titleLengths: Uint32Array;

  termVector(term: number): Float32Array;
  /** To 16 bits. A caller that holds the row's code may pass it, which saves reading it. */
  rowVector(row: number, code?: Code): Float32Array;
  /**
   * One part of the int8 codes of the rows, in order. Both parts come in chunks of the same rows. Only a reader that has
   * `headsChangedSince` is asked to start at a later row than 0.
   */
  codes(part: "heads" | "tails", firstRow?: number): Iterable<Uint8Array>;

  /** The key of each row's document; 0 for a removed row. A document's rows are consecutive. */
  readonly owners: Uint32Array;
  /** Where a row lies in its document's text. */
  span(row: number): Span;

  /** Given a `row`, a reader may leave blank the text outside it, but for page breaks and the headings that it is under. */
  document(key: number, row?: number): DocumentBody;
  head(key: number): DocumentHead;
  heads(): Iterable<DocumentHead>;
  /**
   * The documents that have changed since the version with this digest, by their keys, with undefined for one that has gone.
   * The whole is undefined if that is not known.
   */
  headsChangedSince?(digest: number): ReadonlyMap<number, DocumentHead | undefined> | undefined;
  /** By its key, when each document that is a file was last changed, in milliseconds since 1970. */
  fileTimes?(): ReadonlyMap<number, number>;
  /** This is undefined if no topics are kept. */
  readonly keptTopics?: StoredTopics;
  /** Files by their path, a file's records as it has them, and then what was added without a file. */
  keysInSourceOrder(): number[];
  findDocument(id: string): DocumentBody | undefined;
  /** The document that a person means by a name: its id, or the path of its file. */
  documentNamed(name: string): DocumentBody | undefined;

  /** The file that is a document, as the user can open it. A record has none. */
  pathOf(document: DocumentBody): string | undefined;

  /** Lets go of the index ahead of a long computation, so that no writer waits. Reading on takes it again. */
  release(): void;
}

export function unknownId(id: string, advice: string): LatentError {
  return new LatentError(
    "UNKNOWN_ID",
    `The index has no document with the id ${JSON.stringify(id)}. ${advice}`,
  );
}

/** A title as lists show it: a file's is without its site's name. */
export function listedTitle({ state }: IndexReader, { title, locator }: DocumentHead): string {
  return locator === null ? title : withoutSuffix(title, state.titleSuffixes);
}

/** A text without the boilerplate that a document would lose. */
export function ownText(reader: IndexReader, text: string): string {
  return reader.state.settings.boilerplate === "keep" ? text : withoutBoilerplate(text, reader.boilerplate);
}

/** The rows of the document that a row belongs to. */
export function rowsAround({ owners }: IndexReader, row: number): number[] {
  let first = row;
  let end = row;
  while (owners[first - 1] === owners[row]) first--;
  while (owners[end] === owners[row]) end++;
  return Array.from({ length: end - first }, (_, i) => first + i);
}
