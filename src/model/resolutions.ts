// Latent similarity is the mean of the cosines over the first k/8, k/4, k/2 and k dimensions: the leading ones
// tell the broad subject, and the rest the detail. No one k suits every query.
import { roundUp } from "../linalg/kernels/heap.js";

/** A cosine over fewer dimensions than this is mostly chance. */
const LEAST_DIMENSIONS = 8;

/** The dimensions at each resolution. */
export function resolutionsOf(k: number): number[] {
  return [8, 4, 2, 1].map((divisor) => Math.max(Math.min(k, LEAST_DIMENSIONS), Math.round(k / divisor)));
}

/** Where each resolution ends in a code, whose segments are padded to 16 bytes. */
export function codeEnds(k: number): number[] {
  let end = 0;
  return resolutionsOf(k).map((size, r, sizes) => (end += roundUp(size - (sizes[r - 1] ?? 0), 16)));
}

/** The bytes in the two parts of a code. The head is enough to rule most rows out of a search. */
export function codeSizes(k: number): { readonly head: number; readonly tail: number } {
  const [, half, , whole] = codeEnds(k);
  return { head: 16 + half, tail: whole - half };
}
