import type { Weighting } from "../terms/weighting.js";
import type { CountRows } from "../terms/word-counter.js";

/** Indices with a count for each. */
export interface CountList {
  readonly indices: Uint32Array;
  readonly counts: Uint32Array;
}

/** What ranking needs to know of an index. A row is a passage; all of it is read only when asked for. */
export interface Corpus {
  readonly dimensions: number;
  readonly weighting: Weighting;
  /** The terms numbered below this have a vector. */
  readonly modelTerms: number;
  /** Each term's global weight; 0 for a stop word. */
  readonly weights: Float32Array;
  /** Each row's document; 0 for a removed row. A document's rows are consecutive. */
  readonly owners: Uint32Array;
  /** Each row's words, stop words aside. */
  readonly lengths: Uint32Array;
  readonly liveRows: number;
  readonly meanLength: number;
  /** The rows that hold a term, ascending. */
  postings(term: number): CountList;
  /** The same as varints: see src/linalg/kernels/assembly/postings.ts. */
  packedPostings(term: number): Uint8Array;
  /** The terms of a row. */
  counts(row: number): CountList;
  /** The terms of all rows. */
  allCounts(): CountRows;
  termVector(term: number): Float32Array;
  rowVector(row: number): Float32Array;
  /** One part of the codes of all rows, in order. Both parts come in chunks of the same rows. */
  codes(part: "heads" | "tails"): Generator<Uint8Array>;
}

/** A row or a document, with its score. */
export interface Scored {
  readonly index: number;
  readonly score: number;
}

/** A score at or below this is the solver's error around zero. */
export const NO_SCORE = 1e-4;

/** Best first; equals in the order of the index. */
export function byScore(a: Scored, b: Scored): number {
  return b.score - a.score || a.index - b.index;
}
