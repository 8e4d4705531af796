// Conditions as the page writes them.
import { comparisonOf } from "../../corpus/conditions.js";
import type { Metadata } from "../../index.js";

/** A condition cannot name a field that has an operator's sign in it, or white space around it. */
export function isFilterable(field: string): boolean {
  return /^[^=!<>]+$/.test(field) && field === field.trim();
}

export interface Fact {
  readonly name: string;
  readonly text: string;
  /** If it can be filtered by: a condition that its own document meets. */
  readonly condition?: string;
}

const LONGEST_CHOICE = 80;
const MOST_ITEMS = 8;

type Field = [name: string, value: unknown];

/** Reaches into objects, and names their members as a condition does: `author.name`. */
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

/** The first fields of a document's metadata. Each item of a short list is a fact of its own. */
export function factsOf(metadata: Metadata, most: number): Fact[] {
  return flattened(["", metadata])
    .slice(0, most)
    .flatMap(([name, value]) =>
      (Array.isArray(value) && value.length <= MOST_ITEMS ? (value as unknown[]) : [value]).flatMap(
        (item) => {
          const text = textOf(item);
          if (item === null || text === "") return [];
          if (typeof item === "object" || text.length > LONGEST_CHOICE || !isFilterable(name))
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
