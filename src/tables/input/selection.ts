/** Columns as people ask for them: by name, as a range such as Q1:Q8, or as a pattern such as Q*. */
import { LatentError } from "../../errors.js";
import { wildcardTest } from "../../text/wildcards.js";
import { listed } from "./dataset.js";

/** The columns that one name, range or pattern covers. Those in `named` were spelled out. */
export interface Selection {
  readonly all: readonly number[];
  readonly named: readonly number[];
}

function loose(name: string): string {
  return name.trim().replace(/\s+/g, " ").normalize().toLowerCase();
}

/** A name that differs only in case or spacing will do. */
function finder(names: readonly string[]): (name: string) => number | undefined {
  const exact = new Map(names.map((name, j) => [name, j]));
  const near = new Map(names.map((name, j) => [loose(name), j]));
  return (name) => exact.get(name) ?? near.get(loose(name));
}

function unknown(name: string, names: readonly string[], source: string, option: string): never {
  const message = `${source} has no column "${name}". Its columns are ${listed(names)}.`;
  throw new LatentError("UNKNOWN_FIELD", message, { option });
}

/** The position of each wanted name. */
export function findColumns(
  wanted: readonly string[],
  names: readonly string[],
  source: string,
  option: string,
): number[] {
  const find = finder(names);
  return wanted.map((name) => find(name) ?? unknown(name, names, source, option));
}

/** A column's own name comes first, so that one called a:b or x* can be asked for. */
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
    const fits = wildcardTest(loose(text));
    const all = [...names.keys()].filter((j) => fits(loose(names[j])));
    return all.length > 0 ? { all, named: [] } : unknown(text, names, source, option);
  });
}
