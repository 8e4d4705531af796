// The one way into the latent space: a weighted row x becomes x · V. For a row of the fit that is its row of
// U · Σ; queries, new documents and single terms take the same path.
import { Heap, roundUp, withHeap } from "../linalg/kernels/heap.js";
import { ranges, Team } from "../linalg/kernels/team.js";
import { type CsrMatrix, slabsOf, squaredNorm } from "../linalg/matrix/csr.js";
import type { CountRows } from "../terms/counts.js";
import { weigh } from "../terms/weighting.js";
import type { IndexReader } from "./reader.js";
import { codeSizes, resolutionsOf } from "./resolutions.js";

/** A vector shorter than this share of its row is the solver's error, and has no direction. It becomes zero. */
const NOISE = 3e-4;
const CHUNK_ROWS = 1024;
const CHUNK_ENTRIES = 2 ** 18;

/** Consecutive rows: their vectors, and the same in the parts that are stored. A chunk is valid until the next is asked for. */
export interface Projected {
  readonly vectors: Float32Array;
  readonly heads: Uint8Array;
  readonly tails: Uint8Array;
  readonly rests: Uint8Array;
}

/** Whether a term's row of V is more than the solver's error. */
export function hasDirection(termVector: Float32Array): boolean {
  return squaredNorm({ values: termVector }) > NOISE * NOISE;
}

/** The most rows and the most entries in a chunk. */
function sizesOf(slabs: readonly CsrMatrix[]): Record<"most" | "room", number> {
  const rows = sum(slabs.map((slab) => slab.rows));
  const entries = sum(slabs.map((slab) => slab.values.length));
  return {
    most: Math.min(rows, CHUNK_ROWS),
    room: Math.min(entries, Math.max(CHUNK_ENTRIES, slabs[0].columns)),
  };
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** The heap that `projectChunks` needs, V included. */
export function projectionBytes(slabs: readonly CsrMatrix[], k: number): number {
  const { most, room } = sizesOf(slabs);
  return 4 * slabs[0].columns * k + 8 * room + most * (6 * k + 144);
}

/** Projects slabs of weighted rows, a thousand rows at a time. V, with k columns, must lie in the heap. */
export function* projectChunks(
  slabs: readonly CsrMatrix<Float32Array>[],
  v: Float32Array,
  k: number,
  heap: Heap,
  team: Team = new Team(1),
): Generator<Projected> {
  const stride = roundUp(k, 4);
  const { head, tail, rest } = codeSizes(k);
  const { most, room } = sizesOf(slabs);
  const starts = heap.allocate(Uint32Array, most + 1);
  const indices = heap.allocate(Uint32Array, room);
  const values = heap.allocate(Float32Array, room);
  const ends = resolutionsOf(k);
  const vectors = heap.allocate(Float32Array, most * stride);
  const [heads, tails, rests] = [head, tail, rest].map((size) => heap.allocate(Uint8Array, most * size));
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

/** The same with a V that lies elsewhere, and is copied. */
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

/** The vector of every row, worked out anew and so in full precision. Each is valid until the next is asked for. */
export function* exactVectors(reader: IndexReader, rows: CsrMatrix<Float32Array>): Generator<Float32Array> {
  const k = reader.dimensions;
  const heap = new Heap(projectionBytes([rows], k));
  const v = heap.allocate(Float32Array, rows.columns * k);
  for (let term = 0; term < rows.columns; term++) v.set(reader.termVector(term), term * k);
  reader.release();
  for (const { vectors } of projectChunks([rows], v, k, heap))
    for (let at = 0; at < vectors.length; at += k) yield vectors.subarray(at, at + k);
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

/** The vector of one text, given the count of each of its terms. */
export function projectCounts(counts: ReadonlyMap<number, number>, reader: IndexReader): Float32Array {
  const columnIndices = Uint32Array.from(counts.keys());
  const values = Uint32Array.from(counts.values());
  return foldIn({ rowStarts: Uint32Array.of(0, counts.size), columnIndices, values }, reader).vectors;
}

/** Terms are compared with each other as rows of V · Σ. A term whose row is only the solver's error gets zeros. */
export function projectTerm(term: number, reader: IndexReader): Float32Array {
  const vector = reader.termVector(term);
  const { singularValues } = reader.state.model;
  const scale = Number(hasDirection(vector));
  return vector.map((value, j) => scale * value * singularValues[j]);
}
