// Coordinates boilerplate detection, on threads or on Spark. Detection is a series of MapReduce-style
// reductions: each partition is summarised by key, the summaries are merged, and only the keys that pass a
// test are kept.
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
import { mergeSuffixGroups, siteSuffixes, type TitleStatistics } from "./title-suffixes.js";

/** The input to boilerplate detection from one partition: its hashed sentences and lines, and title counts. */
export type SearchedPart = SegmentedRows & { readonly titles: TitleStatistics };

/** One MapReduce step of boilerplate detection. `Shared` is the corpus-wide data that every task receives. */
export interface Reduction<Shared, Summary, Entry> {
  /** The map step: summarises some partitions by key. */
  summarise(parts: Iterable<SearchedPart>, shared: Shared): Summary;
  /** The shuffle step on a cluster: splits a summary into `shards` parts, with equal keys in the same part. */
  shard(summary: Summary, shards: number): Summary[];
  /** The reduce step: merges summaries, and returns the entries that pass the reduction's test. */
  keep(summaries: readonly Summary[], shared: Shared): Entry[];
}

function byKey<Shared, Key extends string | number, Value, Entry>(
  mapOf: (part: SearchedPart, shared: Shared) => Iterable<[Key, Value]>,
  merge: (a: Value, b: Value) => Value,
  keep: (merged: Map<Key, Value>, shared: Shared) => Entry[],
): Reduction<Shared, Map<Key, Value>, Entry> {
  return {
    summarise: (parts, shared) => mergeMaps(parts, (part) => mapOf(part, shared), merge),
    shard(summary, count) {
      const shards = Array.from({ length: count }, () => new Map<Key, Value>());
      for (const [key, value] of summary) shards[hashOf(String(key)) % count].set(key, value);
      return shards;
    },
    keep: (summaries, shared) =>
      keep(summaries.length === 1 ? summaries[0] : mergeMaps(summaries, (map) => map, merge), shared),
  };
}

/**
 * The reduction that finds frequent segments (sentences, lines and table cells). There are too many for a
 * Map, so a summary is a flat array of their hashes, and each shard gets one range of hash values.
 */
const segments: Reduction<number, Int32Array, [key: number, uses: number]> = {
  summarise: (parts) => segmentKeys([...parts]),
  shard(keys, count) {
    keys.sort();
    const start = (shard: number): number =>
      countBefore(keys, (key) => key + 2 ** 31 < (2 ** 32 * shard) / count);
    return Array.from({ length: count }, (_, shard) => keys.slice(start(shard), start(shard + 1)));
  },
  keep(lists, passages) {
    const keys =
      lists.length === 1 ? lists[0] : new Int32Array(lists.reduce((sum, { length }) => sum + length, 0));
    if (lists.length > 1) {
      let at = 0;
      for (const list of lists) {
        keys.set(list, at);
        at += list.length;
      }
    }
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
    ({ titles }) => titles.suffixGroups,
    mergeSuffixGroups,
    (bearers, documents: ReadonlyMap<string, number>) =>
      [...bearers.values()].filter((group) => siteSuffixes([group], documents).size > 0),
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

/** Asks the caller of `searchBoilerplate` to run one of the `REDUCTIONS`, and to reply with its entries. */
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

/**
 * The input to boilerplate detection. `runs` and `titleSuffixes` are the results of an earlier fit, and are
 * passed when documents are added to an existing model.
 */
export interface Search extends CorpusSize, Partial<Pick<Boilerplate, "runs" | "titleSuffixes">> {
  /** True if repeated text is to stay in the model. Site names in titles are detected either way. */
  readonly keepsBoilerplate: boolean;
}

/**
 * Finds a corpus's boilerplate by yielding a request for each reduction and receiving its result. It is a
 * generator so that one machine can drive it synchronously, and a cluster asynchronously.
 */
export function* searchBoilerplate({
  runs: knownRuns = new Set(),
  keepsBoilerplate,
  titleSuffixes: knownSuffixes,
  ...size
}: Search): Generator<Request, Boilerplate, unknown[]> {
  const folders = new Map(knownSuffixes ? [] : yield* reduce("folders", undefined));
  const suffixes = siteSuffixes(knownSuffixes ? [] : yield* reduce("sites", folders), folders);
  const titleSuffixes = knownSuffixes ?? [...suffixes.keys()];
  if (keepsBoilerplate) return { titleSuffixes, runs: new Set() };
  const frequent = new Map(yield* reduce("segments", size.passages));
  const found = yield* reduce("runs", { ...size, frequent });
  const runs = new Set([...knownRuns, ...found, ...supportedSuffixes(suffixes, size.passages)]);
  return { titleSuffixes, runs, frequent: knownRuns.size > 0 ? undefined : frequent };
}
