// In a corpus of two languages, the function words of the smaller one would make a dimension and a topic of their own.
// A passage is taken to be in another language if it is rich in that language's function words, and poor in the corpus's.
import { COUNT } from "../terms/cell.js";
import { type Counts, STOP_WORD, WORD } from "../terms/counts.js";
import { type TermEntry, wordOf } from "../terms/term.js";
import { fold } from "../text/folding.js";
import { languagesByStopWord, listOf } from "../text/stop-words.js";

/** Such a passage holds this many different ones, and function words are this share of its words. */
const LEAST_DIFFERENT = 3;
const LEAST_SHARE = 0.2;
/** The passages that are looked at, spread evenly over the corpus. */
const SAMPLE = 2000;

export function sampleStep(rows: number): number {
  return Math.ceil(rows / SAMPLE);
}

/** The terms that are function words of another language, and stand mostly in passages of that language. */
export function foreignFunctionWords(
  { rows, rowStarts, columnIndices, values }: Counts,
  entries: readonly TermEntry[],
  roles: Uint8Array,
  language: string,
): Set<number> {
  const holders = new Uint32Array(entries.length);
  const abroad = new Map<number, number>();
  const lists = new Map<string, Set<string>>();
  for (let row = 0; row < rows && language !== "none"; row += sampleStep(rows)) {
    const [from, to] = [rowStarts[row], rowStarts[row + 1]];
    let [own, all] = [0, 0];
    for (let at = from; at < to; at++) {
      const role = roles[columnIndices[at]];
      holders[columnIndices[at]]++;
      if (role === STOP_WORD) own += values[at] & COUNT;
      if (role === STOP_WORD || role === WORD) all += values[at] & COUNT;
    }
    if (own >= LEAST_SHARE * all) continue;
    const words = Array.from(columnIndices.subarray(from, to), (term, i) => ({
      term,
      count: values[from + i] & COUNT,
    }))
      .filter(({ term }) => roles[term] === WORD)
      .map((cell) => ({ ...cell, word: wordOf(entries[cell.term]) }));
    const other = likeliestLanguage(words, Math.max(own + 1, LEAST_SHARE * all - own));
    if (other === undefined || other === language) continue;
    const list = lists.get(other) ?? new Set(listOf(other));
    lists.set(other, list);
    for (const { term, word } of words)
      if (list.has(fold(word))) abroad.set(term, (abroad.get(term) ?? 0) + 1);
  }
  return new Set([...abroad].flatMap(([term, count]) => (2 * count > holders[term] ? term : [])));
}

/** The language that most of these words are function words of, if they come to the `least` count. */
function likeliestLanguage(
  words: readonly { word: string; count: number }[],
  least: number,
): string | undefined {
  const votes = new Map<string, { different: number; count: number }>();
  for (const { word, count } of words) {
    for (const language of languagesByStopWord().get(word) ?? []) {
      const earlier = votes.get(language) ?? { different: 0, count: 0 };
      votes.set(language, { different: earlier.different + 1, count: earlier.count + count });
    }
  }
  return [...votes]
    .filter(([, { different, count }]) => different >= LEAST_DIFFERENT && count >= least)
    .sort(([a, x], [b, y]) => y.count - x.count || (a < b ? -1 : 1))
    .at(0)?.[0];
}
