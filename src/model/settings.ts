import { DEFAULT_SEED, DEFAULT_TOLERANCE } from "../linalg/svd/options.js";
import { optionNames } from "../options.js";
import type { Weighting } from "../terms/weighting.js";
import type { SearchFields } from "../text/marks.js";

export const MAX_DIMENSIONS = 1024;
export const USUAL_DIMENSIONS = 256;

/** The share of the fitted passages that may be added or removed before the model is fitted again. */
export const REFIT_SHARE = 0.1;

export const BOILERPLATE_CHOICES = ["omit", "keep"] as const;

/** What the user has chosen. It is stored, and holds until an option changes it. */
export interface Settings {
  /** Null: a third of the passages, up to 256. */
  readonly dimensions: number | null;
  readonly weighting: Weighting;
  /** A language code, "auto" or "none". */
  readonly language: string;
  /** Stop words beside those of the language. */
  readonly stopWords: readonly string[];
  /** Words to take off the stop list. */
  readonly keepWords: readonly string[];
  /** The metadata that is searched beside the text, with the weight of each field. */
  readonly searchFields: SearchFields;
  /** The passages that must hold a term for it to join the model. */
  readonly minFrequency: number;
  /** The most terms in the model: the commonest are kept. */
  readonly maxTerms: number;
  /** Whether text that repeats across documents, addresses and copyright notices shape the model. */
  readonly boilerplate: (typeof BOILERPLATE_CHOICES)[number];
  readonly tolerance: number;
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

/** At full rank LSA finds no synonyms, so a small corpus gets few dimensions. */
export function defaultDimensions(rows: number): number {
  return Math.min(USUAL_DIMENSIONS, Math.max(2, Math.round(rows / 3)));
}
