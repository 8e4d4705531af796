// Dense algebra on a basis Q of `panels` panels, `stride` bytes apart, over the rows from..to (multiples of 4).
// A coefficient matrix is itself a panel, with one row for each column of Q.
import { addProduct, LINE } from "./lanes";

/** Rows handled before moving to the next panel: W's share stays in the cache meanwhile. */
const SWEEP: usize = 1024;
/** Rows of one panel that are read once from memory, then again from the first-level cache. */
const TILE: usize = 8;

function addToHalf<T>(at: usize, a: v128, b: v128): void {
  v128.store(at, v128.add<T>(v128.load(at), a));
  v128.store(at, v128.add<T>(v128.load(at, 16), b), 16);
}

/**
 * Adds four half lines at `out`: line r gets Σ left[r, p] · right[p] over the half lines from `right` to `end`.
 * The entries of left are `across` bytes apart in r, and `along` in p. Eight sums fill the registers.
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

/** C += Qᵀ · W for one panel. */
function innerTile<T>(q: usize, w: usize, rows: usize, c: usize): void {
  for (let column = q; column < q + LINE; column += 4 * sizeof<T>(), c += 4 * LINE) {
    for (let half: usize = 0; half < LINE; half += LINE / 2) {
      inline.always(addTile<T>(column, sizeof<T>(), LINE, w + half, w + rows * LINE, c + half));
    }
  }
}

/** C = Qᵀ · W, in float64. `scratch` is one square block. */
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

/** W += Q · C for one panel. */
function combineTile<T>(q: usize, c: usize, rows: usize, w: usize): void {
  const block = (LINE / sizeof<T>()) * LINE;
  for (const end = w + rows * LINE; w < end; w += 4 * LINE, q += 4 * LINE) {
    for (let half: usize = 0; half < LINE; half += LINE / 2) {
      inline.always(addTile<T>(q, LINE, sizeof<T>(), c + half, c + block, w + half));
    }
  }
}

/**
 * Replaces the `outputs` panels at w by Q · C₁, Q · C₂, …, where each C has a block for each panel of Q.
 * The outputs may be panels of Q: they pass through `scratch`, `sweep` rows of each at a time.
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
