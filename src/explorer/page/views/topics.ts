import type { Breakdown, Topic } from "../../../index.js";
import { amend, viewAddress } from "../address.js";
import { metadataFields } from "../api.js";
import { spread } from "../charts.js";
import { topicCountBox } from "../controls.js";
import { fill, h, offer, percent } from "../dom.js";
import { bars, documentLink, swatch, termLink, topicColour, topicName } from "../parts.js";
import type { View } from "../view.js";

/** Chooses no field, where an absent parameter chooses the likeliest. */
const NO_FIELD = "-";

function card(topic: Topic, by: Breakdown | undefined, typical: HTMLElement): HTMLElement {
  const { id, share, terms } = topic;
  const name = h(
    "a",
    { href: viewAddress("/map", { topic: id }), title: "Show on the map" },
    topicName(topic),
  );
  return h(
    "section",
    "card topic",
    h(
      "h2",
      {},
      swatch(id),
      name,
      h("span", { className: "figure", title: "Share of the documents" }, percent(share)),
    ),
    bars(
      terms.map(({ term, weight }) => ({ label: termLink(term), value: weight, colour: topicColour(id) })),
    ),
    by && h("h3", {}, `Share of the documents by ${by.field}`),
    by && spread(by, id),
    h("h3", {}, "Typical documents"),
    typical,
  );
}

export function topicsView(): View {
  const [countBox, content] = [topicCountBox(), h("div")];
  const field = h("select", { onchange: () => amend({ by: field.value || NO_FIELD }) });
  const fieldLabel = h("label", { hidden: true }, "Spread over", field);
  return {
    title: "Topics",
    controls: h("div", "controls", countBox.element, fieldLabel),
    content,
    waiting: "Finding the topics…",
    async show({ query, ask }): Promise<void> {
      const fields = await metadataFields(ask);
      const asked = query.get("by") ?? fields.find((name) => /^(year|date)$/i.test(name));
      const chosen = asked === NO_FIELD ? undefined : asked;
      offer(field, ["", ...fields], chosen);
      fieldLabel.hidden = fields.length === 0;
      const { topics, by, warnings } = await ask("topics", { count: query.get("count"), by: chosen });
      countBox.set(String(topics.length));
      const lists = topics.map(() => h("ul", "typical"));
      fill(
        content,
        ...warnings.map((warning) => h("p", "muted", warning)),
        topics.length === 0 && h("p", "muted", "There are no topics: the documents share too few words."),
        h("div", "cards", ...topics.map((topic, i) => card(topic, by, lists[i]))),
      );
      const showTypical = async ({ documents }: Topic, i: number): Promise<void> => {
        if (documents.length === 0) return;
        const previews = await ask("previews", { id: documents.map(({ id }) => id) });
        const items = previews.documents.map((one) =>
          h("li", {}, documentLink(one), h("span", "muted", ` ${one.text}`)),
        );
        fill(lists[i], ...items);
      };
      await Promise.all(topics.map(showTypical));
    },
  };
}
