// Latent similarity is the mean of the cosines in the first k/8, k/4, k/2 and k dimensions. Each of those
// four prefixes is called a resolution. The leading dimensions capture the broad subject and the later ones
// the detail, and no single k suits every query.
import { roundUp } from "../linalg/kernels/heap.js";

/** No cosine is taken in fewer leading dimensions than this, unless k is lower: it would be mostly chance. */
const MIN_DIMENSIONS = 8;
const VECTORS_PER_SLAB = 32;

export type PerResolution = readonly [number, number, number, number];

/** Returns the four numbers of leading dimensions in which cosines are taken: [32, 64, 128, 256] for k = 256. */
export function resolutionsOf(k: number): PerResolution {
  const part = (divisor: number): number => Math.max(Math.min(k, MIN_DIMENSIONS), Math.round(k / divisor));
  return [part(8), part(4), part(2), k];
}

/**
 * Returns the byte offset at which each prefix from `resolutionsOf` ends in a passage's int8 quantised
 * vector. The entries that each prefix adds are padded to a multiple of 16 bytes.
 */
export function codeEnds(k: number): PerResolution {
  const sizes = resolutionsOf(k);
  const end = (r: number): number => (r < 0 ? 0 : end(r - 1) + roundUp(sizes[r] - (sizes[r - 1] ?? 0), 16));
  return [end(0), end(1), end(2), end(3)];
}

/**
 * The three parts of a passage's stored vector (see linalg/kernels/assembly/latent.ts). `head` has a
 * normalising factor for each prefix from `resolutionsOf`, and then the first two prefixes (about k/4
 * dimensions) as int8. `tail` has the other dimensions. `rest` has the quantisation step and the rounding
 * errors, which restore about 16 bits of precision.
 */
export type CodeParts<Part> = Readonly<Record<"head" | "tail" | "rest", Part>>;

/**
 * Returns the size in bytes of each part of a stored vector. The head alone is enough to rule most passages
 * out of a search, and the head and tail together are the int8 quantised vector.
 */
export function codeSizes(k: number): CodeParts<number> {
  const [, half, , whole] = codeEnds(k);
  return { head: 16 + half, tail: whole - half, rest: 4 + roundUp(k, 4) };
}

/**
 * Returns a function that decodes a stored vector to float32. No entry is off by more than 1 / 64,000 of the
 * largest entry.
 */
export function decoderFor(k: number): (parts: CodeParts<Int8Array>) => Float32Array {
  const sizes = resolutionsOf(k);
  const ends = codeEnds(k);
  const step = new Float32Array(1);
  const stepBytes = new Int8Array(step.buffer);
  let slab = new Float32Array(0);
  return ({ head, tail, rest }) => {
    // Vectors share a larger buffer, because allocating one for each would take longer than decoding it.
    if (slab.length < k) slab = new Float32Array(VECTORS_PER_SLAB * k);
    const vector = slab.subarray(0, k);
    slab = slab.subarray(k);
    for (let at = 0; at < 4; at++) stepBytes[at] = rest[at];
    const unit = step[0] / 254;
    for (let r = 0, j = 0; r < 4; r++) {
      const quantised = r < 2 ? head : tail;
      const start = r === 0 ? 0 : ends[r - 1];
      for (let at = r < 2 ? 16 + start : start - ends[1]; j < sizes[r]; j++)
        vector[j] = (254 * quantised[at++] + rest[4 + j]) * unit;
    }
    return vector;
  };
}
