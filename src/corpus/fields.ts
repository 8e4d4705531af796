import { LatentError } from "../errors.js";
import type { DocumentHead } from "../model/reader.js";
import { fold } from "../text/folding.js";
import { eachMetadataValue } from "../text/metadata.js";
import type { Snapshot } from "./snapshot.js";

const MOST_LISTED = 40;

/** One field across the corpus. */
export interface Column {
  readonly name: string;
  /** By document key: its values as text. A list gives several, and a document without the field is absent. */
  readonly values: ReadonlyMap<number, readonly string[]>;
}

/** Equal for two values that differ only in letter case and accents. */
export function plain(text: string): string {
  return fold(text.normalize("NFKC").toLowerCase());
}

/** A file's time of change, unless its own metadata has a field of this name. */
export const MODIFIED = "modified";

/** Presents a document's own id and title, and then its metadata. */
function eachField(
  { id, title, metadata }: DocumentHead,
  visit: (name: string, value: string) => void,
  withBlanks?: boolean,
): void {
  visit("id", id);
  if (title !== "") visit("title", title);
  eachMetadataValue(metadata, visit, withBlanks);
}

/** The names that a filter or a breakdown can use, sorted. */
export function fieldNames(snapshot: Snapshot): string[] {
  return snapshot.remember("fields", () => {
    // Most documents have the same fields, and then share one list.
    const lists = new Map<string, string[]>();
    const byDocument = snapshot.fields.column(snapshot.reader, "names", (head) => {
      const names = head.locator !== null && snapshot.reader.fileTimes ? [MODIFIED] : [];
      eachField(head, (name) => name !== names.at(-1) && names.push(name));
      const joined = JSON.stringify(names);
      return lists.get(joined) ?? (lists.set(joined, names) && names);
    });
    return [...new Set([...new Set(byDocument.values())].flat())].sort();
  });
}

/** `exact` takes a name and its values as they are. The others take it in any letter case, and no blank values. */
type Reading = "exact" | "trimmed" | "untrimmed";

function valuesOf(snapshot: Snapshot, wanted: string, reading: Reading): Column["values"] {
  const { reader, fields } = snapshot;
  const own = fields.column(reader, `${reading} ${wanted}`, (head) => {
    const cells: string[] = [];
    const visit = (name: string, value: string): void => {
      if ((reading === "exact" ? name : name.toLowerCase()) === wanted)
        cells.push(reading === "trimmed" ? value.trim() : value);
    };
    eachField(head, visit, reading === "exact");
    return cells;
  });
  if (wanted !== MODIFIED) return own;
  return snapshot.remember(`${reading} ${MODIFIED}`, () => {
    const times = Array.from(
      reader.fileTimes?.() ?? [],
      ([key, time]) => [key, [new Date(time).toISOString()]] as const,
    );
    return new Map([...times, ...own]);
  });
}

/** A column with only some of its documents. */
export function within({ name, values }: Column, keys: Iterable<number>): Column {
  const kept = new Map<number, readonly string[]>();
  for (const key of keys) if (values.has(key)) kept.set(key, values.get(key) as readonly string[]);
  return { name, values: kept };
}

/** A field by its exact name. It has no values if no document has it. */
export function exactColumn(snapshot: Snapshot, name: string): Column {
  return { name, values: valuesOf(snapshot, name, "exact") };
}

/** A field, named in any letter case. `metadata.` tells a field of the metadata from the document's id or title. */
export function findColumn(snapshot: Snapshot, field: string, { keepSpaces = false } = {}): Column {
  // A column such as "ID" can do without it, if it is spelt just so.
  const isColumn =
    /^(id|title)$/i.test(field) &&
    field !== field.toLowerCase() &&
    fieldNames(snapshot).includes(`metadata.${field}`);
  const wanted = (isColumn ? "metadata." : "") + String(field).toLowerCase();
  return { name: field, values: valuesOf(snapshot, wanted, keepSpaces ? "untrimmed" : "trimmed") };
}

/** Like `findColumn`, but a field that no document has is an error of this option. */
export function columnOf(
  snapshot: Snapshot,
  field: string,
  option: string,
  { keepSpaces = false } = {},
): Column {
  const column = findColumn(snapshot, field, { keepSpaces });
  if (column.values.size > 0 || snapshot.reader.state.documents === 0) return column;
  const names = fieldNames(snapshot);
  const listed = names.slice(0, MOST_LISTED).join(", ") + (names.length > MOST_LISTED ? ", …" : "");
  throw new LatentError(
    "UNKNOWN_FIELD",
    `No document has the field ${JSON.stringify(field)}. The fields are: ${listed}.`,
    { option },
  );
}
