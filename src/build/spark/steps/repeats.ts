// The steps of indexing/repeats.ts over partitions. There are about as many segments as the corpus has sentences, so
// their uses are summed by a shuffle, and each partition is then told those of its own.
import {
  neededSupport,
  type RunTally,
  type SegmentedRows,
  supportedRuns,
  tallyRuns,
} from "../../../boilerplate/detection.js";
import { KEY, SEGMENT_SIZE } from "../../../boilerplate/runs.js";
import { segmentBatch } from "../../../terms/segmenter.js";
import type { AnalysedCounts } from "../../../terms/vocabulary.js";
import { type Dataset, Routed } from "../dataset.js";
import type { Corpus, Document } from "./order.js";
import { staged } from "./staged.js";

/** A partition's segments, and the times that the whole corpus has each. */
export interface Used extends SegmentedRows {
  readonly uses: Uint32Array;
}

/** Pairs of a segment's key and its uses. */
interface Uses {
  readonly origin: number;
  readonly pairs: Uint32Array;
}

interface Bars {
  readonly needed: number;
  readonly documents: number;
}

async function* segment(
  batches: Iterable<Document[]>,
  suffixes: readonly string[],
): AsyncGenerator<SegmentedRows> {
  const withoutWords = (texts: string[]): AnalysedCounts => {
    const [rowStarts, columnIndices, values, termEnds] = [0, 1, 2, 3].map(() => new Uint32Array(0));
    return {
      ...segmentBatch(texts),
      rowStarts,
      columnIndices,
      values,
      termEnds,
      thread: 0,
      newWords: [],
      newTerms: [],
    };
  };
  yield (await staged([...batches].flat(), suffixes, withoutWords)).order.segments().rows;
}

function keysOf({ segments }: SegmentedRows): Uint32Array {
  return new Uint32Array(segments.length / SEGMENT_SIZE).map((_, at) => segments[SEGMENT_SIZE * at + KEY]);
}

function sumsOf(lists: readonly Uses[]): Map<number, number> {
  const sums = new Map<number, number>();
  for (const { pairs } of lists)
    for (let at = 0; at < pairs.length; at += 2)
      sums.set(pairs[at], (sums.get(pairs[at]) ?? 0) + pairs[at + 1]);
  return sums;
}

function* sendUses(
  [rows]: Iterable<SegmentedRows>,
  partitions: number,
  origin: number,
): Generator<Routed<Uses>> {
  const [keys, lists] = [keysOf(rows).sort(), Array.from({ length: partitions }, (): number[] => [])];
  for (let first = 0, end = 0; first < keys.length; first = end) {
    while (keys[end] === keys[first]) end++;
    lists[keys[first] % partitions].push(keys[first], end - first);
  }
  for (const [to, pairs] of lists.entries()) yield new Routed(to, { origin, pairs: Uint32Array.from(pairs) });
}

/** A segment that is used once is left out of the answer. */
function* sumUses(items: Iterable<Uses>): Generator<Routed<Uses>> {
  const lists = [...items];
  const sums = sumsOf(lists);
  for (const { origin, pairs } of lists) {
    const keys = pairs.filter((key, at) => at % 2 === 0 && sums.get(key) !== 1);
    const answer = new Uint32Array(2 * keys.length).map((_, at) =>
      at % 2 ? (sums.get(keys[at >> 1]) as number) : keys[at >> 1],
    );
    yield new Routed(origin, { origin, pairs: answer });
  }
}

function* attachUses(items: Iterable<SegmentedRows | Uses>): Generator<Used> {
  const [rows, ...lists] = [...items] as [SegmentedRows, ...Uses[]];
  const sums = sumsOf(lists);
  yield { ...rows, uses: keysOf(rows).map((key) => sums.get(key) ?? 1) };
}

interface Support {
  readonly origin: number;
  readonly tallies: [number, RunTally][];
}

function* sendSupport(
  [rows]: Iterable<Used>,
  bars: Bars & { partitions: number },
  origin: number,
): Generator<Routed<Support>> {
  const tallies = tallyRuns(rows, rows.uses, bars);
  const lists = Array.from({ length: bars.partitions }, (): Support["tallies"] => []);
  for (const entry of tallies) lists[entry[0] % bars.partitions].push(entry);
  for (const [to, own] of lists.entries()) yield new Routed(to, { origin, tallies: own });
}

function* sumSupport(items: Iterable<Support>, passages: number): Generator<number[]> {
  const sums = new Map<number, RunTally>();
  for (const part of [...items].sort((a, b) => a.origin - b.origin)) {
    for (const [key, tally] of part.tallies) {
      const earlier = sums.get(key);
      if (earlier) earlier.support += tally.support;
      else sums.set(key, tally);
    }
  }
  yield supportedRuns(sums, passages);
}

export const REPEAT_TASKS = [segment, sendUses, sumUses, attachUses, sendSupport, sumSupport];

export interface Runs {
  readonly runs: Set<number>;
  readonly used: Dataset<Used>;
}

export async function findRuns(
  { documents, partitions, rows }: Corpus,
  suffixes: readonly string[],
): Promise<Runs> {
  const bars = { needed: neededSupport(rows), documents: rows };
  const segments = documents.map(segment, suffixes).keep("disk");
  const sums = segments
    .map(sendUses, partitions)
    .shuffle(partitions)
    .map(sumUses, undefined)
    .shuffle(partitions);
  const used = segments.beside(sums).map(attachUses, undefined).keep("disk");
  const found = await used
    .map(sendSupport, { ...bars, partitions })
    .shuffle(partitions)
    .map(sumSupport, rows)
    .collect();
  return { runs: new Set(found.flat()), used };
}
