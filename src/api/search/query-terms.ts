import { LatentError } from "../../errors.js";
import { nearSpellings } from "../../query/spelling.js";
import { isStopTerm, type Token } from "../../text/analyser.js";
import type { Snapshot } from "../snapshot.js";

/** When a query has hits anyway, only this many of the commonest terms are searched for near spellings. */
const COMMON_TERMS = 8192;
const MOST_CORRECTED = 8;

export interface QueryTerms {
  readonly tokens: readonly Token[];
  /** The count of each term that the index has. */
  readonly counts: Map<number, number>;
  /** The words that it lacks. */
  readonly unknown: string[];
  /** The words that it has, but outside the model. */
  readonly unplaced: string[];
  readonly onlyStopWords: boolean;
}

/** The terms of a text. Stop words count only if it has nothing else. */
export function analyseQuery({ analyser, store, corpus }: Snapshot, text: string): QueryTerms {
  if (typeof text !== "string") throw new LatentError("INVALID_OPTION", "A query must be a string.");
  const tokens = analyser.tokens(text);
  const onlyStopWords = tokens.every(({ term }) => isStopTerm(term));
  const [counts, unknown, unplaced] = [new Map<number, number>(), new Set<string>(), new Set<string>()];
  for (const { term, word } of tokens) {
    if (isStopTerm(term) && !onlyStopWords) continue;
    const id = store.terms.find(term);
    if (id === undefined) unknown.add(word);
    else counts.set(id, (counts.get(id) ?? 0) + 1);
    if (id !== undefined && id >= corpus.modelTerms) unplaced.add(word);
  }
  return { tokens, counts, unknown: [...unknown], unplaced: [...unplaced], onlyStopWords };
}

export interface Suggestion {
  readonly word: string;
  /** Words of the corpus with a near spelling, best first. */
  readonly alternatives: string[];
}

export function suggest({ store }: Snapshot, unknown: readonly string[], thorough: boolean): Suggestion[] {
  if (unknown.length === 0) return [];
  const entries = store.terms.leading(thorough ? undefined : COMMON_TERMS);
  return unknown
    .slice(0, MOST_CORRECTED)
    .map((word) => ({ word, alternatives: nearSpellings(word, entries) }))
    .filter(({ alternatives }) => alternatives.length > 0);
}
