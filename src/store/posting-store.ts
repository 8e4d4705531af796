// The inverted index. A term's postings are the rows (passages) that contain it, in ascending order, each
// with its count cell (the count and some flags, packed in 32 bits). They are stored in up to three places,
// so that no write has to rewrite a long list:
//
//    1. Chunks. Long postings start with chunks of about `CHUNK_BYTES`, each a block of its own.
//    2. A bucket. The remainder is in a block that several terms share, chosen by term id mod the number of
//       buckets. The commonest terms have the lowest ids, so they fall in different buckets.
//    3. Pending rows. The newest rows are stored only in the count matrix, and are inverted when read.
import { appendTo } from "../arrays.js";
import type { CountList } from "../model/reader.js";
import type { Counts } from "../terms/counts.js";
import { type BlockStore, groupBy } from "./blocks.js";
import type { CountStore } from "./count-store.js";
import { invert } from "./inversion.js";
import {
  blockOf,
  splitPostings,
  decodeLists,
  encodePostings,
  listIn,
  listsIn,
  NO_BYTES,
  sliceOf,
} from "./varint-lists.js";
import type { BoundedCache } from "./bounded-cache.js";
import { RecordArray } from "./record-array.js";

/** The size of one chunk of a long postings list, in bytes. Two chunks fill an SQLite page. */
const CHUNK_BYTES = 8100;
/** The number of bytes of postings that `writeAll` writes between two yields. */
const BYTES_PER_YIELD = 2 ** 20;

export interface PostingExtent {
  /** The number of buckets, which are blocks of postings that several terms share. */
  readonly buckets: number;
  /** The number of chunks, which are blocks that each contain a part of one term's long postings. */
  readonly chunks: number;
  /** The number of rows at the end of the count matrix that are not yet merged into the stored postings. */
  readonly pendingRows: number;
  /** An upper bound on the number of matrix entries in the rows that are not yet merged into the postings. */
  readonly pendingEntries: number;
}

export class PostingStore {
  /**
   * The directory of the chunks into which long postings are cut. Each chunk has a pair of uint32: its term
   * id, and the last row that it contained when it was created.
   */
  readonly directory: RecordArray;
  readonly #blocks: BlockStore;
  readonly #counts: CountStore;
  readonly #buckets: number;
  #mergedRows: number;
  #pendingEntries: number;
  #pending: Map<number, number[]> | undefined;
  #chunks: Map<number, { number: number; lastRow: number }[]> | undefined;
  /**
   * Caches of postings blocks, since a search reads the same postings several times. Writes bypass the
   * caches.
   */
  readonly #caches: Record<"chunks" | "buckets", BoundedCache<Buffer>>;

  constructor(blocks: BlockStore, counts: CountStore, extent: PostingExtent) {
    this.#blocks = blocks;
    this.#counts = counts;
    this.#caches = { chunks: blocks.cacheOf("posting-chunks"), buckets: blocks.cacheOf("postings") };
    this.#buckets = extent.buckets;
    this.#mergedRows = counts.rows - extent.pendingRows;
    this.#pendingEntries = extent.pendingEntries;
    this.directory = new RecordArray(blocks, "chunk-directory", {
      length: extent.chunks,
      size: 8,
      perBlock: 2040,
    });
  }

  get extent(): Omit<PostingExtent, "buckets"> {
    const pendingRows = this.#counts.rows - this.#mergedRows;
    return { chunks: this.directory.length, pendingRows, pendingEntries: this.#pendingEntries };
  }

  of(term: number): CountList {
    return decodeLists(this.packed(term), true);
  }

  /** Returns a term's postings still encoded, as a sequence of delta-coded lists in row order. */
  packed(term: number): Uint8Array[] {
    const lists: Uint8Array[] = this.#chunksOf(term).map(({ number }) => this.#caches.chunks.get(number));
    lists.push(listIn(this.#caches.buckets.get(term % this.#buckets), Math.floor(term / this.#buckets)));
    const pending = this.#pendingPairs().get(term);
    return pending ? [...lists, encodePostings(listOfPairs(pending))] : lists;
  }

  /**
   * Writes the postings of a whole count matrix to an empty store. It yields at intervals, so that the caller
   * can pass the finished blocks on before they accumulate in memory.
   */
  *writeAll(counts: Counts): Generator<void> {
    const directory: number[] = [];
    let bucket = 0;
    let written = 0;
    for (const block of invert(counts, this.#buckets)) {
      const cut = (bytes: Uint8Array, listNumber: number): Uint8Array =>
        this.#cutChunks(bucket + listNumber * this.#buckets, bytes, directory);
      const isShort = block.length <= CHUNK_BYTES;
      this.#blocks.put("postings", bucket, isShort ? block : blockOf(listsIn(block).map(cut)));
      bucket++;
      written += block.length;
      if (written < BYTES_PER_YIELD) continue;
      written = 0;
      yield;
    }
    this.directory.append(new Uint32Array(directory));
  }

  /** Notes that rows with `entries` nonzeros in all are now in the count matrix, but not yet in the postings. */
  addPending(entries: number): void {
    this.#pendingEntries += entries;
    this.#pending = undefined;
  }

  /** Inverts the pending rows, which so far are only in the count matrix, and merges them into the postings. */
  mergePending(): void {
    const pending = this.#pendingPairs();
    const directory: number[] = [];
    this.#editBuckets(pending.keys(), (term, bytes) => {
      const joined = decodeLists([bytes, encodePostings(listOfPairs(pending.get(term) as number[]))], true);
      return this.#cutChunks(term, encodePostings(joined), directory);
    });
    this.directory.append(new Uint32Array(directory));
    this.#mergedRows = this.#counts.rows;
    this.#pendingEntries = 0;
    this.#chunks = undefined;
    this.#pending = undefined;
  }

  /**
   * Removes `rows`, which must be ascending, from the stored postings. Call this before the rows are erased
   * from the count matrix, which is read to find their terms.
   */
  erase(rows: readonly number[]): void {
    const inChunks = new Set<number>();
    const inBuckets = new Set<number>();
    for (const row of rows.filter((candidate) => candidate < this.#mergedRows)) {
      for (const term of this.#counts.row(row).indices) {
        const chunk = this.#chunksOf(term).find(({ lastRow }) => lastRow >= row);
        if (chunk) inChunks.add(chunk.number);
        else inBuckets.add(term);
      }
    }
    const erased = new Set(rows);
    const without = (bytes: Uint8Array): Uint8Array =>
      withoutRows(bytes, erased, rows[0], rows[rows.length - 1]);
    for (const number of inChunks)
      this.#blocks.put("posting-chunks", number, without(this.#blocks.get("posting-chunks", number)));
    this.#editBuckets(inBuckets, (_, bytes) => without(bytes));
    this.#pending = undefined;
  }

  #editBuckets(terms: Iterable<number>, edit: (term: number, list: Uint8Array) => Uint8Array): void {
    for (const [bucket, members] of groupBy(terms, (term) => term % this.#buckets)) {
      const lists = listsIn(this.#blocks.get("postings", bucket));
      for (const term of members) {
        const listNumber = Math.floor(term / this.#buckets);
        while (lists.length <= listNumber) lists.push(NO_BYTES);
        lists[listNumber] = edit(term, lists[listNumber]);
      }
      this.#blocks.put("postings", bucket, blockOf(lists));
    }
  }

  /**
   * Writes the start of a term's postings as blocks of about `CHUNK_BYTES`, and returns the remainder, which
   * goes in a block shared with other terms. Appends a (term, last row) pair to `directory` for each block
   * written.
   */
  #cutChunks(term: number, list: Uint8Array, directory: number[]): Uint8Array {
    if (list.length <= CHUNK_BYTES) return list;
    const pieces = splitPostings(list, CHUNK_BYTES);
    for (const { bytes, lastRow } of pieces.slice(0, -1)) {
      this.#blocks.put("posting-chunks", this.directory.length + directory.length / 2, bytes);
      directory.push(term, lastRow);
    }
    return pieces[pieces.length - 1].bytes;
  }

  #chunksOf(term: number): readonly { number: number; lastRow: number }[] {
    if (!this.#chunks) {
      const chunks = new Map<number, { number: number; lastRow: number }[]>();
      const pairs = this.directory.all(Uint32Array);
      for (let number = 0; number < this.directory.length; number++) {
        const chunk = { number, lastRow: pairs[2 * number + 1] };
        appendTo(chunks, pairs[2 * number], chunk);
      }
      this.#chunks = chunks;
    }
    return this.#chunks.get(term) ?? [];
  }

  /**
   * Inverts the rows that are not yet in the stored postings. Returns a map from each term to a flat list of
   * (row, matrix entry) pairs.
   */
  #pendingPairs(): Map<number, number[]> {
    if (this.#pending) return this.#pending;
    const pending = new Map<number, number[]>();
    const { rowStarts, columnIndices, values } = this.#counts.from(this.#mergedRows, this.#pendingEntries);
    for (let i = 0, row = this.#mergedRows; i + 1 < rowStarts.length; i++, row++) {
      for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) {
        const pairs = pending.get(columnIndices[at]);
        if (pairs) pairs.push(row, values[at]);
        else pending.set(columnIndices[at], [row, values[at]]);
      }
    }
    this.#pending = pending;
    return pending;
  }
}

function listOfPairs(pairs: readonly number[]): CountList {
  const half = (offset: number): Uint32Array =>
    new Uint32Array(pairs.length / 2).map((_, i) => pairs[2 * i + offset]);
  return { indices: half(0), counts: half(1) };
}

/**
 * Re-encodes postings without the `erased` rows. `first` and `last` are the lowest and highest erased rows,
 * so that rows outside that range need no set lookup.
 */
function withoutRows(
  bytes: Uint8Array,
  erased: ReadonlySet<number>,
  first: number,
  last: number,
): Uint8Array {
  const list = decodeLists([bytes], true);
  const { indices, counts } = list;
  let end = 0;
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] >= first && indices[at] <= last && erased.has(indices[at])) continue;
    indices[end] = indices[at];
    counts[end++] = counts[at];
  }
  return encodePostings(sliceOf(list, 0, end));
}
