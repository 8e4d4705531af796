// Encodes the count matrix and the vocabulary as the blocks of an index file.
import { slabsOf } from "../linalg/matrix/csr.js";
import type { IndexState } from "../model/state.js";
import { type BlockBatch, BlockCollector } from "../store/blocks.js";
import { EMPTY_EXTENT, MatrixStore, TERMS_PER_BUCKET } from "../store/matrix-store.js";
import { measureRows } from "../terms/counts.js";
import { NON_WORD } from "../terms/term.js";
import type { Counted } from "./builder.js";
import type { Vocabulary } from "./vocabulary.js";

/**
 * The number of rows of counts to encode in one batch. It is a multiple of `ROWS_PER_BLOCK` in
 * store/count-store.ts, so that no block is encoded twice.
 */
const ROWS_PER_BATCH = 4096;

export type Sizes = Pick<
  IndexState,
  "rows" | "entries" | "termIds" | "words" | "wordEntries" | "stemEntries" | "liveTerms" | "chunks"
> & { readonly buckets: number };

/**
 * Yields the index file's blocks that do not depend on the SVD: terms, weights, postings, counts and the
 * per-passage arrays. The last value yielded has their sizes, for the index's state.
 */
export function* encodeCounts(
  { counts, owners, spans }: Counted,
  { entries, roles, weights }: Vocabulary,
): Generator<BlockBatch | Sizes> {
  const buckets = Math.max(1, Math.ceil(entries.length / TERMS_PER_BUCKET));
  const { lengths, titleLengths, stemEntries, wordEntries } = measureRows(counts, roles);
  const blocks = new BlockCollector();
  const store = new MatrixStore(blocks, { ...EMPTY_EXTENT, buckets });
  store.terms.writeAll(entries);
  store.weights.append(weights);
  yield* blocks.take();
  const postings = store.postings.writeAll({ ...counts, columns: entries.length });
  while (!postings.next().done) yield* blocks.take();
  for (const slab of slabsOf(counts, Infinity, ROWS_PER_BATCH)) {
    store.counts.append(slab);
    yield* blocks.take();
  }
  store.owners.append(owners);
  store.lengths.append(lengths);
  store.spans.append(spans);
  store.titleLengths.append(titleLengths);
  yield* blocks.take();
  const words = lengths.reduce((sum, length) => sum + length, 0);
  const liveTerms = roles.filter((role) => role !== NON_WORD).length;
  yield {
    rows: counts.rows,
    entries: counts.values.length,
    termIds: entries.length,
    buckets,
    words,
    wordEntries,
    stemEntries,
    liveTerms,
    chunks: store.postings.directory.length,
  };
}
