import { NOT_ASCII } from "./folding.js";

export const SEPARATOR = 1;
/** A combining mark or an invisible joiner: it continues a word, but starts none. */
export const MARK = 2;
export const APOSTROPHE = 3;
/** A letter or digit of a script that puts spaces between words. It and the classes after it start a word. */
export const LETTER = 4;
/** Apart from other letters, since Korean hangs its particles on foreign words too. */
export const HANGUL = 5;
/** A letter of a script that does not put spaces between words. */
export const UNSPACED = 6;
export const EMOJI = 7;

/** Whether a word has a letter of a script whose words are found by dictionary. */
export function isUnspaced(word: string): boolean {
  return (
    NOT_ASCII.test(word) &&
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰ]/u.test(word)
  );
}

/** Pictographs below the block of symbols, such as © and ↔, are punctuation unless they are drawn in colour. */
export function isEmoji(word: string): boolean {
  return (
    NOT_ASCII.test(word) && /^(?:\p{Emoji_Presentation}|(?![\0-\u25ff])\p{Extended_Pictographic})/u.test(word)
  );
}

const known = new Uint8Array(0x20000).fill(SEPARATOR, 0, 128);
// Filled in ahead, so that ASCII text never waits for the Unicode patterns to compile.
for (const [first, last] of ["09", "AZ", "az"])
  known.fill(LETTER, first.charCodeAt(0), last.charCodeAt(0) + 1);
known["'".charCodeAt(0)] = APOSTROPHE;

function classify(character: string): number {
  if (character === "’" || character === "ʼ") return APOSTROPHE;
  if (/[\p{M}\p{Emoji_Modifier}\u00ad\u2060\uff9e\uff9f]|\p{Join_Control}/u.test(character)) return MARK;
  if (!/[\p{L}\p{N}\p{Radical}]/u.test(character)) return isEmoji(character) ? EMOJI : SEPARATOR;
  return isUnspaced(character) ? UNSPACED : /\p{sc=Hangul}/u.test(character) ? HANGUL : LETTER;
}

/** The class of the character at `at`. Both halves of a surrogate pair have the class of the pair. */
export function classAt(text: string, at: number): number {
  if (at < 0 || at >= text.length) return SEPARATOR;
  let code = text.charCodeAt(at);
  if ((code & 0xf800) === 0xd800) {
    code = text.codePointAt(code >= 0xdc00 && at > 0 ? at - 1 : at) as number;
    if (code <= 0xffff) return SEPARATOR;
    if (code >= known.length) return classify(String.fromCodePoint(code));
  }
  return known[code] || (known[code] = classify(String.fromCodePoint(code)));
}
