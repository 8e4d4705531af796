// Counts each partition under its own numbers for the terms, and chooses the model's terms from the merged statistics.
// A large corpus has far more terms than its model, so they are merged by a shuffle, and only the commonest go on.
import type { Boilerplate, Subtracted } from "../../../boilerplate/subtraction.js";
import { slabsOf } from "../../../linalg/matrix/csr.js";
import type { Counts } from "../../../terms/counts.js";
import { WORD } from "../../../terms/term.js";
import { hashOf } from "../../../text/hash.js";
import { Builder, type Counting } from "../../builder.js";
import {
  type ListedStatistics,
  mergeStatistics,
  pickTerms,
  selectTerms,
  type TermRule,
} from "../../vocabulary.js";
import { type Dataset, Routed } from "../dataset.js";
import type { Analysed } from "./order.js";

/** The most entries in an item, unless one row has more, and the most terms. Larger items can exhaust an executor's JVM. */
const SLAB_ENTRIES = 2 ** 20;
const TERMS_PER_ITEM = 2 ** 14;

/** A partition's summary comes first, then the terms that could join the model, with their columns, and then its rows. */
export type Counted =
  | { readonly subtracted: Subtracted; readonly width: number }
  | { readonly statistics: ListedStatistics; readonly columns: number[] }
  | { readonly ids: string[]; readonly counts: Counts };

export function* count(
  items: Iterable<Analysed>,
  { found, ...counting }: Counting & { found: Boilerplate },
): Generator<Counted> {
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

export function* subtractedIn(items: Iterable<Counted>): Generator<Subtracted> {
  for (const item of items) if ("subtracted" in item) yield item.subtracted;
}

function* dealTerms(
  items: Iterable<Counted>,
  partitions: number,
  origin: number,
): Generator<Routed<[origin: number, ListedStatistics]>> {
  for (const item of items) {
    if (!("statistics" in item)) continue;
    const hands = Array.from({ length: partitions }, (): number[] => []);
    item.statistics.entries.forEach(({ term }, id) => hands[hashOf(term) % partitions].push(id));
    for (const [partition, ids] of hands.entries())
      yield new Routed(partition, [origin, pickTerms(item.statistics, ids)]);
  }
}

/** The terms that a model would take from among some, and how many more only `maxTerms` keeps out. */
export interface Shortlist {
  readonly statistics: ListedStatistics;
  readonly cappedTerms: number;
}

function shortlistOf(parts: readonly ListedStatistics[], rule: TermRule): Shortlist {
  const merged = mergeStatistics(parts);
  const { chosen, cappedTerms } = selectTerms(merged, rule);
  return { statistics: pickTerms(merged, chosen), cappedTerms };
}

/** The parts are merged in the corpus's order, so that rounding is the same on every run. */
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

/** Shortlists have no term in common. They are joined whenever they hold twice the terms of a model. */
function* joinShortlists(lists: Iterable<Shortlist>, rule: TermRule): Generator<Shortlist> {
  let held: ListedStatistics[] = [];
  let cappedTerms = 0;
  const join = (): void => {
    const joined = shortlistOf(held, rule);
    held = [joined.statistics];
    cappedTerms += joined.cappedTerms;
  };
  for (const list of lists) {
    held.push(list.statistics);
    cappedTerms += list.cappedTerms;
    if (held.reduce((sum, { entries }) => sum + entries.length, 0) > 2 * rule.maxTerms) join();
  }
  join();
  yield { statistics: held[0], cappedTerms };
}

export const COUNTING_TASKS = [count, subtractedIn, dealTerms, shortlist, joinShortlists];

export async function chooseTerms(
  counted: Dataset<Counted>,
  partitions: number,
  rule: TermRule,
): Promise<Shortlist> {
  const lists = counted.map(dealTerms, partitions).shuffle(partitions).map(shortlist, rule);
  return (await lists.shuffle(1).map(joinShortlists, rule).collect())[0];
}
