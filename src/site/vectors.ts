// Compact encodings of an exported site's vectors. Every query is compared with all passages, so their
// vectors are all fetched, and are quantised coarsely. Term vectors are fetched on demand, at 8 bits an
// entry.
import { resolutionsOf } from "../model/resolutions.js";

/**
 * The offset added to a magnitude before it is rounded down to a quantisation level. It is below ½ so that
 * more entries become zero, and zeros take almost no space.
 */
const ROUNDING = 0.4;
const MAX_INT8 = 127;

/**
 * Returns the relative quantisation step of each dimension. The leading dimensions get finer steps, because
 * latent similarity averages cosines over several prefixes of the dimensions, and so uses them more often.
 */
function relativeSteps(k: number): Float32Array {
  const sizes = resolutionsOf(k);
  return new Float32Array(k).map((_, j) => Math.sqrt((sizes.find((magnitude) => j < magnitude) ?? k) / k));
}

/**
 * Normalises vectors, quantises them to multiples of `step` (scaled for each dimension), and packs them
 * sparsely. First come the gaps between non-zero entries, where 0 ends a vector and 255 skips 254 dimensions.
 * The non-zero entries follow as int8. The two parts are kept apart because they compress better that way.
 */
export function packDirections(vectors: Iterable<Float32Array>, k: number, step: number): Uint8Array {
  const steps = relativeSteps(k);
  const gaps: number[] = [];
  const entries: number[] = [];
  for (const vector of vectors) {
    const unit = step * Math.hypot(...vector);
    for (let j = 0, last = -1; j < k && unit > 0; j++) {
      const magnitude = Math.min(MAX_INT8, Math.floor(Math.abs(vector[j]) / (unit * steps[j]) + ROUNDING));
      if (magnitude === 0) continue;
      for (; j - last > 254; last += 254) gaps.push(255);
      gaps.push(j - last);
      entries.push(Math.sign(vector[j]) * magnitude);
      last = j;
    }
    gaps.push(0);
  }
  return Uint8Array.from(gaps.concat(entries));
}

/**
 * Decodes the output of `packDirections` into `into`, which must be all zeros, with a vector every `stride`
 * entries. Only the vectors' directions are meaningful, and not their lengths.
 */
export function unpackDirections(bytes: Uint8Array, k: number, into: Float32Array, stride: number): void {
  const steps = relativeSteps(k);
  const count = into.length / stride;
  const signed = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  let entry = 0;
  for (let ended = 0; ended < count; entry++) if (bytes[entry] === 0) ended++;
  for (let at = 0, vector = 0, j = -1; vector < count; at++) {
    j += Math.min(254, bytes[at]);
    if (bytes[at] === 0) {
      vector = vector + 1;
      j = -1;
    } else if (bytes[at] < 255) into[vector * stride + j] = signed[entry++] * steps[j];
  }
}

/**
 * Packs one vector with little loss: its largest magnitude as a float32, and then each entry as an int8
 * relative to that.
 */
export function packVector(vector: Float32Array): Uint8Array {
  const largest = vector.reduce((max, value) => Math.max(max, Math.abs(value)), 0);
  const bytes = new Uint8Array(4 + vector.length);
  new DataView(bytes.buffer).setFloat32(0, largest, true);
  vector.forEach((value, j) => (bytes[4 + j] = Math.round((MAX_INT8 * value) / (largest || 1))));
  return bytes;
}

/** Decodes the vector at index `position` in an array of `k`-dimensional vectors that `packVector` has packed. */
export function unpackVector({ buffer, byteOffset }: Uint8Array, k: number, position: number): Float32Array {
  const start = byteOffset + position * (4 + k);
  const largest = new DataView(buffer).getFloat32(start, true);
  return Float32Array.from(new Int8Array(buffer, start + 4, k), (entry) => (entry * largest) / MAX_INT8);
}
