/** Resolves column selectors: a name, a range such as Q1:Q8, or a wildcard pattern such as Q*. */
import { LatentError } from "../../errors.js";
import { wildcardTest } from "../../text/wildcards.js";
import { formatList } from "./dataset.js";

/**
 * The indices of the columns that one name, range or pattern selects. `named` contains those that were
 * written out explicitly: the single name, or the two ends of a range.
 */
export interface Selection {
  readonly all: readonly number[];
  readonly named: readonly number[];
}

function normaliseName(name: string): string {
  return name.trim().replace(/\s+/g, " ").normalize().toLowerCase();
}

/**
 * Returns a function that finds a column's index by name. Without an exact match, it ignores case and
 * spacing.
 */
function finder(names: readonly string[]): (name: string) => number | undefined {
  const exact = new Map(names.map((name, j) => [name, j]));
  const near = new Map(names.map((name, j) => [normaliseName(name), j]));
  return (name) => exact.get(name) ?? near.get(normaliseName(name));
}

function throwUnknownColumn(name: string, names: readonly string[], source: string, option: string): never {
  const message = `${source} has no column "${name}". Its columns are ${formatList(names)}.`;
  throw new LatentError("UNKNOWN_FIELD", message, { option });
}

/** Returns the index in `names` of each wanted name. Throws `UNKNOWN_FIELD` if one is not found. */
export function findColumns(
  wanted: readonly string[],
  names: readonly string[],
  source: string,
  option: string,
): number[] {
  const find = finder(names);
  return wanted.map((name) => find(name) ?? throwUnknownColumn(name, names, source, option));
}

/**
 * Resolves each name, range or pattern in `wanted` to column indices. Each is tried as a literal name first,
 * so that a column called a:b or x* can be selected. Throws `UNKNOWN_FIELD` if one matches nothing.
 */
export function selectColumns(
  wanted: readonly string[],
  names: readonly string[],
  source: string,
  option: string,
): Selection[] {
  const find = finder(names);
  return wanted.map((text) => {
    const only = find(text);
    if (only !== undefined) return { all: [only], named: [only] };
    for (const { index } of text.matchAll(/:/g)) {
      const from = find(text.slice(0, index));
      const to = find(text.slice(index + 1));
      if (from === undefined || to === undefined) continue;
      const step = Math.sign(to - from);
      return {
        all: Array.from({ length: Math.abs(to - from) + 1 }, (_, i) => from + step * i),
        named: [from, to],
      };
    }
    const fits = wildcardTest(normaliseName(text));
    const all = [...names.keys()].filter((j) => fits(normaliseName(names[j])));
    return all.length > 0 ? { all, named: [] } : throwUnknownColumn(text, names, source, option);
  });
}
