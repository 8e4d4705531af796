// Builds the filter conditions that the page offers for a document's metadata.
import { comparisonOf } from "../../corpus/conditions.js";
import type { Metadata } from "../../index.js";

/**
 * Returns true if a filter condition can name this field. It cannot if the name contains =, !, < or >, or
 * starts or ends with white space.
 */
export function isFilterable(field: string): boolean {
  return /^[^=!<>]+$/.test(field) && field === field.trim();
}

/** One metadata value of a document, with the name of its field, for display as a chip. */
export interface Fact {
  readonly name: string;
  readonly text: string;
  /** A condition that selects the documents with this value. Absent if the value cannot be used as a filter. */
  readonly condition?: string;
}

const MAX_FILTER_LENGTH = 80;
const MAX_LIST_ITEMS = 8;

type Field = [name: string, value: unknown];

/**
 * Flattens nested objects into fields with dotted names, as conditions spell them: `author.name`. Null and
 * empty values are dropped.
 */
function flattened([name, value]: Field): Field[] {
  if (value === null || value === "") return [];
  if (typeof value !== "object" || Array.isArray(value)) return [[name, value]];
  return Object.entries(value).flatMap(([key, member]) =>
    flattened([name === "" ? key : `${name}.${key}`, member]),
  );
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  return typeof value === "string" ? value.trim() : JSON.stringify(value);
}

/**
 * Returns the values of the first `maxFields` fields of a document's metadata. Each item of a short list gets
 * an entry of its own.
 */
export function factsOf(metadata: Metadata, maxFields: number): Fact[] {
  return flattened(["", metadata])
    .slice(0, maxFields)
    .flatMap(([name, value]) =>
      (Array.isArray(value) && value.length <= MAX_LIST_ITEMS ? (value as unknown[]) : [value]).flatMap(
        (item) => {
          const text = textOf(item);
          if (item === null || text === "") return [];
          if (typeof item === "object" || text.length > MAX_FILTER_LENGTH || !isFilterable(name))
            return { name, text };
          return {
            name,
            text,
            condition: comparisonOf(
              /^(?:id|title)$/i.test(name) ? `metadata.${name}` : name,
              "=",
              typeof item === "string" ? item : text,
            ),
          };
        },
      ),
    );
}
