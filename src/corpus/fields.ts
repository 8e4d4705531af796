import { invalidOption, LatentError } from "../errors.js";
import { TOPIC_ID } from "../model/kept-topics.js";
import type { DocumentHead, StoredTopics } from "../model/reader.js";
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

/** While topics are kept, these are a document's topic and that topic's name. */
export const TOPIC = "topic";
export const TOPIC_NAME = "topic_name";

/** The fields of the kept topics push metadata of the same name aside, as the id and the title do. */
function isShadowed({ reader }: Snapshot, name: string): boolean {
  return reader.state.keptTopics !== undefined && [TOPIC, TOPIC_NAME].includes(name.toLowerCase());
}

function topicValues(snapshot: Snapshot, field: string): Column["values"] {
  return snapshot.remember(`kept ${field}`, () => {
    const { topics, assignments } = snapshot.reader.keptTopics as StoredTopics;
    const cells = new Map(
      topics.map(({ id, name }) => [id, [field === TOPIC ? String(id) : (name ?? `Topic ${id}`)]]),
    );
    const values = new Map<number, readonly string[]>();
    for (const key of snapshot.reader.owners) {
      const own = cells.get(assignments[key] & TOPIC_ID);
      if (own) values.set(key, own);
    }
    return values;
  });
}

/** In a condition, `topic` may be compared with the name of a kept topic, which this turns into its number. */
export function topicNumber({ reader }: Snapshot, field: string, value: string): string {
  const topics = field.toLowerCase() === TOPIC ? reader.state.keptTopics?.topics : undefined;
  if (!topics || /^\d+$/.test(value)) return value;
  const named = topics.find(({ name }) => name !== undefined && plain(name) === plain(value));
  if (named) return String(named.id);
  const listed = topics.map(({ id, name }) => (name === undefined ? id : `${id} (${name})`));
  throw invalidOption(`No kept topic is named ${JSON.stringify(value)}. They are: ${listed.join(", ")}.`, {
    option: "where",
  });
}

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
    const own = [...new Set([...new Set(byDocument.values())].flat())];
    const ofTopics = snapshot.reader.state.keptTopics ? [TOPIC, TOPIC_NAME] : [];
    return [
      ...own.map((name) => (isShadowed(snapshot, name) ? `metadata.${name}` : name)),
      ...ofTopics,
    ].sort();
  });
}

/** `exact` takes a name and its values as they are. The others take it in any letter case, and no blank values. */
type Reading = "exact" | "trimmed" | "untrimmed";

function valuesOf(snapshot: Snapshot, field: string, reading: Reading): Column["values"] {
  const { reader, fields } = snapshot;
  if (isShadowed(snapshot, field)) return topicValues(snapshot, field.toLowerCase());
  const bare = field.replace(/^metadata\./, "");
  const wanted = isShadowed(snapshot, bare) ? bare : field;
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
