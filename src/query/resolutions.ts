// Latent similarity is the mean of the cosines over the first k/8, k/4, k/2 and k dimensions: the leading ones
// tell the broad subject, and the rest the detail. No one k suits every query.
import { roundUp } from "../kernels/heap.js";
import { squaredNorm } from "../matrix/csr.js";

/** A cosine over fewer dimensions than this is mostly chance. */
const LEAST_DIMENSIONS = 8;

/** The share of each resolution: in latent similarity, and in the plain cosine. */
export const BLENDED: readonly number[] = [1, 1, 1, 1];
export const PLAIN: readonly number[] = [0, 0, 0, 1];

/** The dimensions at each resolution. */
export function resolutionsOf(k: number): number[] {
  return [8, 4, 2, 1].map((divisor) => Math.max(Math.min(k, LEAST_DIMENSIONS), Math.round(k / divisor)));
}

/** Where each resolution ends in a code, whose segments are padded to 16 bytes. */
export function codeEnds(k: number): number[] {
  let end = 0;
  return resolutionsOf(k).map((size, r, sizes) => (end += roundUp(size - (sizes[r - 1] ?? 0), 16)));
}

export function codeSize(k: number): number {
  return codeEnds(k)[3] + 16;
}

/** A vector that others are compared with. Resolutions at which it is zero have no say. */
export class Probe {
  readonly vector: Float32Array;
  /** What each resolution's dot product with a unit vector is multiplied by. */
  readonly weights: readonly number[];
  readonly #ends: readonly number[];

  constructor(vector: Float32Array, shares: readonly number[] = BLENDED) {
    this.vector = vector;
    this.#ends = resolutionsOf(vector.length);
    let [at, squares] = [0, 0];
    const lengths = this.#ends.map((end) => {
      for (; at < end; at++) squares += vector[at] * vector[at];
      return Math.sqrt(squares);
    });
    const total = shares.reduce((sum, share, r) => sum + (lengths[r] > 0 ? share : 0), 0);
    this.weights = shares.map((share, r) => (lengths[r] > 0 ? share / total / lengths[r] : 0));
  }

  get isZero(): boolean {
    return this.weights[3] === 0;
  }

  similarity(values: Float32Array): number {
    const { vector } = this;
    let [score, dot, squares, at] = [0, 0, 0, 0];
    for (let r = 0; r < 4; r++) {
      for (const end = this.#ends[r]; at < end; at++) {
        const value = values[at];
        dot += value * vector[at];
        squares += value * value;
      }
      if (squares > 0) score += (this.weights[r] * dot) / Math.sqrt(squares);
    }
    return Math.min(score, 1);
  }
}

/** Σ weight · vector / ‖vector‖. A zero vector adds nothing. */
export function sumOfDirections(
  k: number,
  parts: Iterable<readonly [vector: Float32Array, weight: number]>,
): Float32Array {
  const sum = new Float32Array(k);
  for (const [vector, weight] of parts) {
    const length = Math.sqrt(squaredNorm({ values: vector }));
    if (length > 0) for (let j = 0; j < k; j++) sum[j] += (weight / length) * vector[j];
  }
  return sum;
}
