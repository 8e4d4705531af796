import type { Convergence } from "../linalg/svd/options.js";
import type { Analysis } from "../text/analyser.js";
import type { ClassifierShape, KeptTopics } from "./kept-topics.js";
import type { Settings } from "./settings.js";

/** The latest fit. */
export interface Model {
  readonly rows: number;
  /** The terms numbered below this are the model's. */
  readonly terms: number;
  readonly cappedTerms: number;
  readonly singularValues: readonly number[];
  /** ‖A‖²_F of the weighted matrix. */
  readonly squaredNorm: number;
  /** Null before the first fit. */
  readonly convergence: Convergence | null;
  /** The blocks that the postings are spread over. */
  readonly buckets: number;
  /** Set if it was fitted to another corpus. `rows` and `squaredNorm` are then that one's. */
  readonly isBorrowed?: true;
}

/** What an index knows of words from outside its corpus. */
export interface Knowledge {
  /** The package's own vectors serve only a corpus in English. */
  readonly wordVectors: "english" | "own" | "none";
  /** The number of the user's rules. */
  readonly synonyms: number;
  /** Rises with each change, so that an open index notices it. */
  readonly revision: number;
}

export interface IndexState {
  readonly knowledge: Knowledge;
  readonly settings: Settings;
  readonly analysis: Analysis;
  /** What whole sites end their titles with, longest first. */
  readonly titleSuffixes: readonly string[];
  readonly model: Model;
  readonly keptTopics?: KeptTopics;
  /** This describes the stored classifier of the kept topics. A fit numbers the terms anew, and so drops it. */
  readonly topicClassifier?: ClassifierShape;
  readonly documents: number;
  readonly nextKey: number;
  /** Differs for other documents, so that the state as a whole names one version. */
  readonly digest: number;
  /** Rows, the removed ones included, and those that are left. */
  readonly rows: number;
  readonly liveRows: number;
  /** Rows added and removed since the fit. */
  readonly changedRows: number;
  /** How many rows' worth of the text added since then the model has no terms for. */
  readonly missedRows: number;
  /** The newest rows, which are not yet in the stored postings, and the most entries that they have. */
  readonly pendingRows: number;
  readonly pendingEntries: number;
  /** The chunks that long lists of postings have been cut into. */
  readonly chunks: number;
  /** Term numbers given out, and the terms of words that are left. */
  readonly termIds: number;
  readonly liveTerms: number;
  /** Non-zero counts: all, those of words, and those without stop words. Then the sum of the rows' lengths. */
  readonly entries: number;
  readonly wordEntries: number;
  readonly stemEntries: number;
  readonly words: number;
}

/** The part of the state that a fit or a fold settles. */
export type MatrixState = Omit<IndexState, "documents" | "nextKey" | "digest" | "knowledge" | "keptTopics">;

/** The word vectors that a search of this index uses. */
export function wordVectorsOf({
  knowledge: { wordVectors },
  analysis,
}: IndexState): Knowledge["wordVectors"] {
  return wordVectors === "english" && analysis.language !== "en" ? "none" : wordVectors;
}
