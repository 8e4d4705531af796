// Estimates the heap that parsing an input will take. Node aborts when its heap is full, so a reader that
// loads a whole input checks first. Size alone says little: a megabyte of list items or of empty objects
// takes a hundred times the memory of a megabyte of prose.
import { getHeapStatistics } from "node:v8";
import { limitExceeded } from "../errors.js";

const MEGABYTE = 2 ** 20;
/**
 * The estimated heap, in bytes, for each character of a text. A character takes up to two bytes, and about
 * three copies of the text exist while it is read.
 */
export const BYTES_PER_CHARACTER = 6;

/**
 * For each kind of input, the characters at which its parser allocates objects, and the maximum heap in bytes
 * that was measured for one such character.
 */
const MARKUP = {
  text: { marks: "\n\r\f", bytes: 400 },
  html: { marks: "<&\n\r\f", bytes: 200 },
  markdown: { marks: "\n*_[`<>~&\\+-.)", bytes: 800 },
  json: { marks: ",[{", bytes: 200 },
  bibtex: { marks: ",{\\\n", bytes: 100 },
  row: { marks: ",;\t|", bytes: 400 },
};

/** The bytes of heap that are reserved for Node itself and for the index. */
const RESERVED = 128 * MEGABYTE;
const BUDGET = Math.max(16 * MEGABYTE, getHeapStatistics().heap_size_limit - RESERVED);

/** Throws `LIMIT_EXCEEDED` if reading the input `name` would need more `bytes` of heap than are available. */
export function checkHeap(name: string, bytes: number): void {
  if (bytes <= BUDGET) return;
  throw limitExceeded(
    `${name} would take more memory than Node's heap has. Split it into smaller files, or give Node more than its ${Math.round((BUDGET + RESERVED) / MEGABYTE)} MB with NODE_OPTIONS=--max-old-space-size.`,
  );
}

/**
 * Throws `LIMIT_EXCEEDED` unless a text of this `kind` will fit the heap once it is parsed. The characters
 * that `MARKUP` lists are counted only if the text is long enough for them to matter.
 */
export function checkMarkup(name: string, text: string, kind: keyof typeof MARKUP): void {
  const { marks, bytes } = MARKUP[kind];
  if (text.length * (BYTES_PER_CHARACTER + bytes) <= BUDGET) return;
  let count = 0;
  for (const mark of marks)
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) count++;
  checkHeap(name, text.length * BYTES_PER_CHARACTER + count * bytes);
}
