// A token is one use of a word: the word's number in a WordTable, shifted left past three flags.

export const FLAG_BITS = 3;
/** A muted token is boilerplate. Its word can be found by keyword, but is not counted. */
export const MUTED = 1;
export const TITLE_TOKEN = 2;
export const HEADING_TOKEN = 4;
/** Shifting the last two flags left by this many bits gives a cell's IN_TITLE and IN_HEADING. */
export const TO_CELL = 19;

/** Sets flags on the tokens from `from` to before `to`. */
export function setFlags(tokens: Uint32Array, from: number, to: number, flags: number): void {
  for (let at = from; at < to; at++) tokens[at] |= flags;
}
