// Exact similarities: mean cosines of latent vectors (see latent.ts), and dot products of sparse rows.
import { addProduct, total } from "./lanes";
import { topScores } from "./select";

/**
 * Returns the latent similarity of x and y: the mean cosine of their prefixes of the lengths sizes[first] to
 * sizes[3], skipping any prefix of x that is zero. `sizes` points to n0, n1, n2 and k (see latent.ts).
 */
export function meanCosine(x: usize, y: usize, sizes: usize, first: usize): f64 {
  let xx = f32x4.splat(0), yy = xx, xy = xx; // prettier-ignore
  let sum: f64 = 0, used: f64 = 0; // prettier-ignore
  for (let r = first, at: usize = 0; r < 4; r++) {
    const end = load<usize>(sizes + r * 4) * 4;
    for (; at + 16 <= end; at += 16) {
      const a = v128.load(x + at), b = v128.load(y + at); // prettier-ignore
      xx = addProduct<f32>(xx, a, a);
      yy = addProduct<f32>(yy, b, b);
      xy = addProduct<f32>(xy, a, b);
    }
    for (; at < end; at += 4) {
      const a = v128.load32_zero(x + at), b = v128.load32_zero(y + at); // prettier-ignore
      xx = addProduct<f32>(xx, a, a);
      yy = addProduct<f32>(yy, b, b);
      xy = addProduct<f32>(xy, a, b);
    }
    const own = <f64>inline.always(total(xx));
    const other = <f64>inline.always(total(yy));
    if (own > 0) used++;
    if (own > 0 && other > 0) sum += <f64>inline.always(total(xy)) / sqrt(own * other);
  }
  return used > 0 ? min(1, sum / used) : 0;
}

/** Returns the dot products of x and y over each of the four prefix lengths in `sizes`, one per SIMD lane. */
function prefixDots(x: usize, y: usize, sizes: usize): v128 {
  let sums = f32x4.splat(0), others = sums, dots = sums; // prettier-ignore
  for (let r: usize = 0, at: usize = 0; r < 4; r++) {
    const end = load<usize>(sizes + r * 4) * 4;
    for (; at + 32 <= end; at += 32) {
      sums = addProduct<f32>(sums, v128.load(x + at), v128.load(y + at));
      others = addProduct<f32>(others, v128.load(x + at, 16), v128.load(y + at, 16));
    }
    for (; at < end; at += 4)
      sums = addProduct<f32>(sums, v128.load32_zero(x + at), v128.load32_zero(y + at));
    dots = v128.shuffle<f32>(dots, f32x4.splat(inline.always(total(f32x4.add(sums, others)))), 1, 2, 3, 4);
  }
  return dots;
}

/**
 * Fills a float32 `count` × `count` matrix with the latent similarity (mean cosine) of each pair of vectors,
 * leaving the diagonal untouched. `scales` is scratch space of four float32 per vector, for the inverse norm
 * of each prefix in `sizes` (0 for a zero prefix).
 */
export function meanCosines(vectors: usize, count: usize, sizes: usize, scales: usize, matrix: usize): void {
  const stride = load<usize>(sizes, 12) * 4, one = f32x4.splat(1); // prettier-ignore
  for (let i: usize = 0; i < count; i++) {
    const x = vectors + i * stride;
    const squares = prefixDots(x, x, sizes);
    const isUsed = f32x4.gt(squares, f32x4.splat(0));
    const own = v128.and(f32x4.div(one, f32x4.sqrt(squares)), isUsed);
    const used = max<f32>(1, inline.always(total(v128.and(one, isUsed))));
    v128.store(scales + i * 16, own);
    for (let j: usize = 0; j < i; j++) {
      const dots = inline.always(prefixDots(x, vectors + j * stride, sizes));
      const cosine = min<f32>(
        1,
        inline.always(total(f32x4.mul(f32x4.mul(dots, own), v128.load(scales + j * 16)))) / used,
      );
      store<f32>(matrix + (i * count + j) * 4, cosine);
      store<f32>(matrix + (j * count + i) * 4, cosine);
    }
  }
}

/**
 * Computes float32 dot products between rows of a CSR matrix. Each of the `count` lists is uint32: a row
 * number, a count n, and the n rows to multiply that row with. Consecutive lists, and their results in
 * `dots`, are `width` entries apart. `spread` is scratch space for one dense row; it must be zero on entry,
 * and is left zero.
 */
// prettier-ignore
export function sparseDots(starts: usize, indices: usize, values: usize, count: usize, lists: usize, width: usize, dots: usize, spread: usize): void {
  for (; count > 0; count--, lists += width * 4, dots += width * 4) {
    const i = load<usize>(lists);
    const first = load<usize>(starts + i * 4) * 4, end = load<usize>(starts + i * 4, 4) * 4;
    for (let at = first; at < end; at += 4) store<f32>(spread + load<usize>(indices + at) * 4, load<f32>(values + at));
    for (let place: usize = 0; place < load<usize>(lists, 4); place++) {
      const other = starts + load<usize>(lists + place * 4, 8) * 4;
      let sum: f64 = 0;
      for (let at = load<usize>(other) * 4, stop = load<usize>(other, 4) * 4; at < stop; at += 4) {
        sum += <f64>(load<f32>(spread + load<usize>(indices + at) * 4) * load<f32>(values + at));
      }
      store<f32>(dots + place * 4, <f32>sum);
    }
    for (let at = first; at < end; at += 4) store<f32>(spread + load<usize>(indices + at) * 4, 0);
  }
}

/**
 * For each of the `count` rows of a CSR matrix that are listed at `chosen`, finds the `wanted` rows that have
 * the largest dot products with it, and writes them to `keys` in the format of `topScores`. The three
 * `column` arrays are the transposed matrix, and `sums` is scratch space of one float32 for each of the
 * `rows`.
 */
// prettier-ignore
export function largestDots(starts: usize, indices: usize, values: usize, columnStarts: usize, columnRows: usize, columnValues: usize, rows: usize, sums: usize, chosen: usize, count: usize, wanted: usize, keys: usize): void {
  memory.fill(keys, 0, count * wanted * 8);
  for (; count > 0; count--, chosen += 4, keys += wanted * 8) {
    memory.fill(sums, 0, rows * 4);
    const own = starts + load<usize>(chosen) * 4;
    for (let at = load<usize>(own) * 4, end = load<usize>(own, 4) * 4; at < end; at += 4) {
      const column = columnStarts + load<usize>(indices + at) * 4, weight = load<f32>(values + at);
      for (let entry = load<usize>(column) * 4, stop = load<usize>(column, 4) * 4; entry < stop; entry += 4) {
        const sum = sums + load<usize>(columnRows + entry) * 4;
        store<f32>(sum, load<f32>(sum) + weight * load<f32>(columnValues + entry));
      }
    }
    topScores(sums, rows, 0, wanted, keys);
  }
}
