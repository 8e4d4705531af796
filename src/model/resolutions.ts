// Latent similarity is the mean of the cosines over the first k/8, k/4, k/2 and k dimensions: the leading ones
// tell the broad subject, and the rest the detail. No one k suits every query.
import { roundUp } from "../linalg/kernels/heap.js";

/** A cosine over fewer dimensions than this is mostly chance. */
const LEAST_DIMENSIONS = 8;

export type PerResolution = readonly [number, number, number, number];

/** The dimensions at each resolution. */
export function resolutionsOf(k: number): PerResolution {
  const part = (divisor: number): number => Math.max(Math.min(k, LEAST_DIMENSIONS), Math.round(k / divisor));
  return [part(8), part(4), part(2), k];
}

/** Where each resolution ends in a row's int8 code, whose segments are padded to 16 bytes. */
export function codeEnds(k: number): PerResolution {
  const sizes = resolutionsOf(k);
  const end = (r: number): number => (r < 0 ? 0 : end(r - 1) + roundUp(sizes[r] - (sizes[r - 1] ?? 0), 16));
  return [end(0), end(1), end(2), end(3)];
}

/** The bytes in the two parts of a code. The head is enough to rule most rows out of a search. */
export function codeSizes(k: number): { readonly head: number; readonly tail: number } {
  const [, half, , whole] = codeEnds(k);
  return { head: 16 + half, tail: whole - half };
}
