import type { Projected } from "../model/projection.js";
import { codeSizes } from "../model/resolutions.js";
import type { IndexState } from "../model/state.js";
import type { BlockKind, BlockStore } from "./blocks.js";
import { CountStore } from "./count-store.js";
import { type PostingExtent, PostingStore } from "./posting-store.js";
import { RecordArray } from "./record-array.js";
import { PAGE_SIZE } from "./schema.js";
import { TermStore } from "./term-store.js";

export const TERMS_PER_BUCKET = 32;
const BUCKETS_PER_LOOKUP = 16;

/** The records of a block that is to take this part of a page. SQLite and the checksum need some bytes of it too. */
const recordsIn = (pages: number, size: number): number => Math.floor((pages * PAGE_SIZE - 64) / size);

/** How much the blocks hold. */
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

/** Everything that is derived from the documents: the vocabulary, the counts both ways, and the vectors. */
export class MatrixStore {
  readonly terms: TermStore;
  /** float32: the global weight of each term. */
  readonly weights: RecordArray;
  readonly counts: CountStore;
  readonly postings: PostingStore;
  /** For each row: its document's key, or 0 once removed; its words, and its title's; its start and end in the text. All uint32. */
  readonly owners: RecordArray;
  readonly lengths: RecordArray;
  readonly titleLengths: RecordArray;
  readonly spans: RecordArray;
  /** float32: the rows of V. */
  readonly termVectors: RecordArray;
  /** Each row's x · V, in parts. A search scans the first two. */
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
    // A search reads hundreds of single vectors. It also reads all heads, beside the tails of the same rows.
    const { head, tail, rest } = codeSizes(dimensions);
    const scanned = recordsIn(1, head);
    const single = recordsIn(1 / 4, rest);
    this.codes = {
      heads: records("code-heads", rows, head, scanned),
      tails: records("code-tails", rows, tail, scanned),
      rests: records("code-rests", rows, rest, single),
    };
  }

  /** The arrays that have a record for each row. */
  get rowArrays(): RecordArray[] {
    return [this.owners, this.lengths, this.titleLengths, this.spans, ...Object.values(this.codes)];
  }

  appendVectors({ heads, tails, rests }: Omit<Projected, "vectors">): void {
    this.codes.heads.append(heads);
    this.codes.tails.append(tails);
    this.codes.rests.append(rests);
  }
}
