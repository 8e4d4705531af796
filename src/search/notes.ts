// What a person should be told beside a result, in the same words in the command and in the explorer.
import type { EmptyFilter } from "./filter.js";
import type { SearchResult } from "./search.js";

/** What was searched for, where that is not simply what was typed. */
export function readingNotes({
  corrections = [],
  excluded = [],
  rareTerms = [],
}: Partial<SearchResult>): string[] {
  const swaps = corrections.map(({ word, used }) => `${used} in place of ${word}`);
  return [
    ...(swaps.length > 0 ? [`Searched for ${swaps.join(", and for ")}.`] : []),
    ...(excluded.length > 0 ? [`Left out the documents that hold: ${excluded.join(", ")}`] : []),
    ...(rareTerms.length > 0
      ? [`In the index but not in the model, so found by keyword only: ${rareTerms.join(", ")}`]
      : []),
  ];
}

/** The words that the index lacks, and that nothing was searched for in place of. */
export function uncorrected({ unknownTerms = [], corrections = [] }: Partial<SearchResult>): string[] {
  return unknownTerms.filter((unknown) => !corrections.some(({ word }) => word === unknown));
}

export function filterNote({ condition, field, documents, nearest }: EmptyFilter): string {
  if (documents > 0)
    return `The query has hits, but the filter leaves none: ${condition} holds for ${documents} document${documents === 1 ? "" : "s"}.`;
  return `No document meets ${condition}.${nearest.length > 0 ? ` The nearest values of ${field} are:` : ""}`;
}
