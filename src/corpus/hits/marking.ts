// Finds the words of a passage that its snippet marks.
import type { IndexReader } from "../../model/reader.js";
import type { TermEntry } from "../../terms/term.js";
import { NOT_ASCII, spelling } from "../../text/folding.js";
import { fieldOf, kindOf, NAME, PART } from "../../text/marks.js";
import { namesIn } from "../../text/names.js";
import type { Span } from "../../text/passages.js";
import { Splitter, stretchesAround } from "../../text/splitter.js";

const SHORT = 1000;
const SPACE = 0x20;
/** A match in a heading says more of where to look. */
const IN_HEADING = 2;

/** A term to mark, how much it matters, and the spelling that matters most, if any. */
export interface Mark {
  readonly term: number;
  readonly weight: number;
  readonly typed?: string;
}

export interface Match {
  readonly start: number;
  readonly end: number;
  /** Matches with the same mark are repeats. */
  readonly mark: Mark;
  readonly weight: number;
}

/** The matches in a text, in order. A name that matches stands for the words in it. */
export function findMatches(
  reader: IndexReader,
  text: string,
  marks: readonly Mark[],
  headings: readonly Span[],
): Match[] {
  const { analyser } = reader;
  // A word's own term knows its spellings. Parts and names are found by analysing the text, which takes longer.
  const [bySpelling, parts, names] = [0, 1, 2].map(() => new Map<string, Mark>());
  for (const mark of marks) {
    const { term, spellings } = reader.term(mark.term) as TermEntry;
    const lesser = mark.typed === undefined ? mark : { ...mark, weight: mark.weight / 2 };
    for (const [word] of spellings) bySpelling.set(word, word === mark.typed ? mark : lesser);
    if (spellings.length === 0)
      (kindOf(term) === PART ? parts : names).set(term.slice(fieldOf(term).length), mark);
  }
  const analysed = (marked: string, among: ReadonlyMap<string, Mark>): Mark | undefined =>
    among.get(analyser.termsOf(marked).find((term) => among.has(term)) ?? "");
  const matchOf = (start: number, end: number, mark: Mark, gained: number = 0): Match =>
    headings.some(([from, to]) => from <= start && start < to)
      ? { start, end, mark: { ...mark }, weight: IN_HEADING * mark.weight + gained }
      : { start, end, mark, weight: mark.weight + gained };

  const words: Match[] = [];
  // A stem's last letter may not be the word's.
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
  // A closed spelling may be parted anywhere.
  for (const [from, to] of stretchesWithNames(text, [...names.keys()])) {
    for (const span of namesIn(text.slice(from, to))) {
      const [start, end] = span.map((offset) => from + offset);
      const mark = analysed(NAME + text.slice(start, end), names);
      if (!mark) continue;
      for (; words[next]?.start < start; next++) matches.push(words[next]);
      let gained = 0;
      for (; words[next]?.start < end; next++) gained += words[next].weight;
      matches.push(matchOf(start, end, mark, gained));
    }
  }
  return [...matches, ...words.slice(next)];
}

const isAlphanumeric = (code: number): boolean =>
  (code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39);

/**
 * The parts of a text that can hold one of these whole words, or a word with one of these pieces in it. In ASCII, those are
 * found by their letters, and each runs from a space to a space.
 */
function stretchesWithWords(text: string, words: readonly string[], pieces: readonly string[]): Span[] {
  if (words.length + pieces.length === 0) return [];
  if (NOT_ASCII.test(text)) return [[0, text.length]];
  const lower = text.toLowerCase();
  const places: number[] = [];
  [...words, ...pieces].forEach((word, i) => {
    const letters = /^[a-z0-9]+/.exec(word)?.[0];
    for (let at = -1; letters && (at = lower.indexOf(letters, at + 1)) >= 0;) {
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

/** The parts of a text that can hold one of these names. In a long ASCII text, they are those with its first letters. */
function stretchesWithNames(text: string, names: readonly string[]): Iterable<Span> {
  if (text.length < SHORT || NOT_ASCII.test(text)) return [[0, text.length]];
  const starts = new Set(names.flatMap((name) => /[a-z0-9]{1,3}/.exec(name)?.[0].split("").join("-?") ?? []));
  return starts.size === 0 ? [] : stretchesAround(text, new RegExp(`(${[...starts].join("|")})`, "gi"));
}
