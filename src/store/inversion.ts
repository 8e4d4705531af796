// Inverts a count matrix into blocks of postings. The varints are put straight in their places, which takes a third of
// the room of a transpose.
import type { Counts } from "../terms/counts.js";
import { putVarint, startOf } from "./lists.js";

/** A large matrix is inverted in so many passes, each of which holds its share of the postings, and at least `FEW_BYTES`. */
const PASSES = 6;
const FEW_BYTES = 2 ** 25;

const varintSize = (value: number): number => (value < 128 ? 1 : ((38 - Math.clz32(value)) / 7) | 0);

/** The bytes of each term's list. */
function postingSizes({ rows, columns, rowStarts, columnIndices, values }: Counts): Uint32Array {
  // For each term, its bytes so far and its latest row.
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

/** `cursors` has, for each term, where its list starts in `bytes`, or 0 to leave it out; and room for its latest row. */
function spreadPostings(counts: Counts, cursors: Uint32Array, bytes: Uint8Array): void {
  const { rows, rowStarts, columnIndices, values } = counts;
  for (let row = 0; row < rows; row++) {
    for (let at = rowStarts[row], end = rowStarts[row + 1]; at < end; at++) {
      const pair = 2 * columnIndices[at];
      if (cursors[pair] === 0) continue;
      cursors[pair] = putVarint(bytes, putVarint(bytes, cursors[pair], row - cursors[pair + 1]), values[at]);
      cursors[pair + 1] = row;
    }
  }
}

/** Yields each bucket's block in turn. Term t is list ⌊t / buckets⌋ of block t mod buckets. */
export function* invert(counts: Counts, buckets: number, fewBytes: number = FEW_BYTES): Generator<Buffer> {
  const terms = counts.columns;
  const sizes = postingSizes(counts);
  const blockSizes = new Uint32Array(buckets).fill(4);
  sizes.forEach((size, term) => (blockSizes[term % buckets] += 4 + size));
  const bytesAtOnce = Math.max(fewBytes, blockSizes.reduce((sum, size) => sum + size) / PASSES);
  for (let first = 0, end = 0; first < buckets; first = end) {
    let total = 0;
    while (end < buckets && total < bytesAtOnce) total += blockSizes[end++];
    const bytes = Buffer.alloc(total);
    const cursors = new Uint32Array(2 * terms);
    const blocks = Array.from(blockSizes.subarray(first, end), (size, i) => {
      const block = bytes.subarray((total -= size), total + size);
      const lists = Math.ceil((terms - first - i) / buckets);
      block.writeUInt32LE(lists);
      for (let list = 0, term = first + i; list < lists; list++, term += buckets) {
        cursors[2 * term] = total + startOf(block, list);
        block.writeUInt32LE(startOf(block, list) + sizes[term], 4 * list + 4);
      }
      return block;
    });
    spreadPostings(counts, cursors, bytes);
    yield* blocks;
  }
}
