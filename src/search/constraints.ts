// Enforces a query's constraints: its required words and phrases, and its exclusions. Postings narrow down
// the candidates, and phrases are then verified against the stored text.
import type { MatchedRow } from "../corpus/hits/hits.js";
import { type IndexReader, rowsOfSameDocument } from "../model/reader.js";
import { isUnspaced } from "../text/characters.js";
import { spelling } from "../text/folding.js";
import { CLOSED, fieldMarks, isStopTerm, PART } from "../text/marks.js";
import { closedSpelling } from "../text/names.js";
import type { Span } from "../text/passages.js";
import { countBefore } from "../text/sorted.js";
import { fieldTexts } from "../text/titles.js";
import { phraseFinder, type PhraseFinder } from "./phrases.js";
import type { ParsedQuery } from "./query/syntax.js";

export interface Constraints {
  /**
   * A cheap test, from postings alone, of whether a document may meet the constraints. It can accept a
   * document that `matchingRows` then rejects.
   */
  readonly mayMatch: (key: number) => boolean;
  /**
   * Checks the phrases against the document that `row` belongs to, and returns the passages that can be its
   * hits, those with the most phrases first. Returns an empty list if the document fails, and undefined if
   * any of its passages may be a hit.
   */
  readonly matchingRows: (row: number, score: (row: number) => number) => MatchedRow[] | undefined;
}

/** Returns the keys of the documents that contain any of the terms, in any searched field. */
function documentsWith(reader: IndexReader, terms: readonly string[]): Set<number> {
  const keys = new Set<number>();
  for (const field of fieldMarks(reader.state.settings.searchFields)) {
    for (const id of terms.flatMap((term) => reader.findTerm(field + term) ?? []))
      for (const row of reader.postings(id).indices) keys.add(reader.owners[row]);
  }
  return keys;
}

/**
 * Returns the terms that a document must have if it contains the text. Stop words, and words of scripts that
 * are written without spaces, are left out.
 */
function requiredTerms({ analyser }: IndexReader, text: string): string[] {
  return analyser
    .tokens(text)
    .flatMap(({ term, word }) => (isUnspaced(word) || isStopTerm(term) ? [] : term));
}

export function constraintsOf(
  reader: IndexReader,
  { required, exclusions }: ParsedQuery,
): Constraints | undefined {
  if (required.length + exclusions.length === 0) return undefined;
  const needed = required.map((group) =>
    group.map(({ text, isQuoted }) => ({
      documentsByTerm: requiredTerms(reader, text).map((term) =>
        documentsWith(reader, [term, PART + term, CLOSED + term]),
      ),
      // An unquoted word is checked by its postings alone. If `requiredTerms` leaves it out, as it does a
      // stop word, it is searched for in the text like a phrase.
      find: isQuoted || requiredTerms(reader, text).length === 0 ? phraseFinder(text) : undefined,
    })),
  );
  // A single word is excluded by its term, and so with every word of the same stem. Several words, a stop
  // word, or a word of a script written without spaces are excluded as a phrase.
  const excludedTerms: string[] = [];
  const excludedPhrases: PhraseFinder[] = [];
  for (const exclusion of exclusions) {
    const closed = closedSpelling(spelling(exclusion));
    if (closed !== undefined) excludedTerms.push(reader.analyser.term(closed));
    const terms = reader.analyser.tokens(exclusion).length === 1 ? requiredTerms(reader, exclusion) : [];
    if (terms.length > 0) excludedTerms.push(...terms);
    else excludedPhrases.push(phraseFinder(exclusion));
  }
  const excludedDocuments = documentsWith(
    reader,
    excludedTerms.flatMap((term) => [term, CLOSED + term]),
  );
  const neededPhrases = needed.flat().flatMap(({ find }) => find ?? []);
  const mayHave = ({ documentsByTerm }: (typeof needed)[number][number], key: number): boolean =>
    documentsByTerm.every((keys) => keys.has(key));
  return {
    mayMatch: (key) =>
      needed.every((group) => group.some((operand) => mayHave(operand, key))) && !excludedDocuments.has(key),
    matchingRows: (row, score) => {
      if (neededPhrases.length + excludedPhrases.length === 0) return undefined;
      const document = reader.document(reader.owners[row]);
      const labels = [document.title, ...fieldTexts(document, reader.state.settings.searchFields).flat()];
      const isInLabel = (find: PhraseFinder): boolean => labels.some((label) => find(label).length > 0);
      if (excludedPhrases.some((find) => isInLabel(find) || find(document.text).length > 0)) return [];
      if (neededPhrases.length === 0) return undefined;
      const places = neededPhrases.map((find) => find(document.text));
      const isFound = (find: PhraseFinder): boolean =>
        places[neededPhrases.indexOf(find)].length > 0 || isInLabel(find);
      if (
        !needed.every((group) =>
          group.some((one) => (one.find ? isFound(one.find) : mayHave(one, document.key))),
        )
      )
        return [];
      const rows = rowsOfSameDocument(reader, row);
      if (places.some(({ length }) => length > 0)) return rowsWithPhrases(reader, rows, places, score);
      const find = neededPhrases.find(isInLabel);
      const label = find && labels.find((text) => find(text).length > 0);
      return label === undefined ? undefined : [{ index: rows[0], label, focus: find?.(label)[0] }];
    },
  };
}

/**
 * Returns the passages that contain a required phrase, ordered by the number of phrases and then by score.
 * `places` has the spans of each phrase. A phrase that crosses a passage boundary belongs to the passage
 * where it starts.
 */
function rowsWithPhrases(
  reader: IndexReader,
  rows: readonly number[],
  places: readonly Span[][],
  score: (row: number) => number,
): MatchedRow[] {
  const starts = rows.map((row) => reader.span(row)[0]);
  const found = new Map<number, { focus: Span; phrases: Set<number> }>();
  places.forEach((spans, phrase) => {
    for (const focus of spans) {
      const row = rows[0] + countBefore(starts, (start) => start <= focus[0]) - 1;
      const match = found.get(row);
      if (match) match.phrases.add(phrase);
      else found.set(row, { focus, phrases: new Set([phrase]) });
    }
  });
  return [...found]
    .sort(([a, x], [b, y]) => y.phrases.size - x.phrases.size || score(b) - score(a) || a - b)
    .map(([index, { focus }]) => ({ index, focus }));
}
