import { LatentError } from "../../errors.js";
import type { Snapshot } from "../snapshot.js";

const MOST_LISTED = 40;

/** One field across the corpus. */
export interface Column {
  readonly name: string;
  /** By document key: its values as text. A list gives several, and a document without the field is absent. */
  readonly values: ReadonlyMap<number, readonly string[]>;
}

/** Presents each value of a metadata object. Nested objects give dotted names. */
function eachValue(value: unknown, name: string, visit: (name: string, value: string) => void): void {
  if (Array.isArray(value)) for (const item of value) eachValue(item, name, visit);
  else if (typeof value === "object" && value !== null) {
    for (const [inner, item] of Object.entries(value))
      eachValue(item, name === "" ? inner : `${name}.${inner}`, visit);
  } else if (value !== null && value !== "")
    visit(name, typeof value === "string" ? value.trim() : JSON.stringify(value));
}

/** Presents each document's own id and title, and then its metadata. */
function eachField(
  { documents, state }: Snapshot,
  visit: (key: number, name: string, value: string) => void,
): void {
  for (const { key, id, title, metadata } of documents.heads(state.documents)) {
    const own: Record<string, string> = title === "" ? { id } : { id, title };
    eachValue(own, "", (name, value) => visit(key, name, value));
    eachValue(JSON.parse(metadata), "", (name, value) =>
      visit(key, Object.hasOwn(own, name.toLowerCase()) ? `metadata.${name}` : name, value),
    );
  }
}

/** The names that a filter or a breakdown can use, sorted. */
export function fieldNames(snapshot: Snapshot): string[] {
  return snapshot.remember("fields", () => {
    const names = new Set<string>();
    eachField(snapshot, (_, name) => names.add(name));
    return [...names].sort();
  });
}

/** A field, named in any letter case. `metadata.` tells a field of the metadata from the document's id or title. */
export function columnOf(snapshot: Snapshot, field: string): Column {
  // A column such as "ID" can do without it, if it is spelt just so.
  const isColumn =
    /^(id|title)$/i.test(field) &&
    field !== field.toLowerCase() &&
    fieldNames(snapshot).includes(`metadata.${field}`);
  const wanted = (isColumn ? "metadata." : "") + String(field).toLowerCase();
  const values = snapshot.remember(`column ${wanted}`, () => {
    const found = new Map<number, string[]>();
    eachField(snapshot, (key, name, value) => {
      if (name.toLowerCase() === wanted && !found.get(key)?.push(value)) found.set(key, [value]);
    });
    return found;
  });
  if (values.size > 0) return { name: field, values };
  const names = fieldNames(snapshot);
  const listed = names.slice(0, MOST_LISTED).join(", ") + (names.length > MOST_LISTED ? ", …" : "");
  throw new LatentError(
    "UNKNOWN_FIELD",
    `No document has the field ${JSON.stringify(field)}. The fields are: ${listed}.`,
  );
}
