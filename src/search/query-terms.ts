import { invalidOption } from "../errors.js";
import { leadingTerms } from "../model/reader.js";
import type { TermEntry } from "../terms/term.js";
import { isStopTerm, type Token } from "../text/analyser.js";
import { fold } from "../text/folding.js";
import type { Snapshot } from "./snapshot.js";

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
export function analyseQuery({ reader }: Snapshot, text: string): QueryTerms {
  if (typeof text !== "string") throw invalidOption("A query must be a string.");
  const tokens = reader.analyser.tokens(text);
  const onlyStopWords = tokens.every(({ term }) => isStopTerm(term));
  const [counts, unknown, unplaced] = [new Map<number, number>(), new Set<string>(), new Set<string>()];
  for (const { term, word } of tokens) {
    if (isStopTerm(term) && !onlyStopWords) continue;
    const id = reader.findTerm(term);
    if (id === undefined) unknown.add(word);
    else counts.set(id, (counts.get(id) ?? 0) + 1);
    if (id !== undefined && id >= reader.modelTerms) unplaced.add(word);
  }
  return { tokens, counts, unknown: [...unknown], unplaced: [...unplaced], onlyStopWords };
}

export interface Suggestion {
  readonly word: string;
  /** Words of the corpus with a near spelling, best first. */
  readonly alternatives: string[];
}

export function suggest({ reader }: Snapshot, unknown: readonly string[], thorough: boolean): Suggestion[] {
  if (unknown.length === 0) return [];
  const entries = leadingTerms(reader, thorough ? undefined : COMMON_TERMS);
  return unknown
    .slice(0, MOST_CORRECTED)
    .map((word) => ({ word, alternatives: nearSpellings(word, entries) }))
    .filter(({ alternatives }) => alternatives.length > 0);
}

const SUGGESTIONS = 3;

/** Insertions, deletions, changes and swaps of neighbours between two words, or limit + 1 if there are more. */
function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let older: number[] = [];
  let old = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const current = [i];
    let least = i;
    for (let j = 1; j <= b.length; j++) {
      let cost = Math.min(old[j] + 1, current[j - 1] + 1, old[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1])
        cost = Math.min(cost, older[j - 2] + 1);
      least = Math.min(least, (current[j] = cost));
    }
    if (least > limit) return limit + 1;
    [older, old] = [old, current];
  }
  return Math.min(old[b.length], limit + 1);
}

/** One bit for each kind of letter in a word. An edit changes at most two of them. */
function letters(word: string): number {
  let bits = 0;
  for (let i = 0; i < word.length; i++) bits |= 1 << word.charCodeAt(i);
  return bits;
}

function bitCount(bits: number): number {
  let count = 0;
  for (; bits !== 0; bits &= bits - 1) count++;
  return count;
}

/** The corpus's words that are nearest in spelling, the commonest first. */
function nearSpellings(word: string, entries: readonly (TermEntry | undefined)[]): string[] {
  const typed = fold(word);
  const [limit, mask] = [typed.length < 3 ? 0 : typed.length < 6 ? 1 : 2, letters(typed)];
  const found: { word: string; distance: number; count: number }[] = [];
  for (const entry of entries) {
    for (const [other, count] of entry?.spellings ?? []) {
      if (Math.abs(other.length - typed.length) > limit) continue;
      const folded = fold(other);
      if (bitCount(mask & ~letters(folded)) > limit || bitCount(~mask & letters(folded)) > limit) continue;
      const distance = editDistance(typed, folded, limit);
      if (distance <= limit) found.push({ word: other, distance, count });
    }
  }
  found.sort((a, b) => a.distance - b.distance || b.count - a.count || (a.word < b.word ? -1 : 1));
  return found.slice(0, SUGGESTIONS).map((near) => near.word);
}
