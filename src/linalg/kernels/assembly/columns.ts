// Column-wise operations on the rows from..to of one panel (a block of matrix columns one cache line wide).
import { addProduct, LINE } from "./lanes";

/**
 * Computes W += X · diag(factors) for the panels W and X. `factors` is one cache line, with a value per
 * column.
 */
function addScaled<T>(w: usize, x: usize, factors: usize, from: usize, to: usize): void {
  for (let at = from * LINE; at < to * LINE; at += 16) {
    v128.store(
      w + at,
      addProduct<T>(v128.load(w + at), v128.load(x + at), v128.load(factors + (at & (LINE - 1)))),
    );
  }
}

/**
 * Updates the running minimum and maximum of each column of the panel X. `lines` is two cache lines: the
 * minima, then the maxima.
 */
function extremes<T>(x: usize, from: usize, to: usize, lines: usize): void {
  for (let at = from * LINE; at < to * LINE; at += 16) {
    const lanes = lines + (at & (LINE - 1));
    v128.store(lanes, v128.pmin<T>(v128.load(lanes), v128.load(x + at)));
    v128.store(lanes, v128.pmax<T>(v128.load(lanes, LINE), v128.load(x + at)), LINE);
  }
}

export function addScaled32(w: usize, x: usize, factors: usize, from: usize, to: usize): void {
  addScaled<f32>(w, x, factors, from, to);
}

export function addScaled64(w: usize, x: usize, factors: usize, from: usize, to: usize): void {
  addScaled<f64>(w, x, factors, from, to);
}

export function extremes32(x: usize, from: usize, to: usize, lines: usize): void {
  extremes<f32>(x, from, to, lines);
}

export function extremes64(x: usize, from: usize, to: usize, lines: usize): void {
  extremes<f64>(x, from, to, lines);
}
