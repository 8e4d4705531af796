// Scores quantised vectors (see latent.ts) against a query vector. Vectors are compared on four prefixes,
// whose ends cut a vector into four segments. The query is packed as the float32 weight of each prefix, the
// float32 norm of each segment, and then the segments as int16, padded like those of a quantised vector. The
// padded segments end at the entries end0 to end3.
import { addProduct } from "./lanes";

function addDots(sums: v128, code: usize, query: usize, at: usize, end: usize): v128 {
  for (; at < end; at += 16) {
    const low = i32x4.dot_i16x8_s(v128.load8x8_s(code + at), v128.load(query + 2 * at, 32));
    const high = i32x4.dot_i16x8_s(v128.load8x8_s(code + at, 8), v128.load(query + 2 * at, 48));
    sums = i32x4.add(sums, i32x4.add(low, high));
  }
  return sums;
}

/** Returns a SIMD vector whose four lanes are the sums of the lanes of a, b, c and d. */
function totals(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i32x4.add(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
  const cd = i32x4.add(v128.shuffle<i32>(c, d, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 2, 6, 3, 7));
  return i32x4.add(v128.shuffle<i64>(ab, cd, 0, 2), v128.shuffle<i64>(ab, cd, 1, 3));
}

/**
 * Returns the Cauchy–Schwarz upper bound on what a quantised vector's tail can add to its dot product with
 * the query, for each of the four compared prefixes (see latent.ts).
 */
function tailBounds(factors: v128, lengths: v128): v128 {
  const zero = f32x4.splat(0);
  const squares = v128.and(f32x4.div(f32x4.splat(1), f32x4.mul(factors, factors)), f32x4.gt(factors, zero));
  const segments = f32x4.sub(squares, v128.shuffle<f32>(squares, squares, 0, 1, 1, 2));
  const bounds = f32x4.mul(lengths, f32x4.sqrt(f32x4.pmax(segments, zero)));
  return f32x4.add(bounds, v128.shuffle<f32>(bounds, bounds, 0, 0, 0, 2));
}

/**
 * Scores `count` quantised vectors (see latent.ts) against the query:
 *    scores[i] = Σ over the resolutions of weight · factor · (prefix · query prefix) + boost · bases[i]
 * `bases` holds the keyword scores. If `tails` is 0, only the heads are read, and the score is an upper
 * bound. A vector whose score is already at or below `floor` is skipped, and keeps that score.
 */
// prettier-ignore
export function scanCodes(heads: usize, tails: usize, count: usize, end0: usize, end1: usize, end2: usize, end3: usize, query: usize, boost: f32, bases: usize, scores: usize, floor: f32): void {
  const weights = v128.load(query), lengths = v128.load(query, 16), zero = i32x4.splat(0);
  for (let i: usize = 0; i < count; i++, heads += 16 + end1) {
    if (load<f32>(scores + i * 4) <= floor) continue;
    const factors = v128.load(heads);
    const a = inline.always(addDots(zero, heads + 16, query, 0, end0));
    const b = inline.always(addDots(a, heads + 16, query, end0, end1));
    let dots: v128;
    if (tails) {
      const tail = tails + i * (end3 - end1) - end1;
      const c = inline.always(addDots(b, tail, query, end1, end2));
      const d = inline.always(addDots(c, tail, query, end2, end3));
      dots = f32x4.convert_i32x4_s(inline.always(totals(a, b, c, d)));
    } else {
      dots = f32x4.add(f32x4.convert_i32x4_s(inline.always(totals(a, b, b, b))), inline.always(tailBounds(factors, lengths)));
    }
    let sum = f32x4.mul(dots, f32x4.mul(weights, factors));
    sum = f32x4.add(sum, v128.shuffle<f32>(sum, sum, 2, 3, 0, 1));
    sum = f32x4.add(sum, v128.shuffle<f32>(sum, sum, 1, 0, 3, 2));
    v128.store32_lane(scores + i * 4, addProduct<f32>(sum, f32x4.splat(boost), v128.load32_splat(bases + i * 4)), 0);
  }
}

/** Computes scores[i] = offset + boost · bases[i]. Both arrays must be padded to a multiple of four entries. */
export function scaleScores(bases: usize, count: usize, boost: f32, offset: f32, scores: usize): void {
  for (let at: usize = 0; at < count * 4; at += 16) {
    v128.store(scores + at, addProduct<f32>(f32x4.splat(offset), f32x4.splat(boost), v128.load(bases + at)));
  }
}

/**
 * Computes scores[i] = scales[i] · (row i · query) for `count` word vectors with 4-bit entries (see
 * thesaurus/word-vectors.ts). The query is int16, with its entries in their natural order.
 */
// prettier-ignore
export function scanNibbles(rows: usize, rowBytes: usize, count: usize, scales: usize, query: usize, scores: usize): void {
  for (let i: usize = 0; i < count; i++) {
    let sums = i32x4.splat(0);
    for (let at = query, end = rows + rowBytes; rows < end; rows += 16, at += 64) {
      const packed = v128.load(rows);
      const first = i32x4.dot_i16x8_s(i16x8.shr_s(i16x8.shl(packed, 12), 12), v128.load(at));
      const second = i32x4.dot_i16x8_s(i16x8.shr_s(i16x8.shl(packed, 8), 12), v128.load(at, 16));
      const third = i32x4.dot_i16x8_s(i16x8.shr_s(i16x8.shl(packed, 4), 12), v128.load(at, 32));
      const fourth = i32x4.dot_i16x8_s(i16x8.shr_s(packed, 12), v128.load(at, 48));
      sums = i32x4.add(sums, i32x4.add(i32x4.add(first, second), i32x4.add(third, fourth)));
    }
    const dot = i32x4.extract_lane(inline.always(totals(sums, sums, sums, sums)), 0);
    store<f32>(scores + i * 4, <f32>dot * load<f32>(scales + i * 4));
  }
}
