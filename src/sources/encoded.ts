// Removes the images, drawings and attachments that were pasted into a text as base64 or uuencode.
import type { Span } from "../text/passages.js";

/** The shortest run of base64 characters that can start a block. Encoders write lines at least this long. */
const MIN_LINE_LENGTH = 60;
/** The minimum length of a base64 block to remove. A shorter one may be a key that people search for. */
const MIN_BLOCK_LENGTH = 200;
/**
 * The minimum share of a base64 block's characters that differ in class (capital, small letter or digit) from
 * the previous character. The share is about three in five in base64, and one in four in identifiers.
 */
const MIN_CHANGE_SHARE = 0.4;

const SMALL = 1;
const CAPITAL = 2;
const DIGIT = 4;
const SYMBOL = 8;
/** The class of each ASCII character (one of the four flags above), or 0 if it does not occur in base64. */
const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const place = [/[a-z]/, /[A-Z]/, /\d/, /[+/=_-]/].findIndex((kind) => kind.test(String.fromCharCode(code)));
  return [SMALL, CAPITAL, DIGIT, SYMBOL][place] ?? 0;
});

/**
 * Matches the shorter last line of a wrapped base64 block, such as `ggg==`. An ordinary word on a line of its
 * own does not match.
 */
const LAST_LINE = /\n[\s>]{0,20}(?![A-Z]?[a-z]+\s)[\w+/]+={0,2}(?=[ \t]*(?:\n|$))/y;
/** Matches a uuencoded block: three or more full lines, which start with `M`, and perhaps a shorter last line. */
const UUENCODED = /\n(?:M[ -`]{60,61}\n){3,}(?:[!-L][!-`]+\n)?/g;

/** Removes the base64 and uuencoded blocks from a text. Their lines are left empty, to preserve line numbers. */
export function withoutEncodedBlocks(text: string): string {
  let kept = "";
  let done = 0;
  for (const [start, end] of candidateBlocks(text)) {
    if (end - start < MIN_BLOCK_LENGTH || !looksRandom(text, start, end)) continue;
    LAST_LINE.lastIndex = end;
    const isWrapped = text.slice(start, end).includes("\n");
    kept += text.slice(done, start);
    done = isWrapped && LAST_LINE.test(text) ? LAST_LINE.lastIndex : end;
    kept += blank(text.slice(start, done));
  }
  const rest = kept + text.slice(done);
  return rest.includes("\nM") ? rest.replace(UUENCODED, blank) : rest;
}

function blank(block: string): string {
  return block.replace(/[^\n]+/g, "") || " ";
}

function kindAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code < 128 ? KINDS[code] : 0;
}

/**
 * Finds candidate base64 blocks: long runs of base64 characters, separated only by white space and the `>` of
 * quoted mail. It tests a window of one line's length backwards from its end, so in ordinary text it reads
 * only a few characters of each window.
 */
function candidateBlocks(text: string): Span[] {
  const blocks: [number, number][] = [];
  for (let start = 0, at; start + MIN_LINE_LENGTH <= text.length; start = at + 1) {
    at = start + MIN_LINE_LENGTH - 1;
    while (at >= start && kindAt(text, at) !== 0) at--;
    if (at >= start) continue;
    for (at = start + MIN_LINE_LENGTH; at < text.length && kindAt(text, at) !== 0;) at++;
    const last = blocks.at(-1);
    if (last && !/[^\s>]/.test(text.slice(last[1], start))) last[1] = at;
    else blocks.push([start, at]);
  }
  return blocks;
}

/**
 * Returns true if a span has both capitals and small letters, and changes character class as often as base64
 * does.
 */
function looksRandom(text: string, start: number, end: number): boolean {
  let kinds = 0;
  let changes = 0;
  for (let at = start + 1; at < end; at++) {
    const before = kindAt(text, at - 1) & ~SYMBOL;
    const kind = kindAt(text, at) & ~SYMBOL;
    kinds |= kind;
    if (before !== 0 && kind !== 0 && kind !== before) changes++;
  }
  return (kinds & SMALL) !== 0 && (kinds & CAPITAL) !== 0 && changes >= MIN_CHANGE_SHARE * (end - start);
}
