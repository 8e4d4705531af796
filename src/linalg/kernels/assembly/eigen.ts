// Solves the banded symmetric eigenproblem A = Z · Λ · Zᵀ in float64, by Givens rotations of adjacent rows:
// bulge chasing reduces the band to tridiagonal form, and implicit QR diagonalises that.
//
// Z is never formed. Each rotation (cosine, sine, plane) is appended to a log, which is replayed on the
// vectors that are needed. Entry (i, j ≤ i) of A is at a + (i · lead + j) · 8, so a lead of band + 1 stores
// only the band and one bulge. The caller scales A so that its largest entry is near 1.
import { addProduct, LINE } from "./lanes";
import { rotateRuns } from "./rotation";

/** The size in bytes of one logged rotation: a float64 cosine, a float64 sine and an int32 row. */
const LOG_ENTRY: usize = 20;
const EPSILON: f64 = 1.1102230246251565e-16;
/** An entry below this magnitude is treated as zero, so that no square underflows. */
const TINY: f64 = 1e-140;

function logRotation(log: usize, c: f64, s: f64, plane: i32): usize {
  store<f64>(log, c);
  store<f64>(log, s, 8);
  store<i32>(log, plane, 16);
  return log + LOG_ENTRY;
}

/**
 * Zeroes entry (row, column) by a Givens rotation with the row above, then chases the resulting bulge off the
 * end of the band. Returns the address at which the rotation log then ends.
 */
function chase(a: usize, lead: i32, size: i32, band: i32, row: i32, column: i32, log: usize): usize {
  const step = <usize>lead * 8;
  for (; row < size; column = row - 1, row += band) {
    const lower = a + <usize>row * step + <usize>column * 8;
    const x = load<f64>(lower - step);
    const y = load<f64>(lower);
    store<f64>(lower, 0);
    if (abs(y) < TINY) break;
    const length = sqrt(x * x + y * y);
    const c = x / length;
    const s = y / length;
    store<f64>(lower - step, length);
    log = inline.always(logRotation(log, c, s, row - 1));
    inline.always(rotateRuns(lower - step + 8, lower + 8, row - column - 2, c, s));

    const corner = a + <usize>row * step + <usize>(row - 1) * 8;
    const first = load<f64>(corner - step);
    const off = load<f64>(corner);
    const second = load<f64>(corner, 8);
    const mixed = s * (second - first) + 2 * c * off;
    store<f64>(corner - step, first + s * mixed);
    store<f64>(corner, second - s * mixed, 8);
    store<f64>(corner, c * mixed - off);

    const cosine = f64x2.splat(c);
    const sine = f64x2.replace_lane(f64x2.splat(s), 1, -s);
    const last = corner + <usize>min(band, size - 1 - row) * step;
    for (let at = corner + step; at <= last; at += step) {
      const pair = v128.load(at);
      v128.store(
        at,
        f64x2.add(f64x2.mul(cosine, pair), f64x2.mul(sine, v128.shuffle<f64>(pair, pair, 1, 0))),
      );
    }
  }
  return log;
}

/**
 * Performs one implicit QR step, with Wilkinson's shift, on rows first..last of the tridiagonal matrix with
 * diagonal d and subdiagonal e. Returns the address at which the rotation log then ends.
 */
function shiftedStep(d: usize, e: usize, first: i32, last: i32, log: usize): usize {
  const tail = load<f64>(e + (last - 1) * 8);
  const half = (load<f64>(d + (last - 1) * 8) - load<f64>(d + last * 8)) / 2;
  const shift =
    load<f64>(d + last * 8) - (tail * tail) / (half + copysign(sqrt(half * half + tail * tail), half));
  let top = load<f64>(d + first * 8);
  let off = load<f64>(e + first * 8);
  let x = top - shift;
  let bulge = off;
  for (let i = first; i < last; i++) {
    const length = sqrt(x * x + bulge * bulge);
    const c = length > TINY ? x / length : 1;
    const s = length > TINY ? bulge / length : 0;
    log = inline.always(logRotation(log, c, s, i));
    if (i > first) store<f64>(e + (i - 1) * 8, length);
    const next = load<f64>(d + i * 8, 8);
    const mixed = s * (next - top) + 2 * c * off;
    store<f64>(d + i * 8, top + s * mixed);
    top = next - s * mixed;
    x = c * mixed - off;
    const below = load<f64>(e + i * 8, 8);
    bulge = s * below;
    off = c * below;
  }
  store<f64>(d + last * 8, top);
  store<f64>(e + (last - 1) * 8, x);
  return log;
}

/** True if subdiagonal entry i is negligible beside its diagonal neighbours, so that the matrix splits there. */
function splits(d: usize, e: usize, i: i32): bool {
  const neighbours = abs(load<f64>(d + i * 8)) + abs(load<f64>(d + i * 8, 8));
  return abs(load<f64>(e + i * 8)) <= EPSILON * max(neighbours, EPSILON);
}

/**
 * Diagonalises the banded symmetric matrix at `a`, and writes its eigenvalues, unsorted, to `d`. Returns the
 * number of rotations logged, or −1 if the QR iteration could exceed the log's `capacity`.
 */
// prettier-ignore
export function diagonalise(a: usize, lead: i32, size: i32, band: i32, d: usize, e: usize, log: usize, capacity: usize): i32 {
  let end = log;
  for (let column = 0; column < size - 2; column++) {
    for (let row = min(size - 1, column + band); row > column + 1; row--) end = chase(a, lead, size, band, row, column, end);
  }
  for (let i = 0; i < size; i++) {
    store<f64>(d + i * 8, load<f64>(a + <usize>(i * lead + i) * 8));
    store<f64>(e + i * 8, i + 1 < size ? load<f64>(a + <usize>((i + 1) * lead + i) * 8) : 0);
  }
  for (let last = size - 1; last > 0; ) {
    let first = last;
    while (first > 0 && !splits(d, e, first - 1)) first--;
    if (first > 0) store<f64>(e + (first - 1) * 8, 0);
    if (first == last) last--;
    else if ((end - log) / LOG_ENTRY + size > capacity) return -1;
    else end = shiftedStep(d, e, first, last, end);
  }
  return <i32>((end - log) / LOG_ENTRY);
}

function rotateLanes(at: usize, cosine: v128, sine: v128): void {
  const a = v128.load(at);
  const b = v128.load(at, LINE);
  v128.store(at, addProduct<f64>(f64x2.mul(sine, b), cosine, a));
  v128.store(at, addProduct<f64>(f64x2.mul(cosine, b), f64x2.neg(sine), a), LINE);
}

/**
 * Applies the logged rotations to a float64 panel X: X ← Zᵀ · X if `direction` is 1, and X ← Z · X if it is
 * −1. Z is the matrix of eigenvectors.
 */
export function replayRotations(log: usize, count: i32, direction: i32, x: usize): void {
  const sign = f64x2.splat(<f64>direction);
  let entry = direction > 0 ? log : log + <usize>(count - 1) * LOG_ENTRY;
  for (; count > 0; count--, entry += <usize>direction * LOG_ENTRY) {
    const cosine = v128.load_splat<f64>(entry);
    const sine = f64x2.mul(sign, v128.load_splat<f64>(entry, 8));
    const at = x + load<usize>(entry, 16) * LINE;
    inline.always(rotateLanes(at, cosine, sine));
    inline.always(rotateLanes(at + 16, cosine, sine));
    inline.always(rotateLanes(at + 32, cosine, sine));
    inline.always(rotateLanes(at + 48, cosine, sine));
  }
}
