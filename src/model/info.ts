import { elbow } from "../linalg/elbow.js";
import type { Convergence } from "../linalg/svd/options.js";
import type { KeptTopic } from "./kept-topics.js";
import { REFIT_SHARE, type Settings } from "./settings.js";
import { type IndexState, type Knowledge, wordVectorsOf } from "./state.js";

/** The size, model and settings of an index. */
export interface IndexInfo {
  /** The number of documents in the index. */
  readonly documents: number;
  /** The number of passages. A long file is split into several, and each is a row of the document–term matrix. */
  readonly passages: number;
  /** The number of terms in the latent model. */
  readonly terms: number;
  /** The number of distinct stems and stop words in the documents, including those left out of the model. */
  readonly vocabulary: number;
  /** The number of distinct stems and stop words in each passage, summed over all passages. */
  readonly entries: number;
  /** The number of latent dimensions, k. It is 0 if there is no model. */
  readonly dimensions: number;
  /** The k singular values of the weighted matrix, largest first. */
  readonly singularValues: number[];
  /** For each dimension, its share of the weighted matrix's squared Frobenius norm: σ² / ‖A‖²_F, from 0 to 1. */
  readonly energy: number[];
  /**
   * The number of dimensions before the elbow of the scree plot of singular values, or 0 if there is no
   * model.
   */
  readonly elbow: number;
  /**
   * The code of the language used for stemming and stop words, such as "en", whether chosen or detected. It
   * is "none" if language processing is turned off.
   */
  readonly language: string;
  /** The settings that the index was built with, which stay in force until an option changes them. */
  readonly settings: Settings;
  /**
   * The word vectors that search uses to find related words: "english" for those that ship with the package,
   * "own" for the user's, or "none".
   */
  readonly wordVectors: Knowledge["wordVectors"];
  /** The number of synonym rules that the user has supplied. */
  readonly synonyms: number;
  /** The SVD solver's record of the latest fit, with its method and worst residual. Null before the first fit. */
  readonly convergence: Convergence | null;
  /** How much the corpus has changed since the model was fitted. */
  readonly staleness: {
    /** The number of passages added or removed since the fit. */
    readonly passages: number;
    /** The passages added or removed, as a share of those that the model was fitted on. */
    readonly share: number;
    /** The `share` above which the model is refitted automatically: 0.1, or Infinity for a `borrowed` model. */
    readonly refitAt: number;
  };
  /**
   * Present if the model was fitted on another corpus. The singular values then describe that corpus, and the
   * model never becomes stale.
   */
  readonly borrowed?: {
    /** The number of passages in the corpus that the model was fitted on. */
    readonly passages: number;
  };
  /** The topics that are stored in the index. Absent if none are. */
  readonly keptTopics?: KeptTopic[];
  /**
   * The paths that the documents were read from, relative to the index's folder. "-" stands for standard
   * input and the library's `add`.
   */
  readonly sources: string[];
  /** The version of the index's file format. */
  readonly formatVersion: number;
}

export function info(state: IndexState): Omit<IndexInfo, "sources" | "formatVersion"> {
  const { singularValues, squaredNorm, convergence, terms, rows, isBorrowed } = state.model;
  return {
    documents: state.documents,
    passages: state.liveRows,
    terms,
    vocabulary: state.liveTerms,
    entries: state.wordEntries,
    dimensions: singularValues.length,
    singularValues: [...singularValues],
    energy: singularValues.map((sigma) => (sigma * sigma) / squaredNorm),
    elbow: singularValues.length > 0 ? elbow(singularValues) : 0,
    language: state.analysis.language,
    settings: structuredClone(state.settings),
    wordVectors: wordVectorsOf(state),
    synonyms: state.knowledge.synonyms,
    convergence: structuredClone(convergence),
    staleness: isBorrowed
      ? { passages: 0, share: 0, refitAt: Infinity }
      : { passages: state.changedRows, share: state.changedRows / Math.max(1, rows), refitAt: REFIT_SHARE },
    ...(state.keptTopics && { keptTopics: structuredClone([...state.keptTopics.topics]) }),
    ...(isBorrowed && { borrowed: { passages: rows } }),
  };
}

/** The result of an integrity check that passed. A failed check throws instead. */
export interface CheckReport {
  /** Always true, since a failed check throws. */
  readonly ok: true;
  /** The number of documents in the index. */
  readonly documents: number;
  /** The number of passages in the index. */
  readonly passages: number;
}
