// In a corpus of two languages, the function words of the smaller one would make a dimension and a topic of their own.
// A passage is taken to be in another language if it is rich in that language's function words, and poor in the corpus's.
import type { WordTerms } from "../terms/dictionary.js";
import { NOTHING, SCRAP, STOP_WORD } from "../terms/term.js";
import { FLAG_BITS, MUTED } from "../terms/token.js";
import { fold } from "../text/folding.js";
import { languagesByStopWord, listOf } from "../text/stop-words.js";

/** Such a passage holds this many different ones, and function words are this share of its words. */
const LEAST_DIFFERENT = 3;
const LEAST_SHARE = 0.2;
/** The passages that are looked at, spread evenly over the corpus. */
const SAMPLE = 2000;

/** Whether a row is one of those that are looked at. */
export function isSampled(row: number, rows: number): boolean {
  return row % Math.ceil(rows / SAMPLE) === 0;
}

const lists = new Map<string, Set<string>>();

/** The terms that a passage has as function words of another language than the corpus's. */
export function foreignTerms(
  tokens: Uint32Array,
  { starts, terms, spellingOf, roles }: WordTerms,
  language: string,
): Set<number> {
  const words: number[] = [];
  let own = 0;
  for (let at = 0; at < tokens.length; at++) {
    const word = tokens[at] >>> FLAG_BITS;
    const role = tokens[at] & MUTED ? NOTHING : roles[terms[starts[word]]];
    if (role === STOP_WORD) own++;
    if (role >= SCRAP) words.push(word);
  }
  const all = own + words.length;
  if (own >= LEAST_SHARE * all || language === "none") return new Set();
  const spelt = words.map((word) => spellingOf(word) as string);
  const other = likeliestLanguage(spelt, Math.max(own + 1, LEAST_SHARE * all - own));
  if (other === undefined || other === language) return new Set();
  const list = lists.get(other) ?? new Set(listOf(other));
  lists.set(other, list);
  return new Set(words.flatMap((word, i) => (list.has(fold(spelt[i])) ? terms[starts[word]] : [])));
}

/** The language that most of these words are function words of, if they come to the `least` count. */
function likeliestLanguage(words: readonly string[], least: number): string | undefined {
  const votes = new Map<string, string[]>();
  for (const word of words)
    for (const language of languagesByStopWord().get(word) ?? [])
      if (!votes.get(language)?.push(word)) votes.set(language, [word]);
  return [...votes]
    .filter(([, voters]) => voters.length >= least && new Set(voters).size >= LEAST_DIFFERENT)
    .sort(([a, x], [b, y]) => y.length - x.length || (a < b ? -1 : 1))
    .at(0)?.[0];
}
