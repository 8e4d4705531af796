// The one way into the latent space: a weighted row x becomes x · V. For a row of the fit that is its row of
// U · Σ; queries, new documents and single terms take the same path.
import { type Heap, roundUp, withHeap } from "../linalg/kernels/heap.js";
import { type CsrMatrix, squaredNorm } from "../linalg/matrix/csr.js";
import type { CountRows } from "../terms/counts.js";
import { weigh } from "../terms/weighting.js";
import type { IndexReader } from "./reader.js";
import { codeSizes, resolutionsOf } from "./resolutions.js";

/** A vector shorter than this share of its row is the solver's error, and has no direction. It becomes zero. */
const NOISE = 3e-4;
/** Chunks take turns in this many buffers: one stays valid until that many more have been asked for. */
export const CHUNKS_IN_USE = 8;
const CHUNK_ROWS = 1024;
const CHUNK_ENTRIES = 2 ** 18;

/** Consecutive rows: their vectors, and the same in the compact form that is scanned. */
export interface Projected {
  readonly vectors: Float32Array;
  readonly heads: Uint8Array;
  readonly tails: Uint8Array;
}

/** Whether a term's row of V is more than the solver's error. */
export function hasDirection(termVector: Float32Array): boolean {
  return squaredNorm({ values: termVector }) > NOISE * NOISE;
}

/** The heap that `projectChunks` needs, V included. */
export function projectionBytes({ rows, columns: terms, values }: CsrMatrix, k: number): number {
  const room = Math.min(values.length, CHUNK_ENTRIES + terms);
  return (
    4 * terms * k +
    8 * room +
    Math.min(CHUNKS_IN_USE, 1 + rows / CHUNK_ROWS + values.length / CHUNK_ENTRIES) *
      Math.min(rows, CHUNK_ROWS) *
      (5 * k + 256)
  );
}

/** Projects weighted rows, a thousand at a time. V, with k columns, must lie in the heap. */
export function* projectChunks(
  rows: CsrMatrix<Float32Array>,
  v: Float32Array,
  k: number,
  heap: Heap,
): Generator<Projected> {
  const [stride, { head, tail }, most] = [roundUp(k, 4), codeSizes(k), Math.min(rows.rows, CHUNK_ROWS)];
  const room = Math.min(rows.values.length, CHUNK_ENTRIES + rows.columns);
  const starts = heap.allocate(Uint32Array, most + 1);
  const [indices, values] = [heap.allocate(Uint32Array, room), heap.allocate(Float32Array, room)];
  const [csr, ends] = [[heap.at(starts), heap.at(indices), heap.at(values)] as const, resolutionsOf(k)];
  const ring: Projected[] = [];
  for (let from = 0, chunk = 0; from < rows.rows; chunk++) {
    const first = rows.rowStarts[from];
    let count = 0;
    for (; count < most && from < rows.rows && starts[count] < CHUNK_ENTRIES; count++)
      starts[count + 1] = rows.rowStarts[++from] - first;
    indices.set(rows.columnIndices.subarray(first, first + starts[count]));
    values.set(rows.values.subarray(first, first + starts[count]));
    const { vectors, heads, tails } = (ring[chunk % CHUNKS_IN_USE] ??= {
      vectors: heap.allocate(Float32Array, most * stride),
      heads: heap.allocate(Uint8Array, most * head),
      tails: heap.allocate(Uint8Array, most * tail),
    });
    const y = heap.at(vectors);
    heap.kernels.projectRows(...csr, count, heap.at(v), ...ends, y, 4 * stride, NOISE);
    heap.kernels.encodeRows(y, 4 * stride, count, ...ends, heap.at(heads), head, heap.at(tails), tail);
    for (let i = 1; i < count && stride > k; i++) vectors.copyWithin(i * k, i * stride, i * stride + k);
    yield {
      vectors: vectors.subarray(0, count * k),
      heads: heads.subarray(0, count * head),
      tails: tails.subarray(0, count * tail),
    };
  }
}

/** Weights and projects rows of counts, reading only the vectors of the terms that they hold. */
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
  const { head, tail } = codeSizes(k);
  const whole = {
    vectors: new Float32Array(rows.rows * k),
    heads: new Uint8Array(rows.rows * head),
    tails: new Uint8Array(rows.rows * tail),
  };
  withHeap(projectionBytes(rows, k), (heap) => {
    const v = heap.allocate(Float32Array, used.length * k);
    used.forEach((term, place) => v.set(reader.termVector(term), place * k));
    let done = 0;
    for (const { vectors, heads, tails } of projectChunks(rows, v, k, heap)) {
      whole.vectors.set(vectors, done * k);
      whole.heads.set(heads, done * head);
      whole.tails.set(tails, done * tail);
      done += heads.length / head;
    }
  });
  return whole;
}

/** The vector of one text, given the count of each of its terms. */
export function projectCounts(counts: ReadonlyMap<number, number>, reader: IndexReader): Float32Array {
  const [columnIndices, values] = [Uint32Array.from(counts.keys()), Uint32Array.from(counts.values())];
  return foldIn({ rowStarts: Uint32Array.of(0, counts.size), columnIndices, values }, reader).vectors;
}
