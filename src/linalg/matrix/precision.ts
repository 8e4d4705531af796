import type { ArrayType } from "../kernels/heap.js";
import type { Floats } from "./dense.js";

/** A floating-point type that the kernels can work in. */
export interface Precision {
  readonly name: "single" | "double";
  readonly bits: 32 | 64;
  /** The number of these floats in one cache line, and so of columns in a panel (see `Panels`). */
  readonly width: number;
  readonly epsilon: number;
  readonly type: ArrayType<Floats> & (new (length: number) => Floats);
}

export const SINGLE: Precision = {
  name: "single",
  bits: 32,
  width: 16,
  epsilon: 2 ** -23,
  type: Float32Array,
};
export const DOUBLE: Precision = {
  name: "double",
  bits: 64,
  width: 8,
  epsilon: 2 ** -52,
  type: Float64Array,
};

/**
 * Returns the smallest power of two at or above the largest magnitude in `values`, or 1 if all are zero.
 * Dividing by it is exact, and keeps the squares of the values from overflowing or underflowing.
 */
export function powerOfTwoScale(values: ArrayLike<number>): number {
  let largest = 0;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at]));
  return largest === 0 ? 1 : 2 ** Math.max(-1022, Math.min(1023, Math.ceil(Math.log2(largest))));
}
