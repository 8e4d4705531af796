import { quoted } from "../../corpus/conditions.js";
import type { Facets } from "../../index.js";
import { isFilterable } from "./conditions.js";
import { h } from "./dom.js";

const MOST_FIELDS = 8;
const MOST_VALUES = 8;
const LONGEST_VALUE = 80;

/** The fields to count. Nearly every file has a time of change of its own, so that would make no groups. */
export function facetFields(fields: readonly string[]): string[] {
  return fields.filter((field) => isFilterable(field) && field !== "modified").slice(0, MOST_FIELDS);
}

/** A row of buttons for each field that divides the `total` documents into groups. A button keeps the documents with its value. */
export function facetRows(facets: Facets, total: number, choose: (condition: string) => void): HTMLElement {
  const rows = Object.entries(facets).map(([field, values]) => {
    const groups = values.filter(
      ({ value, documents }) => documents < total && value.length <= LONGEST_VALUE,
    );
    const buttons = groups.slice(0, MOST_VALUES).map(({ value, documents }) => {
      const onclick = (): void => choose(`${field}=${quoted(value)}`);
      const title = `Keep only this ${field}`;
      return h(
        "button",
        { className: "chip", title, onclick },
        `${value} `,
        h("span", "muted", documents.toLocaleString("en")),
      );
    });
    const hasGroups = groups.length > 0 && (groups.length <= MOST_VALUES || groups[0].documents > 1);
    return (
      hasGroups &&
      h("p", { className: "chips", role: "group", ariaLabel: field }, h("span", "muted", field), ...buttons)
    );
  });
  return h("div", "facets", ...rows);
}
