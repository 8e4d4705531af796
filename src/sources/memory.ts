// Node aborts when its heap is full, so a reader that holds a whole input first estimates what that will take. Size alone
// says little: a megabyte of list items or of empty objects takes a hundred times the memory of a megabyte of prose.
import { getHeapStatistics } from "node:v8";
import { pastLimit } from "../errors.js";

const MEGABYTE = 2 ** 20;
/** A character takes up to two bytes, and a text is held about three times while it is read. */
export const BYTES_PER_CHARACTER = 6;

/** The characters at which a reader makes objects, and the most heap that it was measured to take for each. */
const MARKUP = {
  text: { marks: "\n\r\f", bytes: 400 },
  html: { marks: "<&\n\r\f", bytes: 200 },
  markdown: { marks: "\n*_[`<>~&\\+-.)", bytes: 800 },
  json: { marks: ",[{", bytes: 200 },
  bibtex: { marks: ",{\\\n", bytes: 100 },
  row: { marks: ",;\t|", bytes: 400 },
};

/** The part of the heap that is left for Node itself and for the index. */
const RESERVED = 128 * MEGABYTE;
const BUDGET = Math.max(16 * MEGABYTE, getHeapStatistics().heap_size_limit - RESERVED);

export function checkHeap(name: string, bytes: number): void {
  if (bytes <= BUDGET) return;
  throw pastLimit(
    `${name} would take more memory than Node's heap has. Split it into smaller files, or give Node more than its ${Math.round((BUDGET + RESERVED) / MEGABYTE)} MB with NODE_OPTIONS=--max-old-space-size.`,
  );
}

/** Throws unless a text of this kind fits the heap once it is parsed. Only a long text is looked at. */
export function checkMarkup(name: string, text: string, kind: keyof typeof MARKUP): void {
  const { marks, bytes } = MARKUP[kind];
  if (text.length * (BYTES_PER_CHARACTER + bytes) <= BUDGET) return;
  let count = 0;
  for (const mark of marks) for (let at = -1; (at = text.indexOf(mark, at + 1)) >= 0;) count++;
  checkHeap(name, text.length * BYTES_PER_CHARACTER + count * bytes);
}
