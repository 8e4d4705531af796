// Splits text into segments and hashes them with a polynomial rolling hash. A segment is a sentence, a line
// or a table cell, and is the smallest unit of text that boilerplate detection compares.
import { classAt, LETTER, UNSPACED } from "../text/characters.js";
import type { Span } from "../text/passages.js";

/**
 * Receives the hash, number of letters and offsets of a sentence, line or table cell. The hash, `key`,
 * ignores ASCII case, digits and punctuation. It covers only the last `HASHED_LETTERS` letters, so a name
 * filled in at the start of a long sentence does not change it. Stored models contain these hashes, so they
 * must not change.
 */
export type SegmentVisitor = (key: number, letters: number, start: number, end: number) => void;

const HASHED_LETTERS = 80;
const BASE = 0x01000193;
/** `BASE` to the power of `HASHED_LETTERS`, modulo 2³². */
const BASE_POWER = Array.from({ length: HASHED_LETTERS }).reduce<number>(
  (power) => Math.imul(power, BASE),
  1,
);
/**
 * A ring buffer of the rolling hash after each recent letter. The hash of a sentence's last `HASHED_LETTERS`
 * letters is computed from the difference of two of these.
 */
const prefixHashes = new Int32Array(128);

/** In a sentence's length, a letter of a script without spaces, such as Chinese, counts as this many letters. */
const UNSPACED_LETTER_WEIGHT = 3;

/**
 * Values in `ROLES`, for a character that ends a segment (a sentence, line or table cell), one that may end
 * it, and one outside ASCII. A letter's value is 4 × its lower-case code, and an ignored character's is 0.
 */
const ENDS = 1;
const MAY_END = 2;
const NON_ASCII = 3;
/** How `visitSegment` treats each ASCII character. The last entry, 127, stands for all non-ASCII code units. */
const ROLES = Int32Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/i.test(character)) return 4 * (code | 32);
  if ("\n\f\t".includes(character)) return ENDS;
  if (".!?|".includes(character)) return MAY_END;
  return code === 127 ? NON_ASCII : 0;
});

/**
 * Visits the segments (sentences, lines and table cells) of a text in order, skipping the `excluded` spans. A
 * segment without letters, such as a number or a ruled line, is not visited.
 */
export function eachSegment(text: string, excluded: readonly Span[], visit: SegmentVisitor): void {
  let start = 0;
  for (const [from, to] of [...excluded, [text.length, 0]]) {
    while (start < from) start = visitSegment(text, start, from, visit);
    start = to;
  }
}

/**
 * Visits the sentence, line or table cell that begins at `start`, and returns its end. The loop avoids
 * branching on whether a character is a letter, because the CPU cannot predict that branch.
 */
function visitSegment(text: string, start: number, limit: number, visit: SegmentVisitor): number {
  const roles = ROLES;
  const hashes = prefixHashes;
  let at = start;
  let key = 0;
  let count = 0;
  let unspacedLetters = 0;
  while (at < limit) {
    let role = roles[Math.min(text.charCodeAt(at++), 127)];
    if ((role & 3) !== 0) {
      if (role === NON_ASCII) role = nonAsciiRole(text, at - 1);
      if (role === ENDS || (role === MAY_END && (at === limit || startsSentence(text.charCodeAt(at))))) break;
      if (role >= 4 * 0x10000) unspacedLetters++;
    }
    const letter = role >> 2;
    const isLetter = -letter >>> 31;
    hashes[count & 127] = key;
    key = Math.imul(key + letter, 1 + (-isLetter & (BASE - 1)));
    count += isLetter;
  }
  if (count > HASHED_LETTERS) key = (key - Math.imul(hashes[(count - HASHED_LETTERS) & 127], BASE_POWER)) | 0;
  if (count > 0) visit(key, count + unspacedLetters * (UNSPACED_LETTER_WEIGHT - 1), start, at);
  return at;
}

/**
 * True if this character, after punctuation, shows that a sentence has ended: white space or a capital
 * letter. A capital counts because some exported text has no space between sentences.
 */
function startsSentence(code: number): boolean {
  return code <= 0x20 || (code >= 0x41 && code <= 0x5a);
}

function nonAsciiRole(text: string, at: number): number {
  const kind = classAt(text, at);
  if (kind >= LETTER) return 4 * (text.charCodeAt(at) + (kind === UNSPACED ? 0x10000 : 0));
  return "。！？©·•»".includes(text[at]) ? ENDS : 0;
}
