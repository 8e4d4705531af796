// Finds copyright notices. A notice starts at ©, "(C) 2020" or "Copyright 2020", and continues along its line
// for as long as the sentences name owners or mention rights.
import type { Span } from "../text/passages.js";

const SIGN = /©|\([Cc]\) ?(?=\d{4} \p{Lu})|(?:Crown )?Copyright:? (?=©|\([Cc]\)|\d{4}\b)/gu;
/**
 * Matches the year and the start of the owner's name in "© 2020 Acme". A sign after a word starts a notice
 * only if this matches, since "Acme©" alone is a product's name.
 */
const YEAR_AND_OWNER = /[^\d\n]{0,20}\d{4},? \p{Lu}/uy;
const SENTENCE = /[^\n\f]{1,300}?(?:[.!?。](?=[\s\p{Lu}\p{Lo}])|(?![^\n\f]))/uy;
/**
 * Matches a year and a copyright holder that run on into the main text without a full stop. The last
 * capitalised word is left out, because it is the first word of that text.
 */
const OWNER = / ?©? ?\d{4}(?:,? (?:\p{Lu}\S*|&|and|of)){1,12}(?= \p{Lu})/uy;
const RIGHTS =
  /rights reserved|licen[cs]e|permission|published by|by the author|behalf of|copyright|re-use|employer\(s\)|open access article/i;
const MAX_OWNER_WORDS = 20;
const MAX_NOTICE_LENGTH = 600;

/** True if the sentence mentions rights, or looks like names: short, with at least half its words capitalised. */
function continuesNotice(sentence: string): boolean {
  const words = sentence.match(/\p{L}+/gu) ?? [];
  const names = words.filter((word) => /^\p{Lu}/u.test(word));
  return (words.length <= MAX_OWNER_WORDS && 2 * names.length >= words.length) || RIGHTS.test(sentence);
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** Returns the spans of the copyright notices in a text, in order. */
export function noticesIn(text: string): Span[] {
  const spans: Span[] = [];
  SIGN.lastIndex = 0;
  for (let sign = SIGN.exec(text); sign; sign = SIGN.exec(text)) {
    const start = sign.index;
    let end = start + sign[0].length;
    if (
      /[\p{L}\d,(] ?$/u.test(text.slice(Math.max(0, start - 2), start)) &&
      !matchAt(YEAR_AND_OWNER, text, start)
    )
      continue;
    while (end - start < MAX_NOTICE_LENGTH) {
      const next = matchAt(SENTENCE, text, end);
      if (!next || !continuesNotice(next)) break;
      end += next.length;
    }
    if (end === start + sign[0].length) end += matchAt(OWNER, text, end)?.length ?? 0;
    SIGN.lastIndex = end;
    spans.push([start, end]);
  }
  return spans;
}
