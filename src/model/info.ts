import { elbow } from "../linalg/elbow.js";
import type { Convergence } from "../linalg/svd/options.js";
import type { KeptTopic } from "./kept-topics.js";
import { REFIT_SHARE, type Settings } from "./settings.js";
import { type IndexState, type Knowledge, wordVectorsOf } from "./state.js";

export interface IndexInfo {
  readonly documents: number;
  readonly passages: number;
  /** The terms of the model, and those of all words. */
  readonly terms: number;
  readonly vocabulary: number;
  /** Non-zero counts of words. */
  readonly entries: number;
  readonly dimensions: number;
  readonly singularValues: number[];
  /** Each σ² / ‖A‖²_F. */
  readonly energy: number[];
  /** The dimensions up to the bend of the scree curve. */
  readonly elbow: number;
  readonly language: string;
  readonly settings: Settings;
  /** The word vectors that search uses: the package's, the user's own or none. Then the number of rules for synonyms. */
  readonly wordVectors: Knowledge["wordVectors"];
  readonly synonyms: number;
  /** Null before the first fit. */
  readonly convergence: Convergence | null;
  /** Passages added or removed since the fit, as a count and a share of those fitted; and the share that refits. */
  readonly staleness: { readonly passages: number; readonly share: number; readonly refitAt: number };
  /** Set if the model was fitted to another corpus, of so many passages. The spectrum is that one's, and nothing goes stale. */
  readonly borrowed?: { readonly passages: number };
  /** This is set while the index keeps topics. */
  readonly keptTopics?: KeptTopic[];
  /** Relative to the index's folder. "-" stands for standard input and the library's `add`. */
  readonly sources: string[];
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

export interface CheckReport {
  readonly ok: true;
  readonly documents: number;
  readonly passages: number;
}
