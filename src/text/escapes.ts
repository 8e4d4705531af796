// Percent-encoding for output formats that have no quoting, and that separate fields by white space or labels
// by line breaks. Only the characters that would act as separators are encoded. Text that already looks like
// such an escape gets an extra "25" after its percent sign ("%20" becomes "%2520"), so the encoding is
// reversible. Any other percent sign is left unchanged.

const FIELD_SEPARATORS = /[\s\p{Cc}]/gu;
const LINE_SEPARATORS = /[\p{Cc}\u2028\u2029]/gu;
/** Matches a percent sign, any number of "25", and the hex UTF-8 of a character that may be a separator. */
const ESCAPE = /%((?:25)*)([0-7][\dA-F]|C2%[89AB][\dA-F]|(?:E[1-3]|EF)%[89AB][\dA-F]%[89AB][\dA-F])/g;

/**
 * Replaces each escape that encodes one of the `separators`. `change` receives the escape's leading "25"s as
 * `depth` and the remainder as `code`, and returns the replacement.
 */
function replaceEscapes(
  text: string,
  separators: RegExp,
  change: (depth: string, code: string) => string,
): string {
  return text.replace(ESCAPE, (whole, depth: string, code: string) =>
    decodeURIComponent(`%${code}`).match(separators) ? change(depth, code) : whole,
  );
}

function escape(text: string, separators: RegExp): string {
  return replaceEscapes(text, separators, (depth, code) => `%25${depth}${code}`).replace(
    separators,
    encodeURIComponent,
  );
}

/** Escapes white space and control characters, so that a text is one field in a TREC run or a word2vec file. */
export function escapeField(text: string): string {
  return escape(text, FIELD_SEPARATORS);
}

export function unescapeField(field: string): string {
  return replaceEscapes(field, FIELD_SEPARATORS, (depth, code) =>
    depth === "" ? decodeURIComponent(`%${code}`) : `%${depth.slice(2)}${code}`,
  );
}

/** Escapes line breaks and control characters, so that a text fits on one line of a list. */
export function escapeLine(text: string): string {
  return escape(text, LINE_SEPARATORS);
}
