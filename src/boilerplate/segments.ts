// Splits text into segments and hashes them with a polynomial rolling hash. A segment is a sentence, a line
// or a table cell, and is the smallest unit of text that boilerplate detection compares.
import { classAt, LETTER, UNSPACED } from "../text/characters.js";
import type { Span } from "../text/passages.js";

/**
 * Receives a segment's hash, its number of letters and its offsets. `key` hashes only the last
 * `HASHED_LETTERS` letters, so it ignores ASCII case, digits, punctuation, and any names filled in at the
 * start of a long sentence. Stored models contain these hashes, so they must not change.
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
 * A ring buffer of the hashes of a segment's most recent prefixes. The hash of the segment's last letters is
 * computed from the difference of two prefix hashes.
 */
const prefixHashes = new Int32Array(128);

/** A letter of a script without spaces, such as Chinese or Japanese, counts as this many letters. */
const UNSPACED_LETTER_WEIGHT = 3;

/**
 * The roles of characters that need special handling: one that ends a segment, one that may end it, and one
 * outside ASCII. A letter's role is instead 4 × its lower-case code, and an ignored character's is 0.
 */
const ENDS = 1;
const MAY_END = 2;
const NON_ASCII = 3;
/** The role of each ASCII character. The last entry, 127, stands for every code unit outside ASCII. */
const ROLES = Int32Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/i.test(character)) return 4 * (code | 32);
  if ("\n\f\t".includes(character)) return ENDS;
  if (".!?|".includes(character)) return MAY_END;
  return code === 127 ? NON_ASCII : 0;
});

/**
 * Visits the segments of a text in order, skipping the `excluded` spans. A segment without letters, such as a
 * number or a ruled line, is not visited.
 */
export function eachSegment(text: string, excluded: readonly Span[], visit: SegmentVisitor): void {
  let start = 0;
  for (const [from, to] of [...excluded, [text.length, 0]]) {
    while (start < from) start = visitSegment(text, start, from, visit);
    start = to;
  }
}

/**
 * Visits the segment that begins at `start`, and returns its end. The loop avoids branching on whether a
 * character is a letter, because the CPU cannot predict that branch.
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
