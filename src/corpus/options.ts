// The options of any list of results.
import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import { checkOptions, optionNames, wholeNumber } from "../options.js";
import type { Where } from "./filter.js";

export const DEFAULT_LIMIT = 10;

export interface NeighbourOptions {
  /** Default 10. */
  readonly limit?: number;
  /** Leaves out lower scores. */
  readonly minScore?: number;
}

export interface NarrowOptions extends NeighbourOptions {
  /** Only the documents that meet these conditions are considered. */
  readonly where?: Where;
}

/** Scores are float32 at heart. Rounding them lets a copy score exactly 1. */
export const rounded = (score: number): number => Math.round(score * 1e6) / 1e6;

/** `others` are the further options that the caller takes. */
export function neighbourLimits(options: NeighbourOptions, others: object = {}): Required<NeighbourOptions> {
  const { limit = DEFAULT_LIMIT, minScore = 0 } = checkOptions(options, {
    ...optionNames("limit", "minScore"),
    ...others,
  });
  if (!Number.isFinite(minScore))
    throw invalidOption(`${mention("minScore")} must be a number, not ${minScore}.`);
  return { limit: wholeNumber("limit", limit), minScore };
}
