// Projection into the latent space: a weighted row x becomes x · V. For a passage that was in the fit, the
// result is its row of U · Σ. Queries and folded-in documents are projected in the same way.
import { Heap, roundUp, withHeap } from "../linalg/kernels/heap.js";
import { ranges, Team } from "../linalg/kernels/team.js";
import { type CsrMatrix, slabsOf, squaredNorm } from "../linalg/matrix/csr.js";
import type { CountRows } from "../terms/counts.js";
import { weigh } from "../terms/weighting.js";
import type { IndexReader } from "./reader.js";
import { codeSizes, resolutionsOf } from "./resolutions.js";

/**
 * A projected vector shorter than this share of its weighted row's length is only solver error, and is
 * zeroed.
 */
const NOISE = 3e-4;
const CHUNK_ROWS = 1024;
const CHUNK_ENTRIES = 2 ** 18;

/**
 * The latent vectors of consecutive passages, as float32 and in the three quantised parts that are stored
 * (see `CodeParts`). When a generator yields these, the arrays are valid only until its next step.
 */
export interface Projected {
  readonly vectors: Float32Array;
  readonly heads: Uint8Array;
  readonly tails: Uint8Array;
  readonly rests: Uint8Array;
}

/** True if a term's row of V is long enough to be more than solver error. */
export function hasDirection(termVector: Float32Array): boolean {
  return squaredNorm({ values: termVector }) > NOISE * NOISE;
}

/** Returns the maximum numbers of rows and of non-zero entries that `projectChunks` handles at once. */
function chunkLimits(slabs: readonly CsrMatrix[]): Record<"maxRows" | "maxEntries", number> {
  const rows = sum(slabs.map((slab) => slab.rows));
  const entries = sum(slabs.map((slab) => slab.values.length));
  return {
    maxRows: Math.min(rows, CHUNK_ROWS),
    maxEntries: Math.min(entries, Math.max(CHUNK_ENTRIES, slabs[0].columns)),
  };
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** Returns the number of heap bytes that `projectChunks` needs, including those for V. */
export function projectionBytes(slabs: readonly CsrMatrix[], k: number): number {
  const { maxRows, maxEntries } = chunkLimits(slabs);
  return 4 * slabs[0].columns * k + 8 * maxEntries + maxRows * (6 * k + 144);
}

/**
 * Projects weighted rows into the latent space, and yields them in chunks of up to `CHUNK_ROWS`. `slabs` are
 * consecutive blocks of rows. `v` is V, with k columns, and must be allocated in `heap`.
 */
export function* projectChunks(
  slabs: readonly CsrMatrix<Float32Array>[],
  v: Float32Array,
  k: number,
  heap: Heap,
  team: Team = new Team(1),
): Generator<Projected> {
  const stride = roundUp(k, 4);
  const { head, tail, rest } = codeSizes(k);
  const { maxRows, maxEntries } = chunkLimits(slabs);
  const starts = heap.allocate(Uint32Array, maxRows + 1);
  const indices = heap.allocate(Uint32Array, maxEntries);
  const values = heap.allocate(Float32Array, maxEntries);
  const ends = resolutionsOf(k);
  const vectors = heap.allocate(Float32Array, maxRows * stride);
  const [heads, tails, rests] = [head, tail, rest].map((size) => heap.allocate(Uint8Array, maxRows * size));
  for (const rows of slabs.flatMap((slab) => slabsOf(slab, CHUNK_ENTRIES, CHUNK_ROWS))) {
    const count = rows.rows;
    const first = rows.rowStarts[0];
    for (let i = 1; i <= count; i++) starts[i] = rows.rowStarts[i] - first;
    indices.set(rows.columnIndices.subarray(first, first + starts[count]));
    values.set(rows.values.subarray(first, first + starts[count]));
    const y = heap.at(vectors);
    const calls = ranges(count, 4 * team.size, 1).map(([from, to]) => {
      const csr = [heap.at(starts, from), heap.at(indices), heap.at(values), to - from] as const;
      return [...csr, heap.at(v), ...ends, heap.at(vectors, from * stride), 4 * stride, NOISE] as const;
    });
    team.run(heap, "projectRows", calls);
    heap.kernels.encodeRows(
      y,
      4 * stride,
      count,
      ...ends,
      heap.at(heads),
      head,
      heap.at(tails),
      tail,
      heap.at(rests),
    );
    for (let i = 1; i < count && stride > k; i++) vectors.copyWithin(i * k, i * stride, i * stride + k);
    yield {
      vectors: vectors.subarray(0, count * k),
      heads: heads.subarray(0, count * head),
      tails: tails.subarray(0, count * tail),
      rests: rests.subarray(0, count * rest),
    };
  }
}

/** Projects weighted rows in chunks, like `projectChunks`, after copying V (`termVectors`) into a new heap. */
export function projectWith(
  slabs: readonly CsrMatrix<Float32Array>[],
  termVectors: Float32Array,
): Generator<Projected> {
  const k = termVectors.length / slabs[0].columns;
  const heap = new Heap(projectionBytes(slabs, k));
  const v = heap.allocate(Float32Array, termVectors.length);
  v.set(termVectors);
  return projectChunks(slabs, v, k, heap);
}

/**
 * Yields the latent vector of every row, recomputed in float32 rather than decoded from its quantised copy.
 * Each vector is valid only until the next is requested.
 */
export function* exactVectors(reader: IndexReader, rows: CsrMatrix<Float32Array>): Generator<Float32Array> {
  const k = reader.dimensions;
  const heap = new Heap(projectionBytes([rows], k));
  const v = heap.allocate(Float32Array, rows.columns * k);
  for (let term = 0; term < rows.columns; term++) v.set(reader.termVector(term), term * k);
  reader.release();
  for (const { vectors } of projectChunks([rows], v, k, heap))
    for (let at = 0; at < vectors.length; at += k) yield vectors.subarray(at, at + k);
}

/**
 * Folds rows of counts into the latent space: weights them and multiplies by V. Only the rows of V for the
 * terms that occur are read.
 */
export function foldIn(counts: CountRows, reader: IndexReader): Projected {
  const k = reader.dimensions;
  const used = [...new Set(counts.columnIndices)]
    .filter((term) => term < reader.modelTerms)
    .sort((a, b) => a - b);
  const places = new Map(used.map((term, place) => [term, place]));
  const columnIndices = counts.columnIndices.map((term) => places.get(term) ?? used.length);
  const rows = weigh(
    { ...counts, columnIndices },
    used.map((term) => reader.weights[term]),
    reader.weighting,
  );
  const { head, tail, rest } = codeSizes(k);
  const whole = {
    vectors: new Float32Array(rows.rows * k),
    heads: new Uint8Array(rows.rows * head),
    tails: new Uint8Array(rows.rows * tail),
    rests: new Uint8Array(rows.rows * rest),
  };
  withHeap(projectionBytes([rows], k), (heap) => {
    const v = heap.allocate(Float32Array, used.length * k);
    used.forEach((term, place) => v.set(reader.termVector(term), place * k));
    let done = 0;
    for (const { vectors, heads, tails, rests } of projectChunks([rows], v, k, heap)) {
      whole.vectors.set(vectors, done * k);
      whole.heads.set(heads, done * head);
      whole.tails.set(tails, done * tail);
      whole.rests.set(rests, done * rest);
      done += heads.length / head;
    }
  });
  return whole;
}

/** Returns the latent vector of one text, given a map from term number to count. */
export function projectCounts(counts: ReadonlyMap<number, number>, reader: IndexReader): Float32Array {
  const columnIndices = Uint32Array.from(counts.keys());
  const values = Uint32Array.from(counts.values());
  return foldIn({ rowStarts: Uint32Array.of(0, counts.size), columnIndices, values }, reader).vectors;
}

/**
 * Returns a term's row of V · Σ, which is the vector by which terms are compared with each other. The result
 * is zero if the term's row of V is only solver error.
 */
export function projectTerm(term: number, reader: IndexReader): Float32Array {
  const vector = reader.termVector(term);
  const { singularValues } = reader.state.model;
  const scale = Number(hasDirection(vector));
  return vector.map((value, j) => scale * value * singularValues[j]);
}
