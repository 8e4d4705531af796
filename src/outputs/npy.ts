import { dump } from "npyjs";
import type { Floats } from "../linalg/matrix/dense.js";

/**
 * Yields a NumPy .npy file in chunks. `blocks` supplies the values in C (row-major) order, such as a row or
 * many rows at a time.
 */
export function* npyChunks(
  type: "float32" | "float64",
  shape: readonly number[],
  blocks: Iterable<Floats>,
): Generator<Uint8Array> {
  const Values = type === "float32" ? Float32Array : Float64Array;
  // Given no values, `dump` writes just the header.
  yield new Uint8Array(dump(new Values(0), [...shape]));
  for (const block of blocks) yield new Uint8Array(new Values(block).buffer);
}
