import { APOSTROPHE, classAt, EMOJI, LETTER, MARK, UNSPACED } from "./characters.js";
import { wordSpans } from "./unspaced.js";

const SPACE = 0x20;
const PLUS = 0x2b;
const SHARP = 0x23;
const JOINER = 0x200d;

/**
 * Iterates over the words of a text, exposing the offsets of the current word as `start` and `end`. A word is
 * an emoji, or a run of letters, digits and combining marks that may contain apostrophes; C++ and F# keep
 * their symbols. Splitting does not depend on the language. Chinese words may overlap: see unspaced.ts.
 */
export class Splitter {
  start: number = 0;
  end: number = 0;
  readonly #text: string;
  /** A stack of the offsets of the words still to be returned from a stretch of Chinese, Japanese or Thai. */
  #queued: number[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  /** Advances to the next word. Returns false if there is none. */
  next(): boolean {
    if (this.#queued.length > 0) {
      this.start = this.#queued.pop() as number;
      this.end = this.#queued.pop() as number;
      return true;
    }
    const text = this.#text;
    const { length } = text;
    let at = this.end;
    let kind = 0;
    for (; at < length; at++) {
      kind = classAt(text, at);
      if (kind >= LETTER) break;
    }
    if (at === length) return false;
    const start = at;
    this.start = start;
    if (kind === EMOJI) {
      this.end = emojiEnd(text, start);
      return true;
    }
    while (++at < length) {
      const next = classAt(text, at);
      if (next === kind || next === MARK) continue;
      if (next !== APOSTROPHE || kind !== LETTER || classAt(text, at + 1) !== LETTER) break;
    }
    if (kind === UNSPACED) {
      this.#queued = wordSpans(text, start, at).reverse();
      return this.next();
    }
    if (at === start + 1 && at < length) at += signLength(text, start);
    this.end = at;
    return true;
  }
}

const isFlagLetter = (code: number = 0): boolean => code >= 0x1f1e6 && code <= 0x1f1ff;

/**
 * Returns the end offset of an emoji, including its modifiers and any emoji attached by a zero-width joiner.
 * A flag is a pair of regional indicator letters.
 */
function emojiEnd(text: string, start: number): number {
  if (isFlagLetter(text.codePointAt(start)) && isFlagLetter(text.codePointAt(start + 2))) return start + 4;
  let at = start;
  do at += (text.codePointAt(at) as number) > 0xffff ? 2 : 1;
  while (classAt(text, at) === MARK || (text.charCodeAt(at - 1) === JOINER && classAt(text, at) === EMOJI));
  return at;
}

/** Returns the length of the "++" or "#" that follows the letter C, F or G (as in C++ or F#), or 0. */
function signLength(text: string, letter: number): number {
  const sign = text.charCodeAt(letter + 1);
  if ((sign !== SHARP && sign !== PLUS) || !/[cfg]/i.test(text[letter])) return 0;
  if (sign === SHARP) return 1;
  return text.charCodeAt(letter + 2) === PLUS ? 2 : 0;
}

/**
 * For each match of a global pattern, yields the range of its first group, widened to the white space on
 * either side. Such a range splits into the same words by itself as it does within the whole text, so a
 * caller can tokenise only the ranges.
 */
export function* rangesAroundMatches(text: string, pattern: RegExp): Generator<[from: number, to: number]> {
  pattern.lastIndex = 0;
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    let from = found.index;
    let to = found.index + found[1].length;
    let next = found.index;
    while (from > 0 && text.charCodeAt(from - 1) > SPACE) from--;
    while (text.charCodeAt(next) > SPACE) next++;
    while (text.charCodeAt(to) > SPACE) to++;
    yield [from, to];
    pattern.lastIndex = next + 1;
  }
}
