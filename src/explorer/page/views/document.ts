import { go, viewAddress } from "../address.js";
import { fill, h, percent } from "../dom.js";
import { facts } from "../facts.js";
import { hitList } from "../hits.js";
import { bars, topicColour, topicName } from "../parts.js";
import type { View } from "../view.js";

/** A browser takes seconds to lay out a book, so a long text comes a part at a time. */
const PART = 50_000;
const LEAST_SHARE = 0.02;
const NEIGHBOURS = 8;

function textOf(text: string): HTMLElement {
  const body = h("div", { className: "text", dir: "auto" });
  let shown = 0;
  const extend = (): void => {
    body.append(text.slice(shown, (shown += PART)).replace(/\f|\n\s*\n/g, "\n\n"));
    body.normalize();
    more.hidden = shown >= text.length;
  };
  const more = h("button", { onclick: extend }, "More of the text");
  extend();
  return h("div", {}, body, more);
}

export function documentView(): View {
  const content = h("div", "columns");
  let shownId: string | null = null;
  return {
    title: "Document",
    content,
    async show({ query, ask }): Promise<void> {
      const [id, count] = [query.get("id"), query.get("count")];
      if (id !== shownId) fill(content);
      shownId = id;
      const [{ title, text, metadata }, { hits }] = await Promise.all([
        ask("document", { id }),
        ask("similar", { id, limit: NEIGHBOURS }),
      ]);
      const shares = h("div", "shares", h("p", "muted", "Finding the topics…"));
      const locate = h("button", { onclick: () => go(viewAddress("/map", { id })) }, "Show on the map");
      fill(
        content,
        h(
          "article",
          "card",
          h("h1", { dir: "auto" }, title || (id ?? "")),
          title !== "" && h("p", "source muted", id ?? ""),
          facts(metadata, Infinity),
          textOf(text),
        ),
        h(
          "aside",
          {},
          h("h2", "summary", "Topics", locate),
          shares,
          h("h2", {}, "Nearest documents"),
          hits.length > 0 ? hitList(hits) : h("p", "muted", "No other document is like this one."),
        ),
      );
      const [{ topics }, own] = await Promise.all([
        ask("topics", { count }),
        ask("topic-shares", { id, count }),
      ]);
      const rows = own.topics
        .filter(({ id, share }, rank) => id <= topics.length && (rank === 0 || share >= LEAST_SHARE))
        .map(({ id: topic, share }) => ({
          label: h("a", { href: viewAddress("/map", { topic }) }, topicName(topics[topic - 1])),
          value: share,
          figure: percent(share),
          colour: topicColour(topic),
        }));
      fill(shares, rows.length > 0 ? bars(rows, 1) : h("p", "muted", "It has no word of the model."));
    },
  };
}
