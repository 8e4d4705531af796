// The steps of topic fitting other than matrix products: the HALS update of NMF, and the logarithm and
// softmax of the multinomial mixture. Each works on the rows from..to (multiples of 4) of panels, which are
// row-major blocks of 16 float32 columns.
import { addProduct, LINE, total } from "./lanes";

/** Loads one column of four consecutive panel rows into a SIMD vector. */
function loadColumn(at: usize): v128 {
  const low = v128.load32_lane(at + LINE, v128.load32_zero(at), 1);
  return v128.load32_lane(at + 3 * LINE, v128.load32_lane(at + 2 * LINE, low, 2), 3);
}

/**
 * Performs one pass of non-negative coordinate descent (the HALS update) over the columns of the panel X. In
 * each row, x[j] changes by steps[j] − Σ couplings[j][p] · (the change in x[p]) over p < j, and is clipped at
 * 0. `steps` is a panel, `couplings` is 16 × 16, and `scratch` is 4 cache lines. Four rows are updated at
 * once, one per SIMD lane.
 */
// prettier-ignore
export function descendPanel(x: usize, steps: usize, couplings: usize, from: usize, to: usize, scratch: usize): void {
  for (let at = from * LINE; at < to * LINE; at += 4 * LINE) {
    for (let j: usize = 0; j < LINE; j += 4) {
      const old = inline.always(loadColumn(x + at + j));
      let moved = f32x4.add(old, inline.always(loadColumn(steps + at + j)));
      for (let p: usize = 0; p < j; p += 4)
        moved = addProduct<f32>(moved, v128.load32_splat(couplings + 16 * j + p), v128.load(scratch + 4 * p));
      moved = f32x4.pmax(f32x4.splat(0), moved);
      v128.store(scratch + 4 * j, f32x4.sub(old, moved));
      v128.store32_lane(x + at + j, moved, 0);
      v128.store32_lane(x + at + j + LINE, moved, 1);
      v128.store32_lane(x + at + j + 2 * LINE, moved, 2);
      v128.store32_lane(x + at + j + 3 * LINE, moved, 3);
    }
  }
}

/** Returns sum · x + term, which is one step of Horner's rule. */
function horner(sum: v128, x: v128, term: f32): v128 {
  return addProduct<f32>(f32x4.splat(term), sum, x);
}

/**
 * Approximates ln x in each lane, for x ≥ 1. With x = 2ᵉ · m and m near 1, it sums the series of ln m = 2 ·
 * artanh((m − 1) / (m + 1)).
 */
function logarithm(x: v128): v128 {
  const one = f32x4.splat(1);
  const exponent = i32x4.shr_s(i32x4.sub(x, f32x4.splat(<f32>Math.SQRT1_2)), 23);
  const m = i32x4.sub(x, i32x4.shl(exponent, 23));
  const s = f32x4.div(f32x4.sub(m, one), f32x4.add(m, one));
  const square = f32x4.mul(s, s);
  const series = horner(horner(horner(f32x4.splat(2.0 / 7), square, 2.0 / 5), square, 2.0 / 3), square, 2);
  return addProduct<f32>(f32x4.mul(s, series), f32x4.convert_i32x4_s(exponent), f32x4.splat(<f32>Math.LN2));
}

/**
 * Approximates eˣ in each lane, for x ≤ 0, by writing x = n · ln 2 + r and summing the Taylor series of eʳ.
 * Results below e⁻⁴⁰ become 0, so that no later product is denormal.
 */
function exponential(x: v128): v128 {
  const n = f32x4.nearest(f32x4.mul(x, f32x4.splat(<f32>Math.LOG2E)));
  const r = addProduct<f32>(x, n, f32x4.splat(-(<f32>Math.LN2)));
  const high = horner(horner(horner(f32x4.splat(1.0 / 720), r, 1.0 / 120), r, 1.0 / 24), r, 1.0 / 6);
  const series = horner(horner(horner(high, r, 0.5), r, 1), r, 1);
  const power = i32x4.add(series, i32x4.shl(i32x4.trunc_sat_f32x4_s(n), 23));
  return v128.and(power, f32x4.gt(x, f32x4.splat(-40)));
}

/**
 * Computes X = ln(1 + X · diag(factors) / Y) entry by entry, for the panels X and Y. An entry becomes 0 where
 * Y is not positive. `factors` is one cache line, with a value per column.
 */
export function logRatios(x: usize, y: usize, factors: usize, from: usize, to: usize): void {
  for (let at = from * LINE; at < to * LINE; at += 16) {
    const below = v128.load(y + at);
    const ratio = f32x4.div(f32x4.mul(v128.load(x + at), v128.load(factors + (at & (LINE - 1)))), below);
    const kept = v128.and(ratio, f32x4.gt(below, f32x4.splat(0)));
    v128.store(x + at, inline.always(logarithm(f32x4.add(kept, f32x4.splat(1)))));
  }
}

/**
 * Replaces the first `count` entries of each row of X by the softmax of sharpness · row / length. X is a
 * series of panels (blocks of 16 columns), `stride` bytes apart, and its entries must not be negative. A
 * row's length is in the first column of the panel `lengths`. A row of zeros is left unchanged.
 */
// prettier-ignore
export function softmaxRows(x: usize, count: usize, stride: usize, lengths: usize, sharpness: f32, from: usize, to: usize): void {
  for (let at = from * LINE; at < to * LINE; at += LINE) {
    let best = f32x4.splat(0), sum = best;
    for (let j: usize = 0; j < count; j += 4) best = f32x4.pmax(best, v128.load(entryAt(x + at, j, stride)));
    best = f32x4.pmax(best, v128.shuffle<f32>(best, best, 2, 3, 0, 1));
    best = f32x4.pmax(best, v128.shuffle<f32>(best, best, 1, 0, 3, 2));
    if (f32x4.extract_lane(best, 0) == 0) continue;
    const factor = f32x4.splat(sharpness / load<f32>(lengths + at));
    for (let j: usize = 0; j < count; j += 4) {
      const power = inline.always(exponential(f32x4.mul(factor, f32x4.sub(v128.load(entryAt(x + at, j, stride)), best))));
      const kept = v128.and(power, i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(<i32>(count - j))));
      v128.store(entryAt(x + at, j, stride), kept);
      sum = f32x4.add(sum, kept);
    }
    const share = f32x4.splat(1 / inline.always(total(sum)));
    for (let j: usize = 0; j < count; j += 4)
      v128.store(entryAt(x + at, j, stride), f32x4.mul(share, v128.load(entryAt(x + at, j, stride))));
  }
}

function entryAt(row: usize, j: usize, stride: usize): usize {
  return row + (j >> 4) * stride + 4 * (j & 15);
}
