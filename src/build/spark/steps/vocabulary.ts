// Chooses the model's terms as `orderTerms` does. A large corpus has far more terms than its model, so they are summed
// by a shuffle, and only the commonest come to the driver.
import type { Settings } from "../../../model/settings.js";
import type { Space } from "../../../model/space.js";
import { rolesOf } from "../../../terms/counts.js";
import { carriesMeaning, countSpelling, type TermEntry, wordOf } from "../../../terms/term.js";
import { globalWeight } from "../../../terms/weighting.js";
import type { Analysis } from "../../../text/analyser.js";
import { hashOf } from "../../../text/hash.js";
import { isStem } from "../../../text/marks.js";
import { foreignFunctionWords, sampleStep } from "../../foreign-words.js";
import { type Dataset, Routed } from "../dataset.js";
import type { Counted } from "./counting.js";
import type { Corpus } from "./order.js";

const TERMS_PER_ITEM = 2 ** 16;

interface Term extends TermEntry {
  holders: number;
  total: number;
  logs: number;
  /** Where the corpus first has it: the partition × 2³² + the entry. */
  firstUse: number;
}

/** Lists of terms travel as JSON, which is read several times as fast as their clones. */
const termsIn = function* (lists: Iterable<string>): Generator<Term> {
  for (const list of lists) yield* JSON.parse(list) as Term[];
};

function* sendTerms(items: Iterable<Counted>, partitions: number, origin: number): Generator<Routed<string>> {
  for (const item of items) {
    if (!("terms" in item)) continue;
    const { terms, frequencies, holders, totals, logs, firstUses } = item;
    const spellings = JSON.parse(item.spellings) as TermEntry["spellings"][];
    const lists = Array.from({ length: partitions }, (): Term[] => []);
    terms.forEach((term, i) => {
      if (!isStem(term)) return;
      const sums = { frequency: frequencies[i], holders: holders[i], total: totals[i], logs: logs[i] };
      lists[hashOf(term) % partitions].push({
        term,
        spellings: spellings[i],
        ...sums,
        firstUse: origin * 2 ** 32 + firstUses[i],
      });
    });
    for (const [to, list] of lists.entries()) yield new Routed(to, JSON.stringify(list));
  }
}

function* sumTerms(lists: Iterable<string>): Generator<string> {
  const sums = new Map<string, Term>();
  // In the corpus's order, so that rounding is the same on every run.
  for (const more of [...termsIn(lists)].sort((a, b) => a.firstUse - b.firstUse)) {
    const sum = sums.get(more.term);
    if (!sum) sums.set(more.term, more);
    else {
      for (const name of ["frequency", "holders", "total", "logs"] as const) sum[name] += more[name];
      for (const [word, count] of more.spellings) countSpelling(sum, word, count);
    }
  }
  const all = Array.from(sums.values(), (sum) => ({ ...sum, spellings: sum.spellings.slice(0, 1) }));
  for (let at = 0; at < all.length; at += TERMS_PER_ITEM)
    yield JSON.stringify(all.slice(at, at + TERMS_PER_ITEM));
}

interface SampledRow {
  readonly terms: string[];
  readonly cells: number[];
}

function* sampleRows(
  items: Iterable<Counted>,
  corpus: Omit<Corpus, "documents">,
  partition: number,
): Generator<SampledRow> {
  let [terms, row]: [string[], number] = [[], corpus.firstRows[partition]];
  for (const item of items) {
    if ("terms" in item) ({ terms } = item);
    else {
      const { rows, rowStarts, columnIndices, values } = item.counts;
      for (let i = 0; i < rows; i++) {
        if (row++ % sampleStep(corpus.rows) > 0) continue;
        const [from, to] = [rowStarts[i], rowStarts[i + 1]];
        yield {
          terms: Array.from(columnIndices.subarray(from, to), (id) => terms[id]),
          cells: [...values.subarray(from, to)],
        };
      }
    }
  }
}

type Rule = Pick<Settings, "minFrequency" | "language">;

function isEligible({ term, holders }: Term, { minFrequency, language }: Rule): boolean {
  return holders >= minFrequency && carriesMeaning(term, language);
}

interface Survey {
  /** How many eligible terms have each frequency. */
  readonly histogram: Map<number, number>;
  readonly sampled: Term[];
}

function* surveyTerms(
  lists: Iterable<string>,
  { sample, ...rule }: Rule & { sample: ReadonlySet<string> },
): Generator<Survey> {
  const [histogram, sampled] = [new Map<number, number>(), [] as Term[]];
  for (const term of termsIn(lists)) {
    if (isEligible(term, rule)) histogram.set(term.frequency, (histogram.get(term.frequency) ?? 0) + 1);
    if (sample.has(term.term)) sampled.push(term);
  }
  yield { histogram, sampled };
}

const byFrequency = (a: Term, b: Term): number => b.frequency - a.frequency || a.firstUse - b.firstUse;

function* commonTerms(
  lists: Iterable<string>,
  { least, most, ...rule }: Rule & { least: number; most: number },
): Generator<string> {
  const common = [...termsIn(lists)].filter((term) => term.frequency >= least && isEligible(term, rule));
  yield JSON.stringify(common.sort(byFrequency).slice(0, most));
}

export const VOCABULARY_TASKS = [sendTerms, sumTerms, sampleRows, surveyTerms, commonTerms];

/** Those of `sampled` that the rows show to be function words of another language. */
function foreignIn(rows: readonly SampledRow[], sampled: readonly Term[], language: string): Term[] {
  const entries: TermEntry[] = [...sampled];
  const ids = new Map(entries.map(({ term }, id) => [term, id]));
  const idOf = (term: string): number =>
    ids.get(term) ??
    (ids.set(term, entries.push({ term, frequency: 0, spellings: [] }) - 1).get(term) as number);
  const rowStarts = new Uint32Array(rows.length + 1);
  rows.forEach(({ cells }, i) => (rowStarts[i + 1] = rowStarts[i] + cells.length));
  const columnIndices = Uint32Array.from(
    rows.flatMap(({ terms }) => terms),
    idOf,
  );
  const values = Uint32Array.from(rows.flatMap(({ cells }) => cells));
  const counts = { rows: rows.length, columns: entries.length, rowStarts, columnIndices, values };
  return Array.from(foreignFunctionWords(counts, entries, rolesOf(entries), language), (id) => sampled[id]);
}

export async function chooseTerms(
  { partitions, firstRows, rows }: Corpus,
  counted: Dataset<Counted>,
  { language }: Analysis,
  { minFrequency, maxTerms, weighting }: Settings,
): Promise<Pick<Space, "terms" | "weights"> & { cappedTerms: number }> {
  const rule = { minFrequency, language };
  const summed = counted.map(sendTerms, partitions).shuffle(partitions).map(sumTerms, undefined).keep("disk");
  const sample = await counted.map(sampleRows, { partitions, firstRows, rows }).collect();
  const surveys = await summed
    .map(surveyTerms, { ...rule, sample: new Set(sample.flatMap(({ terms }) => terms)) })
    .collect();
  const foreign = foreignIn(
    sample,
    surveys.flatMap(({ sampled }) => sampled),
    language,
  );
  const barred = new Set(foreign.filter((term) => isEligible(term, rule)).map(({ term }) => term));

  const most = maxTerms + barred.size;
  let [eligible, least] = [0, 0];
  for (const [frequency, count] of surveys
    .flatMap(({ histogram }) => [...histogram])
    .sort(([a], [b]) => b - a)) {
    if (eligible < most) least = frequency;
    eligible += count;
  }
  const common = [...termsIn(await summed.map(commonTerms, { ...rule, least, most }).collect())];
  const chosen = common
    .filter(({ term }) => !barred.has(term))
    .sort(byFrequency)
    .slice(0, maxTerms);
  return {
    terms: chosen.map((entry) => ({ term: entry.term, lent: [wordOf(entry), entry.frequency] })),
    weights: Float32Array.from(chosen, ({ holders, total, logs }) =>
      globalWeight(weighting, rows, holders, total, logs),
    ),
    cappedTerms: eligible - barred.size - chosen.length,
  };
}
