// Products of a CSR matrix A (starts, indices, values) with panels: dense matrices one cache line wide.
import { addProduct, LINE, storeLine } from "./lanes";

/** The number of entries of a sparse row in each partial sum. Partial sums limit a long row's rounding error. */
const RUN: usize = 256;

/**
 * The number of consecutive rows in a band. Bands are assigned to threads round-robin, because long and short
 * rows differ in cost and tend to be clustered.
 */
const BAND: usize = 64;

/**
 * A column of A is cold, and its rows of X and Z are prefetched, if none of this many preceding entries of A
 * was in it. Those rows have then probably left the cache.
 */
const COLD: usize = 40000;

/**
 * Lists the cold columns (those not used recently) of each band of rows, so that `sparseProducts` can
 * prefetch their panel rows. `list` receives the address at which each band's entries start, and then the
 * entries: at most `maxListed` byte offsets into a panel. `lastUses` is scratch space of one zeroed uint32
 * per column.
 */
export function listColdColumns(
  starts: usize,
  indices: usize,
  rows: usize,
  lastUses: usize,
  list: usize,
  maxListed: usize,
): void {
  let end = list + 4 * (rows / BAND + 2);
  const limit = end + 4 * maxListed;
  for (let i: usize = 0; i < rows + BAND; i += BAND, list += 4) {
    store<usize>(list, end);
    for (
      let at = load<usize>(starts + min(rows, i) * 4);
      at < load<usize>(starts + min(rows, i + BAND) * 4);
      at++
    ) {
      const column = load<usize>(indices + at * 4);
      store<usize>(end, column * LINE);
      end += 4 * <usize>(at >= load<usize>(lastUses + column * 4) && end < limit);
      store<usize>(lastUses + column * 4, at + COLD);
    }
  }
}

/** Adds values[i] times the panel row (a, b, c, d) to row indices[i] of Z, for each i from `at` to `end`. */
// prettier-ignore
function scatter<T>(indices: usize, values: usize, at: usize, end: usize, a: v128, b: v128, c: v128, d: v128, z: usize): void {
  for (; at < end; at++) {
    const line = z + load<usize>(indices + at * 4) * LINE;
    const entry = v128.load_splat<T>(values + at * sizeof<T>());
    v128.store(line, addProduct<T>(v128.load(line), entry, a));
    v128.store(line, addProduct<T>(v128.load(line, 16), entry, b), 16);
    v128.store(line, addProduct<T>(v128.load(line, 32), entry, c), 32);
    v128.store(line, addProduct<T>(v128.load(line, 48), entry, d), 48);
  }
}

/**
 * Computes one row of A · X, which is Σ values[i] · X[indices[i]], and stores it at `y` unless that is 0. If
 * `scatters` is true, the row's contribution to Aᵀ · A · X is also added to Z, whose rows are prefetched by
 * reading them. The bits read are returned only to stop the compiler from removing those reads.
 */
// prettier-ignore
function gather<T>(indices: usize, values: usize, first: usize, end: usize, x: usize, y: usize, z: usize, scatters: bool): u32 {
  const zero = v128.splat<T>(0);
  let ya = zero, yb = zero, yc = zero, yd = zero, read: u32 = 0;
  for (let at = first; at < end; ) {
    let a = zero, b = zero, c = zero, d = zero;
    const stop = min(end, at + RUN);
    do {
      const offset = load<usize>(indices + at * 4) * LINE, line = x + offset;
      const entry = v128.load_splat<T>(values + at * sizeof<T>());
      if (scatters) read |= load<u32>(z + offset);
      a = addProduct<T>(a, entry, v128.load(line));
      b = addProduct<T>(b, entry, v128.load(line, 16));
      c = addProduct<T>(c, entry, v128.load(line, 32));
      d = addProduct<T>(d, entry, v128.load(line, 48));
    } while (++at < stop);
    ya = v128.add<T>(ya, a);
    yb = v128.add<T>(yb, b);
    yc = v128.add<T>(yc, c);
    yd = v128.add<T>(yd, d);
  }
  if (y) inline.always(storeLine(y, ya, yb, yc, yd));
  if (scatters) inline.always(scatter<T>(indices, values, first, end, ya, yb, yc, yd, z));
  return read;
}

/**
 * Computes Y = A · X if `x` is not 0, and then Z = Aᵀ · Y (of `columns` rows) if `z` is not 0. A call covers
 * only its own `part` of the rows of A.
 *
 * When both products are computed, each row of A is read once, and `y` may be 0. The panel rows of the `cold`
 * columns are then prefetched in one burst per band of rows, so that their cache misses overlap.
 */
function sparseProducts<T>(
  starts: usize,
  indices: usize,
  values: usize,
  rows: usize,
  part: usize,
  parts: usize,
  x: usize,
  y: usize,
  z: usize,
  columns: usize,
  cold: usize,
): void {
  if (z) memory.fill(z, 0, columns * LINE);
  let read: u32 = 0;
  for (let i = part * BAND; i < rows; i += (i + 1) % BAND == 0 ? 1 + (parts - 1) * BAND : 1) {
    const at = load<usize>(starts + i * 4);
    const end = load<usize>(starts + i * 4, 4);
    const line = y ? y + i * LINE : 0;
    if (cold && i % BAND == 0) {
      const band = cold + (i / BAND) * 4;
      for (let next = load<usize>(band); next < load<usize>(band, 4); next += 4)
        read |= load<u32>(x + load<usize>(next)) | load<u32>(z + load<usize>(next));
    }
    if (x && z) read |= inline.always(gather<T>(indices, values, at, end, x, line, z, true));
    else if (x) inline.always(gather<T>(indices, values, at, end, x, line, 0, false));
    else {
      const a = v128.load(line), b = v128.load(line, 16), c = v128.load(line, 32), d = v128.load(line, 48); // prettier-ignore
      inline.always(scatter<T>(indices, values, at, end, a, b, c, d, z));
    }
  }
  // This store stops the compiler from removing the prefetching reads. Address 0 is never allocated.
  store<u32>(0, read);
}

// prettier-ignore
export function sparseProducts32(starts: usize, indices: usize, values: usize, rows: usize, part: usize, parts: usize, x: usize, y: usize, z: usize, columns: usize, cold: usize): void {
  sparseProducts<f32>(starts, indices, values, rows, part, parts, x, y, z, columns, cold);
}

// prettier-ignore
export function sparseProducts64(starts: usize, indices: usize, values: usize, rows: usize, part: usize, parts: usize, x: usize, y: usize, z: usize, columns: usize, cold: usize): void {
  sparseProducts<f64>(starts, indices, values, rows, part, parts, x, y, z, columns, cold);
}

/**
 * Computes Y = Aᵀ · X, and then Z = A · Y. If `copy` is not 0, row i of Y is also written to row (first + i ·
 * step) of the matrix at `copy`.
 */
// prettier-ignore
function wideGram<T>(starts: usize, indices: usize, values: usize, rows: usize, columns: usize, x: usize, y: usize, z: usize, copy: usize, first: usize, step: usize): void {
  sparseProducts<T>(starts, indices, values, rows, 0, 1, 0, x, y, columns, 0);
  sparseProducts<T>(starts, indices, values, rows, 0, 1, y, z, 0, columns, 0);
  for (let at = y, to = copy + first * LINE; copy && at < y + columns * LINE; at += LINE, to += step * LINE) {
    inline.always(storeLine(to, v128.load(at), v128.load(at, 16), v128.load(at, 32), v128.load(at, 48)));
  }
}

// prettier-ignore
export function wideGram32(starts: usize, indices: usize, values: usize, rows: usize, columns: usize, x: usize, y: usize, z: usize, copy: usize, first: usize, step: usize): void {
  wideGram<f32>(starts, indices, values, rows, columns, x, y, z, copy, first, step);
}

// prettier-ignore
export function wideGram64(starts: usize, indices: usize, values: usize, rows: usize, columns: usize, x: usize, y: usize, z: usize, copy: usize, first: usize, step: usize): void {
  wideGram<f64>(starts, indices, values, rows, columns, x, y, z, copy, first, step);
}

/**
 * Adds up the rows from..to of `panels` panels, which start at `z` and are `stride` bytes apart. The output
 * `sum` may be the first of those panels.
 */
// prettier-ignore
function sumPanels<T>(sum: usize, z: usize, panels: usize, stride: usize, from: usize, to: usize): void {
  for (let at = from * LINE; at < to * LINE; at += LINE) {
    let a = v128.splat<T>(0), b = a, c = a, d = a;
    for (let p: usize = 0, part = z + at; p < panels; p++, part += stride) {
      a = v128.add<T>(a, v128.load(part));
      b = v128.add<T>(b, v128.load(part, 16));
      c = v128.add<T>(c, v128.load(part, 32));
      d = v128.add<T>(d, v128.load(part, 48));
    }
    inline.always(storeLine(sum + at, a, b, c, d));
  }
}

// prettier-ignore
export function sumPanels32(sum: usize, z: usize, panels: usize, stride: usize, from: usize, to: usize): void {
  sumPanels<f32>(sum, z, panels, stride, from, to);
}

// prettier-ignore
export function sumPanels64(sum: usize, z: usize, panels: usize, stride: usize, from: usize, to: usize): void {
  sumPanels<f64>(sum, z, panels, stride, from, to);
}
