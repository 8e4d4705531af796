// Some formats part their fields by white space, or their labels by lines, and have no quoting. A character that
// would part them is percent-encoded. Text that already looks like such an escape gets one more "25" after its percent
// sign, so no two texts come out the same. Any other percent sign stays as it is.

const PARTS_FIELDS = /[\s\p{Cc}]/gu;
const PARTS_LINES = /[\p{Cc}\u2028\u2029]/gu;
/** A percent sign, any number of "25", and the UTF-8 of one character of up to three bytes. */
const ESCAPE = /%((?:25)*)([0-7][\dA-F]|C2%[89AB][\dA-F]|(?:E[1-3]|EF)%[89AB][\dA-F]%[89AB][\dA-F])/g;

/** Replaces each escape of a character that `parts` matches, given its "25"s and the rest. */
function replaceEscapes(
  text: string,
  parts: RegExp,
  change: (depth: string, code: string) => string,
): string {
  return text.replace(ESCAPE, (whole, depth: string, code: string) =>
    decodeURIComponent(`%${code}`).match(parts) ? change(depth, code) : whole,
  );
}

function escape(text: string, parts: RegExp): string {
  return replaceEscapes(text, parts, (depth, code) => `%25${depth}${code}`).replace(
    parts,
    encodeURIComponent,
  );
}

/** A text as one field of a TREC run or of word2vec text. */
export function escapeField(text: string): string {
  return escape(text, PARTS_FIELDS);
}

export function unescapeField(field: string): string {
  return replaceEscapes(field, PARTS_FIELDS, (depth, code) =>
    depth === "" ? decodeURIComponent(`%${code}`) : `%${depth.slice(2)}${code}`,
  );
}

/** A text as one line of a list. */
export function escapeLine(text: string): string {
  return escape(text, PARTS_LINES);
}
