import type { Explanation, Hit } from "../../search/hits.js";
import type { Suggestion } from "../../search/query-terms.js";
import { inline, isColoured, notify, paint, wrap } from "../output.js";

const INDENT = "    ";

/** Marked words are coloured on a terminal, and between asterisks elsewhere. */
function marked({ snippet, highlights }: Hit): string {
  let [text, done] = ["", 0];
  for (const [start, end] of highlights) {
    const word = inline(snippet.slice(start, end));
    text += inline(snippet.slice(done, start)) + (isColoured() ? paint("yellow", word) : `*${word}*`);
    done = end;
  }
  return text + inline(snippet.slice(done));
}

function explained({ keyword, latent, matched, carriers }: Explanation): string {
  const words = matched.length > 0 ? `holds ${matched.join(", ")}` : "holds no word of the query";
  const meaning = carriers.length > 0 ? `; meaning from ${carriers.map(({ term }) => term).join(", ")}` : "";
  return inline(`keyword ${keyword.toFixed(3)}, latent ${latent.toFixed(3)}; ${words}${meaning}`);
}

export function layOutHits({ hits }: { hits: readonly Hit[] }): string {
  return hits
    .map((hit, i) => {
      const place =
        hit.line !== undefined ? `:${hit.line}` : hit.page !== undefined ? `, page ${hit.page}` : "";
      const name = paint("cyan", inline(hit.id) + place);
      const title = hit.title === "" ? "" : `  ${paint("bold", inline(hit.title))}`;
      const lines = [`${String(i + 1).padStart(2)}. ${name}${title}  ${paint("dim", hit.score.toFixed(3))}`];
      if (hit.snippet !== "") lines.push(wrap(marked(hit), INDENT));
      if (hit.explanation) lines.push(paint("dim", wrap(explained(hit.explanation), INDENT)));
      return lines.join("\n");
    })
    .join("\n\n");
}

/** Names the words that had no say, with what may have been meant. */
export function notifyUnknown(
  result: { unknownTerms: readonly string[]; suggestions?: readonly Suggestion[] },
  place: "index" | "model",
): void {
  if (result.unknownTerms.length === 0) return;
  const words = result.unknownTerms.map((word) => {
    const near = result.suggestions?.find((suggestion) => suggestion.word === word);
    return near ? `${word} (did you mean ${near.alternatives.join(" or ")}?)` : word;
  });
  notify(`Not in the ${place}: ${words.join(", ")}`);
}
