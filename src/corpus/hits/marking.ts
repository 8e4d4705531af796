// Finds the words of a passage that its snippet highlights.
import type { IndexReader } from "../../model/reader.js";
import type { TermEntry } from "../../terms/term.js";
import { NOT_ASCII, spelling } from "../../text/folding.js";
import { fieldOf, kindOf, NAME, PART } from "../../text/marks.js";
import { namesIn } from "../../text/names.js";
import type { Span } from "../../text/passages.js";
import { Splitter, rangesAroundMatches } from "../../text/splitter.js";

/** The minimum length of a text, in characters, for which `stretchesWithNames` prefilters it. */
const MIN_PREFILTER_LENGTH = 1000;
const SPACE = 0x20;
/** The factor on the weight of a match in a heading, which is a better guide to where the snippet should be. */
const HEADING_BOOST = 2;

/**
 * A term to highlight, with its weight in choosing the snippet. If `typed` gives the query's spelling, other
 * spellings get half the weight.
 */
export interface Mark {
  readonly term: number;
  readonly weight: number;
  readonly typed?: string;
}

/** An occurrence in a text of a term to highlight. */
export interface Match {
  readonly start: number;
  readonly end: number;
  /** The term that matched. Matches that share one `Mark` object count once in choosing the snippet. */
  readonly mark: Mark;
  readonly weight: number;
}

/**
 * Returns the occurrences of the marked terms in a text, in order. A match of a name such as `max_size`
 * replaces the matches of the words inside it, and takes their weight.
 */
export function findMatches(
  reader: IndexReader,
  text: string,
  marks: readonly Mark[],
  headings: readonly Span[],
): Match[] {
  const { analyser } = reader;
  // A whole word is found by its term's known spellings. Compound names (`max_size`) and parts of words
  // ("invoice" in "fetchInvoice") are found by analysing the text, which is slower.
  const bySpelling = new Map<string, Mark>();
  const parts = new Map<string, Mark>();
  const names = new Map<string, Mark>();
  for (const mark of marks) {
    const { term, spellings } = reader.term(mark.term) as TermEntry;
    const lesser = mark.typed === undefined ? mark : { ...mark, weight: mark.weight / 2 };
    for (const [word] of spellings) bySpelling.set(word, word === mark.typed ? mark : lesser);
    if (spellings.length === 0)
      (kindOf(term) === PART ? parts : names).set(term.slice(fieldOf(term).length), mark);
  }
  const analysed = (marked: string, among: ReadonlyMap<string, Mark>): Mark | undefined =>
    among.get(analyser.termsOf(marked).find((term) => among.has(term)) ?? "");
  const matchOf = (start: number, end: number, mark: Mark, innerWeight: number = 0): Match =>
    headings.some(([from, to]) => from <= start && start < to)
      ? { start, end, mark: { ...mark }, weight: HEADING_BOOST * mark.weight + innerWeight }
      : { start, end, mark, weight: mark.weight + innerWeight };

  const words: Match[] = [];
  // Search for a prefix of each stem, without its last letter, which stemming may have changed.
  const pieces = Array.from(parts.keys(), (term) => term.slice(1, Math.min(6, Math.max(2, term.length - 1))));
  for (const [from, to] of stretchesWithWords(text, [...bySpelling.keys()], pieces)) {
    for (const splitter = new Splitter(text.slice(from, to)); splitter.next();) {
      const typed = text.slice(from + splitter.start, from + splitter.end);
      let mark = bySpelling.get(analyser.bare(spelling(typed)));
      if (!mark && parts.size > 0 && analyser.parts(typed).length > 0) mark = analysed(typed, parts);
      if (mark && from + splitter.start >= (words.at(-1)?.end ?? 0))
        words.push(matchOf(from + splitter.start, from + splitter.end, mark));
    }
  }
  if (names.size === 0) return words;

  const matches: Match[] = [];
  let next = 0;
  // The text may hyphenate a term such as "email" at any point, so each compound name in it is analysed into
  // terms instead of being compared by spelling.
  for (const [from, to] of stretchesWithNames(text, [...names.keys()])) {
    for (const span of namesIn(text.slice(from, to))) {
      const [start, end] = span.map((offset) => from + offset);
      const mark = analysed(NAME + text.slice(start, end), names);
      if (!mark) continue;
      for (; words[next]?.start < start; next++) matches.push(words[next]);
      let innerWeight = 0;
      for (; words[next]?.start < end; next++) innerWeight += words[next].weight;
      matches.push(matchOf(start, end, mark, innerWeight));
    }
  }
  return [...matches, ...words.slice(next)];
}

const isAlphanumeric = (code: number): boolean =>
  (code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39);

/**
 * Returns the spans of a text that may contain one of the whole `words`, or a word with one of the `pieces`
 * in it. ASCII text is prefiltered by substring search, and each span runs from white space to white space.
 * Other text is returned whole.
 */
function stretchesWithWords(text: string, words: readonly string[], pieces: readonly string[]): Span[] {
  if (words.length + pieces.length === 0) return [];
  if (NOT_ASCII.test(text)) return [[0, text.length]];
  const lower = text.toLowerCase();
  const places: number[] = [];
  [...words, ...pieces].forEach((word, i) => {
    const letters = /^[a-z0-9]+/.exec(word)?.[0];
    if (!letters) return;
    for (let at = lower.indexOf(letters); at >= 0; at = lower.indexOf(letters, at + 1)) {
      const isInside =
        isAlphanumeric(lower.charCodeAt(at - 1)) || isAlphanumeric(lower.charCodeAt(at + letters.length));
      if (i >= words.length || !isInside) places.push(at);
    }
  });
  const stretches: Span[] = [];
  let to = 0;
  for (let from of new Uint32Array(places).sort()) {
    if (from < to) continue;
    for (to = from; lower.charCodeAt(to) > SPACE;) to++;
    while (lower.charCodeAt(from - 1) > SPACE) from--;
    stretches.push([from, to]);
  }
  return stretches;
}

/**
 * Returns the spans of a text that may contain one of the compound names, such as `max_size`. A long ASCII
 * text is prefiltered by the names' first letters, and any other text is returned whole.
 */
function stretchesWithNames(text: string, names: readonly string[]): Iterable<Span> {
  if (text.length < MIN_PREFILTER_LENGTH || NOT_ASCII.test(text)) return [[0, text.length]];
  const starts = new Set(names.flatMap((name) => /[a-z0-9]{1,3}/.exec(name)?.[0].split("").join("-?") ?? []));
  return starts.size === 0 ? [] : rangesAroundMatches(text, new RegExp(`(${[...starts].join("|")})`, "gi"));
}
