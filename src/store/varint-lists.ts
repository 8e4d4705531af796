// Varint coding of the postings and of the rows of the count matrix.
//
// A list is a sequence of (index, count) pairs, each number a LEB128 varint. In an ascending list, each index
// is stored as its difference from the previous one. A block starts with the number of its lists and the end
// offset of each, as uint32, and the lists follow.
import type { CountList } from "../model/reader.js";
import type { CountRows } from "../terms/counts.js";

export const NO_BYTES: Uint8Array = new Uint8Array(0);

let scratch = new Uint8Array(0);

/** Writes `value` as a LEB128 varint at offset `at`, and returns the offset just after it. */
export function putVarint(bytes: Uint8Array, at: number, value: number): number {
  for (; value > 127; value >>>= 7) bytes[at++] = value | 128;
  bytes[at] = value;
  return at + 1;
}

/** Encodes lists of (index, count) pairs as one block. If `ascending` is true, the indices are delta coded. */
export function encodeBlock(lists: readonly CountList[], ascending: boolean): Buffer {
  const head = 4 * (lists.length + 1);
  const capacity = lists.reduce((sum, list) => sum + 10 * list.indices.length, head);
  if (scratch.length < capacity) scratch = new Uint8Array(2 * capacity);
  const bytes = scratch;
  const ends = new Uint32Array(bytes.buffer, 0, lists.length + 1);
  ends[0] = lists.length;
  let at = head;
  for (let list = 0; list < lists.length; list++) {
    const { indices, counts } = lists[list];
    for (let i = 0, previous = 0; i < indices.length; i++) {
      at = putVarint(bytes, at, indices[i] - previous);
      at = putVarint(bytes, at, counts[i]);
      if (ascending) previous = indices[i];
    }
    ends[list + 1] = at;
  }
  return Buffer.from(bytes.subarray(0, at));
}

/** Encodes one list with ascending indices as delta-coded varints, without a block header. */
export function encodePostings(list: CountList): Uint8Array {
  return listIn(encodeBlock([list], true), 0);
}

/** Returns the byte offset at which list number `list` starts in a block. */
export function startOf(block: Buffer, list: number): number {
  return list === 0 ? 4 * (block.readUInt32LE(0) + 1) : block.readUInt32LE(4 * list);
}

/** Returns a view of one encoded list in a block. A list number past the block's last list reads as empty. */
export function listIn(block: Buffer, list: number): Uint8Array {
  if (list >= block.readUInt32LE(0)) return NO_BYTES;
  const start = startOf(block, list);
  return new Uint8Array(block.buffer, block.byteOffset + start, block.readUInt32LE(4 * list + 4) - start);
}

export function listsIn(block: Buffer): Uint8Array[] {
  return Array.from({ length: block.readUInt32LE(0) }, (_, list) => listIn(block, list));
}

/** Joins lists that are already encoded into one block, with a header of their end offsets. */
export function blockOf(lists: readonly Uint8Array[]): Buffer {
  const ends = new Uint32Array(lists.length + 1);
  ends[0] = lists.length;
  let end = ends.byteLength;
  for (let list = 0; list < lists.length; list++) {
    end += lists[list].length;
    ends[list + 1] = end;
  }
  return Buffer.concat([new Uint8Array(ends.buffer), ...lists]);
}

/**
 * Decodes a list of varint pairs into the arrays of `into`, starting at position `end`. Returns the position
 * after the last pair. `ascending` is true if the indices are delta coded.
 */
export function decodeInto(bytes: Uint8Array, ascending: boolean, into: CountList, end: number): number {
  const { indices, counts } = into;
  let previous = 0;
  for (let at = 0; at < bytes.length; end++) {
    let byte = bytes[at++];
    let value = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++];
      value |= (byte & 127) << shift;
    }
    indices[end] = previous + value;
    if (ascending) previous += value;
    byte = bytes[at++];
    value = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++];
      value |= (byte & 127) << shift;
    }
    counts[end] = value;
  }
  return end;
}

/** Decodes several encoded lists, and concatenates them into one. Delta coding restarts in each list. */
export function decodeLists(lists: readonly Uint8Array[], ascending: boolean): CountList {
  const capacity = lists.reduce((sum, { length }) => sum + length, 0) >> 1;
  const storage = new Uint32Array(2 * capacity);
  const output = { indices: storage.subarray(0, capacity), counts: storage.subarray(capacity) };
  const length = lists.reduce((end, bytes) => decodeInto(bytes, ascending, output, end), 0);
  return sliceOf(output, 0, length);
}

/**
 * Splits encoded postings into pieces of about `size` bytes, the last of which may be shorter. The bytes are
 * copied as they are, except that each piece's first row is rewritten from a delta to an absolute number.
 */
export function splitPostings(list: Uint8Array, size: number): { bytes: Uint8Array; lastRow: number }[] {
  const pieces: { bytes: Uint8Array; lastRow: number }[] = [];
  const head = new Uint8Array(5);
  for (let at = 0, row = 0; at < list.length;) {
    let headLength = 0;
    let start = at;
    for (const end = Math.min(at + size, list.length); at < end;) {
      for (let shift = 0, byte = 128; byte > 127; shift += 7) {
        byte = list[at++];
        row += (byte & 127) << shift;
      }
      if (headLength === 0) {
        headLength = putVarint(head, 0, row);
        start = at;
      }
      // Skip the posting's second varint, which is its count.
      while (list[at++] > 127);
    }
    pieces.push({
      bytes: Buffer.concat([head.subarray(0, headLength), list.subarray(start, at)]),
      lastRow: row,
    });
  }
  return pieces;
}

export function sliceOf({ indices, counts }: CountList, start: number, end: number): CountList {
  return { indices: indices.subarray(start, end), counts: counts.subarray(start, end) };
}

/** Returns a view of one row of a CSR matrix as a list of (column, value) pairs. */
export function listAt({ rowStarts, columnIndices, values }: CountRows, row: number): CountList {
  return sliceOf({ indices: columnIndices, counts: values }, rowStarts[row], rowStarts[row + 1]);
}
