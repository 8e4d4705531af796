import type { DocumentTopics } from "./document-topics.js";
import { groupBy, type GroupingField } from "./groups.js";

/** The standard normal quantile for a two-sided 95% confidence interval. */
const Z = 1.959963984540054;

/** The distribution of topics over the values of a metadata field, as returned by `topics({ by })`. */
export interface Breakdown {
  /** The name of the field by which the documents are grouped. */
  readonly field: string;
  /**
   * One group for each value of the field, or for each range of numbers or period of dates. Numbers and dates
   * are in ascending order; other values come commonest first.
   */
  readonly groups: {
    /** The field's value, or the name of a range or period, such as "10 to <20" or "2024-Q1". */
    readonly value: string;
    /** True if the field has numbers or dates but this value has no place on their scale, such as "n/a". */
    readonly offScale?: true;
    /** The number of documents in the group that have a topic. */
    readonly documents: number;
    /** The number of documents in the group that have no topic. These are not counted in `documents`. */
    readonly unassigned: number;
    /**
     * For each topic, at index id − 1, the share of the group's `documents` whose strongest topic it is, from
     * 0 to 1.
     */
    readonly shares: number[];
    /** The 95% Wilson score interval of each entry of `shares`. */
    readonly intervals: [low: number, high: number][];
  }[];
  /** True if the field's values are numbers or dates, so that the groups are in ascending order. */
  readonly ordered: boolean;
}

/** Returns the 95% Wilson score interval for a proportion of `hits` successes in `size` trials. */
export function wilsonInterval(hits: number, size: number): [low: number, high: number] {
  const middle = (hits + (Z * Z) / 2) / (size + Z * Z);
  const halfWidth = (Z / (size + Z * Z)) * Math.sqrt((hits * (size - hits)) / size + (Z * Z) / 4);
  return [hits === 0 ? 0 : middle - halfWidth, hits === size ? 1 : middle + halfWidth];
}

/**
 * Groups the `chosen` documents by a field, and computes each topic's share of each group. `keys[d]` is the
 * key under which the field's column stores the value of document d.
 */
export function breakDown(
  column: GroupingField,
  keys: readonly number[],
  chosen: readonly number[],
  { members, strongest }: DocumentTopics,
): Breakdown {
  const grouping = groupBy(column, keys, chosen);
  const groups = grouping.groups.map(({ members: all, ...group }) => {
    const counts = members.map(() => 0);
    const assigned = all.filter((document) => strongest[document] >= 0);
    for (const document of assigned) counts[strongest[document]]++;
    const { length } = assigned;
    return {
      ...group,
      documents: length,
      unassigned: all.length - length,
      shares: counts.map((count) => count / (length || 1)),
      intervals: counts.map((count) => wilsonInterval(count, length)),
    };
  });
  return { field: column.name, groups, ordered: grouping.ordered };
}
