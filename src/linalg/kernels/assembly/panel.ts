// Dense products with a basis Q that is stored as `panels` panels (blocks of columns one cache line wide),
// `stride` bytes apart. Each call covers the rows from..to, which are multiples of 4. A coefficient matrix C
// is itself a panel, with one row for each column of Q.
import { addProduct, LINE } from "./lanes";

/**
 * The number of rows that `innerProducts` takes from one panel (block of columns) of Q before moving to the
 * next, so that those rows of W stay in the cache.
 */
const SWEEP: usize = 1024;
/** The number of rows per call of `innerTile`, few enough that its repeated reads of them hit the L1 cache. */
const TILE: usize = 8;

function addToHalf<T>(at: usize, a: v128, b: v128): void {
  v128.store(at, v128.add<T>(v128.load(at), a));
  v128.store(at, v128.add<T>(v128.load(at, 16), b), 16);
}

/**
 * The register-blocked core of the dense products. For r = 0 to 3, it adds Σ left[r, p] · right[p] to half a
 * cache line in row r of `out`, where right[p] is half of each cache line from `right` to `end`. Entries of
 * `left` are `across` bytes apart in r, and `along` bytes apart in p. The eight accumulators fill the SIMD
 * registers.
 */
function addTile<T>(left: usize, across: usize, along: usize, right: usize, end: usize, out: usize): void {
  const zero = v128.splat<T>(0);
  let a0 = zero, a1 = zero, b0 = zero, b1 = zero, c0 = zero, c1 = zero, d0 = zero, d1 = zero; // prettier-ignore
  do {
    const low = v128.load(right);
    const high = v128.load(right, 16);
    let entry = v128.load_splat<T>(left);
    a0 = addProduct<T>(a0, entry, low);
    a1 = addProduct<T>(a1, entry, high);
    entry = v128.load_splat<T>(left + across);
    b0 = addProduct<T>(b0, entry, low);
    b1 = addProduct<T>(b1, entry, high);
    entry = v128.load_splat<T>(left + 2 * across);
    c0 = addProduct<T>(c0, entry, low);
    c1 = addProduct<T>(c1, entry, high);
    entry = v128.load_splat<T>(left + 3 * across);
    d0 = addProduct<T>(d0, entry, low);
    d1 = addProduct<T>(d1, entry, high);
    left += along;
    right += LINE;
  } while (right < end);
  inline.always(addToHalf<T>(out, a0, a1));
  inline.always(addToHalf<T>(out + LINE, b0, b1));
  inline.always(addToHalf<T>(out + 2 * LINE, c0, c1));
  inline.always(addToHalf<T>(out + 3 * LINE, d0, d1));
}

/** Computes C += Qᵀ · W over `rows` rows of one panel of Q. */
function innerTile<T>(q: usize, w: usize, rows: usize, c: usize): void {
  for (let column = q; column < q + LINE; column += 4 * sizeof<T>(), c += 4 * LINE) {
    for (let half: usize = 0; half < LINE; half += LINE / 2) {
      inline.always(addTile<T>(column, sizeof<T>(), LINE, w + half, w + rows * LINE, c + half));
    }
  }
}

/** Computes C = Qᵀ · W, accumulated in float64. `scratch` needs space for 16 × 16 float32, or 8 × 8 float64. */
// prettier-ignore
function innerProducts<T>(q: usize, panels: usize, stride: usize, w: usize, from: usize, to: usize, c: usize, scratch: usize): void {
  const block = (LINE / sizeof<T>()) * (LINE / sizeof<T>());
  memory.fill(c, 0, panels * block * 8);
  for (let start = from; start < to; start += SWEEP) {
    const stop = min(to, start + SWEEP);
    for (let p: usize = 0; p < panels; p++) {
      memory.fill(scratch, 0, block * sizeof<T>());
      for (let i = start; i < stop; i += TILE) {
        innerTile<T>(q + p * stride + i * LINE, w + i * LINE, min(TILE, stop - i), scratch);
      }
      for (let at: usize = 0, sum = c + p * block * 8; at < block; at++, sum += 8) {
        store<f64>(sum, load<f64>(sum) + <f64>load<T>(scratch + at * sizeof<T>()));
      }
    }
  }
}

/** Computes W += Q · C over `rows` rows of one panel of Q. */
function combineTile<T>(q: usize, c: usize, rows: usize, w: usize): void {
  const block = (LINE / sizeof<T>()) * LINE;
  for (const end = w + rows * LINE; w < end; w += 4 * LINE, q += 4 * LINE) {
    for (let half: usize = 0; half < LINE; half += LINE / 2) {
      inline.always(addTile<T>(q, LINE, sizeof<T>(), c + half, c + block, w + half));
    }
  }
}

/**
 * Overwrites the `outputs` panels at `w` with Q · C₁, Q · C₂, …, where each C has one square block per panel
 * of Q. The outputs may be panels of Q itself, because they are built in `scratch`, `sweep` rows at a time.
 */
// prettier-ignore
function combine<T>(q: usize, panels: usize, stride: usize, c: usize, w: usize, outputs: usize, from: usize, to: usize, scratch: usize, sweep: usize): void {
  const block = (LINE / sizeof<T>()) * LINE;
  for (let i = from; i < to; i += sweep) {
    const rows = min(sweep, to - i);
    memory.fill(scratch, 0, outputs * sweep * LINE);
    for (let p: usize = 0; p < panels; p++) {
      for (let o: usize = 0; o < outputs; o++) {
        combineTile<T>(q + p * stride + i * LINE, c + (o * panels + p) * block, rows, scratch + o * sweep * LINE);
      }
    }
    for (let o: usize = 0; o < outputs; o++) {
      memory.copy(w + o * stride + i * LINE, scratch + o * sweep * LINE, rows * LINE);
    }
  }
}

// prettier-ignore
export function innerProducts32(q: usize, panels: usize, stride: usize, w: usize, from: usize, to: usize, c: usize, scratch: usize): void {
  innerProducts<f32>(q, panels, stride, w, from, to, c, scratch);
}

// prettier-ignore
export function innerProducts64(q: usize, panels: usize, stride: usize, w: usize, from: usize, to: usize, c: usize, scratch: usize): void {
  innerProducts<f64>(q, panels, stride, w, from, to, c, scratch);
}

// prettier-ignore
export function combine32(q: usize, panels: usize, stride: usize, c: usize, w: usize, outputs: usize, from: usize, to: usize, scratch: usize, sweep: usize): void {
  combine<f32>(q, panels, stride, c, w, outputs, from, to, scratch, sweep);
}

// prettier-ignore
export function combine64(q: usize, panels: usize, stride: usize, c: usize, w: usize, outputs: usize, from: usize, to: usize, scratch: usize, sweep: usize): void {
  combine<f64>(q, panels, stride, c, w, outputs, from, to, scratch, sweep);
}
