import { filterNote } from "../../corpus/conditions.js";
import type { Explanation, Hit } from "../../corpus/hits/hits.js";
import type { Place } from "../../corpus/hits/places.js";
import { interpretationNotes, uncorrected } from "../../search/notes.js";
import type { SearchResult } from "../../search/search.js";
import { inline, isColoured, notify, paint, wrap } from "../output.js";

const INDENT = "    ";
const BRIEF_LENGTH = 60;

/**
 * Returns a snippet with its highlights. Query words are yellow, and words matched by meaning are underlined.
 * Without colour, they go between asterisks and tildes respectively.
 */
function highlight({
  snippet,
  highlights,
  byMeaning,
}: Pick<Hit, "snippet" | "highlights" | "byMeaning">): string {
  const [style, sign] = byMeaning ? (["underline", "~"] as const) : (["yellow", "*"] as const);
  let text = "";
  let done = 0;
  for (const [start, end] of highlights) {
    const word = inline(snippet.slice(start, end));
    text += inline(snippet.slice(done, start)) + (isColoured() ? paint(style, word) : sign + word + sign);
    done = end;
  }
  return text + inline(snippet.slice(done));
}

function layOutExplanation(
  { keyword, latent, matched, related, carriers }: Explanation,
  relevance?: number,
): string {
  const words = matched.length > 0 ? `holds ${matched.join(", ")}` : "holds no word of the query";
  const meaning = carriers.length > 0 ? `; meaning from ${carriers.map(({ term }) => term).join(", ")}` : "";
  const relatedWords = related.map((relative) => `; ${relative.term}, for ${relative.for}`).join("");
  const scores = `keyword ${keyword.toFixed(3)}, latent ${latent.toFixed(3)}`;
  return inline(
    `${relevance === undefined ? "" : `relevance ${relevance.toFixed(2)}, `}${scores}; ${words}${relatedWords}${meaning}`,
  );
}

/**
 * Formats a hit's location, such as `a.md:12` for an editor or `a.html#usage` for a browser. `latent show`
 * accepts both.
 */
export function layOutPlace({ id, path = id, anchor, line, page, time }: Place & { id: string }): string {
  let place = "";
  if (anchor !== undefined) place = `#${anchor}`;
  else if (line !== undefined) place = `:${line}`;
  else if (page !== undefined) place = `, page ${page}`;
  return inline(path + place + (time === undefined ? "" : `, at ${time}`));
}

function layOutHit(hit: Hit & { readonly relevance?: number }, rank: number): string {
  const name = paint("cyan", layOutPlace(hit));
  const heading = hit.heading === undefined || hit.heading === hit.title ? "" : ` › ${inline(hit.heading)}`;
  const title =
    hit.title === ""
      ? ""
      : `  ${paint("bold", highlight({ snippet: hit.title, highlights: hit.titleHighlights, byMeaning: hit.byMeaning }))}`;
  const lines = [
    `${String(rank).padStart(2)}. ${name}${title}${heading}  ${paint("dim", hit.score.toFixed(3))}`,
  ];
  if (hit.snippet !== "") lines.push(wrap(highlight(hit), INDENT));
  if (hit.explanation)
    lines.push(paint("dim", wrap(layOutExplanation(hit.explanation, hit.relevance), INDENT)));
  return lines.join("\n");
}

export function layOutHits({ hits }: { hits: readonly Hit[] }, offset: number = 0): string {
  return hits.map((hit, i) => layOutHit(hit, offset + i + 1)).join("\n\n");
}

/**
 * Formats the hits, with the weak (barely relevant) ones last under their own heading. Each weak hit gets one
 * line, unless `inFull` is true.
 */
export function layOutSearch({ hits }: SearchResult, inFull: boolean, offset: number = 0): string {
  const strong = hits.filter(({ weak }) => !weak);
  const weak = hits.filter(({ weak }) => weak);
  if (weak.length === 0) return layOutHits({ hits }, offset);
  const brief = (hit: Hit): string =>
    `  ${paint("cyan", layOutPlace(hit))}  ${inline(hit.title || hit.snippet.slice(0, BRIEF_LENGTH).toWellFormed())}`;
  const weakSection = inFull
    ? [
        paint("bold", "Weak hits:"),
        ...weak.map((hit, i) => layOutHit(hit, offset + strong.length + i + 1)),
      ].join("\n\n")
    : [`${paint("bold", "Weak hits")} (--min-relevance 0 shows their text):`, ...weak.map(brief)].join("\n");
  return strong.length > 0 ? `${layOutHits({ hits: strong }, offset)}\n\n${weakSection}` : weakSection;
}

/**
 * Reports on stderr how the query was interpreted, which of its words are not in the index, and which filters
 * matched nothing.
 */
export function notifyQueryNotes(result: Partial<SearchResult>): void {
  interpretationNotes(result).forEach((note) => notify(inline(note)));
  const words = uncorrected(result).map((word) => {
    const near = result.suggestions?.find((suggestion) => suggestion.word === word);
    return near ? `${word} (did you mean ${near.alternatives.join(" or ")}?)` : word;
  });
  if (words.length > 0) notify(`Not in the index: ${words.join(", ")}`);
  for (const filter of result.emptyFilters ?? [])
    notify(
      inline(`${filterNote(filter)} ${filter.nearest.map((value) => value.slice(0, 80)).join(", ")}`).trim(),
    );
}
