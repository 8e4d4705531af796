// What all bibliographic formats are read into.
import type { Fields } from "../json-values.js";

/** For each of a reference's usual fields, the names that a format has for it. The first that is filled is taken. */
export interface Dialect {
  /** The field whose value is the id, as `toReference` names it. */
  readonly id: string;
  readonly title: readonly string[];
  readonly abstract: readonly string[];
  readonly authors: readonly string[];
  readonly year: readonly string[];
  readonly journal: readonly string[];
  readonly doi: readonly string[];
  /** All of these are taken. */
  readonly keywords: readonly string[];
}

const DOI = /\b10\.\d{4,9}(?:\/|%2F)\S+/i;

/** `values` has the items of each field. Any field that is not used up keeps its own name. */
export function toReference(values: ReadonlyMap<string, readonly string[]>, dialect: Dialect): Fields {
  const rest = new Map(values);
  const take = (names: readonly string[]): readonly string[] => {
    const name = names.find((other) => values.get(other)?.length) ?? "";
    rest.delete(name);
    return values.get(name) ?? [];
  };
  const find = (names: readonly string[], pattern: RegExp): string | undefined =>
    pattern.exec(names.flatMap((name) => values.get(name) ?? []).join(" "))?.[0];
  const list = (items: readonly string[]): string[] | "" => (items.length > 0 ? [...new Set(items)] : "");
  const year = find(dialect.year, /(?<!\d)(?:1[5-9]|20)\d\d/);
  const usual = {
    title: take(dialect.title)[0] ?? "",
    abstract: take(dialect.abstract).join("\n\n"),
    authors: list(take(dialect.authors)),
    year: year === undefined ? "" : Number(year),
    journal: take(dialect.journal)[0] ?? "",
    keywords: list(dialect.keywords.flatMap((name) => take([name]).flatMap(keywordsIn))),
    doi: find(dialect.doi, DOI)?.replace(/%[2-7][\da-f]/gi, decodeURIComponent) ?? "",
  };
  const others = [...rest]
    .filter(([name, items]) => !Object.hasOwn(usual, name) && ![usual.doi, year].includes(items.join()))
    .map(([name, items]): [string, unknown] => [name, items.length > 1 ? items : (items[0] ?? "")]);
  return { ...usual, ...Object.fromEntries(others) };
}

/** MeSH and ERIC put a star before a main subject. */
function keywordsIn(item: string): string[] {
  return item
    .replace(/(?<=^|[/;] ?)\*/g, "")
    .split(/ ?; ?/)
    .filter(Boolean);
}
