import type { Convergence } from "../linalg/svd/options.js";
import type { Analysis } from "../text/analyser.js";
import type { ClassifierShape, KeptTopics } from "./kept-topics.js";
import type { Settings } from "./settings.js";

/** A summary of the index's latest SVD fit. */
export interface Model {
  /** The number of passages that the model was fitted on. */
  readonly rows: number;
  /** The number of terms in the model. They have the term numbers from 0 to `terms` − 1. */
  readonly terms: number;
  /** The number of eligible terms that were left out of the model only because of the `maxTerms` setting. */
  readonly cappedTerms: number;
  readonly singularValues: readonly number[];
  /** The squared Frobenius norm of the weighted matrix, ‖A‖²_F. */
  readonly squaredNorm: number;
  /** The SVD solver's convergence record. Null before the first fit. */
  readonly convergence: Convergence | null;
  /** The number of stored blocks that the postings are spread over, by term number modulo this number. */
  readonly buckets: number;
  /** True if the model was fitted on another corpus. `rows` and `squaredNorm` then describe that corpus. */
  readonly isBorrowed?: true;
}

/** A summary of the word vectors and synonyms that an index uses in addition to its corpus. */
export interface Knowledge {
  /**
   * The choice of word vectors: the package's, the user's own, or none. "english" takes effect only if the
   * corpus is in English.
   */
  readonly wordVectors: "english" | "own" | "none";
  readonly synonyms: number;
  /** A counter that increases whenever the word vectors or synonyms change, so that an open index notices. */
  readonly revision: number;
}

/** The settings and totals that describe one version of an index. They are stored as a single JSON value. */
export interface IndexState {
  readonly knowledge: Knowledge;
  readonly settings: Settings;
  readonly analysis: Analysis;
  /** The site names that end many titles, such as " — Django documentation", longest first. */
  readonly titleSuffixes: readonly string[];
  readonly model: Model;
  readonly keptTopics?: KeptTopics;
  /** The size and thresholds of the stored topic classifier. A refit renumbers the terms, and so discards it. */
  readonly topicClassifier?: ClassifierShape;
  readonly documents: number;
  /** The internal number (`DocumentHead.key`) that the next new or changed document will get. */
  readonly nextKey: number;
  /**
   * A running checksum of the changes to the documents, so that each version of the index has a distinct
   * state.
   */
  readonly digest: number;
  /** The number of rows in the count matrix, including those of removed passages. */
  readonly rows: number;
  /** The number of passages that have not been removed. */
  readonly liveRows: number;
  /** The number of passages added or removed since the fit. */
  readonly changedRows: number;
  /**
   * The weight of the frequent words that the model lacks, in the text added since the fit. A passage made
   * only of such words adds 1. Too high a total makes a refit due: see sync/staleness.ts.
   */
  readonly missedRows: number;
  /** The number of newest passages that have not yet been merged into the stored postings. */
  readonly pendingRows: number;
  /** An upper bound on the number of count matrix entries in the passages not yet merged into the postings. */
  readonly pendingEntries: number;
  /** The number of stored chunks that long postings lists have been split into. */
  readonly chunks: number;
  /** The number of term numbers assigned, including those of terms that have since been removed. */
  readonly termIds: number;
  /** The number of stems and stop words that remain in the vocabulary. */
  readonly liveTerms: number;
  /** The number of entries in the count matrix, for terms of every kind. */
  readonly entries: number;
  /** The number of entries in the count matrix whose term is a stop word or a stem, from the body field. */
  readonly wordEntries: number;
  /** The number of entries in the count matrix whose term is a stem with no prefix (see text/marks.ts). */
  readonly stemEntries: number;
  /** The sum of the passages' lengths in words, excluding stop words and boilerplate. */
  readonly words: number;
}

/** The part of an index's state that is computed by a refit or by folding in. */
export type MatrixState = Omit<IndexState, "documents" | "nextKey" | "digest" | "knowledge" | "keptTopics">;

/** Returns which word vectors a search of the index uses. The English vectors apply only to an English corpus. */
export function wordVectorsOf({
  knowledge: { wordVectors },
  analysis,
}: IndexState): Knowledge["wordVectors"] {
  return wordVectors === "english" && analysis.language !== "en" ? "none" : wordVectors;
}
