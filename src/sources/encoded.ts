// Pictures, drawings and attachments that were pasted into a text as base64 or uuencode.

/** Encoders write lines of at least this many characters. A block shorter than LEAST_BLOCK may be a key that people look for. */
const LEAST_LINE = 60;
const LEAST_BLOCK = 200;
/** In base64, three characters in five are of another kind (capital, small, digit) than the one before. In names, one in four. */
const LEAST_CHANGES = 0.4;

const LINE = new RegExp(`[\\w+/=-]{${LEAST_LINE},}`, "g");
const LAST_LINE = /\n[\s>]{0,20}[\w+/]+={0,2}(?=[ \t]*(?:\n|$))/y;
const UUENCODED = /^(?:M[ -`]{60,61}\n){3,}(?:[!-L][!-`]+\n)?/gm;

/** A text without its encoded blocks. Their lines stay, empty. */
export function withoutEncodedBlocks(text: string): string {
  if (!hasLongWord(text)) return text;
  const blank = (block: string): string => block.replace(/[^\n]+/g, "") || " ";
  let [kept, done] = ["", 0];
  for (const [start, end] of blocksOf(text)) {
    if (end - start < LEAST_BLOCK || !looksRandom(text.slice(start, end))) continue;
    LAST_LINE.lastIndex = end;
    const last = text.slice(start, end).includes("\n") ? LAST_LINE.exec(text)?.[0] : undefined;
    kept += text.slice(done, start) + blank(text.slice(start, (done = end + (last && /\d|=|.[A-Z]/.test(last) ? last.length : 0))));
  }
  return (kept + text.slice(done)).replace(UUENCODED, blank);
}

/** It looks at a few characters in each line's length, and so costs next to nothing. */
function hasLongWord(text: string): boolean {
  for (let start = 0, at = LEAST_LINE - 1; at < text.length; start = at + 1, at += LEAST_LINE) {
    while (at >= start && text.charCodeAt(at) > 32) at--;
    if (at < start) return true;
  }
  return false;
}

/** Long lines with nothing between them but space and the marks of a quotation. */
function* blocksOf(text: string): Generator<[start: number, end: number]> {
  let [start, end] = [0, 0];
  for (const { index, 0: line } of text.matchAll(LINE)) {
    if (end === 0 || /[^\s>]/.test(text.slice(end, index))) {
      yield [start, end];
      start = index;
    }
    end = index + line.length;
  }
  yield [start, end];
}

function looksRandom(block: string): boolean {
  const step = Math.ceil(block.length / 2000);
  const kindAt = (at: number): number => [/[a-z]/, /[A-Z]/, /\d/].findIndex((kind) => kind.test(block[at]));
  const kinds = new Set<number>();
  let [pairs, changes] = [0, 0];
  for (let at = 1; at < block.length; at += step, pairs++) {
    kinds.add(kindAt(at));
    if (kindAt(at) >= 0 && kindAt(at - 1) >= 0 && kindAt(at) !== kindAt(at - 1)) changes++;
  }
  return kinds.has(0) && kinds.has(1) && changes >= LEAST_CHANGES * pairs;
}
