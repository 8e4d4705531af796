// The notes that are shown beside a search result, worded here once for the CLI and the web explorer.
import type { Correction } from "./query/query.js";

/** The fields of a search result that say how its query was interpreted. */
export interface QueryInterpretation {
  readonly corrections?: readonly Correction[];
  readonly excluded?: readonly string[];
  readonly conditions?: readonly string[];
  readonly unknownTerms?: readonly string[];
  readonly rareTerms?: readonly string[];
}

/** Returns sentences that tell the user how the search differed from the typed text, such as by a correction. */
export function interpretationNotes({
  corrections = [],
  excluded = [],
  conditions = [],
  rareTerms = [],
}: QueryInterpretation): string[] {
  const swaps = corrections.map(({ word, used }) => `${used} in place of ${word}`);
  return [
    ...(swaps.length > 0 ? [`Searched for ${swaps.join(", and for ")}.`] : []),
    ...(excluded.length > 0 ? [`Left out the documents that hold: ${excluded.join(", ")}`] : []),
    ...(conditions.length > 0 ? [`Kept the documents that meet: ${conditions.join(", and ")}`] : []),
    ...(rareTerms.length > 0
      ? [`In the index but not in the model, so found by keyword only: ${rareTerms.join(", ")}`]
      : []),
  ];
}

export const NO_STRONG_HIT = "No document answers this well.";

/** Returns true if there is at least one hit and all the hits are weak. */
export function hasOnlyWeakHits(hits: readonly { readonly weak?: boolean }[]): boolean {
  return hits.length > 0 && hits.every(({ weak }) => weak);
}

/** Returns the query's words that the index lacks and that were not corrected. */
export function uncorrected({ unknownTerms = [], corrections = [] }: QueryInterpretation): string[] {
  return unknownTerms.filter((unknown) => !corrections.some(({ word }) => word === unknown));
}
