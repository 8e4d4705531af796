/** Applies the Givens rotation (x, y) ← (c·x + s·y, c·y − s·x) to two arrays of `count` float64 values. */
export function rotateRuns(x: usize, y: usize, count: i32, c: f64, s: f64): void {
  const cosine = f64x2.splat(c);
  const sine = f64x2.splat(s);
  for (; count > 1; count -= 2, x += 16, y += 16) {
    const a = v128.load(x);
    const b = v128.load(y);
    v128.store(x, f64x2.add(f64x2.mul(cosine, a), f64x2.mul(sine, b)));
    v128.store(y, f64x2.sub(f64x2.mul(cosine, b), f64x2.mul(sine, a)));
  }
  if (count > 0) {
    const a = load<f64>(x);
    const b = load<f64>(y);
    store<f64>(x, c * a + s * b);
    store<f64>(y, c * b - s * a);
  }
}
