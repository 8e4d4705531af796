import type { Column } from "../corpus/fields.js";
import type { DocumentTopics } from "./documents.js";
import { groupBy } from "./groups.js";

/** The normal quantile for 95%. */
const Z = 1.959963984540054;

export interface Breakdown {
  readonly field: string;
  /** Numbers and dates ascend; other values come commonest first. */
  readonly groups: {
    readonly value: string;
    /** Set for a stand-in such as "n/a" among numbers or dates. */
    readonly offScale?: true;
    readonly documents: number;
    /** For each topic in turn, the share of these documents whose strongest topic it is, and its 95% interval. */
    readonly shares: number[];
    readonly intervals: [low: number, high: number][];
  }[];
  /** Whether the values are numbers or dates. */
  readonly ordered: boolean;
}

/** Wilson's score interval for `hits` of `size`. */
export function wilsonInterval(hits: number, size: number): [low: number, high: number] {
  const middle = (hits + (Z * Z) / 2) / (size + Z * Z);
  const reach = (Z / (size + Z * Z)) * Math.sqrt((hits * (size - hits)) / size + (Z * Z) / 4);
  return [hits === 0 ? 0 : middle - reach, hits === size ? 1 : middle + reach];
}

/** How topics spread over a field. `keys` has the key of each document. */
export function breakDown(
  column: Column,
  keys: readonly number[],
  { members, strongest }: DocumentTopics,
): Breakdown {
  const grouping = groupBy(
    column,
    keys,
    [...strongest.keys()].filter((document) => strongest[document] >= 0),
  );
  const groups = grouping.groups.map(({ members: documents, ...group }) => {
    const counts = members.map(() => 0);
    for (const document of documents) counts[strongest[document]]++;
    return {
      ...group,
      documents: documents.length,
      shares: counts.map((count) => count / documents.length),
      intervals: counts.map((count) => wilsonInterval(count, documents.length)),
    };
  });
  return { field: column.name, groups, ordered: grouping.ordered };
}
