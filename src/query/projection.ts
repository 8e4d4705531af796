// The one way into the latent space: a weighted row x becomes x · V. For a row of the fit that is its row of
// U · Σ; queries, new documents and single terms take the same path.
import { type Heap, roundUp, withHeap } from "../kernels/heap.js";
import { ranges, Team } from "../kernels/team.js";
import { type CsrMatrix, squaredNorm } from "../matrix/csr.js";
import type { DenseMatrix, Floats } from "../matrix/dense.js";
import { weigh } from "../terms/weighting.js";
import type { CountRows } from "../terms/word-counter.js";
import type { Corpus } from "./corpus.js";
import { codeSize, resolutionsOf } from "./resolutions.js";

/** A vector shorter than this share of its row is the solver's error, and has no direction. It becomes zero. */
const NOISE = 3e-4;
const CHUNK_ROWS = 2048;
const CHUNK_ENTRIES = 2 ** 18;

/** Consecutive rows: their vectors, and the same in the compact form that is scanned. */
export interface Projected {
  readonly vectors: Float32Array;
  readonly codes: Uint8Array;
}

/** Whether a term's row of V is more than the solver's error. */
export function hasDirection(termVector: Float32Array): boolean {
  return squaredNorm({ values: termVector }) > NOISE * NOISE;
}

/** The heap that `projectChunks` needs. */
export function projectionBytes(v: DenseMatrix<Floats>): number {
  return 4 * v.values.length + 8 * (CHUNK_ENTRIES + v.rows) + CHUNK_ROWS * (5 * v.columns + 256);
}

/** Projects weighted rows, some thousands at a time. A chunk is valid until the next is asked for. */
export function* projectChunks(
  rows: CsrMatrix<Float32Array>,
  v: DenseMatrix<Floats>,
  heap: Heap,
  team: Team,
): Generator<Projected> {
  const k = v.columns;
  const [stride, size, most] = [roundUp(k, 32), codeSize(k), Math.min(rows.rows, CHUNK_ROWS)];
  const room = Math.min(rows.values.length, CHUNK_ENTRIES + v.rows);
  const terms = heap.allocate(Float32Array, v.values.length);
  terms.set(v.values);
  const [starts, indices] = [heap.allocate(Uint32Array, most + 1), heap.allocate(Uint32Array, room)];
  const [values, vectors] = [heap.allocate(Float32Array, room), heap.allocate(Float32Array, most * stride)];
  const codes = heap.allocate(Uint8Array, most * size);
  const noise = heap.allocate(Float32Array, 1).fill(NOISE * NOISE);
  const csr = [starts.byteOffset, indices.byteOffset, values.byteOffset];
  const out = [vectors.byteOffset, 4 * stride];
  for (let from = 0, count = 0; from < rows.rows; from += count) {
    const first = rows.rowStarts[from];
    for (count = 0; count < most && from + count < rows.rows && starts[count] < CHUNK_ENTRIES; count++) {
      starts[count + 1] = rows.rowStarts[from + count + 1] - first;
    }
    indices.set(rows.columnIndices.subarray(first, first + starts[count]));
    values.set(rows.values.subarray(first, first + starts[count]));
    const parts = ranges(count, 4 * team.size, 1);
    const ends = resolutionsOf(k);
    team.run(
      heap,
      "projectRows",
      parts.map((part) => [...csr, ...part, terms.byteOffset, ...ends, ...out, noise.byteOffset]),
    );
    team.run(
      heap,
      "encodeRows",
      parts.map((part) => [...out, ...part, ...ends, codes.byteOffset, size]),
    );
    for (let i = 1; i < count && stride > k; i++) vectors.copyWithin(i * k, i * stride, i * stride + k);
    yield { vectors: vectors.subarray(0, count * k), codes: codes.subarray(0, count * size) };
  }
}

/** Weights and projects rows of counts, reading only the vectors of the terms that they hold. */
export function foldIn(counts: CountRows, corpus: Corpus): Projected {
  const k = corpus.dimensions;
  const used = [...new Set(counts.columnIndices)]
    .filter((term) => term < corpus.modelTerms)
    .sort((a, b) => a - b);
  const places = new Map(used.map((term, place) => [term, place]));
  const columnIndices = counts.columnIndices.map((term) => places.get(term) ?? used.length);
  const rows = weigh(
    { ...counts, columnIndices },
    used.map((term) => corpus.weights[term]),
    corpus.weighting,
  );
  const v = { rows: used.length, columns: k, values: new Float32Array(used.length * k) };
  used.forEach((term, place) => v.values.set(corpus.termVector(term), place * k));

  const whole = { vectors: new Float32Array(rows.rows * k), codes: new Uint8Array(rows.rows * codeSize(k)) };
  withHeap(projectionBytes(v), (heap) => {
    let done = 0;
    for (const { vectors, codes } of projectChunks(rows, v, heap, new Team(1))) {
      whole.vectors.set(vectors, done * k);
      whole.codes.set(codes, done * codeSize(k));
      done += codes.length / codeSize(k);
    }
  });
  return whole;
}

/** The vector of one text, given the count of each of its terms. */
export function projectCounts(counts: ReadonlyMap<number, number>, corpus: Corpus): Float32Array {
  const [columnIndices, values] = [Uint32Array.from(counts.keys()), Uint32Array.from(counts.values())];
  return foldIn({ rowStarts: Uint32Array.of(0, counts.size), columnIndices, values }, corpus).vectors;
}
