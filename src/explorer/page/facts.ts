// A document's metadata, as chips.
import type { Metadata } from "../../index.js";
import { h } from "./dom.js";
import { conditionOf, isFilterable } from "./filters.js";

const LONGEST_CHOICE = 80;
const MOST_ITEMS = 8;

type Field = [name: string, value: unknown];

/** Reaches into objects, and names their members as a condition does: `author.name`. */
function flattened([name, value]: Field): Field[] {
  if (value === null || value === "") return [];
  if (typeof value !== "object" || Array.isArray(value)) return [[name, value]];
  return Object.entries(value).flatMap(([key, member]) => flattened([`${name}.${key}`, member]));
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Each item of a short list gets a chip. With `choose`, a short plain value is a button that gives its condition. */
export function facts(metadata: Metadata, most: number, choose?: (condition: string) => void): HTMLElement {
  const chip = (name: string, value: unknown): HTMLElement[] => {
    const text = textOf(value);
    if (value === null || text.trim() === "") return [];
    const content = [h("span", "muted", `${name} `), text];
    if (!choose || typeof value === "object" || text.length > LONGEST_CHOICE || !isFilterable(name))
      return [h("span", { className: "chip", title: text }, ...content)];
    const onclick = (): void => choose(conditionOf(name, "=", text));
    return [h("button", { className: "chip", title: `Keep only this ${name}`, onclick }, ...content)];
  };
  const chips = Object.entries(metadata)
    .flatMap(flattened)
    .slice(0, most)
    .flatMap(([name, value]) =>
      Array.isArray(value) && value.length <= MOST_ITEMS
        ? value.flatMap((item) => chip(name, item))
        : chip(name, value),
    );
  return h("span", "chips", ...chips);
}
