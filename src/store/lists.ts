// The one encoding of sparse data. A list is pairs of an index and a count, as LEB128 varints. In an ascending list, an
// index is stored as its distance from the one before. A block holds the number of its lists and the end of each, as
// uint32, and then the lists.
import type { CountList } from "../model/reader.js";
import type { CountRows } from "../terms/counts.js";

export const NO_BYTES: Uint8Array = new Uint8Array(0);

let scratch = new Uint8Array(0);

/** Returns where the varint ends. */
export function putVarint(bytes: Uint8Array, at: number, value: number): number {
  for (; value > 127; value >>>= 7) bytes[at++] = value | 128;
  bytes[at] = value;
  return at + 1;
}

export function encodeBlock(lists: readonly CountList[], ascending: boolean): Buffer {
  const head = 4 * (lists.length + 1);
  const most = lists.reduce((sum, list) => sum + 10 * list.indices.length, head);
  if (scratch.length < most) scratch = new Uint8Array(2 * most);
  const bytes = scratch;
  const ends = new Uint32Array(bytes.buffer, 0, lists.length + 1);
  ends[0] = lists.length;
  let at = head;
  for (let list = 0; list < lists.length; list++) {
    const { indices, counts } = lists[list];
    for (let i = 0, previous = 0; i < indices.length; i++) {
      at = putVarint(bytes, putVarint(bytes, at, indices[i] - previous), counts[i]);
      if (ascending) previous = indices[i];
    }
    ends[list + 1] = at;
  }
  return Buffer.from(bytes.subarray(0, at));
}

/** Encodes one ascending list. */
export function encodePostings(list: CountList): Uint8Array {
  return listIn(encodeBlock([list], true), 0);
}

/** Where a list starts in its block. */
export function startOf(block: Buffer, list: number): number {
  return list === 0 ? 4 * (block.readUInt32LE(0) + 1) : block.readUInt32LE(4 * list);
}

/** One list's varints. A list past the block's last is empty. */
export function listIn(block: Buffer, list: number): Uint8Array {
  if (list >= block.readUInt32LE(0)) return NO_BYTES;
  const start = startOf(block, list);
  return new Uint8Array(block.buffer, block.byteOffset + start, block.readUInt32LE(4 * list + 4) - start);
}

export function listsIn(block: Buffer): Uint8Array[] {
  return Array.from({ length: block.readUInt32LE(0) }, (_, list) => listIn(block, list));
}

/** Makes a block of lists that are encoded already. */
export function blockOf(lists: readonly Uint8Array[]): Buffer {
  const ends = new Uint32Array(lists.length + 1);
  ends[0] = lists.length;
  lists.reduce((end, { length }, list) => (ends[list + 1] = end + length), ends.byteLength);
  return Buffer.concat([new Uint8Array(ends.buffer), ...lists]);
}

/** Decodes a list into the arrays from `end` on, and returns where it ends there. */
export function decodeInto(bytes: Uint8Array, ascending: boolean, into: CountList, end: number): number {
  const { indices, counts } = into;
  let previous = 0;
  for (let at = 0; at < bytes.length; end++) {
    let byte = bytes[at++];
    let value = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) value |= ((byte = bytes[at++]) & 127) << shift;
    indices[end] = previous + value;
    if (ascending) previous += value;
    value = (byte = bytes[at++]) & 127;
    for (let shift = 7; byte > 127; shift += 7) value |= ((byte = bytes[at++]) & 127) << shift;
    counts[end] = value;
  }
  return end;
}

/** Decodes some lists as one. */
export function decodeLists(lists: readonly Uint8Array[], ascending: boolean): CountList {
  const most = lists.reduce((sum, { length }) => sum + length, 0) >> 1;
  const both = new Uint32Array(2 * most);
  const room = { indices: both.subarray(0, most), counts: both.subarray(most) };
  const length = lists.reduce((end, bytes) => decodeInto(bytes, ascending, room, end), 0);
  return sliceOf(room, 0, length);
}

/** Cuts an ascending list into lists of about `size` bytes, and the rest. It copies them, and rewrites only each one's first row. */
export function cutPostings(list: Uint8Array, size: number): { bytes: Uint8Array; lastRow: number }[] {
  const pieces: { bytes: Uint8Array; lastRow: number }[] = [];
  const head = new Uint8Array(5);
  for (let at = 0, row = 0; at < list.length;) {
    let headLength = 0;
    let start = at;
    for (const end = Math.min(at + size, list.length); at < end;) {
      for (let shift = 0, byte = 128; byte > 127; shift += 7) row += ((byte = list[at++]) & 127) << shift;
      if (headLength === 0) {
        headLength = putVarint(head, 0, row);
        start = at;
      }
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

export function listAt({ rowStarts, columnIndices, values }: CountRows, row: number): CountList {
  return sliceOf({ indices: columnIndices, counts: values }, rowStarts[row], rowStarts[row + 1]);
}
