// Mutes the tokens of boilerplate. A term that a row has nowhere else keeps its cell, with a count of 0: keywords find it,
// and it has no weight.
import { mergeMaps } from "../merge.js";
import { MUTED, setFlags, TITLE_TOKEN } from "../terms/token.js";
import { hashOf } from "../text/hash.js";
import { addressesAndNotices } from "./addresses.js";
import { eachDocument, type SegmentedRows, usesAmong } from "./detection.js";
import { END, isEdge, KEY, lettersOf, markBoilerplate, SEGMENT_SIZE, START } from "./runs.js";
import { eachSegment } from "./segments.js";

const EXAMPLES = 3;
const EXAMPLE_LENGTH = 60;

/** What a corpus repeats. */
export interface Boilerplate {
  /** What whole sites end their titles with, longest first. */
  readonly titleSuffixes: readonly string[];
  readonly runs: ReadonlySet<number>;
  /** If this is set, the runs consist of these segments, and no other segment need be looked at. */
  readonly frequent?: ReadonlyMap<number, number>;
}

export interface TokenisedRows extends SegmentedRows {
  readonly tokens: Uint32Array;
  /** Each row's start and end in its document's text. */
  readonly spans: Uint32Array;
  /** Each end of a title that could be a site's name, with its row and its tokens. A row's longest comes first. */
  readonly titleEnds: readonly (readonly [suffix: string, row: number, start: number, end: number])[];
}

/** Where a passage is: its document's key, and its start and end in that document's text. */
export type PassagePlace = readonly [key: number, start: number, end: number];

/** Boilerplate in a row that starts in one way: the letters of all its uses, and a site's name or the segments of one use. */
export interface Stretch {
  readonly letters: number;
  readonly text: string | { readonly passage: PassagePlace; readonly first: number; readonly end: number };
}

/** What has been muted: in how many documents, and the stretches by the key of their start. */
export interface Subtracted {
  readonly documents: number;
  readonly stretches: Map<number, Stretch>;
}

/** The use in the earlier document stands for both, whichever partition came first. */
function mergeStretches(a: Stretch, b: Stretch): Stretch {
  const keyOf = ({ text }: Stretch): number => (typeof text === "string" ? 0 : text.passage[0]);
  return { letters: a.letters + b.letters, text: (keyOf(b) < keyOf(a) ? b : a).text };
}

/** Changes the tokens in place. A site's name also stops counting as part of the title. */
export function subtractBoilerplate(
  part: TokenisedRows,
  { titleSuffixes, runs, frequent }: Boilerplate,
): Subtracted {
  const { segments, segmentStarts, tokens, owners, spans } = part;
  const holders = new Set<number>();
  const stretches = new Map<number, Stretch>();
  const note = (row: number, key: number, stretch: Stretch): void => {
    const earlier = stretches.get(key);
    stretches.set(key, earlier ? mergeStretches(earlier, stretch) : stretch);
    holders.add(owners[row]);
  };
  let lastRow = -1;
  for (const [suffix, row, start, end] of part.titleEnds) {
    if (row === lastRow || !titleSuffixes.includes(suffix)) continue;
    lastRow = row;
    for (let at = start; at < end; at++) tokens[at] &= ~TITLE_TOKEN;
    if (!runs.has(hashOf(suffix))) continue;
    setFlags(tokens, start, end, MUTED);
    note(row, hashOf(suffix), { letters: suffix.length, text: suffix.replace(/^\s\S+/, "") });
  }
  if (runs.size === 0) return { documents: 0, stretches };

  const marks = new Uint8Array(segments.length / SEGMENT_SIZE);
  const field = (segment: number, place: number): number => segments[SEGMENT_SIZE * segment + place];
  const usesOf = frequent && usesAmong(frequent);
  const mayRecur = (segment: number): boolean => !usesOf || usesOf(field(segment, KEY)) > 0;
  const isMuted = (segment: number): boolean => marks[segment] === 1 && !isEdge(segments, segment);
  eachDocument(part, (first, end) =>
    markBoilerplate(segments, [segmentStarts[first], segmentStarts[end]], runs, marks, mayRecur),
  );
  for (let at = 0, row = 0; (at = marks.indexOf(1, at)) >= 0;) {
    while (segmentStarts[row + 1] <= at) row++;
    const first = at;
    let letters = 0;
    for (; at < segmentStarts[row + 1] && isMuted(at); at++) {
      setFlags(tokens, field(at, START), field(at, END), MUTED);
      letters += lettersOf(segments, at);
    }
    const passage = [owners[row], spans[2 * row], spans[2 * row + 1]] as const;
    if (at === first) at++;
    else
      note(row, field(first, KEY), {
        letters,
        text: { passage, first: first - segmentStarts[row], end: at - segmentStarts[row] },
      });
  }
  return { documents: holders.size, stretches };
}

/** Keeps only the stretches that take most room. */
export function mergeSubtracted(parts: readonly Subtracted[]): Subtracted {
  const all = [...mergeMaps(parts, ({ stretches }) => stretches, mergeStretches)];
  const longest = all.sort((a, b) => b[1].letters - a[1].letters || a[0] - b[0]).slice(0, EXAMPLES);
  return { documents: parts.reduce((sum, { documents }) => sum + documents, 0), stretches: new Map(longest) };
}

/** What a write has found to be repeated. */
export interface BoilerplateReport {
  /** The documents that have such text, and the pieces of it that take most room. */
  readonly documents: number;
  readonly examples: string[];
}

/** `textOf` gives the text of the document that has a key. */
export function reportOf(
  { documents, stretches }: Subtracted,
  textOf: (key: number) => string,
): BoilerplateReport {
  const examples = Array.from(stretches.values(), ({ text }) => {
    if (typeof text === "string") return shown(text);
    const [key, from, to] = text.passage;
    const passage = textOf(key).slice(from, to);
    const pieces: string[] = [];
    eachSegment(passage, addressesAndNotices(passage), (_key, _letters, start, end) =>
      pieces.push(passage.slice(start, end)),
    );
    return shown(pieces.slice(text.first, text.end).join(" "));
  });
  return { documents, examples };
}

function shown(piece: string): string {
  const text = piece.replace(/\s+/g, " ").trim();
  return text.length > EXAMPLE_LENGTH ? `${text.slice(0, EXAMPLE_LENGTH).toWellFormed()}…` : text;
}
