// A clause is one word of a query, with the index terms that can match it. A passage's frequency of the word
// is the weighted sum of the frequencies of those terms.
import type { IndexReader } from "../../model/reader.js";
import { formBit, FORMS } from "../../terms/cell.js";
import { formsOf, type TermEntry } from "../../terms/term.js";
import { fold } from "../../text/folding.js";
import { CLOSED, type Field, fieldMarks, fieldOf, type Kind, kindOf, NAME, PART } from "../../text/marks.js";
import { closedSpelling, withoutSeparators } from "../../text/names.js";
import type { WeightedTerm } from "../scoring/bm25.js";
import { RANKING } from "../scoring/parameters.js";

/** An index term that matches a query word, with its match weight and the field that it belongs to. */
export interface Lookup extends WeightedTerm {
  readonly field: Field;
  /**
   * A bit mask over `formsOf` of the term's spellings that are the typed word or an inflection. By default,
   * all.
   */
  readonly sameWord?: number;
}

/** A word from word vectors or a synonym list, which may match in a passage that lacks a query word. */
export interface RelatedTerms {
  /** The terms of the related word, rarest first. A passage must contain all of them to match. */
  readonly terms: readonly number[];
  /** The fraction of its BM25 score that the related word gets, from 0 to 1. */
  readonly strength: number;
  /** The similarity of the related word to the query word, from 0 to 1. It is 1 for a listed synonym. */
  readonly similarity: number;
}

/**
 * One word of a query, a compound name such as `os.path` or a part of a word, with the terms that can match
 * it.
 */
export interface Clause {
  /** The word as it is shown to the user. */
  readonly word: string;
  /**
   * The kind of clause: a "word" of the query, a whole "name" such as `os.path`, or a "part" of a word. Only
   * "word" clauses decide whether the query matches a title; the others only add to the score.
   */
  readonly role: "word" | "name" | "part";
  /** The weight of the clause in the query. A repeated word has the sum of its weights. */
  readonly weight: number;
  /** A weight from the word's rarity in general text, where an ordinary word has 1. */
  readonly specificity: number;
  /** The terms that match the word itself. The list may be empty only if the clause has related words. */
  readonly lookups: readonly Lookup[];
  readonly relatedWords: readonly RelatedTerms[];
}

/** Returns the term for `letters` in each searched field and of each of the `kinds`, by adding their prefixes. */
function inEveryField({ state }: IndexReader, letters: string, ...kinds: Kind[]): string[] {
  return fieldMarks(state.settings.searchFields).flatMap((field) =>
    kinds.map((kind) => field + kind + letters),
  );
}

/** Returns true if the index has a stem in any field: as a word, a hyphenated word, or a part of a word. */
export function isKnown(reader: IndexReader, stem: string): boolean {
  return inEveryField(reader, stem, "", CLOSED, PART).some((term) => reader.findTerm(term) !== undefined);
}

/**
 * Returns a `Lookup` for each of the terms that the index has. A term for a word inside another word has its
 * weight multiplied by `RANKING.words.inside`.
 */
export function lookUp(reader: IndexReader, terms: readonly string[], weight: number): Lookup[] {
  return terms.flatMap((text) => {
    const term = reader.findTerm(text);
    const field = fieldOf(text);
    if (term === undefined) return [];
    return { term, field, weight: kindOf(text) === PART ? RANKING.words.inside * weight : weight };
  });
}

/**
 * Returns the index terms for a query word's stem in each searched field: as a word, a joined compound or a
 * part of a word. The typed form has the weight 1, and the stem's other forms have less. That penalty shrinks
 * as `queryLength`, the number of words that are searched for together, grows.
 */
export function wordLookups(reader: IndexReader, word: string, queryLength: number): Lookup[] {
  const { analyser } = reader;
  const typed = fold(word);
  const uninflected = analyser.uninflected(typed);
  const { inflectionLoss, derivationLoss } = RANKING.words;
  return lookUp(reader, inEveryField(reader, analyser.term(word), "", CLOSED, PART), 1).map((lookup) => {
    let sameWord = 0;
    const formWeights = formsOf(reader.term(lookup.term) as TermEntry).map((form, place) => {
      const isSameWord = form === typed || analyser.uninflected(form) === uninflected;
      if (isSameWord) sameWord |= formBit(place);
      // A longer query is less ambiguous, so it penalises the stem's other words less.
      return form === typed ? 1 : 1 - (isSameWord ? inflectionLoss : derivationLoss) / Math.sqrt(queryLength);
    });
    // A count cell has `FORMS` bits to say which forms of a term a passage has. The last bit stands for all
    // further forms, so it takes the highest of their weights.
    if (formWeights.length > FORMS) formWeights.push(Math.max(...formWeights.splice(FORMS - 1)));
    return formWeights.length > 0 ? { ...lookup, forms: formWeights, sameWord } : lookup;
  });
}

/** Estimates a clause's document frequency, in the searched field where it is highest. */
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

/**
 * Returns the terms that match a name such as `Node.js`: the name as written, and without its separators. A
 * hyphenated word instead matches any form of its spelling without hyphens.
 */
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
