import { comparisonOf, filterNote } from "../../corpus/conditions.js";
import type { SearchResult } from "../../index.js";
import { interpretationNotes, uncorrected } from "../../search/notes.js";
import { type Query, viewAddress } from "./address.js";
import { h } from "./dom.js";

/**
 * Returns the notes shown above search results: how the query was interpreted, which words are unknown, and
 * which filter matches nothing. The notes include links to alternative searches.
 */
export function notes(path: string, query: URLSearchParams, result: Partial<SearchResult>): HTMLElement[] {
  const typed = query.get("q") ?? "";
  const where = query.getAll("where");
  const link = (text: string, changes: Query): HTMLElement =>
    h(
      "a",
      {
        className: "chip",
        href: viewAddress(path, {
          q: typed,
          mode: query.get("mode"),
          finished: query.get("finished"),
          where,
          ...changes,
        }),
      },
      text,
    );
  const note = (text: string, links: HTMLElement[]): HTMLElement =>
    h("p", "chips muted note", text, ...links);

  const unknown = uncorrected(result);
  const spellings = (result.suggestions ?? [])
    .filter(({ word }) => unknown.includes(word))
    .flatMap(({ word, alternatives }) =>
      alternatives.map((other) =>
        link(other, {
          q: typed.toLowerCase().includes(word) ? typed.toLowerCase().replace(word, () => other) : other,
        }),
      ),
    );
  const asTyped = result.corrections?.length ? [link("Search as typed", { exact: "true" })] : [];
  return [
    ...interpretationNotes(result).map((text, i) => note(text, i === 0 ? asTyped : [])),
    ...(unknown.length > 0
      ? [note(`Unknown here: ${unknown.join(", ")}.${spellings.length > 0 ? " Try" : ""}`, spellings)]
      : []),
    ...(result.emptyFilters ?? []).map((filter) =>
      note(
        filterNote(filter),
        filter.nearest.map((value) =>
          link(value, {
            where: where.map((one) =>
              one === filter.condition ? comparisonOf(filter.field, "=", value) : one,
            ),
          }),
        ),
      ),
    ),
  ];
}
