// Detects the stop words of a corpus's minority language, which would otherwise form a latent dimension and a
// topic of their own. A passage counts as foreign if it has many stop words of another language, and few of
// the corpus's language.
import { appendTo } from "../arrays.js";
import type { WordTerms } from "../terms/dictionary.js";
import { NON_WORD, FRAGMENT, STOP_WORD } from "../terms/term.js";
import { FLAG_BITS, MUTED } from "../terms/token.js";
import { fold } from "../text/folding.js";
import { languagesByStopWord, stopWordsOf } from "../text/stop-words.js";

/** A foreign passage must contain at least this number of distinct stop words of the other language. */
const MIN_DISTINCT_STOP_WORDS = 3;
/**
 * A passage can be foreign only if the stop words of the corpus's language are less than this share of its
 * words, and reach this share when those of the other language are added.
 */
const MIN_STOP_WORD_SHARE = 0.2;
/** The maximum number of passages to check for foreign stop words. They are spread evenly over the corpus. */
const SAMPLE_SIZE = 2000;

/** Returns true if a passage is in the evenly spaced sample that is checked for foreign stop words. */
export function isSampled(row: number, rows: number): boolean {
  return row % Math.ceil(rows / SAMPLE_SIZE) === 0;
}

const stopLists = new Map<string, Set<string>>();

/**
 * Returns the terms of a passage that are stop words of another language. The set is empty unless the passage
 * is in a language other than the corpus's.
 */
export function foreignStopTerms(
  tokens: Uint32Array,
  { starts, terms, spellingOf, roles }: WordTerms,
  language: string,
): Set<number> {
  const words: number[] = [];
  let nativeStopWords = 0;
  for (let at = 0; at < tokens.length; at++) {
    const word = tokens[at] >>> FLAG_BITS;
    const role = tokens[at] & MUTED ? NON_WORD : roles[terms[starts[word]]];
    if (role === STOP_WORD) nativeStopWords++;
    if (role >= FRAGMENT) words.push(word);
  }
  const totalWords = nativeStopWords + words.length;
  if (nativeStopWords >= MIN_STOP_WORD_SHARE * totalWords || language === "none") return new Set();
  const spellings = words.map((word) => spellingOf(word) as string);
  const other = likeliestLanguage(
    spellings,
    Math.max(nativeStopWords + 1, MIN_STOP_WORD_SHARE * totalWords - nativeStopWords),
  );
  if (other === undefined || other === language) return new Set();
  const list = stopLists.get(other) ?? new Set(stopWordsOf(other));
  stopLists.set(other, list);
  return new Set(words.flatMap((word, i) => (list.has(fold(spellings[i])) ? terms[starts[word]] : [])));
}

/**
 * Returns the language whose stop list matches the most of `words`, provided that it has at least
 * `minMatches` matches and `MIN_DISTINCT_STOP_WORDS` distinct ones.
 */
function likeliestLanguage(words: readonly string[], minMatches: number): string | undefined {
  const votes = new Map<string, string[]>();
  for (const word of words)
    for (const language of languagesByStopWord().get(word) ?? []) {
      appendTo(votes, language, word);
    }
  return [...votes]
    .filter(([, voters]) => voters.length >= minMatches && new Set(voters).size >= MIN_DISTINCT_STOP_WORDS)
    .sort(([a, x], [b, y]) => y.length - x.length || (a < b ? -1 : 1))
    .at(0)?.[0];
}
