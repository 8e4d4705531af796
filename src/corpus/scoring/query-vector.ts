import { Heap, withHeap } from "../../linalg/kernels/heap.js";
import type { Address } from "../../linalg/kernels/signatures.js";
import { squaredNorm } from "../../linalg/matrix/csr.js";
import { codeEnds, resolutionsOf } from "../../model/resolutions.js";

/**
 * The magnitude to which a query vector's largest entry is scaled when it is quantised to int16. A sum of
 * 1,024 products of such entries with int8 values stays within int32.
 */
const MAX_QUANTISED_ENTRY = 16_000;

/** The heap buffers for the two vectors that the cosine kernel compares. They are reused between comparisons. */
let pair:
  { heap: Heap; x: Float32Array; y: Float32Array; addresses: [Address, Address, Address] } | undefined;

function pairBuffers(k: number): NonNullable<typeof pair> {
  if (pair?.x.length === k) return pair;
  const heap = pair?.heap ?? new Heap(0);
  heap.clear();
  const x = heap.allocate(Float32Array, k);
  const y = heap.allocate(Float32Array, k);
  const sizes = heap.copyIn(Uint32Array.from(resolutionsOf(k)));
  pair = { heap, x, y, addresses: [heap.at(x), heap.at(y), sizes] };
  return pair;
}

/**
 * A vector in the latent space, usually a query's, that other vectors are compared with. Latent similarity is
 * the mean of the cosines in the first k/8, k/4, k/2 and k dimensions (the resolutions), leaving out any
 * resolution at which this vector is zero.
 */
export class QueryVector {
  readonly vector: Float32Array;
  /** The first resolution that is averaged: 0 to use k/8, k/4, k/2 and k dimensions, or 3 for k alone. */
  readonly #first: number;

  /**
   * `kind` chooses the measure: "blended" is the mean of the cosines at each resolution, and "plain" is the
   * cosine over all dimensions.
   */
  constructor(vector: Float32Array, kind: "blended" | "plain" = "blended") {
    this.vector = vector;
    this.#first = kind === "plain" ? 3 : 0;
  }

  get isZero(): boolean {
    return this.vector.every((value) => value === 0);
  }

  /**
   * Returns a weight wᵣ for each resolution r, such that the similarity of this vector q to a vector x is Σ
   * wᵣ · (qᵣ · xᵣ) / ‖xᵣ‖. Here qᵣ and xᵣ are the vectors cut to the resolution's leading dimensions.
   */
  weights(): number[] {
    const lengths = resolutionsOf(this.vector.length).map((size, r) =>
      r < this.#first ? 0 : lengthOf(this.vector.subarray(0, size)),
    );
    const used = lengths.filter((length) => length > 0).length;
    return lengths.map((length) => (length > 0 ? 1 / (used * length) : 0));
  }

  similarity(other: Float32Array): number {
    const { heap, x, y, addresses } = pairBuffers(other.length);
    x.set(this.vector);
    y.set(other);
    return heap.kernels.meanCosine(addresses[0], addresses[1], addresses[2], this.#first);
  }
}

/** Returns the cosine of two vectors over all dimensions, or null if either vector is zero. */
export function plainCosine(a: Float32Array, b: Float32Array): number | null {
  let dot = 0;
  let aSquare = 0;
  let bSquare = 0;
  for (let j = 0; j < a.length; j++) {
    dot += a[j] * b[j];
    aSquare += a[j] * a[j];
    bSquare += b[j] * b[j];
  }
  return aSquare > 0 && bSquare > 0 ? dot / Math.sqrt(aSquare * bSquare) : null;
}

function lengthOf(values: Float32Array): number {
  return Math.sqrt(squaredNorm({ values }));
}

/** Returns the latent similarity of each pair of vectors, as a square matrix with a zero diagonal. */
export function similarities(vectors: readonly Float32Array[], k: number): Float32Array {
  const count = vectors.length;
  return withHeap(4 * count * (k + count + 4), (heap) => {
    const all = heap.allocate(Float32Array, count * k);
    const matrix = heap.allocate(Float32Array, count * count);
    vectors.forEach((vector, i) => all.set(vector, i * k));
    const sizes = heap.copyIn(Uint32Array.from(resolutionsOf(k)));
    heap.kernels.meanCosines(heap.at(all), count, sizes, heap.reserve(16 * count), heap.at(matrix));
    return matrix.slice();
  });
}

/** Returns the weighted sum of unit vectors, Σ weight · vector / ‖vector‖. A zero vector adds nothing. */
export function sumOfDirections(
  k: number,
  parts: Iterable<readonly [vector: Float32Array, weight: number]>,
): Float32Array {
  const sum = new Float32Array(k);
  for (const [vector, weight] of parts) {
    const length = lengthOf(vector);
    if (length > 0) for (let j = 0; j < k; j++) sum[j] += (weight / length) * vector[j];
  }
  return sum;
}

/**
 * Writes a query vector in the layout that the `scanCodes` kernel reads: `query.weights()` times `factor`,
 * the norm of each segment (the dimensions that a resolution adds to the one before), and then the segments
 * quantised to int16.
 */
export function packQuery(query: QueryVector, factor: number, { buffer, byteOffset }: Uint8Array): void {
  const { vector } = query;
  const sizes = resolutionsOf(vector.length);
  const ends = codeEnds(vector.length);
  const scale =
    MAX_QUANTISED_ENTRY / (vector.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) || 1);
  const floats = new Float32Array(buffer, byteOffset, 8);
  const entries = new Int16Array(buffer, byteOffset + 32, ends[3]);
  query.weights().forEach((weight, r) => {
    const segment = vector.subarray(sizes[r - 1] ?? 0, sizes[r]).map((value) => Math.round(value * scale));
    entries.set(segment, ends[r - 1] ?? 0);
    floats[r] = (factor * weight) / scale;
    floats[4 + r] = Math.hypot(...segment);
  });
}
