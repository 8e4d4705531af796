import type { Analyser } from "../text/analyser.js";
import { NOT_ASCII, spelling } from "../text/folding.js";
import { Splitter, stretchesAround } from "../text/splitter.js";

const LENGTH = 220;
const SHORT = 1000;
const ELLIPSIS = "…";

export interface Snippet {
  /** Plain text on one line. */
  readonly snippet: string;
  /** Where its marked words start and end. */
  readonly highlights: [start: number, end: number][];
  /** The place in the text of the first marked word, or of the snippet if it has none. */
  readonly offset: number;
}

/** The spellings to mark, each with its term and how much that term matters. */
export type Marks = ReadonlyMap<string, { readonly term: number; readonly weight: number }>;

interface Match {
  readonly start: number;
  readonly end: number;
  readonly term: number;
  readonly weight: number;
}

/** The stretch of a text that holds the most weight of distinct marked terms. */
export function makeSnippet(text: string, marks: Marks, analyser: Analyser): Snippet {
  const matches = marks.size > 0 ? findMarks(text, marks, analyser) : [];
  const chosen = richestRun(matches);
  const first = Math.max(0, text.search(/\S/));
  const [from, to] = chosen.length > 0 ? [chosen[0].start, (chosen.at(-1) as Match).end] : [first, first];
  const lead = Math.max(Math.floor((LENGTH - (to - from)) / 3), LENGTH - (text.length - from));
  const start = startBefore(text, Math.max(first, from - lead), from, first);
  const end = endAfter(text, to, Math.max(to, start + LENGTH));

  let snippet = start > first ? ELLIPSIS : "";
  let done = start;
  const highlights: [number, number][] = [];
  for (const match of matches.filter((other) => other.start >= start && other.end <= end)) {
    snippet += text.slice(done, match.start).replace(/\s+/g, " ");
    highlights.push([snippet.length, snippet.length + match.end - match.start]);
    snippet += text.slice(match.start, (done = match.end));
  }
  snippet = (snippet + text.slice(done, end).replace(/\s+/g, " ")).trimEnd().toWellFormed();
  return { snippet: /\S/.test(text.slice(end)) ? snippet + ELLIPSIS : snippet, highlights, offset: from };
}

function findMarks(text: string, marks: Marks, analyser: Analyser): Match[] {
  // Of a long ASCII text, only the stretches that hold the letters of a mark need to be split.
  const letters = [...marks.keys()].flatMap((word) => /^[a-z0-9]+/.exec(word) ?? []);
  const stretches =
    text.length < SHORT || NOT_ASCII.test(text)
      ? [[0, text.length]]
      : stretchesAround(text, new RegExp(`(${letters.join("|")})`, "gi"));
  const matches: Match[] = [];
  for (const [from, to] of stretches) {
    for (const splitter = new Splitter(text.slice(from, to)); splitter.next();) {
      const [start, end] = [from + splitter.start, from + splitter.end];
      const mark = marks.get(analyser.bare(spelling(text.slice(start, end))));
      if (mark && start >= (matches.at(-1)?.end ?? 0)) matches.push({ start, end, ...mark });
    }
  }
  return matches;
}

function richestRun(matches: readonly Match[]): Match[] {
  const inside = new Map<number, number>();
  let [best, bestFrom, bestTo, weight] = [0, 0, 0, 0];
  for (let from = 0, to = 0; to < matches.length; to++) {
    const count = inside.get(matches[to].term) ?? 0;
    inside.set(matches[to].term, count + 1);
    if (count === 0) weight += matches[to].weight;
    for (; from < to && matches[to].end - matches[from].start > 0.8 * LENGTH; from++) {
      const left = (inside.get(matches[from].term) as number) - 1;
      inside.set(matches[from].term, left);
      if (left === 0) weight -= matches[from].weight;
    }
    if (weight > best + 1e-9) [best, bestFrom, bestTo] = [weight, from, to + 1];
  }
  return matches.slice(bestFrom, bestTo);
}

/** The start of a sentence between the two places, or failing that of a word. */
function startBefore(text: string, earliest: number, latest: number, first: number): number {
  if (earliest === first) return first;
  const before = text.slice(earliest, latest);
  const boundary = /[.!?]\s+|[。！？]\s*|\n\s*\n\s*/.exec(before) ?? /\s+/.exec(before);
  return boundary ? earliest + boundary.index + boundary[0].length : earliest;
}

function endAfter(text: string, earliest: number, latest: number): number {
  if (latest >= text.length) return text.length;
  const space = text.slice(earliest, latest + 1).search(/\s\S{0,30}$/);
  return space >= 0 ? earliest + space : latest;
}
