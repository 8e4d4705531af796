// Pictures, drawings and attachments that were pasted into a text as base64 or uuencode.
import type { Span } from "../text/passages.js";

/** Encoders write lines of at least this many characters. A block shorter than LEAST_BLOCK may be a key that people look for. */
const LEAST_LINE = 60;
const LEAST_BLOCK = 200;
/** In base64, three characters in five are of another kind (capital, small, digit) than the one before. In names, one in four. */
const LEAST_CHANGES = 0.4;

const SMALL = 1;
const CAPITAL = 2;
const DIGIT = 4;
const SIGN = 8;
const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const place = [/[a-z]/, /[A-Z]/, /\d/, /[+/=_-]/].findIndex((kind) => kind.test(String.fromCharCode(code)));
  return [SMALL, CAPITAL, DIGIT, SIGN][place] ?? 0;
});

/** A block's last line is shorter. A word on a line of its own is not that. */
const LAST_LINE = /\n[\s>]{0,20}(?![A-Z]?[a-z]+\s)[\w+/]+={0,2}(?=[ \t]*(?:\n|$))/y;
const UUENCODED = /\n(?:M[ -`]{60,61}\n){3,}(?:[!-L][!-`]+\n)?/g;

/** A text without its encoded blocks. Their lines stay, empty. */
export function withoutEncodedBlocks(text: string): string {
  let kept = "";
  let done = 0;
  for (const [start, end] of blocksOf(text)) {
    if (end - start < LEAST_BLOCK || !looksRandom(text, start, end)) continue;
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
 * Long lines with nothing between them but space and the marks of a quotation. In ordinary text it looks at a few
 * characters in each line's length, and so costs next to nothing.
 */
function blocksOf(text: string): Span[] {
  const blocks: [number, number][] = [];
  for (let start = 0, at; (at = start + LEAST_LINE - 1) < text.length; start = at + 1) {
    while (at >= start && kindAt(text, at) !== 0) at--;
    if (at >= start) continue;
    for (at = start + LEAST_LINE; at < text.length && kindAt(text, at) !== 0;) at++;
    const last = blocks.at(-1);
    if (last && !/[^\s>]/.test(text.slice(last[1], start))) last[1] = at;
    else blocks.push([start, at]);
  }
  return blocks;
}

function looksRandom(text: string, start: number, end: number): boolean {
  let kinds = 0;
  let changes = 0;
  for (let at = start + 1; at < end; at++) {
    const before = kindAt(text, at - 1) & ~SIGN;
    const kind = kindAt(text, at) & ~SIGN;
    kinds |= kind;
    if (before !== 0 && kind !== 0 && kind !== before) changes++;
  }
  return (kinds & SMALL) !== 0 && (kinds & CAPITAL) !== 0 && changes >= LEAST_CHANGES * (end - start);
}
