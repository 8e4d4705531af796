import type { IndexedDocument } from "../../../index.js";
import { go, viewAddress } from "../address.js";
import type { Ask } from "../api.js";
import { fill, h, percent } from "../dom.js";
import { facts } from "../facts.js";
import { hitList } from "../hits.js";
import { bookmark, findAgain, recall, remember } from "../memory.js";
import { bars, topicColour, topicName } from "../parts.js";
import { type Passage, TextPane } from "../text-pane.js";
import type { View } from "../view.js";

const LEAST_SHARE = 0.02;
const NEIGHBOURS = 8;
/** How far down the window a hit's word lands. */
const LANDING = 0.35;

/** The passage that the address names, wherever an update has moved it to. */
function passageOf(query: URLSearchParams, text: string): Passage | undefined {
  const [start, end, at] = ["start", "end", "at"].map((name) => Number(query.get(name) ?? NaN));
  if (!(start <= at && at < end)) return undefined;
  const { hit = bookmark(text, at) } = recall();
  const offset = findAgain(text, hit);
  if (offset === undefined || offset >= text.length) return undefined;
  remember({ hit });
  const unit = query.get("unit");
  const mark = unit === "page" ? "\f" : "\n";
  let number = 1;
  for (let found = -1; (found = text.indexOf(mark, found + 1)) >= 0 && found < offset;) number++;
  return {
    ...{ start: start + offset - at, end: end + offset - at, offset },
    label: unit === "line" || unit === "page" ? `${unit} ${number}` : "",
    words: query.getAll("mark").filter(Boolean),
    byMeaning: query.has("meaning"),
  };
}

async function showShares(into: HTMLElement, ask: Ask, id: string, count: string | null): Promise<void> {
  const [{ topics }, own] = await Promise.all([ask("topics", { count }), ask("topic-shares", { id, count })]);
  const names = new Map(topics.map((topic) => [topic.id, topicName(topic)]));
  const rows = own.topics
    .filter(({ id, share }, rank) => names.has(id) && (rank === 0 || share >= LEAST_SHARE))
    .map(({ id: topic, share }) => ({
      label: h("a", { href: viewAddress("/map", { topic }) }, names.get(topic)),
      value: share,
      figure: percent(share),
      colour: topicColour(topic),
    }));
  fill(into, rows.length > 0 ? bars(rows, 1) : h("p", "muted", "It fits no topic."));
}

export function documentView(): View {
  const [head, body, aside] = [h("header"), h("div"), h("aside")];
  const gone = h("p", { className: "error pinned", role: "alert" });
  const content = h("div", "columns", h("article", "card", gone, head, body), aside);
  let shown: { readonly address: string; readonly pane: TextPane } | undefined;

  const showText = ({ text }: IndexedDocument, query: URLSearchParams): void => {
    const passage = passageOf(query, text);
    const { reading } = recall();
    const { pane } = (shown = { address: location.search, pane: new TextPane(text, passage) });
    fill(body, pane.element);
    if (reading) pane.open(findAgain(text, reading) ?? Math.min(reading.offset, text.length), reading.top);
    else if (passage) pane.open(passage.offset, LANDING * innerHeight);
    else pane.open(0);
  };

  return {
    title: "Document",
    content,
    place: () => (shown?.address === location.search ? { reading: shown.pane.place() } : {}),
    async show({ query, ask, isUpdate }): Promise<void> {
      if (!isUpdate) shown = undefined;
      for (const part of shown ? [gone] : [gone, head, body, aside]) fill(part);
      const document = await ask("document", { id: query.get("id") }).catch((error: Error) => {
        if (!shown || error.cause !== "UNKNOWN_ID") throw error;
        fill(gone, "This document has been removed from the index. What you see is its last text.");
        fill(aside);
      });
      if (!document) return;
      const { id, title } = document;
      fill(
        head,
        h("h1", { dir: "auto" }, title || id),
        title !== "" && h("p", "source muted", id),
        facts(document.metadata, Infinity),
      );
      if (shown?.pane.text !== document.text) showText(document, query);

      const { hits } = await ask("similar", { id, limit: NEIGHBOURS });
      const shares = h("div", "shares", h("p", "muted", "Finding the topics…"));
      const locate = h("button", { onclick: () => go(viewAddress("/map", { id })) }, "Show on the map");
      fill(
        aside,
        h("h2", "summary", "Topics", locate),
        shares,
        h("h2", {}, "Nearest documents"),
        hits.length > 0 ? hitList(hits) : h("p", "muted", "No other document is like this one."),
      );
      await showShares(shares, ask, id, query.get("count"));
    },
  };
}
