// The one encoding of sparse data. A block holds lists of (index, count) pairs: the number of lists and the
// end of each, as uint32, then the pairs as LEB128 varints. In an ascending list, an index is stored as its
// distance from the one before.
import type { CountList } from "../model/reader.js";
import type { CountRows, Counts } from "../terms/counts.js";
import { type BlockStore, groupBy } from "./blocks.js";
import { Recent } from "./recent.js";

export const EMPTY_LIST: CountList = { indices: new Uint32Array(0), counts: new Uint32Array(0) };

let scratch = new Uint8Array(0);

/** Returns where it ends. */
function putVarint(bytes: Uint8Array, at: number, value: number): number {
  for (; value > 127; value >>>= 7) bytes[at++] = value | 128;
  bytes[at] = value;
  return at + 1;
}

function encodeLists(lists: readonly CountList[], ascending: boolean): Uint8Array {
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
  return bytes.slice(0, at);
}

function listCount(block: Buffer): number {
  return block.readUInt32LE(0);
}

function startOf(block: Buffer, list: number): number {
  return list === 0 ? 4 * (listCount(block) + 1) : block.readUInt32LE(4 * list);
}

/** One list's varints. */
function listBytes(block: Buffer, list: number): Buffer {
  return block.subarray(startOf(block, list), block.readUInt32LE(4 * list + 4));
}

/** Decodes one list into the arrays from `end` on, and returns where it ends there. */
function decodeInto(block: Buffer, list: number, ascending: boolean, into: CountList, end: number): number {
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

function decodeList(block: Buffer, list: number, ascending: boolean): CountList {
  if (list >= listCount(block)) return EMPTY_LIST;
  const most = listBytes(block, list).length >> 1;
  const room = { indices: new Uint32Array(most), counts: new Uint32Array(most) };
  const length = decodeInto(block, list, ascending, room, 0);
  return { indices: room.indices.subarray(0, length), counts: room.counts.subarray(0, length) };
}

function decodeLists(block: Buffer, ascending: boolean): CountList[] {
  return Array.from({ length: listCount(block) }, (_, list) => decodeList(block, list, ascending));
}

const ROWS_PER_BLOCK = 64;

export function listAt({ rowStarts, columnIndices, values }: CountRows, row: number): CountList {
  const [start, end] = [rowStarts[row], rowStarts[row + 1]];
  return { indices: columnIndices.subarray(start, end), counts: values.subarray(start, end) };
}

/** The raw document–term counts, by row. A removed row is empty. */
export class CountStore {
  readonly #blocks: BlockStore;
  #rows: number;
  #recent: { number: number; block: Buffer } | undefined;

  constructor(blocks: BlockStore, rows: number) {
    this.#blocks = blocks;
    this.#rows = rows;
  }

  row(row: number): CountList {
    const number = Math.floor(row / ROWS_PER_BLOCK);
    if (this.#recent?.number !== number) this.#recent = { number, block: this.#blocks.get("counts", number) };
    return decodeList(this.#recent.block, row % ROWS_PER_BLOCK, false);
  }

  /** The whole matrix, which has `entries` entries. */
  all(entries: number): CountRows {
    const rowStarts = new Uint32Array(this.#rows + 1);
    const room = { indices: new Uint32Array(entries), counts: new Uint32Array(entries) };
    for (let row = 0; row < this.#rows;) {
      const block = this.#blocks.get("counts", row / ROWS_PER_BLOCK);
      for (let list = 0; list < listCount(block); list++, row++) {
        rowStarts[row + 1] = decodeInto(block, list, false, room, rowStarts[row]);
      }
    }
    return { rowStarts, columnIndices: room.indices, values: room.counts };
  }

  append(counts: CountRows): void {
    this.#recent = undefined;
    const rows = counts.rowStarts.length - 1;
    for (let row = 0; row < rows;) {
      const number = Math.floor(this.#rows / ROWS_PER_BLOCK);
      const lists =
        this.#rows % ROWS_PER_BLOCK > 0 ? decodeLists(this.#blocks.get("counts", number), false) : [];
      for (; row < rows && lists.length < ROWS_PER_BLOCK; row++, this.#rows++)
        lists.push(listAt(counts, row));
      this.#blocks.put("counts", number, encodeLists(lists, false));
    }
  }

  /** Empties these rows, and returns what they held. */
  erase(rows: Iterable<number>): CountList[] {
    this.#recent = undefined;
    const erased: CountList[] = [];
    for (const [number, members] of groupBy(rows, (row) => Math.floor(row / ROWS_PER_BLOCK))) {
      const lists = decodeLists(this.#blocks.get("counts", number), false);
      for (const row of members) erased.push(...lists.splice(row % ROWS_PER_BLOCK, 1, EMPTY_LIST));
      this.#blocks.put("counts", number, encodeLists(lists, false));
    }
    return erased;
  }
}

const BYTES_AT_ONCE = 2 ** 30;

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

/**
 * The counts again, by term. Term t is list ⌊t / buckets⌋ of block t mod buckets: the commonest terms have
 * the lowest numbers, so no two of their long lists share a block.
 */
export class PostingStore {
  readonly #blocks: BlockStore;
  readonly #buckets: number;
  /** The words of a query and their relatives share few blocks in a small index. No write reads through this. */
  readonly #searched: Recent<Buffer> = new Recent(
    (bucket) => this.#blocks.get("postings", bucket),
    ({ length }) => length / 2 ** 21,
  );

  constructor(blocks: BlockStore, buckets: number) {
    this.#blocks = blocks;
    this.#buckets = buckets;
  }

  /** The rows that hold a term, ascending, with its count in each. */
  of(term: number): CountList {
    return decodeList(
      this.#blocks.get("postings", term % this.#buckets),
      Math.floor(term / this.#buckets),
      true,
    );
  }

  packed(term: number): Uint8Array {
    return listBytes(this.#searched.get(term % this.#buckets), Math.floor(term / this.#buckets));
  }

  /** The length of every term's list. */
  lengths(terms: number): Uint32Array {
    const lengths = new Uint32Array(terms);
    for (let bucket = 0; bucket < this.#buckets; bucket++) {
      decodeLists(this.#blocks.get("postings", bucket), true).forEach(({ indices }, place) => {
        lengths[bucket + place * this.#buckets] = indices.length;
      });
    }
    return lengths;
  }

  /** Writes every list. The varints are put straight in their places, which takes a third of the room of a transpose. */
  writeAll(counts: Counts): void {
    const [buckets, terms] = [this.#buckets, counts.columns];
    const sizes = postingSizes(counts);
    const blockSizes = new Uint32Array(buckets).fill(4);
    sizes.forEach((size, term) => (blockSizes[term % buckets] += 4 + size));
    for (let first = 0, end = 0; first < buckets; first = end) {
      let total = 0;
      while (end < buckets && total < BYTES_AT_ONCE) total += blockSizes[end++];
      const [bytes, cursors] = [Buffer.alloc(total), new Uint32Array(2 * terms)];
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
      blocks.forEach((block, i) => this.#blocks.put("postings", first + i, block));
    }
  }

  /** Replaces the lists of these terms by what `change` makes of them. */
  update(terms: Iterable<number>, change: (term: number, list: CountList) => CountList): void {
    for (const [bucket, members] of groupBy(terms, (term) => term % this.#buckets)) {
      const lists = decodeLists(this.#blocks.get("postings", bucket), true);
      for (const term of members) {
        const place = Math.floor(term / this.#buckets);
        while (lists.length <= place) lists.push(EMPTY_LIST);
        lists[place] = change(term, lists[place]);
      }
      this.#blocks.put("postings", bucket, encodeLists(lists, true));
    }
  }
}
