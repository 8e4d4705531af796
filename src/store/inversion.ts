// Builds the inverted index: turns the count matrix, stored by row, into blocks of postings. A first pass
// measures each term's postings, so that the varints can be written straight to their final offsets. That
// needs a third of the memory of an explicit transpose.
import type { Counts } from "../terms/counts.js";
import { putVarint, startOf } from "./varint-lists.js";

/**
 * The maximum number of passes in which a matrix is inverted. Each pass keeps only its share of the postings
 * in memory.
 */
const MAX_PASSES = 6;
/** The minimum size of the postings built in one pass, in bytes, so that a small matrix needs only one pass. */
const MIN_PASS_BYTES = 2 ** 25;

const varintSize = (value: number): number => (value < 128 ? 1 : ((38 - Math.clz32(value)) / 7) | 0);

/** Returns the size in bytes of each term's encoded postings. */
function postingSizes({ rows, columns, rowStarts, columnIndices, values }: Counts): Uint32Array {
  // `pairs` has two numbers for each term: the size of its postings so far, and the last row that contained
  // it.
  const pairs = new Uint32Array(2 * columns);
  for (let row = 0; row < rows; row++) {
    for (let at = rowStarts[row], end = rowStarts[row + 1]; at < end; at++) {
      const pair = 2 * columnIndices[at];
      pairs[pair] += varintSize(row - pairs[pair + 1]) + varintSize(values[at]);
      pairs[pair + 1] = row;
    }
  }
  return new Uint32Array(columns).map((_, term) => pairs[2 * term]);
}

/**
 * Writes the postings of the selected terms into `bytes` as delta-coded varints. `cursors` has two numbers
 * for each term: its write offset in `bytes`, or 0 to skip the term; and the last row written, initially 0.
 */
function writePostings(counts: Counts, cursors: Uint32Array, bytes: Uint8Array): void {
  const { rows, rowStarts, columnIndices, values } = counts;
  for (let row = 0; row < rows; row++) {
    for (let at = rowStarts[row], end = rowStarts[row + 1]; at < end; at++) {
      const pair = 2 * columnIndices[at];
      if (cursors[pair] === 0) continue;
      const afterRow = putVarint(bytes, cursors[pair], row - cursors[pair + 1]);
      cursors[pair] = putVarint(bytes, afterRow, values[at]);
      cursors[pair + 1] = row;
    }
  }
}

/** Yields the postings as `buckets` blocks, in order. Term t is list ⌊t / buckets⌋ of block t mod buckets. */
export function* invert(
  counts: Counts,
  buckets: number,
  minPassBytes: number = MIN_PASS_BYTES,
): Generator<Buffer> {
  const terms = counts.columns;
  const sizes = postingSizes(counts);
  const blockSizes = new Uint32Array(buckets).fill(4);
  sizes.forEach((size, term) => (blockSizes[term % buckets] += 4 + size));
  const passBytes = Math.max(minPassBytes, blockSizes.reduce((sum, size) => sum + size) / MAX_PASSES);
  for (let first = 0, end = 0; first < buckets; first = end) {
    let total = 0;
    while (end < buckets && total < passBytes) total += blockSizes[end++];
    const bytes = Buffer.alloc(total);
    const cursors = new Uint32Array(2 * terms);
    const blocks = Array.from(blockSizes.subarray(first, end), (size, i) => {
      total -= size;
      const block = bytes.subarray(total, total + size);
      const lists = Math.ceil((terms - first - i) / buckets);
      block.writeUInt32LE(lists);
      for (let list = 0, term = first + i; list < lists; list++, term += buckets) {
        cursors[2 * term] = total + startOf(block, list);
        block.writeUInt32LE(startOf(block, list) + sizes[term], 4 * list + 4);
      }
      return block;
    });
    writePostings(counts, cursors, bytes);
    yield* blocks;
  }
}
