import { DEFAULT_SEED, DEFAULT_TOLERANCE } from "../linalg/svd/options.js";
import { optionNames } from "../options.js";
import type { Weighting } from "../terms/weighting.js";
import type { SearchFields } from "../text/marks.js";

export const MAX_DIMENSIONS = 1024;
/** The upper limit of `defaultDimensions`. */
export const MAX_DEFAULT_DIMENSIONS = 256;

/** A refit is due once the passages added or removed exceed this share of those that the model was fitted on. */
export const REFIT_SHARE = 0.1;

export const BOILERPLATE_CHOICES = ["omit", "keep"] as const;

/**
 * The settings that determine how an index is built. They are stored with the index, and stay in force until
 * an option changes them.
 */
export interface Settings {
  /**
   * The number of latent dimensions, at most 1,024. The default, null, uses a third of the number of
   * passages, but at least 2 and at most 256.
   */
  readonly dimensions: number | null;
  /** How term counts are weighted before the SVD: "log-entropy" (the default), "tfidf" or "count". */
  readonly weighting: Weighting;
  /**
   * The language for stemming and stop words: a code such as "en", "auto" to detect it (the default), or
   * "none" for no stemming and no built-in stop words.
   */
  readonly language: string;
  /**
   * Extra stop words, in addition to the language's own. They are left out of the model, but keyword search
   * still finds them. The default is none.
   */
  readonly stopWords: readonly string[];
  /** Words to remove from the language's stop list, so that the model can use them. The default is none. */
  readonly keepWords: readonly string[];
  /**
   * Up to eight metadata fields to search in addition to the text, each with a weight above 0 and at most
   * 100, such as `{ author: 2 }`. A word in the text has weight 1. The default is none.
   */
  readonly searchFields: SearchFields;
  /** The minimum number of passages that must contain a term for it to be in the model. The default is 2. */
  readonly minFrequency: number;
  /** The maximum number of terms in the model. The commonest are kept. The default is 200,000. */
  readonly maxTerms: number;
  /**
   * Whether to "omit" (the default) or "keep" boilerplate in the model. Boilerplate means URLs, e-mail
   * addresses, copyright notices and text that repeats across documents. Keyword search finds it either way.
   */
  readonly boilerplate: (typeof BOILERPLATE_CHOICES)[number];
  /**
   * The SVD solver's tolerance: the largest residual allowed for each singular triplet, relative to its
   * singular value. It must be between 0 and 1, and the default is 1e-3.
   */
  readonly tolerance: number;
  /** The seed for the SVD solver's random starting vectors, a whole number from 0. The default is 1. */
  readonly seed: number;
}

export const DEFAULT_SETTINGS: Settings = {
  dimensions: null,
  weighting: "log-entropy",
  language: "auto",
  stopWords: [],
  keepWords: [],
  searchFields: {},
  minFrequency: 2,
  maxTerms: 200_000,
  boilerplate: "omit",
  tolerance: DEFAULT_TOLERANCE,
  seed: DEFAULT_SEED,
};

export const SETTING_OPTIONS = optionNames(...(Object.keys(DEFAULT_SETTINGS) as (keyof Settings)[]));

/**
 * Returns the default number of dimensions for a corpus of `rows` passages. A small corpus gets few, because
 * LSA at full rank finds no synonyms.
 */
export function defaultDimensions(rows: number): number {
  return Math.min(MAX_DEFAULT_DIMENSIONS, Math.max(2, Math.round(rows / 3)));
}
