import type { Projected } from "../model/projection.js";
import { codeSizes } from "../model/resolutions.js";
import type { IndexState } from "../model/state.js";
import type { BlockKind, BlockStore } from "./blocks.js";
import { CountStore } from "./count-store.js";
import { type PostingExtent, PostingStore } from "./posting-store.js";
import { RecordArray } from "./record-array.js";
import { PAGE_SIZE } from "./schema.js";
import { TermStore } from "./term-store.js";

/** The number of terms per bucket (a shared block of postings) that a fit aims for. */
export const TERMS_PER_BUCKET = 32;
/** The number of blocks of postings for each block of the hash table that finds a term's id. */
const BUCKETS_PER_LOOKUP = 16;

/**
 * Returns how many records of `size` bytes fit in a block that takes up `pages` SQLite pages, which may be a
 * fraction. 64 bytes are reserved for SQLite's overhead and the checksum.
 */
const recordsIn = (pages: number, size: number): number => Math.floor((pages * PAGE_SIZE - 64) / size);

/** The sizes of the stored matrix and model, which determine how the blocks are laid out. */
export interface Extent extends PostingExtent {
  readonly rows: number;
  readonly termIds: number;
  readonly modelTerms: number;
  readonly dimensions: number;
}

export const EMPTY_EXTENT: Extent = {
  rows: 0,
  termIds: 0,
  modelTerms: 0,
  dimensions: 0,
  buckets: 1,
  chunks: 0,
  pendingRows: 0,
  pendingEntries: 0,
};

export function extentOf({ model, ...sizes }: IndexState): Extent {
  const { terms, singularValues, buckets } = model;
  return { ...EMPTY_EXTENT, ...sizes, modelTerms: terms, dimensions: singularValues.length, buckets };
}

/**
 * Stores the data derived from the documents: the vocabulary, the counts by row, the postings and the
 * vectors.
 */
export class MatrixStore {
  readonly terms: TermStore;
  /** The global weight of each term, as float32. */
  readonly weights: RecordArray;
  readonly counts: CountStore;
  readonly postings: PostingStore;
  /** The key of each passage's document, as uint32. A removed passage has 0, as a tombstone. */
  readonly owners: RecordArray;
  /** The length of each passage in words, stop words excluded, as uint32. */
  readonly lengths: RecordArray;
  /** The number of distinct words in each document's title, as uint32 at its first passage, and 0 at the rest. */
  readonly titleLengths: RecordArray;
  /** The start and end offsets of each passage in its document's text, as a pair of uint32. */
  readonly spans: RecordArray;
  /** The term vectors, which are the rows of V in the SVD, as float32. */
  readonly termVectors: RecordArray;
  /**
   * The quantised latent vector x·V of each passage, in three parts. `heads` and `tails` are the leading and
   * trailing dimensions as int8, which a search scans. `rests` are the rounding residuals, which refine the
   * vector to 16 bits.
   */
  readonly codes: Readonly<Record<"heads" | "tails" | "rests", RecordArray>>;

  constructor(blocks: BlockStore, extent: Extent) {
    const { rows, termIds, modelTerms, dimensions, buckets, pendingRows } = extent;
    this.terms = new TermStore(blocks, termIds, Math.ceil(buckets / BUCKETS_PER_LOOKUP), pendingRows > 0);
    const records = (kind: BlockKind, length: number, size: number, perBlock: number): RecordArray =>
      new RecordArray(blocks, kind, { length, size, perBlock });
    this.weights = records("weights", termIds, 4, recordsIn(1, 4));
    this.counts = new CountStore(blocks, rows);
    this.postings = new PostingStore(blocks, this.counts, extent);
    this.owners = records("owners", rows, 4, recordsIn(1, 4));
    this.lengths = records("lengths", rows, 4, recordsIn(1, 4));
    this.titleLengths = records("title-lengths", rows, 4, recordsIn(1, 4));
    this.spans = records("spans", rows, 8, recordsIn(1 / 2, 8));
    this.termVectors = records("term-vectors", modelTerms, 4 * dimensions, 31);
    // A search scans both halves of the passage vectors (heads and tails) in step, so their blocks cover the
    // same passages. It reads the residuals (rests) of only some hundreds of passages, so their blocks are
    // smaller.
    const { head, tail, rest } = codeSizes(dimensions);
    const scannedPerBlock = recordsIn(1, head);
    const restsPerBlock = recordsIn(1 / 4, rest);
    this.codes = {
      heads: records("code-heads", rows, head, scannedPerBlock),
      tails: records("code-tails", rows, tail, scannedPerBlock),
      rests: records("code-rests", rows, rest, restsPerBlock),
    };
  }

  /** The fixed-size record arrays that have one record for each passage. */
  get rowArrays(): RecordArray[] {
    return [this.owners, this.lengths, this.titleLengths, this.spans, ...Object.values(this.codes)];
  }

  appendVectors({ heads, tails, rests }: Omit<Projected, "vectors">): void {
    this.codes.heads.append(heads);
    this.codes.tails.append(tails);
    this.codes.rests.append(rests);
  }
}
