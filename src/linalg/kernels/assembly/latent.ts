// Projects sparse rows into the latent space, and quantises the resulting vectors. A latent vector has k
// float32 entries. Vectors are compared at four resolutions: their first n0, n1, n2 and k entries. These
// prefix lengths divide a vector into four segments.
//
// A quantised vector (`code` in the kernels) is stored in three parts:
//  - head: four float32 factors, each of which scales one resolution's prefix to norm 1 (or is 0 for a zero
//    prefix), and then the first two segments as int8.
//  - tail: the last two segments as int8. Each of the four segments is padded to a multiple of 16 bytes.
//  - rest: the float32 size of one quantisation step, and then the rounding error of each of the k entries,
//    as int8 in 254ths of a step. Adding the rest makes the vector nearly exact.
import { addProduct, total } from "./lanes";

function padded(length: usize): usize {
  return (length + 15) & ~15;
}

/**
 * Computes Y = A · V for a CSR matrix A of `count` rows. The rows of Y are `stride` bytes apart, a multiple
 * of 16. If the first n0, n1, n2 or k entries of a row of Y have a norm of at most `noise` times that of its
 * row of A, they are rounding error, and are set to zero.
 */
// prettier-ignore
export function projectRows(starts: usize, indices: usize, values: usize, count: usize, v: usize, n0: usize, n1: usize, n2: usize, k: usize, y: usize, stride: usize, noise: f32): void {
  const zero = f32x4.splat(0);
  for (let i: usize = 0; i < count; i++) {
    const first = load<usize>(starts + i * 4) * 4;
    const end = load<usize>(starts + i * 4, 4) * 4;
    const out = y + i * stride;
    memory.fill(out, 0, stride);
    // Add four rows of V at a time, reading each from start to end. If fewer than four entries remain, the
    // last entry is repeated with a weight of zero.
    for (let at = first; at < end; at += 16) {
      const at1 = min(at + 4, end - 4), at2 = min(at + 8, end - 4), at3 = min(at + 12, end - 4);
      const a = v + load<usize>(indices + at) * k * 4, b = v + load<usize>(indices + at1) * k * 4;
      const c = v + load<usize>(indices + at2) * k * 4, d = v + load<usize>(indices + at3) * k * 4;
      const wa = v128.load_splat<f32>(values + at), wb = at + 4 < end ? v128.load_splat<f32>(values + at1) : zero;
      const wc = at + 8 < end ? v128.load_splat<f32>(values + at2) : zero, wd = at + 12 < end ? v128.load_splat<f32>(values + at3) : zero;
      for (let j: usize = 0; j < k * 4; j += 16) {
        const half = addProduct<f32>(addProduct<f32>(v128.load(out + j), wa, v128.load(a + j)), wb, v128.load(b + j));
        v128.store(out + j, addProduct<f32>(addProduct<f32>(half, wc, v128.load(c + j)), wd, v128.load(d + j)));
      }
    }
    const floor = squaredNorm(values + first, (end - first) / 4) * noise * noise;
    if (squaredNorm(out, n0) > floor) continue;
    memory.fill(out, 0, 4 * (squaredNorm(out, k) <= floor ? k : squaredNorm(out, n2) <= floor ? n2 : squaredNorm(out, n1) <= floor ? n1 : n0));
  }
}

function squaredNorm(x: usize, count: usize): f32 {
  let lanes = f32x4.splat(0);
  for (; count >= 4; count -= 4, x += 16) lanes = addProduct<f32>(lanes, v128.load(x), v128.load(x));
  let sum = total(lanes);
  for (; count > 0; count--, x += 4) sum += load<f32>(x) * load<f32>(x);
  return sum;
}

function storeBytes(at: usize, lanes: v128): void {
  const whole = i32x4.trunc_sat_f32x4_s(f32x4.nearest(lanes));
  const halves = i16x8.narrow_i32x4_s(whole, whole);
  v128.store32_lane(at, i8x16.narrow_i16x8_s(halves, halves), 0);
}

/**
 * Multiplies `count` entries of x by `scale`, rounds them to int8, and pads them with zeros to a multiple of
 * 16 bytes. Returns the address after the padding.
 */
function quantise(x: usize, count: usize, scale: f32, code: usize): usize {
  const factor = f32x4.splat(scale);
  for (let at: usize = 0; at < count; at += 4)
    inline.always(storeBytes(code + at, f32x4.mul(factor, v128.load(x + at * 4))));
  for (let at = count; at < padded(count); at++) store<u8>(code + at, 0);
  return code + padded(count);
}

/** Writes the size of a quantisation step, and then each entry's rounding error as int8 in 254ths of a step. */
function storeRoundingErrors(x: usize, k: usize, scale: f32, rest: usize): void {
  store<f32>(rest, scale > 0 ? 1 / scale : 0);
  for (let at: usize = 0; at < k; at += 4) {
    const steps = f32x4.mul(f32x4.splat(scale), v128.load(x + at * 4));
    inline.always(
      storeBytes(rest + 4 + at, f32x4.mul(f32x4.splat(254), f32x4.sub(steps, f32x4.nearest(steps)))),
    );
  }
}

/** Returns the factor that gives norm 1 to the first `count` entries of scale · x, or 0 if they are all zero. */
function unitFactor(x: usize, count: usize, scale: f32): f32 {
  const length = sqrt(squaredNorm(x, count));
  return length > 0 ? 1 / (scale * length) : 0;
}

/**
 * Quantises `count` latent vectors, which are `stride` bytes apart, into `heads` and `tails`. Unless `rests`
 * is 0, their rounding errors are written there.
 */
// prettier-ignore
export function encodeRows(y: usize, stride: usize, count: usize, n0: usize, n1: usize, n2: usize, k: usize, heads: usize, headStride: usize, tails: usize, tailStride: usize, rests: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const x = y + i * stride;
    let lanes = f32x4.splat(0);
    let at: usize = 0;
    for (; at + 4 <= k; at += 4) lanes = f32x4.pmax(lanes, f32x4.abs(v128.load(x + at * 4)));
    for (; at < k; at++) lanes = f32x4.pmax(lanes, f32x4.abs(v128.load_splat<f32>(x + at * 4)));
    lanes = f32x4.pmax(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
    const largest = max(f32x4.extract_lane(lanes, 0), f32x4.extract_lane(lanes, 1));
    const scale: f32 = largest > 0 ? 127 / largest : 0;
    const head = heads + i * headStride;
    quantise(x + n0 * 4, n1 - n0, scale, quantise(x, n0, scale, head + 16));
    quantise(x + n2 * 4, k - n2, scale, quantise(x + n1 * 4, n2 - n1, scale, tails + i * tailStride));
    if (rests) storeRoundingErrors(x, k, scale, rests + i * (4 + ((k + 3) & ~3)));
    v128.store(head, f32x4(unitFactor(x, n0, scale), unitFactor(x, n1, scale), unitFactor(x, n2, scale), unitFactor(x, k, scale)));
  }
}
