import { quoted } from "../../corpus/conditions.js";
import type { Facets } from "../../index.js";
import { isFilterable } from "./conditions.js";
import { h } from "./dom.js";

const MAX_FIELDS = 8;
const MAX_VALUES = 8;
const MAX_VALUE_LENGTH = 80;

/** Returns the fields to show as facets. `modified` is skipped, because nearly every file has its own value. */
export function facetFields(fields: readonly string[]): string[] {
  return fields.filter((field) => isFilterable(field) && field !== "modified").slice(0, MAX_FIELDS);
}

/**
 * Renders a row of buttons for each field that divides the `total` documents into groups. A button filters
 * the documents by its value.
 */
export function facetRows(facets: Facets, total: number, choose: (condition: string) => void): HTMLElement {
  const rows = Object.entries(facets).map(([field, values]) => {
    const groups = values.filter(
      ({ value, documents }) => documents < total && value.length <= MAX_VALUE_LENGTH,
    );
    const buttons = groups.slice(0, MAX_VALUES).map(({ value, documents }) => {
      const onclick = (): void => choose(`${field}=${quoted(value)}`);
      const title = `Keep only this ${field}`;
      return h(
        "button",
        { className: "chip", title, onclick },
        `${value} `,
        h("span", "muted", documents.toLocaleString("en")),
      );
    });
    const hasGroups = groups.length > 0 && (groups.length <= MAX_VALUES || groups[0].documents > 1);
    return (
      hasGroups &&
      h("p", { className: "chips", role: "group", ariaLabel: field }, h("span", "muted", field), ...buttons)
    );
  });
  return h("div", "facets", ...rows);
}
