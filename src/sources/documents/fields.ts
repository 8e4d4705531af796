// The metadata that a document states in its own markup, in one shape for all formats.
import type { Fields } from "../json-values.js";

/** The names under which formats list tags and other names of a note, and the field that each becomes. */
const LISTS: ReadonlyMap<string, string> = new Map([
  ...["tags", "tag", "filetags", "roam_tags", "hugo_tags", "page-tags"].map(
    (name) => [name, "tags"] as const,
  ),
  ...["aliases", "alias", "roam_alias", "roam_aliases"].map((name) => [name, "aliases"] as const),
  ["keywords", "keywords"],
  ["categories", "categories"],
]);

/** The items of a list that commas or semicolons part. Quotes keep such a sign inside an item. */
export function commaList(typed: string): string[] {
  return Array.from(typed.matchAll(/"([^"]+)"|[^\s,;，、][^,;，、]*/g), ([bare, quoted]) =>
    (quoted ?? bare).trim(),
  );
}

/** Collects a document's fields. Names are kept in lower case, and a field that is stated again becomes a list. */
export class FieldCollector {
  readonly #values: Map<string, Set<string>> = new Map();

  /** `itemsOf` splits the value, if the field is one that holds a list. */
  add(name: string, value: string, itemsOf: (typed: string) => string[] = commaList): void {
    const list = LISTS.get(name.toLowerCase());
    const field = list ?? name.toLowerCase();
    for (const item of list ? itemsOf(value) : [value.trim()])
      if (item !== "") this.#values.set(field, (this.#values.get(field) ?? new Set<string>()).add(item));
  }

  /** Adds one item to a list, whatever signs it holds. */
  addItem(name: string, item: string): void {
    this.add(name, item, () => [item.trim()]);
  }

  /** The collected fields, with those of the front matter. Lists are joined; for any other field, the front matter decides. */
  over(frontMatter: Fields = {}): Fields {
    const merged = new Map(Object.entries(frontMatter));
    for (const [field, values] of this.#values) {
      const name = Object.keys(frontMatter).find((key) => key.toLowerCase() === field) ?? field;
      const stated = merged.get(name);
      if (LISTS.has(field)) {
        const items: unknown[] = typeof stated === "string" ? commaList(stated) : [stated ?? []].flat();
        merged.set(name, [...new Set([...items, ...values])]);
      } else merged.set(name, stated ?? (values.size > 1 ? [...values] : [...values][0]));
    }
    return Object.fromEntries(merged);
  }
}

/** Takes the title out of a document's fields. A title that is stated on several lines is joined. */
export function splitTitle(fields: Fields): { title: string; metadata: Fields } {
  const name = Object.keys(fields).find((key) => key.toLowerCase() === "title") ?? "title";
  const { [name]: stated, ...metadata } = fields;
  const parts = [stated].flat();
  const isText = parts.every((part) => typeof part === "string" || typeof part === "number");
  return isText ? { title: parts.join(" ").trim(), metadata } : { title: "", metadata: fields };
}
