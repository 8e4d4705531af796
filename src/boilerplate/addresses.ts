// The boilerplate that is known by its shape, since no two are quite the same: addresses and copyright notices.
import type { Span } from "../text/passages.js";
import { noticesIn } from "./notices.js";

const CLUES = ["://", "www.", "@"];
const IN_ADDRESS = /[!#-'*-;=?-Z^_a-z~]/;
const ADDRESS = /\w:\/\/|^www\.|\w@[\w-]+\.[a-z]/i;

/** The web and mail addresses and the notices of a text, in order and apart. */
export function addressesAndNotices(text: string): Span[] {
  const spans = noticesIn(text);
  for (const clue of CLUES) {
    for (let at = text.indexOf(clue), end; at >= 0; at = text.indexOf(clue, end)) {
      for (end = at; IN_ADDRESS.test(text.charAt(end));) end++;
      while (IN_ADDRESS.test(text.charAt(at - 1))) at--;
      if (ADDRESS.test(text.slice(at, end))) spans.push([at, end]);
    }
  }
  let reached = 0;
  return spans
    .sort((a, b) => a[0] - b[0] || b[1] - a[1])
    .flatMap(([start, end]): Span[] => (end > reached ? [[Math.max(start, reached), (reached = end)]] : []));
}
