import type { Topic, TopicsResult } from "../../../index.js";
import type { Breakdown } from "../../../topics/breakdown.js";
import { changeQuery, viewAddress } from "../address.js";
import { metadataFields } from "../api.js";
import { breakdownChart } from "../charts.js";
import { topicCountBox } from "../controls.js";
import { type Child, counted, fill, h, setOptions, percent } from "../dom.js";
import { bars, documentLink, swatch, termLink, topicColour, topicName } from "../parts.js";
import { missingTopicNote, selectedTopic } from "../selected-topic.js";
import { keepForm, topicEditor } from "../topic-editor.js";
import type { View, Visit } from "../view.js";

/**
 * The value of the URL parameter `by` that turns off the breakdown of topics by a field. If the parameter is
 * absent, a field named "year" or "date" is used.
 */
const NO_FIELD = "-";
const PAGE = 100;
const MAX_LISTED = 2000;

function evidence({ coverage = 0, coherence = 0, stability }: Topic): HTMLElement {
  const figure = (text: string, title: string): HTMLElement => h("span", { className: "chip", title }, text);
  return h(
    "p",
    "chips evidence",
    figure(
      `coverage ${percent(coverage)}`,
      "The share of its documents that hold one of its first five words, with a phrase as two",
    ),
    figure(
      `coherence ${coherence.toFixed(2)}`,
      "How much its first ten words go together: 0 is chance, and 1 is always",
    ),
    stability !== undefined &&
      figure(
        `stability ${stability.toFixed(2)}`,
        "How well it returns in random halves of the documents, from 0 to 1",
      ),
  );
}

function documentList({ documents }: Topic, tag: "ul" | "ol"): HTMLElement {
  const items = documents.map((one) =>
    h("li", {}, documentLink(one), h("span", { className: "muted", dir: "auto" }, ` ${one.excerpt}`)),
  );
  return h(tag, tag === "ul" ? "typical" : "members", ...items);
}

function card(topic: Topic, by: Breakdown | undefined, ...last: Child[]): HTMLElement {
  const { id, share, terms, mixed } = topic;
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
    evidence(topic),
    mixed && h("p", "warning", `It mixes subjects: ${mixed.map((words) => words.join(", ")).join(" / ")}`),
    bars(
      terms.map(({ term, weight }) => ({ label: termLink(term), value: weight, colour: topicColour(id) })),
    ),
    by && h("h3", {}, `Share of the documents by ${by.field}, with 95% intervals`),
    by && breakdownChart(by, id),
    ...last,
  );
}

function overview({ topics, by, kept }: TopicsResult, { query, editTopics }: Visit): HTMLElement {
  const cards = topics.map((topic) => {
    const href = viewAddress("/topics", {
      topic: topic.id,
      by: query.get("by"),
      stability: query.get("stability"),
    });
    const all = h("a", { href }, `All ${counted(topic.size ?? 0, "document")}`);
    return card(
      topic,
      by,
      h("h3", {}, "Typical documents"),
      documentList(topic, "ul"),
      all,
      kept && topicEditor(editTopics, topic, topics),
    );
  });
  return h("div", "cards", ...cards);
}

function listing(topic: Topic, by: Breakdown | undefined): HTMLElement {
  const {
    size = 0,
    documents: { length },
  } = topic;
  const onclick = (): void => changeQuery({ limit: Math.min(MAX_LISTED, 2 * length) }, "replaceState");
  const all = counted(size, "document");
  return h(
    "div",
    "columns",
    h(
      "section",
      {},
      h(
        "h2",
        "summary",
        length < size ? `The ${length} most typical of ${all}` : all,
        h("a", { href: viewAddress("/topics") }, "All topics"),
      ),
      documentList(topic, "ol"),
      length < Math.min(size, MAX_LISTED) && h("button", { onclick }, "More documents"),
    ),
    card(topic, by),
  );
}

export function topicsView(): View {
  const countBox = topicCountBox();
  const content = h("div");
  const field = h("select", { onchange: () => changeQuery({ by: field.value || NO_FIELD }) });
  const fieldLabel = h("label", { hidden: true }, "Spread over", field);
  const stable = h("input", {
    type: "checkbox",
    onchange: () => changeQuery({ stability: stable.checked ? "true" : null }),
  });
  return {
    title: "Topics",
    controls: h(
      "div",
      "controls",
      countBox.element,
      fieldLabel,
      h("label", {}, stable, "Test their stability"),
    ),
    content,
    waiting: "Finding the topics…",
    async show(visit): Promise<void> {
      const { query, ask, editTopics } = visit;
      const fields = await metadataFields(ask);
      const asked = query.get("by") ?? fields.find((name) => /^(year|date)$/i.test(name));
      const chosen = asked === NO_FIELD ? undefined : asked;
      setOptions(field, ["", ...fields], chosen);
      fieldLabel.hidden = fields.length === 0;
      const [count, stability] = ["count", "stability"].map((name) => query.get(name));
      const all = query.has("topic") ? await ask("topics", { count }) : undefined;
      const selected = all && selectedTopic(query, all.topics, all.kept === true);
      if (selected === "moved") return;
      const topic = selected?.id;
      const missing = missingTopicNote(query, selected);
      stable.checked = stability === "true";
      const documents = topic && (query.get("limit") ?? PAGE);
      const result = await ask("topics", {
        count,
        topic,
        documents,
        stability,
        by: chosen,
      });
      const { topics, kept, unassigned, repeated, by, warnings } = result;
      const examples = repeated?.map(({ text, documents }) => `“${text}” (${documents})`).join(", ");
      const mayKeep = !topic && topics.length > 0 && !(await ask("info")).keptTopics;
      countBox.set(count ?? String((all ?? result).topics.length));
      fill(
        content,
        ...[missing ?? [], warnings].flat().map((warning) => h("p", "warning", warning)),
        topics.length === 0 && h("p", "muted", "There are no topics: the documents share too few words."),
        mayKeep && keepForm(editTopics, count),
        kept && !topic && h("p", "muted edit", "These topics are kept in the index."),
        topic ? listing(topics[0], by) : overview(result, visit),
        !topic &&
          !!unassigned &&
          h(
            "p",
            "muted note",
            `No topic fits ${counted(unassigned, "document")}${examples ? `, such as ${examples}` : ""}.`,
          ),
      );
    },
  };
}
