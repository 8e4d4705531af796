// Collects the metadata that a document declares in its own markup, in one shape for all formats.
import type { Fields } from "../json-values.js";

/**
 * Maps the name of each list-valued field, as the formats spell it, to the metadata field that it becomes.
 * For example, Org's `filetags` becomes `tags`.
 */
const LIST_FIELDS: ReadonlyMap<string, string> = new Map([
  ...["tags", "tag", "filetags", "roam_tags", "hugo_tags", "page-tags"].map(
    (name) => [name, "tags"] as const,
  ),
  ...["aliases", "alias", "roam_alias", "roam_aliases"].map((name) => [name, "aliases"] as const),
  ["keywords", "keywords"],
  ["categories", "categories"],
]);

/** Splits a list at commas and semicolons, except inside double quotes: `a, "b, c"; d` has three items. */
export function commaList(raw: string): string[] {
  return Array.from(raw.matchAll(/"([^"]+)"|[^\s,;，、][^,;，、]*/g), ([bare, quoted]) =>
    (quoted ?? bare).trim(),
  );
}

/**
 * Collects a document's metadata fields. Names are lower-cased, and a field that is given several different
 * values becomes a list.
 */
export class FieldCollector {
  readonly #values: Map<string, Set<string>> = new Map();

  /**
   * Adds a value to a field. If the field is list-valued, such as `tags`, `itemsOf` splits the value into
   * items.
   */
  add(name: string, value: string, itemsOf: (raw: string) => string[] = commaList): void {
    const list = LIST_FIELDS.get(name.toLowerCase());
    const field = list ?? name.toLowerCase();
    for (const item of list ? itemsOf(value) : [value.trim()]) {
      if (item === "") continue;
      const values = this.#values.get(field) ?? new Set<string>();
      values.add(item);
      this.#values.set(field, values);
    }
  }

  /** Adds one item to a field without splitting it, even if it contains commas. */
  addItem(name: string, item: string): void {
    this.add(name, item, () => [item.trim()]);
  }

  /**
   * Merges the collected fields with those of the front matter. List-valued fields are united. For any other
   * field, the front matter's value wins.
   */
  mergedWith(frontMatter: Fields = {}): Fields {
    const merged = new Map(Object.entries(frontMatter));
    for (const [field, values] of this.#values) {
      const name = Object.keys(frontMatter).find((key) => key.toLowerCase() === field) ?? field;
      const stated = merged.get(name);
      if (LIST_FIELDS.has(field)) {
        const items: unknown[] = typeof stated === "string" ? commaList(stated) : [stated ?? []].flat();
        merged.set(name, [...new Set([...items, ...values])]);
      } else merged.set(name, stated ?? (values.size > 1 ? [...values] : [...values][0]));
    }
    return Object.fromEntries(merged);
  }
}

/**
 * Separates the title from a document's other fields. A title with several values is joined with spaces, and
 * one that is not text stays in the metadata.
 */
export function splitTitle(fields: Fields): { title: string; metadata: Fields } {
  const name = Object.keys(fields).find((key) => key.toLowerCase() === "title") ?? "title";
  const { [name]: stated, ...metadata } = fields;
  const parts = [stated].flat();
  const isText = parts.every((part) => typeof part === "string" || typeof part === "number");
  return isText ? { title: parts.join(" ").trim(), metadata } : { title: "", metadata: fields };
}
