// The boilerplate that is known by its shape, since no two are quite the same: addresses and copyright notices.
import type { Span } from "./passages.js";

const CLUES = ["://", "www.", "@", "©"];
const IN_ADDRESS = /[!#-'*-;=?-Z^_a-z~]/;
const ADDRESS = /\w:\/\/|^www\.|\w@[\w-]+\.[a-z]/i;
/** A dated notice that ends its line. Where a paragraph goes on after it, nothing shows where the notice stops. */
const NOTICE = /©\s?(?:copyright )?(?:19|20)\d\d[^\n\f]{0,300}(?![^\n\f])/iy;
const BEFORE_NOTICE = /(?:crown )?copyright:? ?$/i;

/** The web and mail addresses and the notices of a text, in order and apart. */
export function addressesAndNotices(text: string): Span[] {
  const spans: Span[] = [];
  for (const clue of CLUES) {
    for (let at = text.indexOf(clue), end; at >= 0; at = text.indexOf(clue, end)) {
      const [start, reached, isFound] = clue === "©" ? noticeAt(text, at) : addressAt(text, at);
      if (isFound) spans.push([start, reached]);
      end = reached;
    }
  }
  let reached = 0;
  return spans
    .sort((a, b) => a[0] - b[0] || b[1] - a[1])
    .flatMap(([start, end]): Span[] => (end > reached ? [[Math.max(start, reached), (reached = end)]] : []));
}

type Found = [start: number, end: number, isFound: boolean];

function addressAt(text: string, at: number): Found {
  let [start, end] = [at, at];
  while (IN_ADDRESS.test(text.charAt(start - 1))) start--;
  while (IN_ADDRESS.test(text.charAt(end))) end++;
  return [start, end, ADDRESS.test(text.slice(start, end))];
}

/** A notice starts a sentence, unlike the sign after a product's name. One that opens a text may have an abstract behind it. */
function noticeAt(text: string, at: number): Found {
  NOTICE.lastIndex = at;
  const before = text.slice(Math.max(0, at - 20), at);
  const lead = before.replace(BEFORE_NOTICE, "");
  const isFound = NOTICE.test(text) && lead.trim() !== "" && !/[\p{L}\d,(] ?$/u.test(lead);
  return [at - before.length + lead.length, isFound ? NOTICE.lastIndex : at + 1, isFound];
}
