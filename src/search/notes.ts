// What a person should be told beside a result, in the same words in the command and in the explorer.
import type { Correction } from "./query/query.js";

/** The parts of a result that say how its query was read. */
export interface Remarks {
  readonly corrections?: readonly Correction[];
  readonly excluded?: readonly string[];
  readonly conditions?: readonly string[];
  readonly unknownTerms?: readonly string[];
  readonly rareTerms?: readonly string[];
}

/** What was searched for, where that is not simply what was typed. */
export function readingNotes({
  corrections = [],
  excluded = [],
  conditions = [],
  rareTerms = [],
}: Remarks): string[] {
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

/** Whether there are hits, and all of them are weak. */
export function hasOnlyWeakHits(hits: readonly { readonly weak?: boolean }[]): boolean {
  return hits.length > 0 && hits.every(({ weak }) => weak);
}

/** The words that the index lacks, and that nothing was searched for in place of. */
export function uncorrected({ unknownTerms = [], corrections = [] }: Remarks): string[] {
  return unknownTerms.filter((unknown) => !corrections.some(({ word }) => word === unknown));
}
