import type { DocumentList, ListedDocument, ListOptions } from "../../corpus/list.js";
import { sortedField } from "../../corpus/pages.js";
import { eachMetadataValue } from "../../text/metadata.js";
import { counted, withThousands, inline, paint, wrap } from "../output.js";

const MAX_FACET_VALUES = 20;

export const paragraphs = (...texts: string[]): string => texts.filter(Boolean).join("\n\n");

/** Formats the total number of results, and the commonest values of each facet. */
export function layOutCounts(
  { total, facets }: Pick<DocumentList, "total" | "facets">,
  noun: string,
): string {
  const lines = Object.entries(facets).map(([field, values]) => {
    const shown = values
      .slice(0, MAX_FACET_VALUES)
      .map(({ value, documents }) => `${inline(value)} (${withThousands(documents)})`);
    const list = [...shown, ...(values.length > MAX_FACET_VALUES ? ["…"] : [])].join(", ");
    return wrap(`${paint("bold", inline(field))}: ${list || "no values"}`, "");
  });
  return [`${counted(total, noun)} in all.`, ...lines].join("\n");
}

function valueOf({ metadata, modified }: ListedDocument, field: string): string {
  const values: string[] = [];
  eachMetadataValue(
    JSON.stringify(metadata),
    (name, value) => name.toLowerCase() === field && values.push(value),
  );
  return values.length === 0 && field === "modified" ? (modified ?? "") : values.join(", ");
}

/** Formats one line for each document, with its value of the sort field if there is one. */
export function layOutList({ documents }: DocumentList, { offset = 0, sort }: ListOptions): string {
  return documents
    .map((document, i) => {
      const value = sort === undefined ? "" : inline(valueOf(document, sortedField(sort).toLowerCase()));
      const title = inline(document.title);
      const cells = [
        paint("cyan", inline(document.id)),
        title && paint("bold", title),
        value && paint("dim", value),
      ];
      return `${String(offset + i + 1).padStart(2)}. ${cells.filter(Boolean).join("  ")}`;
    })
    .join("\n");
}
