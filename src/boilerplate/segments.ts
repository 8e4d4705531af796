// A segment is a sentence, a line or a table's cell: the least text that can be seen to repeat.
import { classAt, LETTER, UNSPACED } from "../text/characters.js";
import type { Span } from "../text/passages.js";

/**
 * `key` is a hash of the segment's last KEYED letters, which is the same whatever its case, numbers and punctuation, and
 * whatever names are filled in at the start of a long sentence. Stored models depend on it.
 */
export type SegmentVisitor = (key: number, letters: number, start: number, end: number) => void;

const KEYED = 80;
const BASE = 0x01000193;
const SHIFTED = Array.from({ length: KEYED }).reduce<number>((power) => Math.imul(power, BASE), 1);
/** The hashes of a segment's latest prefixes. That of its end is the difference of two. */
const prefixes = new Int32Array(128);

/** A letter of Chinese or Japanese says as much as this many others. */
const DENSE_LETTER = 3;

/** A character's role is four times its code in lower case if it is a letter, 0 if it is passed over, or one of these. */
const ENDS = 1;
const MAY_END = 2;
const WIDE = 3;
/** The role of each ASCII character. The last stands for every code unit outside ASCII. */
const ROLES = Int32Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/i.test(character)) return 4 * (code | 32);
  return "\n\f\t".includes(character) ? ENDS : ".!?|".includes(character) ? MAY_END : code === 127 ? WIDE : 0;
});

/** Visits the segments of a text, in order, passing over the `holes`. One with no letters is a number or a rule. */
export function eachSegment(text: string, holes: readonly Span[], visit: SegmentVisitor): void {
  let start = 0;
  for (const [from, to] of [...holes, [text.length, 0]]) {
    while (start < from) start = visitSegment(text, start, from, visit);
    start = to;
  }
}

/** Visits the segment at `start`, and returns its end. The loop does not branch on whether a character is a letter, since that cannot be predicted. */
function visitSegment(text: string, start: number, limit: number, visit: SegmentVisitor): number {
  const roles = ROLES;
  const hashes = prefixes;
  let at = start;
  let key = 0;
  let count = 0;
  let dense = 0;
  while (at < limit) {
    let role = roles[Math.min(text.charCodeAt(at++), 127)];
    if ((role & 3) !== 0) {
      if (role === WIDE) role = wideRole(text, at - 1);
      if (role === ENDS || (role === MAY_END && (at === limit || startsAnew(text.charCodeAt(at))))) break;
      if (role >= 4 * 0x10000) dense++;
    }
    const letter = role >> 2;
    const isLetter = -letter >>> 31;
    hashes[count & 127] = key;
    key = Math.imul(key + letter, 1 + (-isLetter & (BASE - 1)));
    count += isLetter;
  }
  if (count > KEYED) key = (key - Math.imul(hashes[(count - KEYED) & 127], SHIFTED)) | 0;
  if (count > 0) visit(key, count + dense * (DENSE_LETTER - 1), start, at);
  return at;
}

/** A space or a capital: some exports leave no space between two sentences. */
function startsAnew(code: number): boolean {
  return code <= 0x20 || (code >= 0x41 && code <= 0x5a);
}

function wideRole(text: string, at: number): number {
  const kind = classAt(text, at);
  if (kind >= LETTER) return 4 * (text.charCodeAt(at) + (kind === UNSPACED ? 0x10000 : 0));
  return "。！？©·•»".includes(text[at]) ? ENDS : 0;
}
