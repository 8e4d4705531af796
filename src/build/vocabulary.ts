// Chooses the terms of the model, numbers all terms and weighs them, from statistics that merge associatively.
import type { Settings } from "../model/settings.js";
import type { Space } from "../model/space.js";
import { type Counts, rolesOf } from "../terms/counts.js";
import type { WordTerms } from "../terms/dictionary.js";
import { carriesMeaning, countSpelling, NO_SPELLINGS, type TermEntry } from "../terms/term.js";
import {
  FIRST_USE,
  FOREIGN_VOTES,
  FREQUENCY,
  globalWeights,
  OWN_FREQUENCY,
  SUMS,
  termSums,
} from "../terms/weighting.js";
import { isStem } from "../text/marks.js";
import type { OrderedRows } from "./count.js";
import { foreignTerms, isSampled } from "./foreign-words.js";

/** Terms with their spellings, and the `SUMS` figures of each. */
export interface TermStatistics {
  readonly entries: TermEntry[];
  readonly sums: Float64Array;
}

/** Where some rows stand in the corpus, and its language. */
export interface Setting {
  readonly firstRow: number;
  readonly rows: number;
  readonly language: string;
}

/** Each sampled passage that has a term votes for it if it is a foreign function word there, and else against it. */
export function summarise(
  counts: Counts,
  order: OrderedRows,
  words: WordTerms,
  { firstRow, rows, language }: Setting,
): TermStatistics {
  const { rowStarts, columnIndices } = counts;
  // Rows have fewer than 2²⁰ entries on average, so the entries of later partitions get higher numbers.
  const sums = termSums(counts, firstRow * 2 ** 20);
  for (let row = 0; row < counts.rows; row++) {
    if (!isSampled(firstRow + row, rows)) continue;
    for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++)
      sums[SUMS * columnIndices[at] + FOREIGN_VOTES]--;
    for (const term of foreignTerms(order.tokensOf(row), words, language))
      sums[SUMS * term + FOREIGN_VOTES] += 2;
  }
  return { entries: words.entries, sums };
}

/** The statistics of the parts' rows together. Terms that no row holds are dropped. */
export function mergeStatistics(parts: readonly TermStatistics[]): TermStatistics {
  const numbers = new Map<string, number>();
  const entries: TermEntry[] = [];
  const sums = new Float64Array(parts.reduce((length, part) => length + part.sums.length, 0));
  for (const part of parts) {
    part.entries.forEach(({ term, spellings }, id) => {
      const own = part.sums.subarray(SUMS * id, SUMS * (id + 1));
      if (own[FREQUENCY] === 0) return;
      const number = numbers.get(term) ?? entries.push({ term, frequency: 0, spellings: NO_SPELLINGS }) - 1;
      numbers.set(term, number);
      const place = SUMS * number;
      const firstUse = Math.min(
        own[FIRST_USE],
        sums[place + FREQUENCY] > 0 ? sums[place + FIRST_USE] : Infinity,
      );
      own.forEach((value, k) => (sums[place + k] += value));
      sums[place + FIRST_USE] = firstUse;
      for (const [word, count] of spellings) countSpelling(entries[number], word, count);
    });
  }
  return { entries, sums: sums.slice(0, SUMS * entries.length) };
}

/** The statistics of some of the terms, in this order. */
export function pickTerms({ entries, sums }: TermStatistics, ids: readonly number[]): TermStatistics {
  const picked = new Float64Array(SUMS * ids.length);
  for (let i = 0; i < ids.length; i++)
    for (let k = 0; k < SUMS; k++) picked[SUMS * i + k] = sums[SUMS * ids[i] + k];
  return { entries: ids.map((id) => entries[id]), sums: picked };
}

export type TermRule = Pick<Settings, "minFrequency" | "maxTerms" | "language">;

export interface Selection {
  /** The model's terms, and the others that some row holds. Both run from the commonest down, and then by first use. */
  readonly chosen: number[];
  readonly others: number[];
  /** Terms that only `maxTerms` kept out of the model. */
  readonly cappedTerms: number;
}

export function selectTerms(
  { entries, sums }: TermStatistics,
  { minFrequency, maxTerms, language }: TermRule,
): Selection {
  const used = [...entries.keys()].filter((id) => sums[SUMS * id + FREQUENCY] > 0);
  used.sort(
    (a, b) =>
      sums[SUMS * b + FREQUENCY] - sums[SUMS * a + FREQUENCY] ||
      sums[SUMS * a + FIRST_USE] - sums[SUMS * b + FIRST_USE],
  );
  const chosen: number[] = [];
  const others: number[] = [];
  let eligible = 0;
  for (const id of used) {
    const isWanted =
      sums[SUMS * id + OWN_FREQUENCY] >= minFrequency &&
      sums[SUMS * id + FOREIGN_VOTES] <= 0 &&
      carriesMeaning(entries[id].term, language);
    (isWanted && ++eligible <= maxTerms ? chosen : others).push(id);
  }
  return { chosen, others, cappedTerms: eligible - chosen.length };
}

/** The terms of an index by their numbers. The model's come first. */
export interface Vocabulary {
  readonly entries: TermEntry[];
  readonly roles: Uint8Array;
  /** The global weight of every term. It is 0 for one that means nothing by itself. */
  readonly weights: Float32Array;
  readonly modelTerms: number;
  readonly cappedTerms: number;
  /** The number of each term of the statistics. */
  readonly numbers: Uint32Array;
}

/** The vocabulary of a corpus of so many rows. A borrowed `space` settles the model's terms and their weights. */
export function vocabularyOf(
  statistics: TermStatistics,
  rows: number,
  settings: TermRule & Pick<Settings, "weighting">,
  space?: Pick<Space, "terms" | "weights">,
): Vocabulary {
  const { sums } = statistics;
  const { chosen, others, cappedTerms } = selectTerms(statistics, settings);
  const entries =
    space?.terms.map((term): TermEntry => ({ ...term, frequency: 0, spellings: NO_SPELLINGS })) ?? [];
  const borrowed = new Map(entries.map(({ term }, place) => [term, place]));
  const own = globalWeights(sums, rows, settings.weighting);
  const weights = new Float32Array(entries.length + own.length);
  const numbers = new Uint32Array(own.length);
  for (const id of chosen.concat(others)) {
    const entry = statistics.entries[id];
    const number = (numbers[id] = (space && borrowed.get(entry.term)) ?? entries.length);
    entry.frequency = sums[SUMS * id + FREQUENCY];
    entries[number] = number < entries.length ? { ...entry, lent: entries[number].lent } : entry;
    if (isStem(entry.term) && sums[SUMS * id + FOREIGN_VOTES] <= 0) weights[number] = own[id];
  }
  weights.set(space?.weights ?? []);
  const modelTerms = space?.terms.length ?? chosen.length;
  return {
    entries,
    roles: rolesOf(entries),
    weights: weights.subarray(0, entries.length),
    modelTerms,
    cappedTerms,
    numbers,
  };
}

/** The share of the words of some text, stop words aside, that are of a model's terms. */
export function coverageOf(
  entries: readonly TermEntry[],
  isInModel: (entry: TermEntry) => boolean,
  language: string,
): number | undefined {
  let [known, all] = [0, 0];
  for (const entry of entries.filter(({ term }) => carriesMeaning(term, language))) {
    const uses = entry.spellings.reduce((sum, [, count]) => sum + count, 0);
    all += uses;
    if (isInModel(entry)) known += uses;
  }
  return all > 0 ? known / all : undefined;
}
