// A name is words that are linked by underscores, dots or hyphens, or a word with signs: `os.path`, `e-mail`,
// `__slots__`, `--force`, `CD4+`, `25,000`. It counts as a whole, beside its words.
import { APOSTROPHE, classAt, LETTER, MARK } from "./characters.js";
import type { Span } from "./passages.js";

const [SHARP, DOLLAR, PLUS, COMMA, MINUS, DOT, AT, UNDERSCORE] = Array.from("#$+,-.@_", (sign) =>
  sign.charCodeAt(0),
);
/** A longer run of underscores is a ruled line. */
const MOST_UNDERSCORES = 3;
/** A minus ends a name only as short as CD8- or Cl-. After a longer word it is a dash. */
const SYMBOL = 4;

const codeAt = (text: string, at: number): number => (at >= 0 && at < text.length ? text.charCodeAt(at) : 0);
const isDigit = (text: string, at: number): boolean => codeAt(text, at) >= 0x30 && codeAt(text, at) <= 0x39;
const isInWord = (text: string, at: number): boolean =>
  classAt(text, at) === LETTER || classAt(text, at) === MARK;

/** Where the names of a text start and end. */
export function namesIn(text: string): Span[] {
  const names: Span[] = [];
  for (let at = 0; at < text.length; at++) {
    if (classAt(text, at) !== LETTER) continue;
    const start = at;
    const firstEnd = (at = wordEnd(text, at));
    for (let link; (link = linkLength(text, at)) > 0;) at = wordEnd(text, at + link);
    const from = start - signsBefore(text, start);
    const to = at + signsAfter(text, at, at - start <= SYMBOL);
    if (from < start || to > firstEnd) names.push([from, to]);
  }
  return names;
}

function wordEnd(text: string, at: number): number {
  while (isInWord(text, at) || (classAt(text, at) === APOSTROPHE && classAt(text, at + 1) === LETTER)) at++;
  return at;
}

function underscores(text: string, at: number, step: 1 | -1): number {
  let count = 0;
  while (count <= MOST_UNDERSCORES && codeAt(text, at + step * count) === UNDERSCORE) count++;
  return count > MOST_UNDERSCORES ? 0 : count;
}

/** The length of the link from the word that ends at `end` to the next word; 0 if there is none. */
function linkLength(text: string, end: number): number {
  let at = end + underscores(text, end, 1);
  const sign = codeAt(text, at);
  if (sign === COMMA) return Number(isDigit(text, end - 1) && isDigit(text, end + 1));
  if (sign === DOT || sign === MINUS || sign === 0x2010 || sign === 0x2011)
    at += 1 + underscores(text, at + 1, 1);
  return at > end && classAt(text, at) === LETTER ? at - end : 0;
}

function signsBefore(text: string, start: number): number {
  const bare = start - underscores(text, start - 1, -1);
  const sign = codeAt(text, bare - 1);
  if (sign !== MINUS && sign !== DOT && sign !== DOLLAR && sign !== AT && sign !== SHARP) return start - bare;
  const signed = bare - (sign === MINUS && codeAt(text, bare - 2) === MINUS ? 2 : 1);
  return start - (codeAt(text, signed - 1) === sign || isInWord(text, signed - 1) ? bare : signed);
}

function signsAfter(text: string, end: number, isSymbol: boolean): number {
  const bare = end + underscores(text, end, 1);
  const sign = codeAt(text, bare);
  if (sign !== PLUS && sign !== SHARP && !(sign === MINUS && isSymbol)) return bare - end;
  const signed = bare + (sign === PLUS && codeAt(text, bare + 1) === PLUS ? 2 : 1);
  return (codeAt(text, signed) === sign || isInWord(text, signed) ? bare : signed) - end;
}

/** The names within a name: `--dry-run` holds `dry-run`, `self.max_size` holds `max_size`, and `anti-IL-6` holds `IL-6`. */
export function innerNames(name: string): string[] {
  const [, amount] = /^[$-](\d[\d,.]*)$/.exec(name) ?? [];
  if (amount !== undefined) return /[,.]/.test(amount) ? [amount] : [];
  if (!/[_-]/.test(name) || !/^[-$@#]|[.]|[-+#]$|-.*-/.test(name)) return [];
  const segments = name.replace(/^[-.$@#]+|[-+#]+$/g, "").split(".");
  // Two pieces of a longer chain are written closed if the first is a prefix, or the second a number.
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

/** A hyphenated word of up to three pieces, spelt closed. A range of numbers has no such spelling. */
export function closedSpelling(name: string): string | undefined {
  const isHyphenated = /^[^-_.$@#]+(?:-[^-_.+#]+){1,2}$/.test(name) && !/\d-\d/.test(name);
  return isHyphenated ? name.replaceAll("-", "") : undefined;
}

/**
 * The other way to write a name that keeps its own shape too: "25000" for 25,000, "usa" for U.S.A. and "nodejs" for Node.js.
 * A number with decimals has none.
 */
export function withoutSeparators(name: string): string | undefined {
  if (/^\d{1,3}([,.])\d{3}(?:\1\d{3})*$/.test(name) && name[0] !== "0") return name.replace(/[,.]/g, "");
  return /^(?:[a-z]{1,2}\.)+[a-z]$|^[a-z][a-z\d]*\.(?:js|net|io)$/.test(name)
    ? name.replaceAll(".", "")
    : undefined;
}
