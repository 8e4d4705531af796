// Work on the columns of one panel, over the rows from..to.
import { addProduct, LINE } from "./lanes";

/** W += X · diag(factors), where the factors are one line. */
function addScaled<T>(w: usize, x: usize, factors: usize, from: usize, to: usize): void {
  for (let at = from * LINE; at < to * LINE; at += 16) {
    v128.store(
      w + at,
      addProduct<T>(v128.load(w + at), v128.load(x + at), v128.load(factors + (at & (LINE - 1)))),
    );
  }
}

/** Lowers the first of two lines to each column's least entry, and raises the second to its greatest. */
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
