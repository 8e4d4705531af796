// Vectors in few bytes. Every query compares itself with all passages, so theirs are fetched whole, and coarsely.
import { resolutionsOf } from "../model/resolutions.js";

/** Added before rounding down. Less than ½ makes more zeros, which cost next to nothing. */
const ROUNDING = 0.4;
const MOST = 127;

/** The leading dimensions count in more of the resolutions, and get finer steps. */
function relativeSteps(k: number): Float32Array {
  const sizes = resolutionsOf(k);
  return new Float32Array(k).map((_, j) => Math.sqrt((sizes.find((size) => j < size) ?? k) / k));
}

/**
 * The directions of vectors, in whole multiples of `step`. First come the distances from one non-zero entry to the next, with
 * 0 for the end of a vector and 255 for a distance that goes on; then the entries. Each part compresses well by itself.
 */
export function packDirections(vectors: Iterable<Float32Array>, k: number, step: number): Uint8Array {
  const steps = relativeSteps(k);
  const gaps: number[] = [];
  const entries: number[] = [];
  for (const vector of vectors) {
    const unit = step * Math.hypot(...vector);
    for (let j = 0, last = -1; j < k && unit > 0; j++) {
      const size = Math.min(MOST, Math.floor(Math.abs(vector[j]) / (unit * steps[j]) + ROUNDING));
      if (size === 0) continue;
      for (; j - last > 254; last += 254) gaps.push(255);
      gaps.push(j - last);
      entries.push(Math.sign(vector[j]) * size);
      last = j;
    }
    gaps.push(0);
  }
  return Uint8Array.from(gaps.concat(entries));
}

/** Fills `into`, which is zero and has a vector every `stride` entries. The lengths mean nothing. */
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

/** One vector, nearly exact: its largest size as a float32, and a byte for each entry. */
export function packVector(vector: Float32Array): Uint8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const bytes = new Uint8Array(4 + vector.length);
  new DataView(bytes.buffer).setFloat32(0, largest, true);
  vector.forEach((value, j) => (bytes[4 + j] = Math.round((MOST * value) / (largest || 1))));
  return bytes;
}

/** The vector at this place among packed ones. */
export function unpackVector({ buffer, byteOffset }: Uint8Array, k: number, place: number): Float32Array {
  const start = byteOffset + place * (4 + k);
  const largest = new DataView(buffer).getFloat32(start, true);
  return Float32Array.from(new Int8Array(buffer, start + 4, k), (entry) => (entry * largest) / MOST);
}
