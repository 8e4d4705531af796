// The one encoding of sparse data. A block holds lists of (index, count) pairs: the number of lists and the
// end of each, as uint32, then the pairs as LEB128 varints. In an ascending list, an index is stored as its
// distance from the one before.

export interface PairList {
  readonly indices: Uint32Array;
  readonly counts: Uint32Array;
}

export const EMPTY_LIST: PairList = { indices: new Uint32Array(0), counts: new Uint32Array(0) };

let scratch = new Uint8Array(0);

/** The result is valid until the next call. */
export function encodeLists(lists: readonly PairList[], ascending: boolean): Uint8Array {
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
      let value = indices[i] - previous;
      if (ascending) previous = indices[i];
      for (; value > 127; value >>>= 7) bytes[at++] = value | 128;
      bytes[at++] = value;
      for (value = counts[i]; value > 127; value >>>= 7) bytes[at++] = value | 128;
      bytes[at++] = value;
    }
    ends[list + 1] = at;
  }
  return bytes.subarray(0, at);
}

export function listCount(block: Buffer): number {
  return block.readUInt32LE(0);
}

function startOf(block: Buffer, list: number): number {
  return list === 0 ? 4 * (listCount(block) + 1) : block.readUInt32LE(4 * list);
}

/** One list's varints. */
export function listBytes(block: Buffer, list: number): Buffer {
  return block.subarray(startOf(block, list), block.readUInt32LE(4 * list + 4));
}

/** Decodes one list into the arrays from `end` on, and returns where it ends there. */
export function decodeInto(
  block: Buffer,
  list: number,
  ascending: boolean,
  into: PairList,
  end: number,
): number {
  const { indices, counts } = into;
  const stop = block.readUInt32LE(4 * list + 4);
  let previous = 0;
  for (let at = startOf(block, list); at < stop; end++) {
    let byte = block[at++];
    let value = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) value |= ((byte = block[at++]) & 127) << shift;
    indices[end] = previous + value;
    if (ascending) previous += value;
    value = (byte = block[at++]) & 127;
    for (let shift = 7; byte > 127; shift += 7) value |= ((byte = block[at++]) & 127) << shift;
    counts[end] = value;
  }
  return end;
}

export function decodeList(block: Buffer, list: number, ascending: boolean): PairList {
  if (list >= listCount(block)) return EMPTY_LIST;
  const most = listBytes(block, list).length >> 1;
  const room = { indices: new Uint32Array(most), counts: new Uint32Array(most) };
  const length = decodeInto(block, list, ascending, room, 0);
  return { indices: room.indices.subarray(0, length), counts: room.counts.subarray(0, length) };
}

export function decodeLists(block: Buffer, ascending: boolean): PairList[] {
  return Array.from({ length: listCount(block) }, (_, list) => decodeList(block, list, ascending));
}
