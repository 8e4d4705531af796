// A copyright notice starts with its sign, and goes on along its line for as long as it names owners and rights.
import type { Span } from "../text/passages.js";

const SIGN = /©|\([Cc]\) ?(?=\d{4} \p{Lu})|(?:Crown )?Copyright:? (?=©|\([Cc]\)|\d{4}\b)/gu;
/** After a word, the sign belongs to a product's name, unless a year and an owner follow. */
const DATED = /[^\d\n]{0,20}\d{4},? \p{Lu}/uy;
const SENTENCE = /[^\n\f]{1,300}?(?:[.!?。](?=[\s\p{Lu}\p{Lo}])|(?![^\n\f]))/uy;
/** A year and an owner with no full stop before the text. The last word in capitals is the text's first. */
const OWNER = / ?©? ?\d{4}(?:,? (?:\p{Lu}\S*|&|and|of)){1,12}(?= \p{Lu})/uy;
const RIGHTS =
  /rights reserved|licen[cs]e|permission|published by|by the author|behalf of|copyright|re-use|employer\(s\)|open access article/i;
const NAME_WORDS = 20;
const LONGEST = 600;

function isFormal(sentence: string): boolean {
  const words = sentence.match(/\p{L}+/gu) ?? [];
  const names = words.filter((word) => /^\p{Lu}/u.test(word));
  return (words.length <= NAME_WORDS && 2 * names.length >= words.length) || RIGHTS.test(sentence);
}

function takenAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** In order. */
export function noticesIn(text: string): Span[] {
  const spans: Span[] = [];
  SIGN.lastIndex = 0;
  for (let sign; (sign = SIGN.exec(text));) {
    const start = sign.index;
    let end = start + sign[0].length;
    if (/[\p{L}\d,(] ?$/u.test(text.slice(Math.max(0, start - 2), start)) && !takenAt(DATED, text, start))
      continue;
    for (let next; end - start < LONGEST && (next = takenAt(SENTENCE, text, end)) && isFormal(next);)
      end += next.length;
    if (end === start + sign[0].length) end += takenAt(OWNER, text, end)?.length ?? 0;
    spans.push([start, (SIGN.lastIndex = end)]);
  }
  return spans;
}
