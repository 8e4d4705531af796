/**
 * The size of a cache line in bytes. A panel is a row-major matrix in which each row is one cache line: 16
 * float32 or 8 float64 columns, or four SIMD vectors.
 */
export const LINE: usize = 64;

/** Returns sum + a · b in each SIMD lane, as one fused multiply-add where the processor supports that. */
export function addProduct<T>(sum: v128, a: v128, b: v128): v128 {
  return ASC_FEATURE_RELAXED_SIMD ? v128.relaxed_madd<T>(a, b, sum) : v128.add<T>(sum, v128.mul<T>(a, b));
}

export function storeLine(at: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(at, a);
  v128.store(at, b, 16);
  v128.store(at, c, 32);
  v128.store(at, d, 48);
}

/** Returns the sum of the four float32 lanes of a SIMD vector. */
export function total(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}
