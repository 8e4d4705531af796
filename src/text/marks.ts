// Term prefixes, which the code calls marks. A plain term is the stem of a word in the body, such as
// `invoic`. Any other term starts with one or two characters that cannot start a word: first the prefix of
// its field, and then the prefix of its kind. For example, `@~invoic` is part of a word (~) in a file name or
// alias (@). Prefixed terms serve keyword search only. They have no weight in the model, and add nothing to a
// passage's length.

/** The (empty) term prefix of the body field, which is a document's whole text and its title. */
export const BODY = "";
/** The term prefix of the field that contains a document's file name and aliases. */
export const ALIAS = "@";
/** The term prefix of the field that contains a document's tags, keywords and description. */
export const TAG = ">";
/** The term prefixes of the metadata fields that the user has chosen to search: one character each, in order. */
export const CHOSEN_MARKS = "!%&*/;<?";
/** A searchable field, identified by its term prefix: `BODY`, `ALIAS`, `TAG` or one of `CHOSEN_MARKS`. */
export type Field = string;

/**
 * The metadata fields to search in addition to the text, each with its weight. A word in the text has weight
 * 1, so `{ author: 2 }` makes a match in the author field count double.
 */
export type SearchFields = Readonly<Record<string, number>>;

/** Returns the term prefixes of an index's fields: `BODY`, `ALIAS`, `TAG`, and one for each `chosen` field. */
export function fieldMarks(chosen: SearchFields): Field[] {
  return [BODY, ALIAS, TAG, ...CHOSEN_MARKS.slice(0, Object.keys(chosen).length)];
}

/** The term prefix of a stop word, as in `_will`. Stop words are not stemmed, so "will" differs from "wills". */
export const STOP = "_";
/** The term prefix of a compound name (see names.ts) that is indexed with its punctuation, as in `=__slots__`. */
export const NAME = "=";
/** The term prefix for the stem of a compound written without its separators: "e-mail" yields `+email`. */
export const CLOSED = "+";
/** The term prefix for the stem of a word inside another word: "fetchInvoice" yields `~invoic`. */
export const PART = "~";
/** The prefix that says whether a term is a stop word, a compound or part of a word. It is "" for a stem. */
export type Kind = "" | typeof STOP | typeof NAME | typeof CLOSED | typeof PART;

/** Returns the prefix of the field that a term belongs to. */
export function fieldOf(term: string): Field {
  const mark = term[0];
  return mark === ALIAS || mark === TAG || (mark < "A" && CHOSEN_MARKS.includes(mark)) ? mark : BODY;
}

/**
 * Returns the prefix that marks a term as a stop word, a compound or a part of a word, or "" for a plain
 * stem.
 */
export function kindOf(term: string): Kind {
  const mark = term[fieldOf(term).length];
  return mark === STOP || mark === NAME || mark === CLOSED || mark === PART ? mark : "";
}

export function withoutMarks(term: string): string {
  return term.slice(fieldOf(term).length + kindOf(term).length);
}

export function isStopTerm(term: string): boolean {
  return term[0] === STOP;
}

/** True if the term is a plain stem from the body field, with no prefix. */
export function isStem(term: string): boolean {
  return fieldOf(term) === BODY && kindOf(term) === "";
}

/**
 * True if the term is a stem or a stop word from the body field. Each word of the body has exactly one such
 * term, so counting these terms counts words.
 */
export function isWordTerm(term: string): boolean {
  return isStopTerm(term) || isStem(term);
}
