// Removes boilerplate from the term counts, by setting the `MUTED` flag on its tokens. A term that a passage
// has only in boilerplate keeps its count cell with a frequency of 0, so keyword search finds it but it has
// no weight in the model.
import { mergeMaps } from "../merge.js";
import { MUTED, setFlags, TITLE_TOKEN } from "../terms/token.js";
import { hashOf } from "../text/hash.js";
import { addressesAndNotices } from "./addresses.js";
import { eachDocument, type SegmentedRows, occurrenceLookup } from "./detection.js";
import { END, isEdge, KEY, lettersOf, markBoilerplate, SEGMENT_SIZE, START } from "./runs.js";
import { eachSegment } from "./segments.js";

const MAX_EXAMPLES = 3;
const EXAMPLE_LENGTH = 60;

export interface Boilerplate {
  /** The site names that end many titles, such as " — Django documentation", longest first. */
  readonly titleSuffixes: readonly string[];
  /** The hashes of the repeated text (see runs.ts) and of the title suffixes that are boilerplate. */
  readonly runs: ReadonlySet<number>;
  /**
   * The number of occurrences of each frequent sentence, line or table cell, by hash. If present, no others
   * are part of `runs`, so the others can be skipped.
   */
  readonly frequent?: ReadonlyMap<number, number>;
}

/** The passages of a partition, both as hashed sentences and lines and as tokens. */
export interface TokenisedRows extends SegmentedRows {
  readonly tokens: Uint32Array;
  /** The start and end offsets of each passage in its document's text, as consecutive pairs. */
  readonly spans: Uint32Array;
  /**
   * Each title suffix that could be a site's name, with its passage and its range of tokens. A passage's
   * suffixes are listed longest first.
   */
  readonly titleEnds: readonly (readonly [suffix: string, row: number, start: number, end: number])[];
}

/** The location of a passage: its document's key, and its start and end offsets in that document's text. */
export type PassagePlace = readonly [key: number, start: number, end: number];

/** A piece of boilerplate, for the report. Occurrences with the same first sentence or line count as one. */
export interface BoilerplatePiece {
  /** The total number of letters in all occurrences of the piece. */
  readonly letters: number;
  /**
   * The text itself, if it is a website's name that ends many titles. Otherwise, the place of one occurrence:
   * a passage, and the half-open range of its sentences, lines or cells, as `eachSegment` numbers them.
   */
  readonly text: string | { readonly passage: PassagePlace; readonly first: number; readonly end: number };
}

/** A summary of the boilerplate that has been removed from the counts. */
export interface Subtracted {
  /** The number of documents that contain boilerplate. */
  readonly documents: number;
  /** The pieces of boilerplate, by the hash of their first sentence or line, or of the site's name. */
  readonly pieces: Map<number, BoilerplatePiece>;
}

/**
 * Adds the letter counts, and keeps the example from the document with the lower key, so that the result does
 * not depend on the order of the partitions.
 */
function mergeStretches(a: BoilerplatePiece, b: BoilerplatePiece): BoilerplatePiece {
  const keyOf = ({ text }: BoilerplatePiece): number => (typeof text === "string" ? 0 : text.passage[0]);
  return { letters: a.letters + b.letters, text: (keyOf(b) < keyOf(a) ? b : a).text };
}

/**
 * Sets the `MUTED` flag on a partition's boilerplate tokens, in place, and clears the title flag on the
 * tokens of a site's name. Returns a summary for the report.
 */
export function subtractBoilerplate(
  part: TokenisedRows,
  { titleSuffixes, runs, frequent }: Boilerplate,
): Subtracted {
  const { segments, segmentStarts, tokens, owners, spans } = part;
  const affectedDocuments = new Set<number>();
  const pieces = new Map<number, BoilerplatePiece>();
  const record = (row: number, key: number, stretch: BoilerplatePiece): void => {
    const earlier = pieces.get(key);
    pieces.set(key, earlier ? mergeStretches(earlier, stretch) : stretch);
    affectedDocuments.add(owners[row]);
  };
  let lastRow = -1;
  for (const [suffix, row, start, end] of part.titleEnds) {
    if (row === lastRow || !titleSuffixes.includes(suffix)) continue;
    lastRow = row;
    for (let at = start; at < end; at++) tokens[at] &= ~TITLE_TOKEN;
    if (!runs.has(hashOf(suffix))) continue;
    setFlags(tokens, start, end, MUTED);
    record(row, hashOf(suffix), { letters: suffix.length, text: suffix.replace(/^\s\S+/, "") });
  }
  if (runs.size === 0) return { documents: 0, pieces };

  const marks = new Uint8Array(segments.length / SEGMENT_SIZE);
  const field = (segment: number, offset: number): number => segments[SEGMENT_SIZE * segment + offset];
  const usesOf = frequent && occurrenceLookup(frequent);
  const mayRecur = (segment: number): boolean => !usesOf || usesOf(field(segment, KEY)) > 0;
  const isMuted = (segment: number): boolean => marks[segment] === 1 && !isEdge(segments, segment);
  eachDocument(part, (first, end) =>
    markBoilerplate(segments, [segmentStarts[first], segmentStarts[end]], runs, marks, mayRecur),
  );
  for (let at = marks.indexOf(1), row = 0; at >= 0; at = marks.indexOf(1, at)) {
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
      record(row, field(first, KEY), {
        letters,
        text: { passage, first: first - segmentStarts[row], end: at - segmentStarts[row] },
      });
  }
  return { documents: affectedDocuments.size, pieces };
}

/** Merges the summaries of several partitions, and keeps only the pieces of boilerplate with the most letters. */
export function mergeSubtracted(parts: readonly Subtracted[]): Subtracted {
  const all = [...mergeMaps(parts, ({ pieces }) => pieces, mergeStretches)];
  const longest = all.sort((a, b) => b[1].letters - a[1].letters || a[0] - b[0]).slice(0, MAX_EXAMPLES);
  return { documents: parts.reduce((sum, { documents }) => sum + documents, 0), pieces: new Map(longest) };
}

/** The repeated text (boilerplate) that a write left out of the model. Keyword search still finds it. */
export interface BoilerplateReport {
  /** The number of documents that contain repeated text. */
  readonly documents: number;
  /** Up to three of the repeated texts that take up the most space in total, each cut to 60 characters. */
  readonly examples: string[];
}

/** Builds the user's report, with the text of each example. `textOf` returns a document's text, given its key. */
export function reportOf(
  { documents, pieces }: Subtracted,
  textOf: (key: number) => string,
): BoilerplateReport {
  const examples = Array.from(pieces.values(), ({ text }) => {
    if (typeof text === "string") return abbreviate(text);
    const [key, from, to] = text.passage;
    const passage = textOf(key).slice(from, to);
    const pieces: string[] = [];
    eachSegment(passage, addressesAndNotices(passage), (_key, _letters, start, end) =>
      pieces.push(passage.slice(start, end)),
    );
    return abbreviate(pieces.slice(text.first, text.end).join(" "));
  });
  return { documents, examples };
}

function abbreviate(piece: string): string {
  const text = piece.replace(/\s+/g, " ").trim();
  return text.length > EXAMPLE_LENGTH ? `${text.slice(0, EXAMPLE_LENGTH).toWellFormed()}…` : text;
}
