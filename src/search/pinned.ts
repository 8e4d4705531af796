// The rows that go first, whatever their score: those that the query is the title or a heading of, and those that hold a rare name.
import type { IndexReader } from "../model/reader.js";
import { formBit, formsIn, IN_HEADING } from "../terms/cell.js";
import { formsOf, type TermEntry } from "../terms/term.js";
import { fold } from "../text/folding.js";
import { ALIAS, BODY, isStopTerm } from "../text/marks.js";
import { passageText, type Span } from "../text/passages.js";
import { type Labels, labelsOf, withoutNumber, withoutSuffix } from "../text/titles.js";
import { phraseFinder, phraseForm } from "./phrases.js";
import type { Query } from "./query/query.js";

/** A name has at most this many words, unless it is typed without spaces. */
const NAME_WORDS = 3;
/** More rows than this are not read to see whether they hold it. Words that often meet are no name. */
const MOST_READ = { code: 200, words: 32, titles: 200, headings: 16 };
/** A longer query is taken for no heading. */
const HEADING_WORDS = 20;

/** The rows that hold all of these terms. */
function rowsWithAllTerms(reader: IndexReader, terms: readonly string[]): Uint32Array {
  const ids = terms.map((term) => reader.findTerm(term));
  if (ids.length === 0 || ids.includes(undefined)) return new Uint32Array();
  const [rarest, ...others] = (ids as number[])
    .map((id) => reader.postings(id).indices)
    .sort((a, b) => a.length - b.length);
  return others.reduce(intersect, rarest);
}

function intersect(a: Uint32Array, b: Uint32Array): Uint32Array {
  let at = 0;
  return a.filter((row) => {
    while (at < b.length && b[at] < row) at++;
    return b[at] === row;
  });
}

/**
 * The first rows of the documents that have the query as their title; and then of those that have it as another name.
 * `titled` counts the query's words in each title that has any.
 */
export function rowsWithTitleOrAlias(
  reader: IndexReader,
  text: string,
  query: Query,
  titled: ReadonlyMap<number, number>,
): number[][] {
  const { titleSuffixes } = reader.state;
  const bare = withoutNumber(withoutSuffix(text.trim(), titleSuffixes));
  const labels = (row: number): Labels => labelsOf(reader.head(reader.owners[row]), titleSuffixes);
  const byTitle = new Set<number>();
  const byAlias = new Set<number>();
  for (const reading of [query.words.join(" "), ...(bare === text.trim() ? [] : [bare])]) {
    const terms = [...new Set(reader.analyser.tokens(reading).map(({ term }) => term))];
    const length = terms.filter((term) => !isStopTerm(term)).length;
    const isMeant = (name: string): boolean => phraseForm(name) === phraseForm(reading);
    const titles = [...titled].filter(
      ([row, words]) => words >= length && reader.titleLengths[row] === length,
    );
    for (const [row] of titles.slice(0, MOST_READ.titles)) if (isMeant(labels(row).title)) byTitle.add(row);
    const aliases = rowsWithAllTerms(
      reader,
      terms.map((term) => ALIAS + term),
    );
    for (const row of aliases.subarray(0, MOST_READ.titles))
      if (!byTitle.has(row) && labels(row).aliases.some(isMeant)) byAlias.add(row);
  }
  return [[...byTitle], [...byAlias]];
}

/** A row, with the place of the heading in it that the query is. */
export type Sections = ReadonlyMap<number, Span>;

/** The rows that have each of these words in a heading. The rarest word goes first, since it most often settles that none has. */
function rowsWithInHeadings(reader: IndexReader, words: readonly string[]): number[] {
  const ids = words.map((word) => reader.findTerm(reader.analyser.term(word)));
  if (ids.length === 0 || ids.length > HEADING_WORDS || ids.includes(undefined)) return [];
  const frequency = (id: number): number => (reader.term(id) as TermEntry).documentFrequency;
  const [rarest, ...others] = (ids as number[]).sort((a, b) => frequency(a) - frequency(b));
  const { indices, counts } = reader.postings(rarest);
  const isInHeading = (row: number): boolean =>
    others.every((id) => (reader.cell(row, id) ?? 0) & IN_HEADING);
  return [...indices.filter((row, at) => counts[at] & IN_HEADING && isInHeading(row))];
}

/** The sections that have the query as their heading, less its number. Only the rows with the best keyword `scores` are read. */
export function sectionsNamed(reader: IndexReader, { words }: Query, scores: Float32Array): Sections {
  const rows = rowsWithInHeadings(reader, words).sort((a, b) => scores[b] - scores[a]);
  const typed = phraseForm(words.join(" "));
  const sections = new Map<number, Span>();
  for (const row of rows.slice(0, MOST_READ.headings)) {
    const { text, outline } = reader.document(reader.owners[row], row);
    const [from, to] = reader.span(row);
    const heading = outline.find(
      ({ start, end }) =>
        start >= from && start < to && phraseForm(withoutNumber(text.slice(start, end))) === typed,
    );
    if (heading) sections.set(row, [heading.start, heading.end]);
  }
  return sections;
}

/** If the query is just a name, a code, a number or a phrase of stop words that few rows hold as it was typed, those rows. */
export function rowsWithRareName(reader: IndexReader, text: string, query: Query): number[] {
  const { words, clauses } = query;
  const spaced = /\s/.test(text.trim());
  const isLong = spaced && words.length > NAME_WORDS && !query.onlyStopWords;
  if (query.isOpen || query.unknown.size > query.corrections.length || isLong) return [];
  const few = Math.min(100, Math.max(20, reader.state.liveRows / 100));
  const name = spaced
    ? []
    : (clauses.find(({ role }) => role === "name")?.lookups ?? []).filter(
        ({ field, weight }) => field === BODY && weight === 1,
      );
  const holders =
    name.length > 0
      ? [...new Set(name.flatMap(({ term }) => [...reader.postings(term).indices.subarray(0, few + 1)]))]
      : words.length === 1
        ? rowsWithWord(reader, words[0])
        : rowsWithPhrase(reader, words, spaced && !query.onlyStopWords ? MOST_READ.words : MOST_READ.code);
  return holders.length <= few ? [...holders] : [];
}

/** If the query is one word that relatives stand in for, the rows that hold the word itself, which must outrank them all. */
export function rowsWithTypedWord(reader: IndexReader, { clauses }: Query): number[] {
  if (clauses.length !== 1 || clauses[0].relatedWords.length === 0) return [];
  const rows = clauses[0].lookups.flatMap(({ term, sameWord = -1 }) => {
    const { indices, counts } = reader.postings(term);
    return [...indices.filter((_, at) => formsIn(counts[at]) & sameWord)];
  });
  return [...new Set(rows)];
}

/** In the form that was typed, or in any form if the corpus lacks that one. */
function rowsWithWord(reader: IndexReader, word: string): Uint32Array {
  const id = reader.findTerm(reader.analyser.term(word));
  if (id === undefined) return new Uint32Array();
  const place = formsOf(reader.term(id) as TermEntry).indexOf(fold(word));
  const { indices, counts } = reader.postings(id);
  return place < 0 ? indices : indices.filter((_, at) => formsIn(counts[at]) & formBit(place));
}

function rowsWithPhrase(reader: IndexReader, words: readonly string[], mostRead: number): Uint32Array {
  const { owners, analyser } = reader;
  const terms = words.map((word) => analyser.term(word));
  const rows = rowsWithAllTerms(
    reader,
    terms.every(isStopTerm) ? terms : terms.filter((term) => !isStopTerm(term)),
  );
  if (rows.length === 0 || rows.length > mostRead) return new Uint32Array();
  const find = phraseFinder(words.join(" "));
  return rows.filter((row) => {
    const { title, text } = reader.document(owners[row], row);
    return find(passageText(title, text, reader.span(row), owners[row - 1] !== owners[row])).length > 0;
  });
}
