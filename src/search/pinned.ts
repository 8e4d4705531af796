// Finds the pinned hits, which rank first whatever their score: passages whose title, alias or heading equals
// the query, the few passages that contain a rare name or short phrase, and passages that contain a one-word
// query itself and not just a related word.
import type { IndexReader } from "../model/reader.js";
import { formBit, formsIn, IN_HEADING } from "../terms/cell.js";
import { formsOf, type TermEntry } from "../terms/term.js";
import { fold } from "../text/folding.js";
import { ALIAS, BODY, isStopTerm } from "../text/marks.js";
import { passageText, type Span } from "../text/passages.js";
import { type Labels, labelsOf, withoutNumber, withoutSuffix } from "../text/titles.js";
import { phraseFinder, phraseForm } from "./phrases.js";
import type { Query } from "./query/query.js";

/**
 * The maximum number of words in a query that `rowsWithRareName` pins, unless it has no spaces or only stop
 * words.
 */
const MAX_NAME_WORDS = 3;
/**
 * The maximum number of passages that are read to verify a match: of a query without spaces or of only stop
 * words (`code`), of another phrase (`words`), of a title or an alias, and of a heading. A `code` or `words`
 * query with more candidates is not pinned, since words that often occur together are not a name.
 */
const MAX_READ = { code: 200, words: 32, titles: 200, headings: 16 };
/** The maximum number of words in a query that is compared with headings. */
const MAX_HEADING_WORDS = 20;

/** Returns the passages that contain all of the terms, by intersecting their postings from the shortest. */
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
 * Returns the first passages of the documents whose title equals the query, and as a second list, of those
 * whose file name or alias does. `titleMatches` has the number of query words in each matching title, by row.
 */
export function rowsWithTitleOrAlias(
  reader: IndexReader,
  text: string,
  query: Query,
  titleMatches: ReadonlyMap<number, number>,
): number[][] {
  const { titleSuffixes } = reader.state;
  const bare = withoutNumber(withoutSuffix(text.trim(), titleSuffixes));
  const labels = (row: number): Labels => labelsOf(reader.head(reader.owners[row]), titleSuffixes);
  const byTitle = new Set<number>();
  const byAlias = new Set<number>();
  for (const reading of [query.words.join(" "), ...(bare === text.trim() ? [] : [bare])]) {
    const terms = [...new Set(reader.analyser.tokens(reading).map(({ term }) => term))];
    const length = terms.filter((term) => !isStopTerm(term)).length;
    const equalsQuery = (name: string): boolean => phraseForm(name) === phraseForm(reading);
    const titles = [...titleMatches].filter(
      ([row, words]) => words >= length && reader.titleLengths[row] === length,
    );
    for (const [row] of titles.slice(0, MAX_READ.titles))
      if (equalsQuery(labels(row).title)) byTitle.add(row);
    const aliases = rowsWithAllTerms(
      reader,
      terms.map((term) => ALIAS + term),
    );
    for (const row of aliases.subarray(0, MAX_READ.titles))
      if (!byTitle.has(row) && labels(row).aliases.some(equalsQuery)) byAlias.add(row);
  }
  return [[...byTitle], [...byAlias]];
}

/** A map from a passage's row to the span of its heading that equals the query. */
export type Sections = ReadonlyMap<number, Span>;

/**
 * Returns the passages that have every one of the words in a heading. The rarest word is checked first, since
 * it rules out the most passages.
 */
function rowsWithInHeadings(reader: IndexReader, words: readonly string[]): number[] {
  const ids = words.map((word) => reader.findTerm(reader.analyser.term(word)));
  if (ids.length === 0 || ids.length > MAX_HEADING_WORDS || ids.includes(undefined)) return [];
  const frequency = (id: number): number => (reader.term(id) as TermEntry).documentFrequency;
  const [rarest, ...others] = (ids as number[]).sort((a, b) => frequency(a) - frequency(b));
  const { indices, counts } = reader.postings(rarest);
  const isInHeading = (row: number): boolean =>
    others.every((id) => (reader.cell(row, id) ?? 0) & IN_HEADING);
  return [...indices.filter((row, at) => counts[at] & IN_HEADING && isInHeading(row))];
}

/**
 * Returns the passages with a heading that equals the query, ignoring a section number. Only the candidates
 * with the best keyword `scores` are read.
 */
export function sectionsWithHeading(reader: IndexReader, { words }: Query, scores: Float32Array): Sections {
  const rows = rowsWithInHeadings(reader, words).sort((a, b) => scores[b] - scores[a]);
  const typed = phraseForm(words.join(" "));
  const sections = new Map<number, Span>();
  for (const row of rows.slice(0, MAX_READ.headings)) {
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

/**
 * Returns the passages that contain the query verbatim, if few do and the query could be a name: it has at
 * most `MAX_NAME_WORDS` words, no spaces, or only stop words. Otherwise returns an empty list.
 */
export function rowsWithRareName(reader: IndexReader, text: string, query: Query): number[] {
  const { words, clauses } = query;
  const spaced = /\s/.test(text.trim());
  const isLong = spaced && words.length > MAX_NAME_WORDS && !query.onlyStopWords;
  if (query.hasPrefixMatch || query.unknown.size > query.corrections.length || isLong) return [];
  const maxRows = Math.min(100, Math.max(20, reader.state.liveRows / 100));
  const name = spaced
    ? []
    : (clauses.find(({ role }) => role === "name")?.lookups ?? []).filter(
        ({ field, weight }) => field === BODY && weight === 1,
      );
  let matchingRows: number[] | Uint32Array;
  if (name.length > 0)
    matchingRows = [
      ...new Set(name.flatMap(({ term }) => [...reader.postings(term).indices.subarray(0, maxRows + 1)])),
    ];
  else if (words.length === 1) matchingRows = rowsWithWord(reader, words[0]);
  else
    matchingRows = rowsWithPhrase(
      reader,
      words,
      spaced && !query.onlyStopWords ? MAX_READ.words : MAX_READ.code,
    );
  return matchingRows.length <= maxRows ? [...matchingRows] : [];
}

/**
 * For a one-word query that has related words, returns the passages that contain the word itself or an
 * inflection of it. These must outrank the passages that match only a related word.
 */
export function rowsWithTypedWord(reader: IndexReader, { clauses }: Query): number[] {
  if (clauses.length !== 1 || clauses[0].relatedWords.length === 0) return [];
  const rows = clauses[0].lookups.flatMap(({ term, sameWord = -1 }) => {
    const { indices, counts } = reader.postings(term);
    return [...indices.filter((_, at) => formsIn(counts[at]) & sameWord)];
  });
  return [...new Set(rows)];
}

/** Returns the passages that contain a word as typed or, if the corpus lacks that, any word with its stem. */
function rowsWithWord(reader: IndexReader, word: string): Uint32Array {
  const id = reader.findTerm(reader.analyser.term(word));
  if (id === undefined) return new Uint32Array();
  const place = formsOf(reader.term(id) as TermEntry).indexOf(fold(word));
  const { indices, counts } = reader.postings(id);
  return place < 0 ? indices : indices.filter((_, at) => formsIn(counts[at]) & formBit(place));
}

/**
 * Returns the passages that contain the words as a phrase, or none if more than `maxRead` would have to be
 * read.
 */
function rowsWithPhrase(reader: IndexReader, words: readonly string[], maxRead: number): Uint32Array {
  const { owners, analyser } = reader;
  const terms = words.map((word) => analyser.term(word));
  const rows = rowsWithAllTerms(
    reader,
    terms.every(isStopTerm) ? terms : terms.filter((term) => !isStopTerm(term)),
  );
  if (rows.length === 0 || rows.length > maxRead) return new Uint32Array();
  const find = phraseFinder(words.join(" "));
  return rows.filter((row) => {
    const { title, text } = reader.document(owners[row], row);
    return find(passageText(title, text, reader.span(row), owners[row - 1] !== owners[row])).length > 0;
  });
}
