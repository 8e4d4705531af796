import { invalidOption } from "../../errors.js";
import { isStopTerm } from "../../text/marks.js";
import type { Snapshot } from "../snapshot.js";
import { isKnown } from "./clauses.js";
import { Speller, type Suggestion } from "./spelling.js";

/** The words of a text that did not contribute to its vector in the latent space. */
export interface Unplaced {
  /** The words that the index does not contain. */
  readonly unknownTerms: string[];
  /**
   * The words that the index contains but the latent model leaves out, such as very rare words and bare
   * numbers.
   */
  readonly rareTerms: string[];
}

/** A text as term counts, with the words that the latent model cannot use. */
export interface Stems extends Unplaced {
  /** The number of times that each indexed term occurs in the text, by term id. */
  readonly counts: Map<number, number>;
  /** Computes spelling suggestions for the unknown words. */
  readonly suggestions: () => Suggestion[];
}

export function checkQuery(text: string): string {
  if (typeof text === "string") return text;
  throw invalidOption("A query must be a string.");
}

/**
 * Counts the terms of a text, analysed as a document would be. Stop words are skipped unless `withStopWords`
 * is set or the text has no other words.
 */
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
    if (id === undefined || id >= reader.modelTerms) {
      if (id !== undefined || isKnown(reader, term)) rare.add(word);
      else unknown.add(word);
    }
  }
  const unknownTerms = [...unknown];
  return {
    counts,
    unknownTerms,
    rareTerms: [...rare],
    suggestions: () => new Speller(reader).suggest(unknownTerms),
  };
}
