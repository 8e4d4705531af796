// Scores codes (see latent.ts) against a probe: a query's four segments as int16, padded in the same way,
// then the float32 weight of each resolution. The segments of a code end at the bytes end0 to end3.
import { addProduct } from "./lanes";
import { total } from "./latent";

function addDots(sums: v128, code: usize, probe: usize, at: usize, end: usize): v128 {
  for (; at < end; at += 16) {
    const low = i32x4.dot_i16x8_s(v128.load8x8_s(code + at), v128.load(probe + 2 * at));
    const high = i32x4.dot_i16x8_s(v128.load8x8_s(code + at, 8), v128.load(probe + 2 * at, 16));
    sums = i32x4.add(sums, i32x4.add(low, high));
  }
  return sums;
}

/** scores[i] = Σ over the resolutions of weight · factor · (code prefix · probe prefix), as float32. */
// prettier-ignore
export function scanCodes(codes: usize, from: usize, to: usize, end0: usize, end1: usize, end2: usize, end3: usize, probe: usize, scores: usize): void {
  const weights = v128.load(probe + 2 * end3);
  for (let i = from; i < to; i++) {
    const code = codes + i * (end3 + 16);
    const factors = f32x4.mul(weights, v128.load(code + end3));
    let sums = inline.always(addDots(i32x4.splat(0), code, probe, 0, end0));
    let score = f32x4.mul(f32x4.convert_i32x4_s(sums), v128.shuffle<f32>(factors, factors, 0, 0, 0, 0));
    sums = inline.always(addDots(sums, code, probe, end0, end1));
    score = addProduct<f32>(score, f32x4.convert_i32x4_s(sums), v128.shuffle<f32>(factors, factors, 1, 1, 1, 1));
    sums = inline.always(addDots(sums, code, probe, end1, end2));
    score = addProduct<f32>(score, f32x4.convert_i32x4_s(sums), v128.shuffle<f32>(factors, factors, 2, 2, 2, 2));
    sums = inline.always(addDots(sums, code, probe, end2, end3));
    score = addProduct<f32>(score, f32x4.convert_i32x4_s(sums), v128.shuffle<f32>(factors, factors, 3, 3, 3, 3));
    store<f32>(scores + i * 4, inline.always(total(score)));
  }
}
