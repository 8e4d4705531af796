// Finds the boilerplate that is recognised by pattern rather than by repetition, because no two instances are
// quite the same: URLs, e-mail addresses and copyright notices.
import type { Span } from "../text/passages.js";
import { noticesIn } from "./notices.js";

const CLUES = ["://", "www.", "@"];
const IN_ADDRESS = /[!#-'*-;=?-Z^_a-z~]/;
const ADDRESS = /\w:\/\/|^www\.|\w@[\w-]+\.[a-z]/i;

/** Returns the spans of a text's URLs, e-mail addresses and copyright notices, sorted and without overlaps. */
export function addressesAndNotices(text: string): Span[] {
  const spans = noticesIn(text);
  for (const clue of CLUES) {
    for (let at = text.indexOf(clue), end; at >= 0; at = text.indexOf(clue, end)) {
      for (end = at; IN_ADDRESS.test(text.charAt(end));) end++;
      while (IN_ADDRESS.test(text.charAt(at - 1))) at--;
      if (ADDRESS.test(text.slice(at, end))) spans.push([at, end]);
    }
  }
  let covered = 0;
  return spans
    .sort((a, b) => a[0] - b[0] || b[1] - a[1])
    .flatMap(([start, end]): Span[] => {
      if (end <= covered) return [];
      const from = Math.max(start, covered);
      covered = end;
      return [[from, end]];
    });
}
