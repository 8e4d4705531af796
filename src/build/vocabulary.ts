// Chooses the model's terms, numbers all terms and computes their global weights. It uses only statistics
// that merge associatively, so the result does not depend on how the corpus was partitioned.
import type { Settings } from "../model/settings.js";
import type { Space } from "../model/space.js";
import type { Counts } from "../terms/counts.js";
import type { Terms, WordTerms } from "../terms/dictionary.js";
import { countSpelling, NO_SPELLINGS, FRAGMENT, type TermEntry, WORD } from "../terms/term.js";
import {
  FIRST_USE,
  FOREIGN_VOTES,
  FREQUENCY,
  globalWeights,
  OWN_FREQUENCY,
  SUMS,
  termSums,
} from "../terms/weighting.js";
import type { OrderedRows } from "./count.js";
import { foreignStopTerms, isSampled } from "./foreign-words.js";

/**
 * Statistics for a set of terms: each term's spellings, its role (such as word or stop word), and `SUMS`
 * consecutive numbers in `sums`, such as its document frequency.
 */
export interface TermStatistics {
  readonly entries: Terms;
  readonly roles: Uint8Array;
  readonly sums: Float64Array;
}

/** Term statistics whose entries are a plain array, so that they can be sent to another thread. */
export interface ListedStatistics extends TermStatistics {
  readonly entries: TermEntry[];
}

/**
 * The position of a range of passages in the corpus, with the corpus's total number of passages and its
 * language.
 */
export interface CorpusPosition {
  readonly firstRow: number;
  readonly rows: number;
  readonly language: string;
}

/**
 * Computes the statistics of each term in a count matrix. To detect foreign stop words, each sampled passage
 * that contains a term votes +1 if the term is a foreign stop word there, and −1 otherwise.
 */
export function summarise(
  counts: Counts,
  order: OrderedRows,
  words: WordTerms,
  { firstRow, rows, language }: CorpusPosition,
): TermStatistics {
  const { rowStarts, columnIndices } = counts;
  // Number the entries from firstRow × 2²⁰. Rows average fewer than 2²⁰ entries, so a later partition's
  // entries get higher numbers, and first occurrences can be compared across partitions.
  const sums = termSums(counts, firstRow * 2 ** 20);
  for (let row = 0; row < counts.rows; row++) {
    if (!isSampled(firstRow + row, rows)) continue;
    for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++)
      sums[SUMS * columnIndices[at] + FOREIGN_VOTES]--;
    for (const term of foreignStopTerms(order.tokensOf(row), words, language))
      sums[SUMS * term + FOREIGN_VOTES] += 2;
  }
  return { entries: words.entries, roles: words.roles, sums };
}

/** Merges the term statistics of disjoint sets of passages, matching terms by their text. */
export function mergeStatistics(parts: readonly ListedStatistics[]): ListedStatistics {
  const numbers = new Map<string, number>();
  const entries: TermEntry[] = [];
  const roles: number[] = [];
  const sums = new Float64Array(parts.reduce((length, part) => length + part.sums.length, 0));
  for (const part of parts) {
    part.entries.forEach(({ term, spellings }, id) => {
      const partSums = part.sums.subarray(SUMS * id, SUMS * (id + 1));
      let number = numbers.get(term);
      if (number === undefined) {
        number = entries.length;
        entries.push({ term, documentFrequency: 0, spellings: NO_SPELLINGS });
        numbers.set(term, number);
      }
      roles[number] = part.roles[id];
      const place = SUMS * number;
      const firstUse = Math.min(
        partSums[FIRST_USE],
        sums[place + FREQUENCY] > 0 ? sums[place + FIRST_USE] : Infinity,
      );
      partSums.forEach((value, k) => (sums[place + k] += value));
      sums[place + FIRST_USE] = firstUse;
      for (const [word, count] of spellings) countSpelling(entries[number], word, count);
    });
  }
  return { entries, roles: new Uint8Array(roles), sums: sums.slice(0, SUMS * entries.length) };
}

/** Returns the statistics of the terms in `ids`, in that order. By default, returns those of all terms. */
export function pickTerms(
  { entries, roles, sums }: TermStatistics,
  ids: readonly number[] = [...roles.keys()],
): ListedStatistics {
  return {
    entries: ids.map((id) => entries.at(id) as TermEntry),
    roles: Uint8Array.from(ids, (id) => roles[id]),
    sums: new Float64Array(SUMS * ids.length).map(
      (_, at) => sums[SUMS * ids[Math.floor(at / SUMS)] + (at % SUMS)],
    ),
  };
}

export type TermRule = Pick<Settings, "minFrequency" | "maxTerms">;

export interface Selection {
  /** The terms chosen for the model, sorted by descending document frequency and then by first occurrence. */
  readonly chosen: number[];
  /** The terms that occur in some passage but are not in the model, in the same sort order as `chosen`. */
  readonly others: number[];
  /** The number of terms that qualified for the model, but were excluded by `maxTerms`. */
  readonly cappedTerms: number;
}

export function selectTerms(
  { roles, sums }: TermStatistics,
  { minFrequency, maxTerms }: TermRule,
): Selection {
  const eligible: number[] = [];
  const others: number[] = [];
  roles.forEach((role, id) => {
    const isCommon = sums[SUMS * id + OWN_FREQUENCY] >= minFrequency;
    if (role === WORD && isCommon && sums[SUMS * id + FOREIGN_VOTES] <= 0) eligible.push(id);
    else if (sums[SUMS * id + FREQUENCY] > 0) others.push(id);
  });
  const byFrequency = (a: number, b: number): number =>
    sums[SUMS * b + FREQUENCY] - sums[SUMS * a + FREQUENCY] ||
    sums[SUMS * a + FIRST_USE] - sums[SUMS * b + FIRST_USE];
  const capped = eligible.sort(byFrequency).splice(maxTerms);
  return { chosen: eligible, others: others.concat(capped).sort(byFrequency), cappedTerms: capped.length };
}

/** The terms of an index, ordered by term number. The model's terms come first. */
export interface Vocabulary {
  readonly entries: Terms;
  readonly roles: Uint8Array;
  /** The global weight of each term. It is 0 for a term with no meaning of its own, such as a stop word. */
  readonly weights: Float32Array;
  readonly modelTerms: number;
  readonly cappedTerms: number;
  /** Maps a term's index in the `TermStatistics` to its term number in the vocabulary. */
  readonly numbers: Uint32Array;
}

/**
 * Builds the vocabulary of a corpus with `rows` passages. `space`, if given, is a borrowed model (one fitted
 * on another corpus), which supplies the model's terms and their weights.
 */
export function vocabularyOf(
  statistics: TermStatistics,
  rows: number,
  settings: TermRule & Pick<Settings, "weighting">,
  space?: Pick<Space, "terms" | "weights">,
): Vocabulary {
  const { chosen, others, cappedTerms } = selectTerms(statistics, settings);
  const borrowedTerms = space?.terms ?? [];
  const borrowed = new Map(borrowedTerms.map(({ term }, number) => [term, number]));
  // Maps each term number to the term's index in `statistics`, or to −1 for a borrowed term that is in no
  // passage.
  const ids = borrowedTerms.map(() => -1);
  for (const id of chosen.concat(others)) {
    const borrowedNumber = space && borrowed.get(statistics.entries.at(id)?.term ?? "");
    ids[borrowedNumber ?? ids.length] = id;
  }
  const { sums } = statistics;
  const corpusWeights = globalWeights(sums, rows, settings.weighting);
  const numbers = new Uint32Array(corpusWeights.length);
  const roles = new Uint8Array(ids.length).fill(WORD);
  const weights = new Float32Array(ids.length);
  ids.forEach((id, number) => {
    if (id < 0) return;
    numbers[id] = number;
    roles[number] = statistics.roles[id];
    if (roles[number] >= FRAGMENT && sums[SUMS * id + FOREIGN_VOTES] <= 0)
      weights[number] = corpusWeights[id];
  });
  weights.set(space?.weights ?? []);
  const entryAt = (number: number): TermEntry => {
    const id = ids[number];
    if (id < 0) return { ...borrowedTerms[number], documentFrequency: 0, spellings: NO_SPELLINGS };
    const entry = statistics.entries.at(id) as TermEntry;
    entry.documentFrequency = sums[SUMS * id + FREQUENCY] | 0;
    return number < borrowedTerms.length ? { ...entry, ...borrowedTerms[number] } : entry;
  };
  return {
    entries: { length: ids.length, at: entryAt },
    roles,
    weights,
    modelTerms: space?.terms.length ?? chosen.length,
    cappedTerms,
    numbers,
  };
}

/**
 * Returns the share of word occurrences, excluding stop words, whose term is in the model. Returns undefined
 * if there are no words to count.
 */
export function coverageOf(
  { entries, roles }: Pick<TermStatistics, "entries" | "roles">,
  isInModel: (entry: TermEntry) => boolean,
): number | undefined {
  let known = 0;
  let all = 0;
  roles.forEach((role, id) => {
    const entry = role === WORD ? entries.at(id) : undefined;
    const uses = entry?.spellings.reduce((sum, [, count]) => sum + count, 0) ?? 0;
    all += uses;
    if (entry && isInModel(entry)) known += uses;
  });
  return all > 0 ? known / all : undefined;
}
