import { go, viewAddress } from "../address.js";
import type { ApiClient } from "../api.js";
import { fill, h, percent } from "../dom.js";
import { facts } from "../facts.js";
import { hitList } from "../hits.js";
import { LANDING, marksOf, matchControls, placeLabel } from "../matches.js";
import { findAgain, recall } from "../view-state.js";
import { bars, topicColour, topicName } from "../parts.js";
import { type Marks, type Passage, TextPane } from "../text-pane.js";
import type { View } from "../view.js";

const MIN_SHOWN_SHARE = 0.02;
const NEIGHBOURS = 8;

/**
 * Returns the passage that the URL refers to, adjusted for any edit that has moved it. Returns "gone" if the
 * text no longer contains it, and undefined if the URL names no passage.
 */
function passageOf(query: URLSearchParams, text: string): Passage | "gone" | undefined {
  const [start, end, at] = ["start", "end", "at"].map((name) => Number(query.get(name) ?? NaN));
  if (!(start <= at && at < end)) return undefined;
  const offset = findAgain(text, { offset: at, excerpt: query.get("excerpt") ?? "" });
  if (offset === undefined || offset >= text.length) return "gone";
  const label = query.get("time") ?? placeLabel(text, offset, query.get("unit"));
  return { start: start + offset - at, end: end + offset - at, offset, label };
}

async function showShares(
  into: HTMLElement,
  ask: ApiClient,
  id: string,
  count: string | null,
): Promise<void> {
  const [{ topics }, own] = await Promise.all([ask("topics", { count }), ask("topic-shares", { id, count })]);
  const names = new Map(topics.map((topic) => [topic.id, topicName(topic)]));
  const rows = own.topics
    .filter(({ id, share }, rank) => names.has(id) && (rank === 0 || share >= MIN_SHOWN_SHARE))
    .map(({ id: topic, share }) => ({
      label: h("a", { href: viewAddress("/map", { topic }) }, names.get(topic)),
      value: share,
      figure: percent(share),
      colour: topicColour(topic),
    }));
  fill(into, rows.length > 0 ? bars(rows, 1) : h("p", "muted", "It fits no topic."));
}

export function documentView(): View {
  const name = h("div", "name");
  const matches = h("div");
  const details = h("div");
  const body = h("div");
  const gone = h("p", { className: "error pinned", role: "alert" });
  const head = h("header", {}, name, matches, gone);
  const aside = h("aside", "scrolls");
  const content = h("div", "columns", h("article", "card", head, details, body), aside);
  new ResizeObserver(() => content.style.setProperty("--head", `${head.offsetHeight}px`)).observe(head);
  let pane: TextPane | undefined;

  const showText = (text: string, query: URLSearchParams, marks: Marks): void => {
    const found = passageOf(query, text);
    const passage = found === "gone" ? undefined : found;
    if (found === "gone") fill(gone, "The passage of this link has changed or moved, so it is not marked.");
    pane = new TextPane(text, passage, marks);
    fill(body, pane.element);
    const memory = recall();
    if (memory.drawn) pane.redraw(memory);
    else if (passage) pane.open(passage.offset, LANDING * innerHeight);
    else pane.open(0);
    fill(matches, pane.matches.length > 0 && matchControls(pane, query.get("unit")));
  };

  return {
    title: "Document",
    content,
    followsUpdates: true,
    place: { note: () => pane?.place() ?? {}, restore: (memory) => pane?.returnTo(memory) },
    async show({ query, ask, isUpdate, drawn }): Promise<void> {
      if (!isUpdate) pane = undefined;
      if (!pane) for (const part of [gone, name, matches, details, body, aside]) fill(part);
      const asked = ask("document", { id: query.get("id") }).catch((error: Error) => {
        if (!pane || error.cause !== "UNKNOWN_ID") throw error;
        fill(gone, "This document has been removed from the index. What you see is its last text.");
        fill(aside);
      });
      const [document, marks] = await Promise.all([asked, marksOf(query, ask)]);
      if (!document) return;
      const { id, title, text } = document;
      fill(name, h("h1", { dir: "auto" }, title || id), title !== "" && h("p", "source muted", id));
      fill(details, facts(document.metadata, Infinity));
      if (pane?.text !== text || gone.hasChildNodes()) {
        fill(gone);
        showText(text, query, marks);
      }
      drawn();

      const { hits } = await ask("similar", { id, limit: NEIGHBOURS, excerpts: "true" });
      const shares = h("div", "shares", h("p", "muted", "Finding the topics…"));
      const locate = h("button", { onclick: () => go(viewAddress("/map", { id })) }, "Show on the map");
      fill(
        aside,
        h("h2", "summary", "Topics", locate),
        shares,
        h("h2", {}, "Nearest documents"),
        hits.length > 0 ? hitList(hits) : h("p", "muted", "No other document is like this one."),
      );
      drawn();
      await showShares(shares, ask, id, query.get("count"));
    },
  };
}
