// The postings of a term are the rows that hold it, ascending, each with its cell. They lie in up to three places, so that
// no write has to rewrite a long list:
//
//   1. A long list starts with chunks of a fixed size, which are blocks of their own.
//   2. The rest is in a bucket, which is a block that some terms share. The commonest terms have the lowest numbers, so
//      no two of them share one.
//   3. The newest rows are pending. They are stored only as counts by row, and are inverted when they are read.
import type { CountList } from "../model/reader.js";
import type { Counts } from "../terms/counts.js";
import { type BlockStore, groupBy } from "./blocks.js";
import type { CountStore } from "./count-store.js";
import { invert } from "./inversion.js";
import {
  blockOf,
  cutPostings,
  decodeLists,
  encodePostings,
  listIn,
  listsIn,
  NO_BYTES,
  sliceOf,
} from "./lists.js";
import type { Recent } from "./recent.js";
import { RecordArray } from "./record-array.js";

/** Two chunks fill a page. */
const CHUNK_BYTES = 8100;
const BYTES_PER_PAUSE = 2 ** 20;

export interface PostingExtent {
  readonly buckets: number;
  readonly chunks: number;
  /** The rows at the end of the matrix that are pending, and the most entries that they have. */
  readonly pendingRows: number;
  readonly pendingEntries: number;
}

export class PostingStore {
  /** Pairs of uint32 for each chunk: its term, and the last row that it was made with. */
  readonly directory: RecordArray;
  readonly #blocks: BlockStore;
  readonly #counts: CountStore;
  readonly #buckets: number;
  #postedRows: number;
  #pendingEntries: number;
  #pending: Map<number, number[]> | undefined;
  #chunks: Map<number, { number: number; lastRow: number }[]> | undefined;
  /** A search reads a list several times. No write reads through these. */
  readonly #recent: Record<"chunks" | "buckets", Recent<Buffer>>;

  constructor(blocks: BlockStore, counts: CountStore, extent: PostingExtent) {
    this.#blocks = blocks;
    this.#counts = counts;
    this.#recent = { chunks: blocks.recent("posting-chunks"), buckets: blocks.recent("postings") };
    this.#buckets = extent.buckets;
    this.#postedRows = counts.rows - extent.pendingRows;
    this.#pendingEntries = extent.pendingEntries;
    this.directory = new RecordArray(blocks, "chunk-directory", {
      length: extent.chunks,
      size: 8,
      perBlock: 2040,
    });
  }

  get extent(): Omit<PostingExtent, "buckets"> {
    const pendingRows = this.#counts.rows - this.#postedRows;
    return { chunks: this.directory.length, pendingRows, pendingEntries: this.#pendingEntries };
  }

  of(term: number): CountList {
    return decodeLists(this.packed(term), true);
  }

  /** A term's postings as encoded lists, one after another. */
  packed(term: number): Uint8Array[] {
    const lists: Uint8Array[] = this.#chunksOf(term).map(({ number }) => this.#recent.chunks.get(number));
    lists.push(listIn(this.#recent.buckets.get(term % this.#buckets), Math.floor(term / this.#buckets)));
    const pending = this.#pendingPairs().get(term);
    return pending ? [...lists, encodePostings(listOfPairs(pending))] : lists;
  }

  /** Fills an empty store. It pauses now and then, so that the caller can pass the blocks on before they pile up. */
  *writeAll(counts: Counts): Generator<void> {
    const directory: number[] = [];
    let bucket = 0;
    let written = 0;
    for (const block of invert(counts, this.#buckets)) {
      const cut = (bytes: Uint8Array, place: number): Uint8Array =>
        this.#cutChunks(bucket + place * this.#buckets, bytes, directory);
      const isShort = block.length <= CHUNK_BYTES;
      this.#blocks.put("postings", bucket, isShort ? block : blockOf(listsIn(block).map(cut)));
      bucket++;
      if ((written += block.length) < BYTES_PER_PAUSE) continue;
      written = 0;
      yield;
    }
    this.directory.append(new Uint32Array(directory));
  }

  /** Notes that rows with so many entries have been appended to the counts. */
  addPending(entries: number): void {
    this.#pendingEntries += entries;
    this.#pending = undefined;
  }

  /** Moves the pending rows into the buckets. */
  mergePending(): void {
    const pending = this.#pendingPairs();
    const directory: number[] = [];
    this.#editBuckets(pending.keys(), (term, bytes) => {
      const joined = decodeLists([bytes, encodePostings(listOfPairs(pending.get(term) as number[]))], true);
      return this.#cutChunks(term, encodePostings(joined), directory);
    });
    this.directory.append(new Uint32Array(directory));
    this.#postedRows = this.#counts.rows;
    this.#pendingEntries = 0;
    this.#pending = this.#chunks = undefined;
  }

  /** Takes ascending rows out of the lists of their terms. The counts must still have them. */
  erase(rows: readonly number[]): void {
    const inChunks = new Set<number>();
    const inBuckets = new Set<number>();
    for (const row of rows.filter((one) => one < this.#postedRows)) {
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
        const place = Math.floor(term / this.#buckets);
        while (lists.length <= place) lists.push(NO_BYTES);
        lists[place] = edit(term, lists[place]);
      }
      this.#blocks.put("postings", bucket, blockOf(lists));
    }
  }

  /** Writes all the whole chunks that a list makes, and returns the rest. `directory` gains those chunks. */
  #cutChunks(term: number, list: Uint8Array, directory: number[]): Uint8Array {
    if (list.length <= CHUNK_BYTES) return list;
    const pieces = cutPostings(list, CHUNK_BYTES);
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
        if (!chunks.get(pairs[2 * number])?.push(chunk)) chunks.set(pairs[2 * number], [chunk]);
      }
      this.#chunks = chunks;
    }
    return this.#chunks.get(term) ?? [];
  }

  /** For each term, its pending rows, each followed by its cell. */
  #pendingPairs(): Map<number, number[]> {
    if (this.#pending) return this.#pending;
    const pending = new Map<number, number[]>();
    const { rowStarts, columnIndices, values } = this.#counts.from(this.#postedRows, this.#pendingEntries);
    for (let i = 0, row = this.#postedRows; i + 1 < rowStarts.length; i++, row++)
      for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++)
        if (!pending.get(columnIndices[at])?.push(row, values[at]))
          pending.set(columnIndices[at], [row, values[at]]);
    return (this.#pending = pending);
  }
}

function listOfPairs(pairs: readonly number[]): CountList {
  const half = (offset: number): Uint32Array =>
    new Uint32Array(pairs.length / 2).map((_, i) => pairs[2 * i + offset]);
  return { indices: half(0), counts: half(1) };
}

/** The `erased` rows run from `first` to `last`. */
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
