import { fraction, LatentError, oneOf, wholeNumber } from "../errors.js";
import { DEFAULT_SEED, DEFAULT_TOLERANCE } from "../linalg/svd/truncated.js";
import { WEIGHTINGS } from "../terms/weighting.js";
import { knownLanguages } from "../text/stop-words.js";
import type { Settings } from "./state.js";

export const MAX_DIMENSIONS = 1024;
const USUAL_DIMENSIONS = 256;

/** The share of the fitted passages that may be added or removed before the model is fitted again. */
export const REFIT_SHARE = 0.1;

export const DEFAULT_SETTINGS: Settings = {
  dimensions: null,
  weighting: "log-entropy",
  language: "auto",
  stopWords: [],
  minFrequency: 2,
  maxTerms: 200_000,
  tolerance: DEFAULT_TOLERANCE,
  seed: DEFAULT_SEED,
};

/** At full rank LSA finds no synonyms, so a small corpus gets few dimensions. */
export function defaultDimensions(rows: number): number {
  return Math.min(USUAL_DIMENSIONS, Math.max(2, Math.round(rows / 3)));
}

/** The stored settings with the given ones in their place, checked. */
export function mergeSettings(stored: Settings, given: Partial<Settings>): Settings {
  const pick = <Name extends keyof Settings>(name: Name): Settings[Name] =>
    given[name] === undefined ? stored[name] : given[name];
  const [dimensions, stopWords] = [pick("dimensions"), pick("stopWords")];
  if (!Array.isArray(stopWords) || stopWords.some((word) => typeof word !== "string")) {
    throw new LatentError("INVALID_OPTION", "The stop words must be an array of strings.");
  }
  return {
    dimensions: dimensions === null ? null : wholeNumber("The number of dimensions", dimensions),
    weighting: oneOf("The weighting", pick("weighting"), WEIGHTINGS),
    language: given.language === undefined ? stored.language : languageCode(given.language),
    stopWords: [...new Set<string>(stopWords)].sort(),
    minFrequency: wholeNumber("The least document frequency", pick("minFrequency")),
    maxTerms: wholeNumber("The most terms", pick("maxTerms")),
    tolerance: fraction("The tolerance", pick("tolerance")),
    seed: wholeNumber("The seed", pick("seed"), 0),
  };
}

/** Takes "DE", "pt-BR" and "zh_TW" as people type them. */
function languageCode(language: string): string {
  const code = String(language)
    .toLowerCase()
    .split(/[-_]/)[0]
    .replace(/^n[bn]$/, "no");
  return code === "auto" || code === "none"
    ? code
    : oneOf("The language", code, ["auto", "none", ...knownLanguages()]);
}
