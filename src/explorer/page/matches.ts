// Finds a hit's matched words throughout its document, and creates the controls that step between them.
import { quoted } from "../../corpus/conditions.js";
import { LIMITS } from "../parameters.js";
import type { ApiClient } from "./api.js";
import { fill, h } from "./dom.js";
import type { Marks, TextPane } from "./text-pane.js";

/** The place to which a matched word is scrolled, as a fraction of the window's height from its top. */
export const LANDING = 0.35;

/**
 * Returns the words to highlight in a document: those named in the hit's link, and the document's other words
 * with the same stems. A quoted phrase is highlighted only as a whole.
 */
export async function marksOf(query: URLSearchParams, ask: ApiClient): Promise<Marks> {
  const phrases = query.getAll("phrase").filter(Boolean);
  const inPhrases = new Set(phrases.flatMap((phrase) => phrase.toLowerCase().split(/[^\p{L}\p{N}]+/u)));
  const words = query.getAll("mark").filter((word) => word !== "" && !inPhrases.has(word.toLowerCase()));
  const search = {
    q: words.join(" "),
    mode: "keyword",
    exact: "true",
    where: `id=${quoted(query.get("id") ?? "")}`,
  };
  const all = { passages: LIMITS.hits, limit: LIMITS.hits };
  // If the server rejects the search for words with the same stems, the link's own words are still
  // highlighted. A rejection is recognised by its `cause`, which is an error code.
  const unlessRefused = (error: Error): undefined => {
    if (typeof error.cause !== "string") throw error;
  };
  const found =
    words.length > 0 ? await ask("search", { ...search, ...all }).catch(unlessRefused) : undefined;
  const forms = found?.hits.flatMap(({ snippet, highlights }) =>
    highlights.map((span) => snippet.slice(...span)),
  );
  return { words: [...new Set([...phrases, ...words, ...(forms ?? [])])], byMeaning: query.has("meaning") };
}

/**
 * Returns a label for an offset in a text, such as "line 85" or "page 3", or "" if `unit` is neither of
 * those.
 */
export function placeLabel(text: string, offset: number, unit: string | null): string {
  if (unit !== "line" && unit !== "page") return "";
  const mark = unit === "page" ? "\f" : "\n";
  let number = 1;
  for (let at = text.indexOf(mark); at >= 0 && at < offset; at = text.indexOf(mark, at + 1)) number++;
  return `${unit} ${number}`;
}

/**
 * Creates a status such as "Match 2 of 5 · page 3", with buttons for the previous and the next match. Both
 * buttons wrap around.
 */
export function matchControls(pane: TextPane, unit: string | null): HTMLElement {
  const { matches, text } = pane;
  const status = h("span", { className: "muted", role: "status" });
  const showStatus = (): void => {
    const { current } = pane;
    if (current === undefined) return fill(status, `Matches: ${matches.length}`);
    const parts = [
      `Match ${matches.indexOf(current) + 1} of ${matches.length}`,
      placeLabel(text, current, unit),
    ];
    fill(status, parts.filter(Boolean).join(" · "));
  };
  const button = (sign: string, ariaLabel: string, step: number): HTMLElement => {
    const onclick = (): void => {
      const from = pane.pointOfReading();
      pane.current =
        step > 0
          ? (matches.find((offset) => offset > from) ?? matches[0])
          : (matches.findLast((offset) => offset < from) ?? matches[matches.length - 1]);
      pane.open(pane.current, LANDING * innerHeight);
      showStatus();
    };
    return h("button", { ariaLabel, title: ariaLabel, onclick }, sign);
  };
  showStatus();
  return h("p", "matches", status, button("↑", "Previous match", -1), button("↓", "Next match", 1));
}
