import type { Projected } from "../model/projection.js";
import type { IndexState, Model } from "../model/state.js";
import type { BlockKind, Blocks } from "./blocks.js";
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
  /** float32: the global weight of each term. */
  readonly weights: RecordArray;
  readonly counts: CountStore;
  readonly postings: PostingStore;
  /** For each row: its document's key, or 0 once removed; its words, and its title's; its start and end in the text. All uint32. */
  readonly owners: RecordArray;
  readonly lengths: RecordArray;
  readonly titleLengths: RecordArray;
  readonly spans: RecordArray;
  /** float32: the rows of V, and each row's x · V. */
  readonly termVectors: RecordArray;
  readonly rowVectors: RecordArray;
  /** The row vectors again, in the compact form that a search scans. */
  readonly codes: { readonly heads: RecordArray; readonly tails: RecordArray };

  constructor(blocks: Blocks, { rows, termIds, modelTerms, dimensions, codeSizes, buckets }: Extent) {
    this.terms = new TermStore(blocks, termIds, Math.ceil(buckets / BUCKETS_PER_LOOKUP));
    const records = (kind: BlockKind, length: number, size: number, perBlock: number): RecordArray =>
      new RecordArray(blocks, kind, { length, size, perBlock });
    this.weights = records("weights", termIds, 4, 16384);
    this.counts = new CountStore(blocks, rows);
    this.postings = new PostingStore(blocks, buckets);
    this.owners = records("owners", rows, 4, 16384);
    this.lengths = records("lengths", rows, 4, 16384);
    this.titleLengths = records("title-lengths", rows, 4, 16384);
    this.spans = records("spans", rows, 8, 1024);
    this.termVectors = records("term-vectors", modelTerms, 4 * dimensions, 30);
    // A search reads hundreds of single vectors, so their blocks are small: five fill a page.
    const vectorsPerBlock = Math.max(1, Math.floor(800 / Math.max(1, dimensions)));
    this.rowVectors = records("row-vectors", rows, 4 * dimensions, vectorsPerBlock);
    this.codes = {
      heads: records("code-heads", rows, codeSizes.head, 512),
      tails: records("code-tails", rows, codeSizes.tail, 512),
    };
  }

  /** The arrays that have a record for each row. */
  get rowArrays(): RecordArray[] {
    return [
      this.owners,
      this.lengths,
      this.titleLengths,
      this.spans,
      this.rowVectors,
      this.codes.heads,
      this.codes.tails,
    ];
  }

  appendVectors({ vectors, heads, tails }: Projected): void {
    this.rowVectors.append(vectors);
    this.codes.heads.append(heads);
    this.codes.tails.append(tails);
  }
}
