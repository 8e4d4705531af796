import { invalidOption } from "../../errors.js";
import { isStopTerm } from "../../text/marks.js";
import type { Snapshot } from "../snapshot.js";
import { isKnown } from "./clauses.js";
import { Speller, type Suggestion } from "./spelling.js";

/** The words of a text that had no say in its place in the latent space. */
export interface Unplaced {
  /** Those that the index lacks. */
  readonly unknownTerms: string[];
  /** Those that it has, but that are too rare for the model, or are numbers and the like. */
  readonly rareTerms: string[];
}

export interface Stems extends Unplaced {
  /** The count of each term that the index has. */
  readonly counts: Map<number, number>;
  readonly suggestions: () => Suggestion[];
}

export function checkQuery(text: string): string {
  if (typeof text === "string") return text;
  throw invalidOption("A query must be a string.");
}

/** The terms of a text, counted as a document's are. By default, stop words count only if it has nothing else. */
export function stemsOf({ reader }: Snapshot, text: string, { withStopWords = false } = {}): Stems {
  const tokens = reader.analyser.tokens(checkQuery(text));
  const onlyStopWords = tokens.every(({ term }) => isStopTerm(term));
  const counts = new Map<number, number>();
  const unknown = new Set<string>();
  const rare = new Set<string>();
  for (const { term, word } of tokens) {
    if (isStopTerm(term) && !onlyStopWords && !withStopWords) continue;
    const id = reader.findTerm(term);
    if (id !== undefined) counts.set(id, (counts.get(id) ?? 0) + 1);
    if (id === undefined || id >= reader.modelTerms)
      (id !== undefined || isKnown(reader, term) ? rare : unknown).add(word);
  }
  const unknownTerms = [...unknown];
  return {
    counts,
    unknownTerms,
    rareTerms: [...rare],
    suggestions: () => new Speller(reader).suggest(unknownTerms),
  };
}
