import type { SegmentedRows } from "../boilerplate/detection.js";
import { EDGE, SEGMENT_SIZE } from "../boilerplate/runs.js";
import { type Counts, gatherCounts, type WordTerms } from "../terms/counts.js";
import { discard } from "../workers/discard.js";
import { Arena } from "./arena.js";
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

  /** The counts by term. */
  gather(terms: number, termsOf: WordTerms): Counts {
    const size = this.#batches.reduce((sum, { counts }) => sum + counts.values.length, termsOf.extra);
    const arena = new Arena();
    return gatherCounts(
      this.owners.length,
      terms,
      size,
      (visit) => this.#eachRow(({ counts }, place) => visit(counts, place, termsOf)),
      (length) => arena.allocate(length),
    );
  }

  /** The segments of all rows, with the edges of their pages; and each row's addresses and notices, if it has any. */
  segments(): { rows: SegmentedRows; shaped: Map<number, string> } {
    const { owners, spans } = this;
    const size = this.#batches.reduce((sum, batch) => sum + batch.segments.length, 0);
    // Shared, so that another thread can search them.
    const all = new Uint32Array(new SharedArrayBuffer(4 * (size + SEGMENT_SIZE * (owners.length + 1))));
    const [rowStarts, shaped] = [new Uint32Array(owners.length + 1), new Map<number, string>()];
    all.set(EDGE);
    let end = SEGMENT_SIZE * (rowStarts[0] = 1);
    this.#eachRow((batch, place, row) => {
      const { segments, segmentStarts } = batch;
      for (let at = segmentStarts[place]; at < segmentStarts[place + 1]; at++) all[end++] = segments[at];
      if (owners[row + 1] !== owners[row] || spans[2 * row + 2] !== spans[2 * row + 1])
        for (const value of EDGE) all[end++] = value;
      rowStarts[row + 1] = end / SEGMENT_SIZE;
      const text = batch.shaped.get(place);
      if (text !== undefined) shaped.set(row, text);
    });
    return { rows: { segments: all.subarray(0, end), rowStarts, owners }, shaped };
  }

  /** Frees the batches' memory at once. */
  release(): void {
    discard(this.#batches.flatMap(({ counts, segments }) => [counts.columnIndices, counts.values, segments]));
    this.#batches = [];
  }

  #eachRow(visit: (batch: StagedBatch, place: number, row: number) => void): void {
    this.#sources.forEach((source, row) =>
      visit(this.#batches[Math.floor(source / 2 ** 32)], source % 2 ** 32, row),
    );
  }
}
