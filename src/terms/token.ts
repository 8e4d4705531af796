// During a build, a token (one occurrence of a word) is a 32-bit integer: the word's number in a `WordTable`,
// shifted left by three bits, plus the flags below.

export const FLAG_BITS = 3;
/**
 * The token flag for boilerplate. Keyword search can find a muted word, but it adds nothing to term
 * frequency.
 */
export const MUTED = 1;
export const TITLE_TOKEN = 2;
export const HEADING_TOKEN = 4;
/**
 * The left shift that turns a token's title and heading flags into a count cell's `IN_TITLE` and
 * `IN_HEADING`.
 */
export const TO_CELL = 19;

/** Sets `flags` on the tokens from index `from` up to, but not including, `to`. */
export function setFlags(tokens: Uint32Array, from: number, to: number, flags: number): void {
  for (let at = from; at < to; at++) tokens[at] |= flags;
}
