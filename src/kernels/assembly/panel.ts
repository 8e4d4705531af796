// Dense algebra on a basis Q of `panels` panels, `stride` bytes apart, over the rows from..to (both even).
// A coefficient matrix is itself a panel, with one row for each column of Q.
import { addProduct, addToLine, LINE, storeLine } from "./lanes";

/** Rows handled before moving to the next panel: W's share stays in the cache meanwhile. */
const SWEEP: usize = 1024;
/** Rows of one panel that are read once from memory, then again from the first-level cache. */
const TILE: usize = 32;

/** C += Qᵀ · W for one panel, two columns of Q at a time. */
function innerTile<T>(q: usize, w: usize, rows: usize, c: usize): void {
  const end = w + rows * LINE;
  const zero = v128.splat<T>(0);
  for (let column = q; column < q + LINE; column += 2 * sizeof<T>(), c += 2 * LINE) {
    let a0 = zero, a1 = zero, a2 = zero, a3 = zero, b0 = zero, b1 = zero, b2 = zero, b3 = zero; // prettier-ignore
    let left = column;
    let right = w;
    do {
      const a = v128.load_splat<T>(left);
      const b = v128.load_splat<T>(left, sizeof<T>());
      let part = v128.load(right);
      a0 = addProduct<T>(a0, a, part);
      b0 = addProduct<T>(b0, b, part);
      part = v128.load(right, 16);
      a1 = addProduct<T>(a1, a, part);
      b1 = addProduct<T>(b1, b, part);
      part = v128.load(right, 32);
      a2 = addProduct<T>(a2, a, part);
      b2 = addProduct<T>(b2, b, part);
      part = v128.load(right, 48);
      a3 = addProduct<T>(a3, a, part);
      b3 = addProduct<T>(b3, b, part);
      left += LINE;
      right += LINE;
    } while (right < end);
    inline.always(addToLine<T>(c, a0, a1, a2, a3));
    inline.always(addToLine<T>(c + LINE, b0, b1, b2, b3));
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

/** W = Q · C for one panel, or W += Q · C, two rows at a time. Q may be W. */
function combineTile<T>(q: usize, c: usize, rows: usize, w: usize, add: bool): void {
  const zero = v128.splat<T>(0);
  for (const end = w + rows * LINE; w < end; w += 2 * LINE, q += 2 * LINE) {
    let a0 = zero, a1 = zero, a2 = zero, a3 = zero, b0 = zero, b1 = zero, b2 = zero, b3 = zero; // prettier-ignore
    let left = q;
    let right = c;
    do {
      const a = v128.load_splat<T>(left);
      const b = v128.load_splat<T>(left, LINE);
      let part = v128.load(right);
      a0 = addProduct<T>(a0, a, part);
      b0 = addProduct<T>(b0, b, part);
      part = v128.load(right, 16);
      a1 = addProduct<T>(a1, a, part);
      b1 = addProduct<T>(b1, b, part);
      part = v128.load(right, 32);
      a2 = addProduct<T>(a2, a, part);
      b2 = addProduct<T>(b2, b, part);
      part = v128.load(right, 48);
      a3 = addProduct<T>(a3, a, part);
      b3 = addProduct<T>(b3, b, part);
      left += sizeof<T>();
      right += LINE;
    } while (left < q + LINE);
    if (add) {
      inline.always(addToLine<T>(w, a0, a1, a2, a3));
      inline.always(addToLine<T>(w + LINE, b0, b1, b2, b3));
    } else {
      inline.always(storeLine(w, a0, a1, a2, a3));
      inline.always(storeLine(w + LINE, b0, b1, b2, b3));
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
    for (let p: usize = 0; p < panels; p++) {
      for (let o: usize = 0; o < outputs; o++) {
        combineTile<T>(q + p * stride + i * LINE, c + (o * panels + p) * block, rows, scratch + o * sweep * LINE, p > 0);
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
