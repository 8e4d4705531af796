// Finds compound names, which the code calls names. A compound name is several words linked by underscores,
// dots or hyphens, a number with commas, or a word with symbols attached: `os.path`, `e-mail`, `25,000`,
// `__slots__`, `--force`, `CD4+`. It is indexed as a whole, in addition to its separate words.
import { APOSTROPHE, classAt, LETTER, MARK } from "./characters.js";
import type { Span } from "./passages.js";

const [SHARP, DOLLAR, PLUS, COMMA, MINUS, DOT, AT, UNDERSCORE] = Array.from("#$+,-.@_", (sign) =>
  sign.charCodeAt(0),
);
/** The most consecutive underscores in a compound name such as `__init__`. More are taken for a ruled line. */
const MAX_UNDERSCORES = 3;
/**
 * The maximum length of a word that keeps a trailing minus, as in CD8- or Cl-. After a longer word, a minus
 * is taken for a dash.
 */
const MAX_SYMBOL_LENGTH = 4;

const codeAt = (text: string, at: number): number => (at >= 0 && at < text.length ? text.charCodeAt(at) : 0);
const isDigit = (text: string, at: number): boolean => codeAt(text, at) >= 0x30 && codeAt(text, at) <= 0x39;
const isInWord = (text: string, at: number): boolean =>
  classAt(text, at) === LETTER || classAt(text, at) === MARK;

/** Returns the start and end offsets of each compound name in a text, such as `os.path` or `--force`. */
export function namesIn(text: string): Span[] {
  const names: Span[] = [];
  for (let at = 0; at < text.length; at++) {
    if (classAt(text, at) !== LETTER) continue;
    const start = at;
    const firstEnd = wordEnd(text, at);
    at = firstEnd;
    for (let link = linkLength(text, at); link > 0; link = linkLength(text, at))
      at = wordEnd(text, at + link);
    const from = start - signsBefore(text, start);
    const to = at + signsAfter(text, at, at - start <= MAX_SYMBOL_LENGTH);
    if (from < start || to > firstEnd) names.push([from, to]);
  }
  return names;
}

function wordEnd(text: string, at: number): number {
  while (isInWord(text, at) || (classAt(text, at) === APOSTROPHE && classAt(text, at + 1) === LETTER)) at++;
  return at;
}

function countUnderscores(text: string, at: number, step: 1 | -1): number {
  let count = 0;
  while (count <= MAX_UNDERSCORES && codeAt(text, at + step * count) === UNDERSCORE) count++;
  return count > MAX_UNDERSCORES ? 0 : count;
}

/** Returns the length of the punctuation that links the word ending at `end` to the next word, or 0 if none. */
function linkLength(text: string, end: number): number {
  let at = end + countUnderscores(text, end, 1);
  const sign = codeAt(text, at);
  if (sign === COMMA) return Number(isDigit(text, end - 1) && isDigit(text, end + 1));
  if (sign === DOT || sign === MINUS || sign === 0x2010 || sign === 0x2011)
    at += 1 + countUnderscores(text, at + 1, 1);
  return at > end && classAt(text, at) === LETTER ? at - end : 0;
}

function signsBefore(text: string, start: number): number {
  const bare = start - countUnderscores(text, start - 1, -1);
  const sign = codeAt(text, bare - 1);
  if (sign !== MINUS && sign !== DOT && sign !== DOLLAR && sign !== AT && sign !== SHARP) return start - bare;
  const signed = bare - (sign === MINUS && codeAt(text, bare - 2) === MINUS ? 2 : 1);
  return start - (codeAt(text, signed - 1) === sign || isInWord(text, signed - 1) ? bare : signed);
}

function signsAfter(text: string, end: number, isSymbol: boolean): number {
  const bare = end + countUnderscores(text, end, 1);
  const sign = codeAt(text, bare);
  if (sign !== PLUS && sign !== SHARP && !(sign === MINUS && isSymbol)) return bare - end;
  const signed = bare + (sign === PLUS && codeAt(text, bare + 1) === PLUS ? 2 : 1);
  return (codeAt(text, signed) === sign || isInWord(text, signed) ? bare : signed) - end;
}

/**
 * Returns the shorter compound names inside a compound name: `--dry-run` contains `dry-run`, `self.max_size`
 * contains `max_size`, and `anti-il-6` contains `il-6`.
 */
export function innerNames(name: string): string[] {
  const [, amount] = /^[$-](\d[\d,.]*)$/.exec(name) ?? [];
  if (amount !== undefined) return /[,.]/.test(amount) ? [amount] : [];
  if (!/[_-]/.test(name) || !/^[-$@#]|[.]|[-+#]$|-.*-/.test(name)) return [];
  const segments = name.replace(/^[-.$@#]+|[-+#]+$/g, "").split(".");
  // In a chain of three or more hyphenated pieces, an adjacent pair is also indexed as a compound if the
  // first piece is a prefix (one letter, pre, non, re or co) or the second is a number.
  const pairs = segments.flatMap((segment) =>
    segment
      .split("-")
      .flatMap((piece, i, pieces) =>
        i > 0 && pieces.length > 2 && (/^(?:[a-z]|pre|non|re|co)$/.test(pieces[i - 1]) || /^\d+$/.test(piece))
          ? `${pieces[i - 1]}-${piece}`
          : [],
      ),
  );
  return [...segments.filter((segment) => segment !== name && /[_-]/.test(segment)), ...pairs];
}

/**
 * Removes the hyphens from a word of two or three pieces: "e-mail" becomes "email". Returns undefined for any
 * other compound, including a range of numbers such as "10-20".
 */
export function closedSpelling(name: string): string | undefined {
  const isHyphenated = /^[^-_.$@#]+(?:-[^-_.+#]+){1,2}$/.test(name) && !/\d-\d/.test(name);
  return isHyphenated ? name.replaceAll("-", "") : undefined;
}

/**
 * Returns the alternative spelling of a compound without its dots or commas: "25000" for "25,000", "usa" for
 * "u.s.a" and "nodejs" for "node.js". Returns undefined if there is none, as for a decimal fraction.
 */
export function withoutSeparators(name: string): string | undefined {
  if (/^\d{1,3}([,.])\d{3}(?:\1\d{3})*$/.test(name) && name[0] !== "0") return name.replace(/[,.]/g, "");
  return /^(?:[a-z]{1,2}\.)+[a-z]$|^[a-z][a-z\d]*\.(?:js|net|io)$/.test(name)
    ? name.replaceAll(".", "")
    : undefined;
}
