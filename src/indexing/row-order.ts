import { type Counts, gatherCounts, type WordTerms } from "../terms/counts.js";
import { discard } from "../workers/discard.js";
import type { StagedBatch } from "./staging.js";

/** Rows in the order of their documents' ids, and of their place in the text: never in the order of arrival. */
export class RowOrder {
  readonly owners: Uint32Array;
  readonly spans: Uint32Array;
  #batches: readonly StagedBatch[];
  /** For each row: the number of its batch × 2³² + its place there. */
  readonly #sources: Float64Array;

  /** `keys` are the documents in order. */
  constructor(batches: readonly StagedBatch[], keys: readonly number[]) {
    const ranks = new Int32Array(keys.reduce((highest, key) => Math.max(highest, key), 0) + 1).fill(-1);
    keys.forEach((key, rank) => (ranks[key] = rank));
    const ends = new Uint32Array(keys.length + 1);
    const eachRow = (visit: (rank: number, source: number) => void): void => {
      batches.forEach(({ owners }, batch) => {
        for (let row = 0; row < owners.length; row++) {
          if (ranks[owners[row]] >= 0) visit(ranks[owners[row]], batch * 2 ** 32 + row);
        }
      });
    };
    eachRow((rank) => ends[rank + 1]++);
    for (let rank = 0; rank < keys.length; rank++) ends[rank + 1] += ends[rank];
    const sources = new Float64Array(ends[keys.length]);
    eachRow((rank, source) => (sources[ends[rank]++] = source));

    const spanAt = (source: number, side: number): number =>
      batches[Math.floor(source / 2 ** 32)].spans[2 * (source % 2 ** 32) + side];
    this.owners = new Uint32Array(sources.length);
    for (let rank = 0, start = 0; rank < keys.length; start = ends[rank++]) {
      if (ends[rank] - start > 1)
        sources.subarray(start, ends[rank]).sort((a, b) => spanAt(a, 0) - spanAt(b, 0));
      for (let row = start; row < ends[rank]; row++) this.owners[row] = keys[rank];
    }
    this.spans = new Uint32Array(2 * sources.length);
    for (let at = 0; at < this.spans.length; at++) this.spans[at] = spanAt(sources[at >> 1], at & 1);
    this.#batches = batches;
    this.#sources = sources;
  }

  /** The counts by term, after which the batches are let go. */
  gather(terms: number, termsOf: WordTerms): Counts {
    const batches = this.#batches;
    this.#batches = [];
    const size = batches.reduce((sum, { counts }) => sum + counts.values.length, termsOf.extra);
    const gathered = gatherCounts(this.owners.length, terms, size, (visit) => {
      for (const source of this.#sources) {
        const batch = batches[Math.floor(source / 2 ** 32)];
        visit(batch.counts, source % 2 ** 32, termsOf);
      }
    });
    discard(batches.flatMap(({ counts }) => [counts.columnIndices, counts.values]));
    return gathered;
  }
}
