// Assigns each character one of the classes below, which the word splitter uses to find word boundaries.
import { NOT_ASCII } from "./folding.js";

/** The class of characters that belong to no word, such as white space and punctuation. */
export const SEPARATOR = 1;
/** The class of combining marks and invisible joiners, which can continue a word but cannot start one. */
export const MARK = 2;
export const APOSTROPHE = 3;
/**
 * The class of letters and digits in scripts that put spaces between words. Any class with a value of at
 * least `LETTER` can start a word.
 */
export const LETTER = 4;
/**
 * The class of Korean letters. They have their own class so that a Korean particle is split from a foreign
 * word that it is attached to.
 */
export const HANGUL = 5;
/** The class of letters in scripts that put no spaces between words, such as Chinese, Japanese and Thai. */
export const UNSPACED = 6;
export const EMOJI = 7;

/** True if the word contains a letter of a script written without spaces, such as Chinese, Japanese or Thai. */
export function isUnspaced(word: string): boolean {
  return (
    NOT_ASCII.test(word) &&
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰ]/u.test(word)
  );
}

/**
 * True if the word starts with an emoji. Pictographs below U+2600, such as © and ↔, count as punctuation
 * unless they are drawn in colour by default.
 */
export function isEmoji(word: string): boolean {
  return (
    NOT_ASCII.test(word) && /^(?:\p{Emoji_Presentation}|(?![\0-\u25ff])\p{Extended_Pictographic})/u.test(word)
  );
}

/** The class of each code point below U+20000, or 0 if it has not been computed yet. */
const classCache = new Uint8Array(0x20000).fill(SEPARATOR, 0, 128);
// Fill in the ASCII classes in advance, so that ASCII text never waits for the Unicode patterns to compile.
for (const [first, last] of ["09", "AZ", "az"])
  classCache.fill(LETTER, first.charCodeAt(0), last.charCodeAt(0) + 1);
classCache["'".charCodeAt(0)] = APOSTROPHE;

function classify(character: string): number {
  if (character === "’" || character === "ʼ") return APOSTROPHE;
  if (/[\p{M}\p{Emoji_Modifier}\u00ad\u2060\uff9e\uff9f]|\p{Join_Control}/u.test(character)) return MARK;
  if (!/[\p{L}\p{N}\p{Radical}]/u.test(character)) return isEmoji(character) ? EMOJI : SEPARATOR;
  if (isUnspaced(character)) return UNSPACED;
  return /\p{sc=Hangul}/u.test(character) ? HANGUL : LETTER;
}

/**
 * Returns the class of the character at offset `at`, or `SEPARATOR` outside the text. Both halves of a
 * surrogate pair have the class of the pair.
 */
export function classAt(text: string, at: number): number {
  if (at < 0 || at >= text.length) return SEPARATOR;
  let code = text.charCodeAt(at);
  if ((code & 0xf800) === 0xd800) {
    code = text.codePointAt(code >= 0xdc00 && at > 0 ? at - 1 : at) as number;
    if (code <= 0xffff) return SEPARATOR;
    if (code >= classCache.length) return classify(String.fromCodePoint(code));
  }
  return (classCache[code] ||= classify(String.fromCodePoint(code)));
}
