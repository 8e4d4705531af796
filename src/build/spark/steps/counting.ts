// Counts the terms of each partition under local term numbers, and then chooses the model's terms from the
// merged statistics. A large corpus has far more terms than its model, so the statistics are merged by a
// shuffle, and each partition passes on only its commonest terms.
import type { Boilerplate, Subtracted } from "../../../boilerplate/subtraction.js";
import { slabsOf } from "../../../linalg/matrix/csr.js";
import type { Counts } from "../../../terms/counts.js";
import { WORD } from "../../../terms/term.js";
import { hashOf } from "../../../text/hash.js";
import { Builder, type CountOptions } from "../../builder.js";
import {
  type ListedStatistics,
  mergeStatistics,
  pickTerms,
  selectTerms,
  type TermRule,
} from "../../vocabulary.js";
import { type Dataset, Routed } from "../dataset.js";
import type { Analysed } from "./order.js";

/**
 * The maximum number of non-zero counts in one dataset item, unless a single row has more. Larger items can
 * exhaust the memory of an executor's JVM.
 */
const SLAB_ENTRIES = 2 ** 20;
/** The maximum number of terms whose statistics go into one dataset item. */
const TERMS_PER_ITEM = 2 ** 14;

/**
 * An item that the `count` task yields. Each partition yields its boilerplate and its number of columns, then
 * the statistics and local column numbers of the terms that could join the model, and then its rows of
 * counts.
 */
export type CountedItem =
  | { readonly subtracted: Subtracted; readonly width: number }
  | { readonly statistics: ListedStatistics; readonly columns: number[] }
  | { readonly ids: string[]; readonly counts: Counts };

export function* count(
  items: Iterable<Analysed>,
  { found, ...counting }: CountOptions & { found: Boilerplate },
): Generator<CountedItem> {
  const parts = [...items];
  if (parts.length === 0) return;
  const builder = new Builder();
  const ids = parts.flatMap((part) => part.ids);
  const keys = parts.flatMap(({ owners }) => [...owners]);
  for (const part of parts) builder.add(part);
  builder.arrange(keys);
  builder.subtract(found);
  const { counts, statistics, subtracted } = builder.count({ ...counting, firstRow: keys[0] - 1 });
  yield { subtracted, width: counts.columns };
  const words = [...statistics.roles.keys()].filter((column) => statistics.roles[column] === WORD);
  for (let at = 0; at < words.length; at += TERMS_PER_ITEM) {
    const columns = words.slice(at, at + TERMS_PER_ITEM);
    yield { statistics: pickTerms(statistics, columns), columns };
  }
  for (const { rows, rowStarts } of slabsOf(counts, SLAB_ENTRIES)) {
    const from = rowStarts[0];
    const to = rowStarts[rows];
    const [columnIndices, values] = [counts.columnIndices, counts.values].map((array) =>
      array.subarray(from, to),
    );
    yield {
      ids: ids.splice(0, rows),
      counts: { ...counts, columnIndices, values, rows, rowStarts: rowStarts.map((start) => start - from) },
    };
  }
}

export function* subtractedIn(items: Iterable<CountedItem>): Generator<Subtracted> {
  for (const item of items) if ("subtracted" in item) yield item.subtracted;
}

function* routeTerms(
  items: Iterable<CountedItem>,
  partitions: number,
  origin: number,
): Generator<Routed<[origin: number, ListedStatistics]>> {
  for (const item of items) {
    if (!("statistics" in item)) continue;
    const idsByPartition = Array.from({ length: partitions }, (): number[] => []);
    item.statistics.entries.forEach(({ term }, id) => idsByPartition[hashOf(term) % partitions].push(id));
    for (const [partition, ids] of idsByPartition.entries())
      yield new Routed(partition, [origin, pickTerms(item.statistics, ids)]);
  }
}

/**
 * The terms that a model would choose from one or more hash partitions of the vocabulary. `cappedTerms` is
 * the number of others that qualified, but were excluded by `maxTerms`.
 */
export interface Shortlist {
  readonly statistics: ListedStatistics;
  readonly cappedTerms: number;
}

function shortlistOf(parts: readonly ListedStatistics[], rule: TermRule): Shortlist {
  const merged = mergeStatistics(parts);
  const { chosen, cappedTerms } = selectTerms(merged, rule);
  return { statistics: pickTerms(merged, chosen), cappedTerms };
}

/**
 * Merges the statistics of one hash partition of the vocabulary, and yields its `Shortlist`. The parts are
 * merged in corpus order, so that rounding is the same on every run.
 */
function* shortlist(
  parts: Iterable<[origin: number, ListedStatistics]>,
  rule: TermRule,
): Generator<Routed<Shortlist>> {
  yield new Routed(
    0,
    shortlistOf(
      [...parts].sort(([a], [b]) => a - b).map(([, statistics]) => statistics),
      rule,
    ),
  );
}

/**
 * Merges `Shortlist`s, which have no terms in common, into one. To bound memory, the terms gathered so far
 * are cut back to `maxTerms` whenever they exceed twice that number.
 */
function* joinShortlists(lists: Iterable<Shortlist>, rule: TermRule): Generator<Shortlist> {
  let pending: ListedStatistics[] = [];
  let cappedTerms = 0;
  const join = (): void => {
    const joined = shortlistOf(pending, rule);
    pending = [joined.statistics];
    cappedTerms += joined.cappedTerms;
  };
  for (const list of lists) {
    pending.push(list.statistics);
    cappedTerms += list.cappedTerms;
    if (pending.reduce((sum, { entries }) => sum + entries.length, 0) > 2 * rule.maxTerms) join();
  }
  join();
  yield { statistics: pending[0], cappedTerms };
}

export const COUNTING_TASKS = [count, subtractedIn, routeTerms, shortlist, joinShortlists];

export async function chooseTerms(
  counted: Dataset<CountedItem>,
  partitions: number,
  rule: TermRule,
): Promise<Shortlist> {
  const lists = counted.map(routeTerms, partitions).shuffle(partitions).map(shortlist, rule);
  return (await lists.shuffle(1).map(joinShortlists, rule).collect())[0];
}
