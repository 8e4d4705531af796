import type { Projected } from "../model/projection.js";
import type { IndexState, Model } from "../model/state.js";
import type { Blocks } from "./blocks.js";
import { CountStore, PostingStore } from "./lists.js";
import { RecordArray } from "./record-array.js";
import { TermStore } from "./term-store.js";

export const TERMS_PER_BUCKET = 32;
const BUCKETS_PER_LOOKUP = 16;

/** How much the blocks hold. */
export interface Extent {
  readonly rows: number;
  readonly termIds: number;
  readonly modelTerms: number;
  readonly dimensions: number;
  readonly codeSizes: Model["codeSizes"];
  readonly buckets: number;
}

export const EMPTY_EXTENT: Extent = {
  rows: 0,
  termIds: 0,
  modelTerms: 0,
  dimensions: 0,
  codeSizes: { head: 0, tail: 0 },
  buckets: 1,
};

export function extentOf({ rows, termIds, model }: IndexState): Extent {
  const { terms, singularValues, codeSizes, buckets } = model;
  return { rows, termIds, modelTerms: terms, dimensions: singularValues.length, codeSizes, buckets };
}

/** Everything that is derived from the documents: the vocabulary, the counts both ways, and the vectors. */
export class MatrixStore {
  readonly terms: TermStore;
  /** float32: the global weight of each term; 0 for a stop word. */
  readonly weights: RecordArray;
  readonly counts: CountStore;
  readonly postings: PostingStore;
  /** For each row: its document's key, or 0 once removed; its words; its start and end in the text. All uint32. */
  readonly owners: RecordArray;
  readonly lengths: RecordArray;
  readonly spans: RecordArray;
  /** float32: the rows of V, and each row's x · V. */
  readonly termVectors: RecordArray;
  readonly rowVectors: RecordArray;
  /** The row vectors again, in the compact form that a search scans. */
  readonly codes: { readonly heads: RecordArray; readonly tails: RecordArray };

  constructor(blocks: Blocks, { rows, termIds, modelTerms, dimensions, codeSizes, buckets }: Extent) {
    this.terms = new TermStore(blocks, termIds, Math.ceil(buckets / BUCKETS_PER_LOOKUP));
    this.weights = new RecordArray(blocks, "weights", { length: termIds, size: 4, perBlock: 16384 });
    this.counts = new CountStore(blocks, rows);
    this.postings = new PostingStore(blocks, buckets);
    this.owners = new RecordArray(blocks, "owners", { length: rows, size: 4, perBlock: 16384 });
    this.lengths = new RecordArray(blocks, "lengths", { length: rows, size: 4, perBlock: 16384 });
    this.spans = new RecordArray(blocks, "spans", { length: rows, size: 8, perBlock: 1024 });
    // A search reads hundreds of single vectors, so their blocks are small: five fill a page.
    const vectors = {
      size: 4 * dimensions,
      perBlock: Math.max(1, Math.floor(800 / Math.max(1, dimensions))),
    };
    this.termVectors = new RecordArray(blocks, "term-vectors", {
      length: modelTerms,
      size: 4 * dimensions,
      perBlock: 30,
    });
    this.rowVectors = new RecordArray(blocks, "row-vectors", { length: rows, ...vectors });
    this.codes = {
      heads: new RecordArray(blocks, "code-heads", { length: rows, size: codeSizes.head, perBlock: 512 }),
      tails: new RecordArray(blocks, "code-tails", { length: rows, size: codeSizes.tail, perBlock: 512 }),
    };
  }

  /** The arrays that have a record for each row. */
  get rowArrays(): RecordArray[] {
    return [this.owners, this.lengths, this.spans, this.rowVectors, this.codes.heads, this.codes.tails];
  }

  appendVectors({ vectors, heads, tails }: Projected): void {
    this.rowVectors.append(vectors);
    this.codes.heads.append(heads);
    this.codes.tails.append(tails);
  }
}
