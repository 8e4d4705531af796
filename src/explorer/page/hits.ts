import type { Explanation, Hit } from "../../corpus/hits/hits.js";
import type { DocumentList } from "../../index.js";
import type { QuotedHit } from "../routes.js";
import { currentQuery, type Query } from "./address.js";
import { type Child, disclosure, h } from "./dom.js";
import { facts } from "./facts.js";
import { bars, documentLink, termLink } from "./parts.js";

const MAX_METADATA_FIELDS = 5;
const QUOTED = /["“][^"“”]+["”]/g;

function highlighted({
  snippet,
  highlights,
  byMeaning,
}: Pick<Hit, "snippet" | "highlights" | "byMeaning">): Child[] {
  const marked = highlights.flatMap(([start, end], i) => [
    snippet.slice(highlights[i - 1]?.[1] ?? 0, start),
    h(
      "mark",
      byMeaning ? { className: "meaning", title: "Found by meaning" } : {},
      snippet.slice(start, end),
    ),
  ]);
  return [...marked, snippet.slice(highlights.at(-1)?.[1] ?? 0)];
}

/** Returns the URL parameters that let the document view scroll to a hit's passage and highlight it. */
function passageQuery({
  snippet,
  highlights,
  byMeaning,
  start,
  end,
  offset,
  excerpt,
  line,
  page,
  time,
}: QuotedHit): Query {
  if (highlights.length === 0 && start === 0) return {};
  const mark = [...new Set(highlights.map((span) => snippet.slice(...span)))];
  return {
    start,
    end,
    at: offset,
    excerpt,
    unit: time ? null : page ? "page" : line ? "line" : null,
    time,
    mark,
    phrase: currentQuery()
      .get("q")
      ?.match(QUOTED)
      ?.filter((phrase) => /\s/.test(phrase))
      .map((phrase) => phrase.slice(1, -1).trim()),
    meaning: byMeaning ? "true" : null,
  };
}

function explanationPanel(
  id: string,
  { keyword, latent, matched, related, carriers }: Explanation,
): HTMLElement {
  const words = matched.flatMap((term, i) => [i > 0 && ", ", termLink(term)]);
  const contributionBars = carriers.map(({ term, weight }) => ({
    label: termLink(term),
    value: weight,
    figure: weight.toFixed(3),
  }));
  return disclosure(
    id,
    "why",
    "Why this hit",
    h(
      "p",
      {},
      h("strong", {}, `Keywords ${keyword.toFixed(2)}. `),
      ...(matched.length > 0 ? ["It holds ", ...words, "."] : ["It holds none of the query’s words."]),
      ...related.flatMap((relatedWord) => [
        " It has ",
        termLink(relatedWord.term),
        `, for ${relatedWord.for}.`,
      ]),
    ),
    h(
      "p",
      {},
      h("strong", {}, `Meaning ${latent.toFixed(2)}. `),
      carriers.length > 0 && "Of its other words, these add most:",
    ),
    bars(contributionBars),
  );
}

/**
 * Renders a ranked list of hits. If `choose` is given, their metadata chips are buttons that call it with a
 * filter condition.
 */
export function hitList(hits: readonly QuotedHit[], choose?: (condition: string) => void): HTMLElement {
  const items = hits.map((hit) => {
    const place = hit.time ?? (hit.page ? `page ${hit.page}` : hit.line && `line ${hit.line}`);
    const source = [hit.title && hit.id, place, hit.heading !== hit.title && hit.heading]
      .filter(Boolean)
      .join(" · ");
    const item = h(
      "li",
      {},
      h(
        "h3",
        {},
        documentLink(
          hit,
          passageQuery(hit),
          highlighted({ ...hit, snippet: hit.title || hit.id, highlights: hit.titleHighlights }),
        ),
        h("span", { className: "figure", title: "Score" }, hit.score.toFixed(2)),
      ),
      source !== "" && h("p", "source muted", source),
      h("p", { className: "snippet", dir: "auto" }, ...highlighted(hit)),
      facts(hit.metadata, MAX_METADATA_FIELDS, choose),
      hit.explanation && explanationPanel(hit.id, hit.explanation),
    );
    item.dataset.key = hit.id;
    return item;
  });
  return h("ol", "hits", ...items);
}

/** Renders an unranked list of documents, as shown when there are filters but no query. */
export function documentList({ documents }: DocumentList, choose: (condition: string) => void): HTMLElement {
  const items = documents.map((document) =>
    h(
      "li",
      {},
      h("h3", {}, documentLink(document)),
      document.title !== "" && h("p", "source muted", document.id),
      facts(document.metadata, MAX_METADATA_FIELDS, choose),
    ),
  );
  return h("ol", "hits", ...items);
}
