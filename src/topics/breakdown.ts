import { type Column, dateReader, kindOf } from "../search/fields.js";
import { asNumber } from "../text/numbers.js";

/** A field of dates with more distinct values than this is grouped by year. */
const MOST_DATES = 40;

export interface Breakdown {
  readonly field: string;
  /** Numbers and dates ascend; other values come commonest first. */
  readonly groups: {
    readonly value: string;
    readonly documents: number;
    /** For each topic in turn, the share of these documents whose strongest topic it is. */
    readonly shares: number[];
  }[];
  /** Whether the values are numbers or dates. */
  readonly ordered: boolean;
}

/** How topics spread over a field. `members` gives each document's key and the place of its topic. */
export function breakDown(
  column: Column,
  members: Iterable<readonly [key: number, topic: number]>,
  topics: number,
): Breakdown {
  const [kind, asDate] = [kindOf(column), dateReader(column)];
  const length = new Set([...column.values.values()].flat()).size > MOST_DATES ? 4 : 10;
  const label = (value: string): string =>
    (kind === "date" ? asDate(value)?.slice(0, length) : undefined) ?? value;
  // Stand-ins such as "n.d." come last.
  const place = (value: string): number => {
    const number = kind === "date" ? parseInt(value) : asNumber(value);
    return Number.isNaN(number) ? Infinity : number;
  };

  const counts = new Map<string, number[]>();
  for (const [key, topic] of members) {
    for (const value of new Set(column.values.get(key)?.map(label))) {
      if (!counts.has(value)) counts.set(value, new Array<number>(topics).fill(0));
      (counts.get(value) as number[])[topic]++;
    }
  }
  const groups = [...counts].map(([value, perTopic]) => {
    const documents = perTopic.reduce((sum, count) => sum + count, 0);
    return { value, documents, shares: perTopic.map((count) => count / documents) };
  });
  groups.sort(
    (a, b) =>
      (kind === "text" ? b.documents - a.documents : place(a.value) - place(b.value)) ||
      (a.value < b.value ? -1 : 1),
  );
  return { field: column.name, groups, ordered: kind !== "text" };
}
