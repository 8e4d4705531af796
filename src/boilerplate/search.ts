// Leads the search for a corpus's boilerplate, on any executor. The search is a series of reductions in the manner of MapReduce:
// partitions are summarised by key, the summaries are merged, and only the keys that pass a test are kept.
import { mergeMaps, plus } from "../merge.js";
import { hashOf } from "../text/hash.js";
import { countBefore } from "../text/sorted.js";
import {
  frequentSegments,
  mergeTallies,
  type SegmentedRows,
  segmentKeys,
  supportedRuns,
  supportedSuffixes,
  tallyRuns,
} from "./detection.js";
import type { Boilerplate } from "./subtraction.js";
import { mergeBearers, siteSuffixes, type TitleStatistics } from "./title-suffixes.js";

export type SearchedPart = SegmentedRows & { readonly titles: TitleStatistics };

/** `Shared` is what the search knows of the whole corpus so far. */
export interface Reduction<Shared, Summary, Entry> {
  summarise(parts: Iterable<SearchedPart>, shared: Shared): Summary;
  /** A cluster deals each summary out into hands, so that equal keys meet on one machine. */
  deal(summary: Summary, hands: number): Summary[];
  keep(summaries: readonly Summary[], shared: Shared): Entry[];
}

function byKey<Shared, Key extends string | number, Value, Entry>(
  mapOf: (part: SearchedPart, shared: Shared) => Iterable<[Key, Value]>,
  merge: (a: Value, b: Value) => Value,
  keep: (merged: Map<Key, Value>, shared: Shared) => Entry[],
): Reduction<Shared, Map<Key, Value>, Entry> {
  return {
    summarise: (parts, shared) => mergeMaps(parts, (part) => mapOf(part, shared), merge),
    deal(summary, count) {
      const hands = Array.from({ length: count }, () => new Map<Key, Value>());
      for (const [key, value] of summary) hands[hashOf(String(key)) % count].set(key, value);
      return hands;
    },
    keep: (summaries, shared) =>
      keep(summaries.length === 1 ? summaries[0] : mergeMaps(summaries, (map) => map, merge), shared),
  };
}

/** There are too many segments for a map, so their keys are listed, and each hand gets one range of them. */
const segments: Reduction<number, Int32Array, [key: number, uses: number]> = {
  summarise: (parts) => segmentKeys([...parts]),
  deal(keys, count) {
    keys.sort();
    const start = (hand: number): number =>
      countBefore(keys, (key) => key + 2 ** 31 < (2 ** 32 * hand) / count);
    return Array.from({ length: count }, (_, hand) => keys.slice(start(hand), start(hand + 1)));
  },
  keep(lists, passages) {
    const keys =
      lists.length === 1 ? lists[0] : new Int32Array(lists.reduce((sum, { length }) => sum + length, 0));
    if (lists.length > 1) lists.reduce((at, list) => (keys.set(list, at), at + list.length), 0);
    return [...frequentSegments(keys, passages)];
  },
};

export interface CorpusSize {
  readonly passages: number;
  readonly documents: number;
}

export const REDUCTIONS = {
  folders: byKey(
    ({ titles }) => titles.documents,
    plus,
    (documents) => [...documents],
  ),
  sites: byKey(
    ({ titles }) => titles.bearers,
    mergeBearers,
    (bearers, documents: ReadonlyMap<string, number>) =>
      [...bearers.values()].filter((one) => siteSuffixes([one], documents).size > 0),
  ),
  segments,
  runs: byKey(
    (part, { frequent, documents }: CorpusSize & Required<Pick<Boilerplate, "frequent">>) =>
      tallyRuns(part, frequent, documents),
    mergeTallies,
    (tallies, { passages }) => supportedRuns(tallies, passages),
  ),
};

type Name = keyof typeof REDUCTIONS;
type Entries<Own extends Name> = ReturnType<(typeof REDUCTIONS)[Own]["keep"]>;

/** The search asks its executor for each reduction, and is given the entries that have been kept. */
export interface Request {
  readonly name: Name;
  readonly shared: unknown;
}

export function reductionFor({ name }: Request): Reduction<unknown, unknown, unknown> {
  return REDUCTIONS[name];
}

function* reduce<Own extends Name>(
  name: Own,
  shared: Parameters<(typeof REDUCTIONS)[Own]["keep"]>[1],
): Generator<Request, Entries<Own>, unknown[]> {
  return (yield { name, shared }) as Entries<Own>;
}

/** The runs and the suffixes are those that an earlier fit has settled, for documents that are placed in its space. */
export interface Search extends CorpusSize, Partial<Pick<Boilerplate, "runs" | "titleSuffixes">> {
  /** Whether repeated text stays in the model. The names of sites are sought either way. */
  readonly keepsRuns: boolean;
}

/** It is a generator so that one machine can run it at once, and a cluster can run it with waits. */
export function* searchBoilerplate({
  runs: known = new Set(),
  keepsRuns,
  titleSuffixes: settled,
  ...size
}: Search): Generator<Request, Boilerplate, unknown[]> {
  const folders = new Map(settled ? [] : yield* reduce("folders", undefined));
  const suffixes = siteSuffixes(settled ? [] : yield* reduce("sites", folders), folders);
  const titleSuffixes = settled ?? [...suffixes.keys()];
  if (keepsRuns) return { titleSuffixes, runs: new Set() };
  const frequent = new Map(yield* reduce("segments", size.passages));
  const found = yield* reduce("runs", { ...size, frequent });
  const runs = new Set([...known, ...found, ...supportedSuffixes(suffixes, size.passages)]);
  return { titleSuffixes, runs, frequent: known.size > 0 ? undefined : frequent };
}
