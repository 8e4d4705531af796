// One word of a query is looked up under several terms. A row's count of the word is the weighted sum of theirs.
import type { IndexReader } from "../../model/reader.js";
import { formBit, FORMS } from "../../terms/cell.js";
import { formsOf, type TermEntry } from "../../terms/term.js";
import { fold } from "../../text/folding.js";
import { CLOSED, type Field, fieldMarks, fieldOf, type Kind, kindOf, NAME, PART } from "../../text/marks.js";
import { closedSpelling, withoutSeparators } from "../../text/names.js";
import type { WeightedTerm } from "../scoring/bm25.js";
import { RANKING } from "../scoring/parameters.js";

export interface Lookup extends WeightedTerm {
  readonly field: Field;
  /** The forms of the term that are the typed word or an inflection of it, as bits. By default, all. */
  readonly sameWord?: number;
}

/** A related word or a synonym, which stands in for a word of the query in a row that lacks that. */
export interface StandIn {
  /** A row must hold all of them. */
  readonly terms: readonly number[];
  /** Its share of the score, and how surely it means the query's word, each from 0 to 1. */
  readonly strength: number;
  readonly similarity: number;
}

export interface Clause {
  /** As people are shown it. */
  readonly word: string;
  /** The query's own words say whether a title is meant. A name as a whole, and a word's parts, only add to the score. */
  readonly role: "word" | "name" | "part";
  readonly weight: number;
  /** How much the word says by itself, whatever the corpus, beside 1 for an ordinary word. */
  readonly specificity: number;
  /** A clause has lookups, or relatives, or both. */
  readonly lookups: readonly Lookup[];
  readonly relatedWords: readonly StandIn[];
}

function inEveryField({ state }: IndexReader, letters: string, ...kinds: Kind[]): string[] {
  return fieldMarks(state.settings.searchFields).flatMap((field) =>
    kinds.map((kind) => field + kind + letters),
  );
}

export function isKnown(reader: IndexReader, stem: string): boolean {
  return inEveryField(reader, stem, "", CLOSED, PART).some((term) => reader.findTerm(term) !== undefined);
}

/** Those of the terms that the index has. */
export function lookUp(reader: IndexReader, terms: readonly string[], weight: number): Lookup[] {
  return terms.flatMap((text) => {
    const term = reader.findTerm(text);
    const field = fieldOf(text);
    if (term === undefined) return [];
    return { term, field, weight: kindOf(text) === PART ? RANKING.words.inside * weight : weight };
  });
}

/** Where a word is found, in a query of this many words. */
export function wordLookups(reader: IndexReader, word: string, words: number): Lookup[] {
  const { analyser } = reader;
  const typed = fold(word);
  const uninflected = analyser.uninflected(typed);
  const { inflectionLoss, derivationLoss } = RANKING.words;
  return lookUp(reader, inEveryField(reader, analyser.term(word), "", CLOSED, PART), 1).map((lookup) => {
    let sameWord = 0;
    const worths = formsOf(reader.term(lookup.term) as TermEntry).map((form, place) => {
      const isSameWord = form === typed || analyser.uninflected(form) === uninflected;
      if (isSameWord) sameWord |= formBit(place);
      // More words leave less doubt of the meaning.
      return form === typed ? 1 : 1 - (isSameWord ? inflectionLoss : derivationLoss) / Math.sqrt(words);
    });
    // The last place in a cell stands for all further forms.
    if (worths.length > FORMS) worths.push(Math.max(...worths.splice(FORMS - 1)));
    return worths.length > 0 ? { ...lookup, forms: worths, sameWord } : lookup;
  });
}

/** Roughly, the rows that hold a clause in the field where most do. */
export function documentFrequencyOf(reader: IndexReader, { lookups }: Pick<Clause, "lookups">): number {
  const sums = new Map<Field, number>();
  for (const { term, field, weight } of lookups) {
    const { documentFrequency } = reader.term(term) as TermEntry;
    sums.set(
      field,
      sums.has(field) ? (sums.get(field) as number) + weight * documentFrequency : documentFrequency,
    );
  }
  return Math.max(0, ...sums.values());
}

/** A name is found in its own shape, and without its separators. A hyphenated word is found closed, in any of its forms. */
export function nameLookups(reader: IndexReader, name: string): Lookup[] {
  const closed = closedSpelling(name);
  const joined = closed ?? withoutSeparators(name);
  const terms = joined === undefined ? [] : inEveryField(reader, reader.analyser.term(joined), "", CLOSED);
  return lookUp(
    reader,
    closed === undefined ? [...inEveryField(reader, fold(name), NAME), ...terms] : terms,
    1,
  );
}
