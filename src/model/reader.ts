import { LatentError } from "../errors.js";
import type { CountRows } from "../terms/counts.js";
import type { TermEntry } from "../terms/term.js";
import type { Weighting } from "../terms/weighting.js";
import type { Analyser } from "../text/analyser.js";
import type { Span } from "../text/passages.js";
import type { IndexState } from "./state.js";

/** Indices with a count for each. */
export interface CountList {
  readonly indices: Uint32Array;
  readonly counts: Uint32Array;
}

export type Metadata = Record<string, unknown>;

/** A document without its text. */
export interface DocumentHead {
  /** Names this version of the document: an update gets a new key. */
  readonly key: number;
  readonly id: string;
  readonly title: string;
  /** A JSON object. */
  readonly metadata: string;
}

export interface DocumentBody extends DocumentHead {
  readonly text: string;
  /** How a place in the text is named. Null for a record, which is one passage however long it is. */
  readonly locator: "line" | "page" | null;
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
  /** Each term's global weight; 0 for a stop word. */
  readonly weights: Float32Array;

  /** The rows that hold a term, ascending. */
  postings(term: number): CountList;
  /** The same as varints, which the BM25 kernel reads: see linalg/kernels/assembly/postings.ts. */
  packedPostings(term: number): Uint8Array;

  /** The terms of a row, and of all rows. */
  counts(row: number): CountList;
  allCounts(): CountRows;
  /** Each row's words, stop words aside. */
  readonly lengths: Uint32Array;

  termVector(term: number): Float32Array;
  rowVector(row: number): Float32Array;
  /** One part of the int8 codes of all rows, in order. Both parts come in chunks of the same rows. */
  codes(part: "heads" | "tails"): Iterable<Uint8Array>;

  /** The key of each row's document; 0 for a removed row. A document's rows are consecutive. */
  readonly owners: Uint32Array;
  /** Where a row lies in its document's text. */
  span(row: number): Span;

  document(key: number): DocumentBody;
  head(key: number): DocumentHead;
  heads(): Iterable<DocumentHead>;
  findDocument(id: string): DocumentBody | undefined;
  /** The document that a person means by a name: its id, or the path of its file. */
  documentNamed(name: string): DocumentBody | undefined;

  /** Lets go of the index ahead of a long computation, so that no writer waits. Reading on takes it again. */
  release(): void;
}

/** The entries of the first `count` terms, which are the commonest. */
export function leadingTerms(reader: IndexReader, count: number = Infinity): (TermEntry | undefined)[] {
  return Array.from({ length: Math.min(count, reader.state.termIds) }, (_, id) => reader.term(id));
}

export function unknownId(id: string, advice: string): LatentError {
  return new LatentError(
    "UNKNOWN_ID",
    `The index has no document with the id ${JSON.stringify(id)}. ${advice}`,
  );
}
