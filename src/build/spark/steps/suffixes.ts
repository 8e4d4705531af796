// What most titles of a file end with: see indexing/site-suffixes.ts.
import { LEAST_SHARE, LEAST_TITLES, longestFirst } from "../../../boilerplate/title-suffixes.js";
import { possibleSuffixes } from "../../../text/titles.js";
import type { Dataset } from "../dataset.js";
import type { Incoming } from "./records.js";

/** What has its share of a file has it in one of that file's batches too. */
function* candidatesIn(batches: Iterable<Incoming[]>): Generator<[file: string, suffix: string]> {
  for (const batch of batches) {
    const bearers = new Map<string, number>();
    for (const { title } of batch)
      for (const suffix of possibleSuffixes(title)) bearers.set(suffix, (bearers.get(suffix) ?? 0) + 1);
    for (const [suffix, count] of bearers)
      if (count >= LEAST_SHARE * batch.length) yield [batch[0].file, suffix];
  }
}

interface Evidence {
  readonly suffix: string;
  /** The records of its file, those that bear it, and a few of their titles. */
  readonly records: number;
  readonly bearers: number;
  readonly titles: readonly string[];
}

function* evidenceIn(
  batches: Iterable<Incoming[]>,
  candidates: ReadonlyMap<string, ReadonlySet<string>>,
): Generator<[key: string, Evidence]> {
  for (const batch of batches) {
    for (const suffix of candidates.get(batch[0].file) ?? []) {
      const titles = batch
        .map(({ title }) => title)
        .filter((title) => possibleSuffixes(title).includes(suffix));
      const some = [...new Set(titles)].slice(0, LEAST_TITLES);
      yield [
        `${batch[0].file}\n${suffix}`,
        { suffix, records: batch.length, bearers: titles.length, titles: some },
      ];
    }
  }
}

export const SUFFIX_TASKS = [candidatesIn, evidenceIn];

export async function titleSuffixes(records: Dataset<Incoming[]>): Promise<string[]> {
  const candidates = new Map<string, Set<string>>();
  for (const [file, suffix] of await records.map(candidatesIn, undefined).collect())
    candidates.set(file, (candidates.get(file) ?? new Set<string>()).add(suffix));
  if (candidates.size === 0) return [];
  const sums = new Map<string, Evidence>();
  for (const [key, more] of await records.map(evidenceIn, candidates).collect()) {
    const { records = 0, bearers = 0, titles = [] } = sums.get(key) ?? {};
    const some = [...new Set([...titles, ...more.titles])].slice(0, LEAST_TITLES);
    sums.set(key, {
      ...more,
      records: records + more.records,
      bearers: bearers + more.bearers,
      titles: some,
    });
  }
  const shared = [...sums.values()].filter(
    ({ records, bearers, titles }) => titles.length === LEAST_TITLES && bearers >= LEAST_SHARE * records,
  );
  return longestFirst(shared.map(({ suffix }) => suffix));
}
