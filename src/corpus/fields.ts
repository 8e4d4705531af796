import { LatentError } from "../errors.js";
import { fold } from "../text/folding.js";
import { asNumber } from "../text/numbers.js";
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

/** Presents each value of a metadata object. Nested objects give dotted names. */
function eachValue(value: unknown, name: string, visit: (name: string, value: string) => void): void {
  if (Array.isArray(value)) for (const item of value) eachValue(item, name, visit);
  else if (typeof value === "object" && value !== null) {
    for (const [inner, item] of Object.entries(value))
      eachValue(item, name === "" ? inner : `${name}.${inner}`, visit);
  } else {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    if (value !== null && text.trim() !== "") visit(name, text);
  }
}

/** Presents each value of a document's metadata, under the name that a condition knows it by. */
export function eachMetadataValue(json: string, visit: (name: string, value: string) => void): void {
  eachValue(JSON.parse(json), "", (name, value) =>
    visit(/^(?:id|title)$/i.test(name) ? `metadata.${name}` : name, value),
  );
}

/** Presents each document's own id and title, and then its metadata. */
function eachField({ reader }: Snapshot, visit: (key: number, name: string, value: string) => void): void {
  for (const { key, id, title, metadata } of reader.heads()) {
    visit(key, "id", id);
    if (title !== "") visit(key, "title", title);
    eachMetadataValue(metadata, (name, value) => visit(key, name, value));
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
export function columnOf(
  snapshot: Snapshot,
  field: string,
  option: string,
  { keepSpaces = false } = {},
): Column {
  // A column such as "ID" can do without it, if it is spelt just so.
  const isColumn =
    /^(id|title)$/i.test(field) &&
    field !== field.toLowerCase() &&
    fieldNames(snapshot).includes(`metadata.${field}`);
  const wanted = (isColumn ? "metadata." : "") + String(field).toLowerCase();
  const values = snapshot.remember(`column ${keepSpaces} ${wanted}`, () => {
    const found = new Map<number, string[]>();
    eachField(snapshot, (key, name, value) => {
      if (name.toLowerCase() !== wanted) return;
      const cell = keepSpaces ? value : value.trim();
      if (!found.get(key)?.push(cell)) found.set(key, [cell]);
    });
    return found;
  });
  if (values.size > 0 || snapshot.reader.state.documents === 0) return { name: field, values };
  const names = fieldNames(snapshot);
  const listed = names.slice(0, MOST_LISTED).join(", ") + (names.length > MOST_LISTED ? ", …" : "");
  throw new LatentError(
    "UNKNOWN_FIELD",
    `No document has the field ${JSON.stringify(field)}. The fields are: ${listed}.`,
    { option },
  );
}

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const YEAR_FIRST = /^(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d:\d\d(?::\d\d)?).*)?|[-/](\d\d?))$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?:,? \d\d?:\d\d.*)?$/;
const IN_WORDS =
  /^(?:[a-z]+,? )?(?:(\d\d?)(?:st|nd|rd|th)?[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.?(?: (\d\d?)(?:st|nd|rd|th)?)?),?[ -](\d{4})(?:,? (?:at )?\d\d?:\d\d.*)?$/i;

function iso(year: string, ...parts: (string | undefined)[]): string {
  return [year, ...parts.flatMap((part) => part?.padStart(2, "0") ?? [])].join("-");
}

/**
 * Reads a column's dates as ISO text, as far as each goes. The column shows whether 3/4/2020 has its day first. If it
 * does not, that is an error, unless `anyOrder` will do.
 */
export function dateReader(
  { name, values }: Column,
  anyOrder: boolean = false,
): (text: string) => string | undefined {
  let dayFirst: boolean | undefined;
  const settleOrder = (example: string): boolean => {
    const parts = [...values.values(), [example]].flat().flatMap((text) => {
      const match = YEAR_LAST.exec(text);
      return match ? [match] : [];
    });
    const day = parts.some((match) => Number(match[1]) > 12 || match[2] === ".");
    if (anyOrder || day !== parts.some((match) => Number(match[3]) > 12)) return day;
    throw new LatentError(
      "AMBIGUOUS_INPUT",
      `In the field ${name}, ${example} could have its day or its month first. Write the dates year first, as in 2020-03-04.`,
    );
  };
  return (text) => {
    let match = YEAR_FIRST.exec(text);
    if (match) return iso(match[1], match[2] ?? match[5], match[3]) + (match[4] ? `T${match[4]}` : "");
    if ((match = YEAR_LAST.exec(text))) {
      dayFirst ??= settleOrder(text);
      return dayFirst ? iso(match[4], match[3], match[1]) : iso(match[4], match[1], match[3]);
    }
    match = IN_WORDS.exec(text);
    const word = (match?.[2] ?? match?.[3])?.toLowerCase();
    const month = word === undefined ? 0 : MONTHS.findIndex((full) => full.startsWith(word)) + 1;
    return match && month > 0 ? iso(match[5], String(month), match[1] ?? match[4]) : undefined;
  };
}

/** Whether most of a column's values are numbers, or dates. The rest are stand-ins such as "n.d.". */
export function kindOf(column: Column): "number" | "date" | "text" {
  const asDate = dateReader(column);
  const cells = [...column.values.values()].flat();
  const isMost = (test: (cell: string) => boolean): boolean => 2 * cells.filter(test).length > cells.length;
  if (isMost((cell) => !Number.isNaN(asNumber(cell)))) return "number";
  return isMost((cell) => /^\d{4}$/.test(cell) || YEAR_LAST.test(cell) || asDate(cell) !== undefined)
    ? "date"
    : "text";
}
