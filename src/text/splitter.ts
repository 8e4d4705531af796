import { APOSTROPHE, classAt, EMOJI, LETTER, MARK, UNSPACED } from "./characters.js";
import { wordSpans } from "./unspaced.js";

const SPACE = 0x20;
const PLUS = 0x2b;
const SHARP = 0x23;
const JOINER = 0x200d;

/**
 * Steps through the words of a text, by their offsets. A word is a run of letters, digits and marks, which may
 * hold apostrophes, or it is an emoji; C++ and F# keep their signs. The split does not depend on the language.
 * Chinese words may overlap: see unspaced.ts.
 */
export class Splitter {
  start: number = 0;
  end: number = 0;
  readonly #text: string;
  /** The starts and ends of the words still to come in a run without spaces, last first. */
  #queued: number[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  /** Moves to the next word, or returns false. */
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
    while (at < length && (kind = classAt(text, at)) < LETTER) at++;
    if (at === length) return false;
    const start = (this.start = at);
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

/** An emoji takes in its modifiers, and the emoji that are joined to it. A flag is a pair. */
function emojiEnd(text: string, start: number): number {
  if (isFlagLetter(text.codePointAt(start)) && isFlagLetter(text.codePointAt(start + 2))) return start + 4;
  let at = start;
  do at += (text.codePointAt(at) as number) > 0xffff ? 2 : 1;
  while (classAt(text, at) === MARK || (text.charCodeAt(at - 1) === JOINER && classAt(text, at) === EMOJI));
  return at;
}

/** The length of a "++" or "#" that ends a one-letter name. */
function signLength(text: string, letter: number): number {
  const sign = text.charCodeAt(letter + 1);
  if ((sign !== SHARP && sign !== PLUS) || !/[cfg]/i.test(text[letter])) return 0;
  if (sign === SHARP) return 1;
  return text.charCodeAt(letter + 2) === PLUS ? 2 : 0;
}

/**
 * For each place where a global pattern matches, the stretch from the space before it to the space after its
 * first group. A stretch splits into the same words by itself as it does within the text.
 */
export function* stretchesAround(text: string, pattern: RegExp): Generator<[from: number, to: number]> {
  pattern.lastIndex = 0;
  for (let found; (found = pattern.exec(text));) {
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
