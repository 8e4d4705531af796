// A plain term is a stem. Every other term starts with marks, which no word starts with: first that of its field, and
// then that of its kind. Such terms serve keyword search only. They have no weight, and add nothing to a row's length.

/** The body is all of a document's text, with its title. */
export const BODY = "";
/** The file's name, and aliases. */
export const ALIAS = "@";
/** Tags, keywords and the description. */
export const TAG = ">";
/** The marks of the further fields that the user has chosen to search, in their order. */
export const CHOSEN_MARKS = "!%&*/;<?";
export type Field = string;

/** The further fields that are searched, each with what a word in it counts for, beside 1 in the text. */
export type SearchFields = Readonly<Record<string, number>>;

/** The marks of all the fields of an index. */
export function fieldMarks(chosen: SearchFields): Field[] {
  return [BODY, ALIAS, TAG, ...CHOSEN_MARKS.slice(0, Object.keys(chosen).length)];
}

/** A stop word, which is not stemmed: "will" stays apart from "wills". */
export const STOP = "_";
/** A name with its signs: `=__slots__`. */
export const NAME = "=";
/** The stem of a hyphenated word, spelt closed: e-mail has `+email`. */
export const CLOSED = "+";
/** The stem of a word inside another: fetchInvoice has `~invoic`. */
export const PART = "~";
export type Kind = "" | typeof STOP | typeof NAME | typeof CLOSED | typeof PART;

export function fieldOf(term: string): Field {
  const mark = term[0];
  return mark === ALIAS || mark === TAG || (mark < "A" && CHOSEN_MARKS.includes(mark)) ? mark : BODY;
}

/** A stem has no mark of its kind. */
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

/** Whether a term is the stem of a word of the body. */
export function isStem(term: string): boolean {
  return fieldOf(term) === BODY && kindOf(term) === "";
}

/** Whether a term stands for a word of the body, which then counts once. */
export function isWordTerm(term: string): boolean {
  return isStopTerm(term) || isStem(term);
}
