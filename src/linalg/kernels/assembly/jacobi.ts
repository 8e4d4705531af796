// The one-sided Jacobi (Hestenes) SVD in float64, which rotates pairs of vectors until all are orthogonal.
import { addProduct } from "./lanes";
import { rotateRuns } from "./rotation";

/** Two vectors are treated as orthogonal if the magnitude of their cosine is at most this value. */
const ORTHOGONAL: f64 = 1e-15;
/**
 * A vector whose squared norm is below this is treated as zero. The caller scales the largest entry to near
 * 1.
 */
const TINY: f64 = 1e-60;

function pairSum(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

/**
 * Rotates the vectors x and y, of `width` entries each, so that their first `length` entries are orthogonal.
 * Returns true if a rotation was needed.
 */
function orthogonalisePair(x: usize, y: usize, length: i32, width: i32): bool {
  let xx = f64x2.splat(0), yy = xx, xy = xx; // prettier-ignore
  for (let at: usize = 0; at < <usize>length * 8; at += 16) {
    const a = v128.load(x + at);
    const b = v128.load(y + at);
    xx = addProduct<f64>(xx, a, a);
    yy = addProduct<f64>(yy, b, b);
    xy = addProduct<f64>(xy, a, b);
  }
  const first = pairSum(xx), second = pairSum(yy), inner = pairSum(xy); // prettier-ignore
  if (min(first, second) < TINY || abs(inner) <= ORTHOGONAL * sqrt(first * second)) return false;
  const ratio = (first - second) / (2 * inner);
  const tangent = copysign<f64>(1, ratio) / (abs(ratio) + sqrt(1 + ratio * ratio));
  const cosine = 1 / sqrt(1 + tangent * tangent);
  // A further quarter turn puts the longer vector first, which speeds convergence.
  if (first >= second) rotateRuns(x, y, width, cosine, cosine * tangent);
  else rotateRuns(x, y, width, -cosine * tangent, cosine);
  return true;
}

/**
 * Performs one Jacobi sweep over all pairs of `count` vectors, and returns the number of rotations made. Each
 * vector has `width` entries, of which the first `length` (an even number) are to be made orthogonal.
 */
export function jacobiSweep(vectors: usize, count: usize, length: i32, width: i32): i32 {
  const step = <usize>width * 8;
  let rotations = 0;
  for (let i: usize = 0; i < count; i++) {
    for (let j = i + 1; j < count; j++) {
      if (orthogonalisePair(vectors + i * step, vectors + j * step, length, width)) rotations++;
    }
  }
  return rotations;
}
