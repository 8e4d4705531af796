import { Heap, withHeap } from "../kernels/heap.js";
import type { Corpus } from "./corpus.js";
import { codeEnds, codeSize, type Probe, resolutionsOf } from "./resolutions.js";

/** How far a scanned similarity may be from the exact one: about five standard deviations of the rounding. */
export const SCAN_ERROR = 0.005;
/** The largest entry of a probe. Sums of 1,024 products with int8 stay within int32. */
const PROBE_RANGE = 16_000;
const CHUNK_BYTES = 2 ** 20;

/** Compares a vector with every row's code. The first scan streams the codes; a second keeps them in memory. */
export class Scanner {
  readonly #corpus: Corpus;
  #scans: number = 0;
  #resident: { heap: Heap; codes: Uint8Array; probe: Uint8Array; scores: Float32Array } | undefined;

  constructor(corpus: Corpus) {
    this.#corpus = corpus;
  }

  /** The rough similarity of each row. The array is the caller's until the next scan. */
  scan(probe: Probe): Float32Array {
    const corpus = this.#corpus;
    const [rows, ends, size] = [
      corpus.owners.length,
      codeEnds(corpus.dimensions),
      codeSize(corpus.dimensions),
    ];
    if (probe.isZero) return new Float32Array(rows);
    if (this.#scans++ === 0) return this.#stream(probe);
    if (!this.#resident) {
      const heap = new Heap(rows * (size + 4) + 2 * size);
      const codes = heap.allocate(Uint8Array, rows * size);
      let at = 0;
      for (const chunk of corpus.codes()) {
        codes.set(chunk, at);
        at += chunk.length;
      }
      this.#resident = {
        heap,
        codes,
        probe: heap.allocate(Uint8Array, 2 * size),
        scores: heap.allocate(Float32Array, rows),
      };
    }
    const { heap, codes, probe: packed, scores } = this.#resident;
    pack(probe, packed);
    heap.kernels.scanCodes(codes.byteOffset, 0, rows, ...ends, packed.byteOffset, scores.byteOffset);
    return scores;
  }

  #stream(probe: Probe): Float32Array {
    const corpus = this.#corpus;
    const [ends, size] = [codeEnds(corpus.dimensions), codeSize(corpus.dimensions)];
    const scores = new Float32Array(corpus.owners.length);
    withHeap(2 * CHUNK_BYTES, (heap) => {
      const [codes, packed] = [heap.allocate(Uint8Array, CHUNK_BYTES), heap.allocate(Uint8Array, 2 * size)];
      const part = heap.allocate(Float32Array, Math.floor(CHUNK_BYTES / size));
      pack(probe, packed);
      let done = 0;
      for (const chunk of corpus.codes()) {
        codes.set(chunk);
        heap.kernels.scanCodes(
          codes.byteOffset,
          0,
          chunk.length / size,
          ...ends,
          packed.byteOffset,
          part.byteOffset,
        );
        scores.set(part.subarray(0, chunk.length / size), done);
        done += chunk.length / size;
      }
    });
    return scores;
  }
}

/** Lays a probe out for the kernel: int16 segments padded as a code's are, then the four weights. */
function pack({ vector, weights }: Probe, { buffer, byteOffset }: Uint8Array): void {
  const [sizes, ends] = [resolutionsOf(vector.length), codeEnds(vector.length)];
  const scale = PROBE_RANGE / vector.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  const entries = new Int16Array(buffer, byteOffset, ends[3]);
  sizes.forEach((end, r) => {
    const start = sizes[r - 1] ?? 0;
    for (let j = start; j < end; j++) entries[(ends[r - 1] ?? 0) + j - start] = Math.round(vector[j] * scale);
  });
  new Float32Array(buffer, byteOffset + 2 * ends[3], 4).set(weights.map((weight) => weight / scale));
}
