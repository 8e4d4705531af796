// One word of a query is looked up under several terms. A row's count of the word is the weighted sum of theirs.
import type { IndexReader } from "../../model/reader.js";
import { FORMS } from "../../terms/cell.js";
import { formsOf, type TermEntry } from "../../terms/term.js";
import { fold } from "../../text/folding.js";
import { CLOSED, type Field, fieldOf, FIELDS, type Kind, kindOf, NAME, PART } from "../../text/marks.js";
import { closedSpelling } from "../../text/names.js";
import type { WeightedTerm } from "../ranking/bm25.js";

export interface Lookup extends WeightedTerm {
  readonly field: Field;
}

export interface Clause {
  /** As people are shown it. */
  readonly word: string;
  /** The query's own words say whether a title is meant. A name as a whole, and a word's parts, only add to the score. */
  readonly role: "word" | "name" | "part";
  readonly weight: number;
  readonly lookups: readonly Lookup[];
}

/** What a word counts for if it is inside another. */
export const INSIDE = 0.5;
/**
 * What another word with the typed one's stem loses: an inflection of it, and any other. More words leave less doubt of
 * the meaning, so the loss is divided by the root of their number.
 */
const LOSS = { inflected: 0.1, other: 0.8 };

function inEveryField(letters: string, ...kinds: Kind[]): string[] {
  return FIELDS.flatMap((field) => kinds.map((kind) => field + kind + letters));
}

export function isKnown(reader: IndexReader, stem: string): boolean {
  return inEveryField(stem, "", CLOSED, PART).some((term) => reader.findTerm(term) !== undefined);
}

/** Those of the terms that the index has. */
export function lookUp(reader: IndexReader, terms: readonly string[], weight: number): Lookup[] {
  return terms.flatMap((text) => {
    const [term, field] = [reader.findTerm(text), fieldOf(text)];
    if (term === undefined) return [];
    return { term, field, weight: kindOf(text) === PART ? INSIDE * weight : weight };
  });
}

/** Where a word is found, in a query of this many words. */
export function wordLookups(reader: IndexReader, word: string, words: number): Lookup[] {
  const { analyser } = reader;
  const typed = fold(word);
  const loss = (form: string): number =>
    analyser.uninflected(form) === analyser.uninflected(typed) ? LOSS.inflected : LOSS.other;
  return lookUp(reader, inEveryField(analyser.term(word), "", CLOSED, PART), 1).map((lookup) => {
    const worths = formsOf(reader.term(lookup.term) as TermEntry).map((form) =>
      form === typed ? 1 : 1 - loss(form) / Math.sqrt(words),
    );
    // The last place in a cell stands for all further forms.
    if (worths.length > FORMS) worths.push(Math.max(...worths.splice(FORMS - 1)));
    return worths.length > 0 ? { ...lookup, forms: worths } : lookup;
  });
}

/** A name is found in its own shape. A hyphenated word is found closed too, in any of its forms. */
export function nameLookups(reader: IndexReader, name: string): Lookup[] {
  const closed = closedSpelling(name);
  const terms =
    closed === undefined
      ? inEveryField(fold(name), NAME)
      : inEveryField(reader.analyser.term(closed), "", CLOSED);
  return lookUp(reader, terms, 1);
}
