import { NO_STRONG_HIT } from "../../../search/notes.js";
import { DEFAULT_MODE, type Mode } from "../../../search/options.js";
import { changeQuery, viewAddress } from "../address.js";
import { type ApiClient, metadataFields, searchOf } from "../api.js";
import { searchBox } from "../controls.js";
import { counted, fill, h } from "../dom.js";
import { facetFields, facetRows } from "../facets.js";
import { addCondition, checkConditions, filters } from "../filters.js";
import { documentList, hitList } from "../hits.js";
import { notes } from "../notes.js";
import { swatch, topicName } from "../parts.js";
import type { View } from "../view.js";

const PAGE = 20;
const MAX_HITS = 200;
const MODES: Record<Mode, [name: string, summary: string]> = {
  hybrid: ["Hybrid", "Words and meaning together"],
  semantic: ["Semantic", "Meaning alone: the cosine in the latent space"],
  keyword: ["Keyword", "Words alone: BM25"],
};

/**
 * Renders the page shown before a search: a hint on the syntax at once, and links to the corpus's topics when
 * they have loaded.
 */
async function welcome(content: HTMLElement, ask: ApiClient): Promise<void> {
  const starts = h("p", "chips starts");
  const syntax = [h("code", {}, '"a phrase"'), " must occur, and ", h("code", {}, "-word"), " must not."];
  fill(content, h("p", "muted", "A hit need not hold your words, only their subject. ", ...syntax), starts);
  const links = (await ask("topics")).topics.map((topic) => {
    const href = viewAddress("/search", { q: topicName(topic).replaceAll(" · ", " "), finished: "true" });
    return h("a", { className: "chip", href }, swatch(topic.id), topicName(topic));
  });
  fill(starts, links.length > 0 && h("strong", {}, "Start from a topic"), ...links);
}

export function searchView(): View {
  const box = searchBox("Search by words or by meaning");
  const filter = filters();
  const content = h("div");
  const modes = h("div", { className: "modes", role: "radiogroup", ariaLabel: "Mode" });
  const radios = Object.entries(MODES).map(([mode, [name, title]]) => {
    const radio = h("input", {
      type: "radio",
      name: "mode",
      value: mode,
      onchange: () => changeQuery({ mode }),
    });
    modes.append(h("label", { title }, radio, name));
    return radio;
  });
  let known: { revision: number | undefined; fields: string[] } | undefined;

  return {
    title: "Search",
    controls: h("div", { className: "controls", role: "search" }, box.element, modes, filter.element),
    content,
    async show({ query, ask, revision }): Promise<void> {
      const q = query.get("q") ?? "";
      const mode = query.get("mode");
      const where = query.getAll("where");
      const limit = Number(query.get("limit") ?? PAGE);
      box.set(q);
      for (const radio of radios) radio.checked = radio.value === (mode ?? DEFAULT_MODE);
      filter.showConditions(where);
      if (!known || known.revision !== revision) {
        known = { revision, fields: await metadataFields(ask) };
        filter.showFields(known.fields);
      }
      const facet = facetFields(known.fields);
      const more = (): void => changeQuery({ limit: Math.min(MAX_HITS, limit + PAGE) }, "replaceState");
      const showDocuments = async (): Promise<void> => {
        const result = await ask("list", { where, limit, facet });
        fill(
          content,
          h(
            "p",
            { className: "summary muted", role: "status" },
            result.warnings?.join(" ") ??
              (result.total > limit ? `The first ${limit} of ` : "") + counted(result.total, "document"),
          ),
          facetRows(result.facets, result.total, addCondition),
          documentList(result, addCondition),
          result.total > limit && limit < MAX_HITS && h("button", { onclick: more }, "More documents"),
        );
      };
      const showHits = async (): Promise<void> => {
        const result = await ask("search", {
          ...searchOf(query),
          limit,
          facet,
          explain: "true",
          excerpts: "true",
        });
        const { length } = result.hits;
        const pressed = content.querySelector("button.unfolds:focus");
        const listed = content.querySelectorAll("h3 a").length;
        const strong = result.hits.filter(({ weak }) => !weak);
        const weak = result.hits.filter(({ weak }) => weak);
        const best = strong.length < result.total ? `The best ${strong.length} of ` : "";
        const summary = result.total === 0 ? NO_STRONG_HIT : best + counted(result.total, "hit");
        const showsWeak = query.get("weak") === "true" || weak.length === 0;
        const showWeak = (): void => changeQuery({ weak: "true" }, "replaceState");
        fill(
          content,
          h(
            "p",
            { className: "summary muted", role: "status" },
            length > 0 ? summary : "No document matches.",
            length > 0 &&
              h(
                "a",
                {
                  href: viewAddress("/map", {
                    q,
                    mode,
                    where,
                    exact: query.get("exact"),
                    finished: query.get("finished"),
                  }),
                },
                "Show on the map",
              ),
          ),
          ...notes("/search", query, result),
          facetRows(result.facets, result.total, addCondition),
          hitList(strong, addCondition),
          ...(weak.length === 0
            ? []
            : showsWeak
              ? [h("h2", "muted", "Weak hits"), hitList(weak, addCondition)]
              : [
                  h(
                    "button",
                    { className: "unfolds", onclick: showWeak },
                    `Show ${counted(weak.length, "weak hit")}`,
                  ),
                ]),
          (showsWeak || strong.length < result.total) &&
            length === limit &&
            limit < MAX_HITS &&
            h("button", { className: "unfolds", onclick: more }, "More hits"),
        );
        // The button that had the focus has been removed, so the focus moves to the first newly shown hit.
        if (pressed) content.querySelectorAll<HTMLElement>("h3 a").item(listed)?.focus();
      };
      checkConditions(where, known.fields);
      if (q.trim() !== "") await showHits();
      else if (where.length > 0) await showDocuments();
      else await welcome(content, ask);
    },
  };
}
