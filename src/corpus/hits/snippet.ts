import type { Span } from "../../text/passages.js";
import type { Mark, Match } from "./marking.js";

/** The target length of a snippet, in characters. */
const SNIPPET_LENGTH = 220;
const ELLIPSIS = "…";

export interface Snippet {
  /** The extract, as plain text on one line. */
  readonly snippet: string;
  /** The start and end offsets in `snippet` of each highlighted word. */
  readonly highlights: [start: number, end: number][];
  /**
   * The offset in the source text of the match that the snippet is built around, or of the snippet's start if
   * it has none.
   */
  readonly offset: number;
}

/**
 * Extracts a snippet around the span `focus`, or else around the consecutive matches that `heaviestRun`
 * chooses. `sections` are the offsets at which sections start, and the snippet never reaches back into the
 * previous one.
 */
export function makeSnippet(
  text: string,
  matches: readonly Match[],
  sections: readonly number[],
  focus?: Span,
): Snippet {
  const chosen = heaviestRun(matches, sections);
  const textStart = Math.max(0, text.search(/\S/));
  const [from, to] =
    focus ?? (chosen.length > 0 ? [chosen[0].start, (chosen.at(-1) as Match).end] : [textStart, textStart]);
  const first = Math.max(textStart, sections.findLast((start) => start <= from) ?? 0);
  const lead = Math.max(
    Math.floor((SNIPPET_LENGTH - (to - from)) / 3),
    SNIPPET_LENGTH - (text.length - from),
  );
  const start = startBefore(text, Math.max(first, from - lead), from, first);
  const end = endAfter(text, to, Math.max(to, start + SNIPPET_LENGTH));

  let snippet = start > first ? ELLIPSIS : "";
  let done = start;
  const highlights: [number, number][] = [];
  for (const match of matches.filter((other) => other.start >= start && other.end <= end)) {
    snippet += text.slice(done, match.start).replace(/\s+/g, " ");
    highlights.push([snippet.length, snippet.length + match.end - match.start]);
    snippet += text.slice(match.start, match.end);
    done = match.end;
  }
  snippet = (snippet + text.slice(done, end).replace(/\s+/g, " ")).trimEnd().toWellFormed();
  return { snippet: /\S/.test(text.slice(end)) ? snippet + ELLIPSIS : snippet, highlights, offset: from };
}

/**
 * Returns the consecutive matches that fit in a snippet and have the highest total weight, counting each term
 * once. It slides a window over the matches, and never crosses the start of a section.
 */
function heaviestRun(matches: readonly Match[], sections: readonly number[]): Match[] {
  const inside = new Map<Mark, number>();
  let best = 0;
  let bestFrom = 0;
  let bestTo = 0;
  let weight = 0;
  for (let from = 0, to = 0; to < matches.length; to++) {
    const count = inside.get(matches[to].mark) ?? 0;
    inside.set(matches[to].mark, count + 1);
    if (count === 0) weight += matches[to].weight;
    const earliest = Math.max(
      matches[to].end - 0.8 * SNIPPET_LENGTH,
      sections.findLast((start) => start <= matches[to].start) ?? 0,
    );
    for (; from < to && matches[from].start < earliest; from++) {
      const left = (inside.get(matches[from].mark) as number) - 1;
      inside.set(matches[from].mark, left);
      if (left === 0) weight -= matches[from].weight;
    }
    if (weight > best + 1e-9) {
      best = weight;
      bestFrom = from;
      bestTo = to + 1;
    }
  }
  return matches.slice(bestFrom, bestTo);
}

/**
 * Returns where a snippet should start between `earliest` and `latest`: at the start of a sentence, or
 * failing that of a word. `first` is the start of the section, which is always acceptable.
 */
function startBefore(text: string, earliest: number, latest: number, first: number): number {
  if (earliest === first) return first;
  const before = text.slice(earliest, latest);
  const boundary = /[.!?]\s+|[。！？]\s*|\n\s*\n\s*/.exec(before) ?? /\s+/.exec(before);
  return boundary ? earliest + boundary.index + boundary[0].length : earliest;
}

/** Returns where a snippet should end between `earliest` and `latest`: after the last whole word, if possible. */
function endAfter(text: string, earliest: number, latest: number): number {
  if (latest >= text.length) return text.length;
  const space = text.slice(earliest, latest + 1).search(/\s\S{0,30}$/);
  return space >= 0 ? earliest + space : latest;
}

/** Returns the first words of a text, on one line. */
export function opening(text: string): string {
  return makeSnippet(text.slice(0, 4 * SNIPPET_LENGTH), [], []).snippet;
}
