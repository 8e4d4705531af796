// Converts a reference in any bibliographic format to one standard set of fields.
import type { Fields } from "../json-values.js";

/**
 * The tags or field names that one bibliographic format uses for each standard field of a reference, in order
 * of preference. The first that has a value is used.
 */
export interface Dialect {
  /** The name of the field, in the result of `toReference`, that is the record's id, such as `doi` or `PMID`. */
  readonly id: string;
  readonly title: readonly string[];
  readonly abstract: readonly string[];
  readonly authors: readonly string[];
  readonly year: readonly string[];
  readonly journal: readonly string[];
  readonly doi: readonly string[];
  /** The tags or field names that contain keywords. All of them are used, and not only the first. */
  readonly keywords: readonly string[];
}

/** Matches a DOI, such as `10.1000/xyz123`. Its slash may be percent-encoded, as in a URL. */
const DOI = /\b10\.\d{4,9}(?:\/|%2F)\S+/i;

/**
 * Converts one reference to the standard fields, such as `title`, `authors` and `year`. `values` maps each of
 * the format's own tags or field names to its values. Those that supply no standard field keep their own
 * names.
 */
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
  const standard = {
    title: take(dialect.title)[0] ?? "",
    abstract: take(dialect.abstract).join("\n\n"),
    authors: list(take(dialect.authors)),
    year: year === undefined ? "" : Number(year),
    journal: take(dialect.journal)[0] ?? "",
    keywords: list(dialect.keywords.flatMap((name) => take([name]).flatMap(keywordsIn))),
    doi: find(dialect.doi, DOI)?.replace(/%[2-7][\da-f]/gi, decodeURIComponent) ?? "",
  };
  const others = [...rest]
    .filter(([name, items]) => !Object.hasOwn(standard, name) && ![standard.doi, year].includes(items.join()))
    .map(([name, items]): [string, unknown] => [name, items.length > 1 ? items : (items[0] ?? "")]);
  return { ...standard, ...Object.fromEntries(others) };
}

/**
 * Splits keywords at semicolons, and removes the asterisk that MeSH and ERIC put before a major subject, as
 * in `Sleep/*physiology`.
 */
function keywordsIn(item: string): string[] {
  return item
    .replace(/(?<=^|[/;] ?)\*/g, "")
    .split(/ ?; ?/)
    .filter(Boolean);
}
