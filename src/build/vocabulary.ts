// Chooses the terms of the model, numbers all terms and weighs them, from statistics that merge associatively.
import type { Settings } from "../model/settings.js";
import type { Space } from "../model/space.js";
import type { Counts } from "../terms/counts.js";
import type { Terms, WordTerms } from "../terms/dictionary.js";
import { countSpelling, NO_SPELLINGS, SCRAP, type TermEntry, WORD } from "../terms/term.js";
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
import { foreignTerms, isSampled } from "./foreign-words.js";

/** Terms with their spellings, and the role and the `SUMS` figures of each. */
export interface TermStatistics {
  readonly entries: Terms;
  readonly roles: Uint8Array;
  readonly sums: Float64Array;
}

/** Statistics that can pass to another thread. */
export interface ListedStatistics extends TermStatistics {
  readonly entries: TermEntry[];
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
  return { entries: words.entries, roles: words.roles, sums };
}

/** The statistics of the parts' rows together. */
export function mergeStatistics(parts: readonly ListedStatistics[]): ListedStatistics {
  const numbers = new Map<string, number>();
  const entries: TermEntry[] = [];
  const roles: number[] = [];
  const sums = new Float64Array(parts.reduce((length, part) => length + part.sums.length, 0));
  for (const part of parts) {
    part.entries.forEach(({ term, spellings }, id) => {
      const own = part.sums.subarray(SUMS * id, SUMS * (id + 1));
      const number =
        numbers.get(term) ?? entries.push({ term, documentFrequency: 0, spellings: NO_SPELLINGS }) - 1;
      numbers.set(term, number);
      roles[number] = part.roles[id];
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
  return { entries, roles: new Uint8Array(roles), sums: sums.slice(0, SUMS * entries.length) };
}

/** The statistics of some of the terms, in this order. By default, of all. */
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
  /** The model's terms, and the others that some row holds. Both run from the commonest down, and then by first use. */
  readonly chosen: number[];
  readonly others: number[];
  /** Terms that only `maxTerms` kept out of the model. */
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

/** The terms of an index by their numbers. The model's come first. */
export interface Vocabulary {
  readonly entries: Terms;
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
  const { chosen, others, cappedTerms } = selectTerms(statistics, settings);
  const borrowedTerms = space?.terms ?? [];
  const borrowed = new Map(borrowedTerms.map(({ term }, number) => [term, number]));
  // For each number, the term of the statistics that has it. A borrowed term that no row holds has −1.
  const ids = borrowedTerms.map(() => -1);
  for (const id of chosen.concat(others))
    ids[(space && borrowed.get(statistics.entries.at(id)?.term ?? "")) ?? ids.length] = id;
  const { sums } = statistics;
  const own = globalWeights(sums, rows, settings.weighting);
  const numbers = new Uint32Array(own.length);
  const roles = new Uint8Array(ids.length).fill(WORD);
  const weights = new Float32Array(ids.length);
  ids.forEach((id, number) => {
    if (id < 0) return;
    numbers[id] = number;
    roles[number] = statistics.roles[id];
    if (roles[number] >= SCRAP && sums[SUMS * id + FOREIGN_VOTES] <= 0) weights[number] = own[id];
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

/** The share of the words of some text, stop words aside, that are of a model's terms. */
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
