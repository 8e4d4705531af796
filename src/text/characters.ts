import { NOT_ASCII } from "./folding.js";

export const SEPARATOR = 1;
/** A letter or digit of a script that puts spaces between words. */
export const LETTER = 2;
/** A combining mark or an invisible joiner: it continues a word, but starts none. */
export const MARK = 3;
/** A letter of a script that does not put spaces between words. */
export const UNSPACED = 4;
export const APOSTROPHE = 5;

/** Whether a word has a letter of a script whose words are found by dictionary. */
export function isUnspaced(word: string): boolean {
  return (
    NOT_ASCII.test(word) &&
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰ]/u.test(word)
  );
}

const known = new Uint8Array(0x20000).fill(SEPARATOR, 0, 128);
// Filled in ahead, so that ASCII text never waits for the Unicode patterns to compile.
for (const [first, last] of ["09", "AZ", "az"])
  known.fill(LETTER, first.charCodeAt(0), last.charCodeAt(0) + 1);
known["'".charCodeAt(0)] = APOSTROPHE;

function classify(character: string): number {
  if (character === "’" || character === "ʼ") return APOSTROPHE;
  if (/[\p{M}\u00ad\u2060\uff9e\uff9f]|\p{Join_Control}/u.test(character)) return MARK;
  if (!/[\p{L}\p{N}]/u.test(character)) return SEPARATOR;
  return isUnspaced(character) ? UNSPACED : LETTER;
}

/** The class of the character at `at`. Both halves of a surrogate pair have the class of the pair. */
export function classAt(text: string, at: number): number {
  let code = text.charCodeAt(at);
  if ((code & 0xf800) === 0xd800) {
    code = text.codePointAt(code >= 0xdc00 && at > 0 ? at - 1 : at) as number;
    if (code <= 0xffff) return SEPARATOR;
    if (code >= known.length) return classify(String.fromCodePoint(code));
  }
  return known[code] || (known[code] = classify(String.fromCodePoint(code)));
}
