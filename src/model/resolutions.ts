// Latent similarity is the mean of the cosines over the first k/8, k/4, k/2 and k dimensions: the leading ones
// tell the broad subject, and the rest the detail. No one k suits every query.
import { roundUp } from "../linalg/kernels/heap.js";

/** A cosine over fewer dimensions than this is mostly chance. */
const LEAST_DIMENSIONS = 8;
const VECTORS_PER_SLAB = 32;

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

/** The parts of a row's stored vector: see linalg/kernels/assembly/latent.ts. */
export type CodeParts<Part> = Readonly<Record<"head" | "tail" | "rest", Part>>;

/** The bytes in each. The head is enough to rule most rows out of a search, and with the tail it is the code. */
export function codeSizes(k: number): CodeParts<number> {
  const [, half, , whole] = codeEnds(k);
  return { head: 16 + half, tail: whole - half, rest: 4 + roundUp(k, 4) };
}

/** Returns a function that gives a stored vector back. No entry is off by more than 1 / 64,000 of the largest. */
export function decoderFor(k: number): (parts: CodeParts<Int8Array>) => Float32Array {
  const sizes = resolutionsOf(k);
  const ends = codeEnds(k);
  const step = new Float32Array(1);
  const stepBytes = new Int8Array(step.buffer);
  let slab = new Float32Array(0);
  return ({ head, tail, rest }) => {
    // A buffer of its own would take longer to make than the vector takes to decode.
    if (slab.length < k) slab = new Float32Array(VECTORS_PER_SLAB * k);
    const vector = slab.subarray(0, k);
    slab = slab.subarray(k);
    for (let at = 0; at < 4; at++) stepBytes[at] = rest[at];
    const unit = step[0] / 254;
    for (let r = 0, j = 0; r < 4; r++) {
      const code = r < 2 ? head : tail;
      const start = r === 0 ? 0 : ends[r - 1];
      for (let at = r < 2 ? 16 + start : start - ends[1]; j < sizes[r]; j++)
        vector[j] = (254 * code[at++] + rest[4 + j]) * unit;
    }
    return vector;
  };
}
