// What a query demands of the text itself: phrases and exclusions. Postings narrow the candidates, and the stored text decides.
import type { MatchedRow } from "../corpus/hits/hits.js";
import { type IndexReader, rowsAround } from "../model/reader.js";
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
  /** Cheap, and may let a document through that `matchingRows` then rejects. */
  readonly mayHold: (key: number) => boolean;
  /**
   * The rows that can be the hits of the document that a row belongs to, those with the most phrases first. It is
   * empty if the document fails, and undefined if any row will do.
   */
  readonly matchingRows: (row: number, score: (row: number) => number) => MatchedRow[] | undefined;
}

function documentsWith(reader: IndexReader, terms: readonly string[]): Set<number> {
  const keys = new Set<number>();
  for (const field of fieldMarks(reader.state.settings.searchFields)) {
    for (const id of terms.flatMap((term) => reader.findTerm(field + term) ?? []))
      for (const row of reader.postings(id).indices) keys.add(reader.owners[row]);
  }
  return keys;
}

/** The terms of a text that a document cannot hold it without. */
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
      holders: requiredTerms(reader, text).map((term) =>
        documentsWith(reader, [term, PART + term, CLOSED + term]),
      ),
      // A word is known by its postings, unless it has no telltale term.
      find: isQuoted || requiredTerms(reader, text).length === 0 ? phraseFinder(text) : undefined,
    })),
  );
  // One excluded word rules out its other forms too. Anything longer is a phrase.
  const barredTerms: string[] = [];
  const barredPhrases: PhraseFinder[] = [];
  for (const exclusion of exclusions) {
    const closed = closedSpelling(spelling(exclusion));
    if (closed !== undefined) barredTerms.push(reader.analyser.term(closed));
    const terms = reader.analyser.tokens(exclusion).length === 1 ? requiredTerms(reader, exclusion) : [];
    if (terms.length > 0) barredTerms.push(...terms);
    else barredPhrases.push(phraseFinder(exclusion));
  }
  const barred = documentsWith(
    reader,
    barredTerms.flatMap((term) => [term, CLOSED + term]),
  );
  const neededPhrases = needed.flat().flatMap(({ find }) => find ?? []);
  const mayHave = ({ holders }: (typeof needed)[number][number], key: number): boolean =>
    holders.every((keys) => keys.has(key));
  return {
    mayHold: (key) =>
      needed.every((group) => group.some((operand) => mayHave(operand, key))) && !barred.has(key),
    matchingRows: (row, score) => {
      if (neededPhrases.length + barredPhrases.length === 0) return undefined;
      const document = reader.document(reader.owners[row]);
      const labels = [document.title, ...fieldTexts(document, reader.state.settings.searchFields).flat()];
      const isLabel = (find: PhraseFinder): boolean => labels.some((label) => find(label).length > 0);
      if (barredPhrases.some((find) => isLabel(find) || find(document.text).length > 0)) return [];
      if (neededPhrases.length === 0) return undefined;
      const places = neededPhrases.map((find) => find(document.text));
      const isFound = (find: PhraseFinder): boolean =>
        places[neededPhrases.indexOf(find)].length > 0 || isLabel(find);
      if (
        !needed.every((group) =>
          group.some((one) => (one.find ? isFound(one.find) : mayHave(one, document.key))),
        )
      )
        return [];
      const rows = rowsAround(reader, row);
      if (places.some(({ length }) => length > 0)) return rowsHolding(reader, rows, places, score);
      const find = neededPhrases.find(isLabel);
      const label = find && labels.find((text) => find(text).length > 0);
      return label === undefined ? undefined : [{ index: rows[0], label, focus: find?.(label)[0] }];
    },
  };
}

/** `places` has the spans of each phrase. One that runs over the end of a passage belongs to the one where it starts. */
function rowsHolding(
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
      if (!found.get(row)?.phrases.add(phrase)) found.set(row, { focus, phrases: new Set([phrase]) });
    }
  });
  return [...found]
    .sort(([a, x], [b, y]) => y.phrases.size - x.phrases.size || score(b) - score(a) || a - b)
    .map(([index, { focus }]) => ({ index, focus }));
}
