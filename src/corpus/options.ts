import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import { checkOptions, optionNames, wholeNumber } from "../options.js";
import type { Where } from "./filter.js";

export const DEFAULT_LIMIT = 10;

/** Options that limit a list of scored results, such as similar documents or nearby terms. */
export interface NeighbourOptions {
  /** The maximum number of results in a list. The default is 10. */
  readonly limit?: number;
  /** The minimum score of a result. The default is 0, but 0.9 in `duplicates` and 3.84 in `termsBy`. */
  readonly minScore?: number;
}

/** Options that limit a list of scored results, and filter the documents that it is drawn from. */
export interface NarrowOptions extends NeighbourOptions {
  /** A filter on metadata. Only the documents that pass it are considered. */
  readonly where?: Where;
}

/** Rounds a score to six decimals, so that a duplicate scores exactly 1 despite float32 error. */
export const rounded = (score: number): number => Math.round(score * 1e6) / 1e6;

/**
 * Validates `limit` and `minScore`, and returns them with their defaults. `others` names the further options
 * that the caller accepts.
 */
export function neighbourLimits(options: NeighbourOptions, others: object = {}): Required<NeighbourOptions> {
  const { limit = DEFAULT_LIMIT, minScore = 0 } = checkOptions(options, {
    ...optionNames("limit", "minScore"),
    ...others,
  });
  if (!Number.isFinite(minScore))
    throw invalidOption(`${mention("minScore")} must be a number, not ${minScore}.`);
  return { limit: wholeNumber("limit", limit), minScore };
}
