import { viewAddress } from "../address.js";
import { searchBox } from "../controls.js";
import { fill, h } from "../dom.js";
import { hitList } from "../hits.js";
import { notes } from "../notes.js";
import { bars, termLink } from "../parts.js";
import type { View } from "../view.js";

const TERMS = 25;
const DOCUMENTS = 6;

export function termView(): View {
  const box = searchBox("A word, or several");
  const content = h("div");
  return {
    title: "Terms",
    controls: h("div", { className: "controls", role: "search" }, box.element),
    content,
    async show({ query, ask }): Promise<void> {
      const q = query.get("q") ?? "";
      box.set(q);
      if (q.trim() === "") {
        fill(
          content,
          h("p", "muted", "Type a word to see those that this corpus uses in the same contexts."),
        );
        return;
      }
      const [near, { hits }] = await Promise.all([
        ask("terms", { q, limit: TERMS }),
        ask("search", { q, limit: DOCUMENTS, excerpts: "true" }),
      ]);
      const rows = near.terms.map(({ term, score }) => ({
        label: termLink(term),
        value: score,
        figure: score.toFixed(2),
      }));
      const terms = h(
        "section",
        "card",
        h("h2", {}, "Nearest terms"),
        rows.length > 0 ? bars(rows, 1) : h("p", "muted", "No term is near."),
      );
      const documents = h(
        "section",
        {},
        h(
          "h2",
          "summary",
          "Documents",
          h("a", { href: viewAddress("/search", { q, finished: "true" }) }, "All hits"),
        ),
        hitList(hits),
      );
      fill(content, ...notes("/term", query, near), h("div", "columns", terms, hits.length > 0 && documents));
    },
  };
}
