// Finds the words of a passage that its snippet marks.
import type { IndexReader } from "../../model/reader.js";
import type { TermEntry } from "../../terms/term.js";
import { NOT_ASCII, spelling } from "../../text/folding.js";
import { fieldOf, kindOf, NAME, PART } from "../../text/marks.js";
import { namesIn } from "../../text/names.js";
import type { Span } from "../../text/passages.js";
import { Splitter, stretchesAround } from "../../text/splitter.js";

const SHORT = 1000;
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
  const needles = [
    ...bySpelling.keys(),
    ...Array.from(parts.keys(), (term) => term.slice(1, Math.max(2, term.length - 1))),
  ];
  for (const [from, to] of stretchesWith(text, needles)) {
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
  for (const [from, to] of stretchesWith(
    text,
    Array.from(names.keys(), (term) => /[a-z0-9]{1,3}/.exec(term)?.[0] ?? ""),
    "-?",
  )) {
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

/** The parts of a text that can hold one of these words. In a long ASCII text, they are those with its first letters. */
function stretchesWith(text: string, words: readonly string[], gap: string = ""): Iterable<Span> {
  if (words.length === 0) return [];
  if (text.length < SHORT || NOT_ASCII.test(text)) return [[0, text.length]];
  const starts = new Set(words.flatMap((word) => /^[a-z0-9]{1,5}/.exec(word)?.[0].split("").join(gap) ?? []));
  return starts.size === 0 ? [] : stretchesAround(text, new RegExp(`(${[...starts].join("|")})`, "gi"));
}
