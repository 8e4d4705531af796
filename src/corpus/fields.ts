import { invalidOption, LatentError } from "../errors.js";
import { TOPIC_ID } from "../model/kept-topics.js";
import type { DocumentHead, StoredTopics } from "../model/reader.js";
import { fold } from "../text/folding.js";
import { eachMetadataValue } from "../text/metadata.js";
import type { Snapshot } from "./snapshot.js";

const MAX_LISTED_FIELDS = 40;

/** The values of one field in all the documents. */
export interface Column {
  readonly name: string;
  /**
   * Each document's values as text, by document key. An array field has several values, and a document
   * without the field is absent.
   */
  readonly values: ReadonlyMap<number, readonly string[]>;
}

/** Normalises a text so that values which differ only in letter case and accents become equal. */
export function foldValue(text: string): string {
  return fold(text.normalize("NFKC").toLowerCase());
}

/** The name of the field that has a file's modification time, unless the file's own metadata has such a field. */
export const MODIFIED = "modified";

/** The name of the field that has the number of a document's topic, if the index stores topics. */
export const TOPIC = "topic";
/** The name of the field that has the name of a document's topic, if the index stores topics. */
export const TOPIC_NAME = "topic_name";

/**
 * Returns true if the index stores topics and `name` is `topic` or `topic_name`. A metadata field of that
 * name is then hidden, and is reached as `metadata.NAME`, as metadata called `id` or `title` is.
 */
function isShadowed({ reader }: Snapshot, name: string): boolean {
  return reader.state.keptTopics !== undefined && [TOPIC, TOPIC_NAME].includes(name.toLowerCase());
}

function topicValues(snapshot: Snapshot, field: string): Column["values"] {
  return snapshot.memoise(`kept ${field}`, () => {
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

/**
 * Converts the name of a stored topic to its number, so that a condition on the field `topic` may use either.
 * The value of any other field is returned unchanged.
 */
export function topicNumber({ reader }: Snapshot, field: string, value: string): string {
  const topics = field.toLowerCase() === TOPIC ? reader.state.keptTopics?.topics : undefined;
  if (!topics || /^\d+$/.test(value)) return value;
  const named = topics.find(({ name }) => name !== undefined && foldValue(name) === foldValue(value));
  if (named) return String(named.id);
  const listed = topics.map(({ id, name }) => (name === undefined ? id : `${id} (${name})`));
  throw invalidOption(`No kept topic is named ${JSON.stringify(value)}. They are: ${listed.join(", ")}.`, {
    option: "where",
  });
}

/** Calls `visit` with a document's id and title, and then with each value of its metadata. */
function eachField(
  { id, title, metadata }: DocumentHead,
  visit: (name: string, value: string) => void,
  withBlanks?: boolean,
): void {
  visit("id", id);
  if (title !== "") visit("title", title);
  eachMetadataValue(metadata, visit, withBlanks);
}

/** Returns the sorted names of the fields that documents can be filtered or grouped by. */
export function fieldNames(snapshot: Snapshot): string[] {
  return snapshot.memoise("fields", () => {
    // Most documents have the same fields, so equal lists of names are interned.
    const lists = new Map<string, string[]>();
    const byDocument = snapshot.fields.column(snapshot.reader, "names", (head) => {
      const names = head.locator !== null && snapshot.reader.fileTimes ? [MODIFIED] : [];
      eachField(head, (name) => {
        if (name !== names.at(-1)) names.push(name);
      });
      const joined = JSON.stringify(names);
      const interned = lists.get(joined);
      if (interned) return interned;
      lists.set(joined, names);
      return names;
    });
    const own = [...new Set([...new Set(byDocument.values())].flat())];
    const ofTopics = snapshot.reader.state.keptTopics ? [TOPIC, TOPIC_NAME] : [];
    return [
      ...own.map((name) => (isShadowed(snapshot, name) ? `metadata.${name}` : name)),
      ...ofTopics,
    ].sort();
  });
}

/**
 * How a field is read. "exact" takes its name and its values as they are. "trimmed" and "untrimmed" match the
 * name in any letter case and skip blank values, and "trimmed" also trims the values.
 */
type ReadMode = "exact" | "trimmed" | "untrimmed";

function valuesOf(snapshot: Snapshot, field: string, reading: ReadMode): Column["values"] {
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
  return snapshot.memoise(`${reading} ${MODIFIED}`, () => {
    const times = Array.from(
      reader.fileTimes?.() ?? [],
      ([key, time]) => [key, [new Date(time).toISOString()]] as const,
    );
    return new Map([...times, ...own]);
  });
}

export function within({ name, values }: Column, keys: Iterable<number>): Column {
  const kept = new Map<number, readonly string[]>();
  for (const key of keys) if (values.has(key)) kept.set(key, values.get(key) as readonly string[]);
  return { name, values: kept };
}

/** Returns the column of the field with exactly this name. The column is empty if no document has the field. */
export function exactColumn(snapshot: Snapshot, name: string): Column {
  return { name, values: valuesOf(snapshot, name, "exact") };
}

/**
 * Returns the column of a field that is named in any letter case. The prefix `metadata.` distinguishes a
 * metadata field from the document's own id or title.
 */
export function findColumn(snapshot: Snapshot, field: string, { keepSpaces = false } = {}): Column {
  // A metadata field such as "ID" needs no `metadata.` prefix if it is named in exactly that letter case.
  const isMetadataField =
    /^(id|title)$/i.test(field) &&
    field !== field.toLowerCase() &&
    fieldNames(snapshot).includes(`metadata.${field}`);
  const wanted = (isMetadataField ? "metadata." : "") + String(field).toLowerCase();
  return { name: field, values: valuesOf(snapshot, wanted, keepSpaces ? "untrimmed" : "trimmed") };
}

/**
 * Returns the column of a field that is named in any letter case. Throws `UNKNOWN_FIELD`, naming `option` as
 * the cause, if the index has documents and none has the field.
 */
export function columnOf(
  snapshot: Snapshot,
  field: string,
  option: string,
  { keepSpaces = false } = {},
): Column {
  const column = findColumn(snapshot, field, { keepSpaces });
  if (column.values.size > 0 || snapshot.reader.state.documents === 0) return column;
  const names = fieldNames(snapshot);
  const listed =
    names.slice(0, MAX_LISTED_FIELDS).join(", ") + (names.length > MAX_LISTED_FIELDS ? ", …" : "");
  throw new LatentError(
    "UNKNOWN_FIELD",
    `No document has the field ${JSON.stringify(field)}. The fields are: ${listed}.`,
    { option },
  );
}
