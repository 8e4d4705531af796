import type { Topic } from "../../../index.js";
import type { DocumentMap } from "../../../topics/map/map.js";
import { changeQuery, currentQuery, viewAddress } from "../address.js";
import { searchOf } from "../api.js";
import { searchBox, topicCountBox } from "../controls.js";
import { counted, fill, h, percent } from "../dom.js";
import { checkConditions, filters } from "../filters.js";
import { Stage } from "../map/stage.js";
import { notes } from "../notes.js";
import { swatch, topicName, topicWords } from "../parts.js";
import { missingTopicNote, selectedTopic } from "../selected-topic.js";
import type { View } from "../view.js";

const HIGHLIGHTED_HITS = 50;
const HELP =
  " Near points are alike; long distances mean little. Topics only give the colours, and grey fits none." +
  " Scroll to zoom, drag to move, click to open. Keys: + − 0, arrows, Enter.";

function legendEntry(topic: Topic): HTMLElement {
  const value = String(topic.id);
  const onclick = (): void =>
    changeQuery({ topic: currentQuery().get("topic") === value ? null : value }, "replaceState");
  const name = h("span", "label", topicName(topic));
  const share = h("span", "figure", percent(topic.share));
  return h("button", { value, onclick, title: topicWords(topic, 10) }, swatch(topic.id), name, share);
}

function coverage({ points, documents, unplaced, sampled }: DocumentMap): string {
  const all = counted(documents, "document");
  const shown = sampled ? `A sample of ${points.length.toLocaleString("en")} of the ${all}` : all;
  return unplaced > 0 ? `${shown}; ${unplaced} without a word of the model cannot be placed.` : `${shown}.`;
}

export function mapView(): View {
  const box = searchBox("Light up a search");
  const countBox = topicCountBox();
  const stage = new Stage();
  const filter = filters();
  const legend = h("div", { className: "legend scrolls", role: "group", ariaLabel: "Topics" });
  const caption = h("p", { className: "caption muted", role: "status" });
  const remarks = h("div", "remarks");
  /** True if the index was updated. The points then have new positions, so the saved camera is not restored. */
  let isNewLayout = false;
  let loaded:
    { key: string; map: DocumentMap; topics: Topic[]; warnings: string[]; kept?: boolean } | undefined;

  return {
    title: "Map",
    controls: h("div", "controls", box.element, filter.element, countBox.element, remarks),
    content: h("div", "atlas", stage.element, legend, caption),
    waiting: "Laying out the map…",
    place: {
      note: () => ({ camera: stage.viewpoint() }),
      restore: ({ camera }): void => {
        if (!isNewLayout) stage.moveTo(camera);
      },
    },
    async show({ query, ask, revision, isUpdate }): Promise<void> {
      isNewLayout = isUpdate;
      const [q, count, id, topic] = ["q", "count", "id", "topic"].map((name) => query.get(name) ?? "");
      const where = query.getAll("where");
      box.set(q);
      filter.showConditions(where);
      filter.element.hidden = where.length === 0;
      checkConditions(where, []);
      const key = `${revision} ${count}`;
      if (loaded?.key !== key) {
        const [{ topics, warnings, kept }, map] = await Promise.all([
          ask("topics", { count }),
          ask("map", { count }),
        ]);
        loaded = { key, map, topics, warnings, kept };
        stage.load(map.points, topics);
        fill(legend, ...topics.map(legendEntry));
      }
      const selected = selectedTopic(query, loaded.topics, loaded.kept === true);
      if (selected === "moved") return;
      countBox.set(count || String(loaded.topics.length));
      for (const button of legend.querySelectorAll("button"))
        button.ariaPressed = String(button.value === topic);

      const search = q.trim() && (await ask("search", { ...searchOf(query), limit: HIGHLIGHTED_HITS }));
      const ids = search ? search.hits.map((hit) => hit.id) : id ? [id] : undefined;
      const missing = missingTopicNote(query, selected);
      fill(
        remarks,
        missing && h("p", "muted note", missing),
        ...(search ? notes("/map", query, search) : []),
      );
      const chosen = selected?.id ?? 0;
      const lit = stage.highlight(ids, chosen);
      const filtered = where.length > 0 ? ` where ${where.join(" and ")}` : "";
      const part = lit === ids?.length ? "" : `${lit} of `;
      const hits = `Lit: ${part}the best ${counted(ids?.length ?? 0, "hit")}${filtered}.`;
      const one = lit > 0 ? `Lit: ${id}.` : `${id} is not on the map.`;
      const note = search ? (search.hits.length > 0 ? hits : "No document matches.") : id && one;
      const list =
        chosen > 0 && h("a", { href: viewAddress("/topics", { topic }) }, "List this topic’s documents.");
      fill(
        caption,
        h("strong", {}, `${coverage(loaded.map)} ${note}`),
        list && " ",
        list,
        ...loaded.warnings.map((text) => ` ${text}`),
        HELP,
      );
    },
  };
}
