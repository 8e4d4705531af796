// Extends an orthonormal basis Q by one panel W:  W = Q · H + W' · R,  with [Q W'] orthonormal and R triangular.
//
// A pass is block Gram–Schmidt with one inner product and one update. With C = QᵀW, the part of W outside Q
// has the Gram matrix WᵀW − CᵀC = E·Λ·Eᵀ, so W' = (W − Q·C) · E·Λ^(−1/2). Eigenvalues lost in rounding are
// raised to the noise level, and passes repeat until one barely changes W.
import { LatentError } from "../../errors.js";
import { type DenseMatrix, identity, multiply, row, transpose, zeros } from "../matrix/dense.js";
import type { Panels } from "../matrix/panels.js";
import { symmetricEigen } from "./eigen.js";

const MAX_PASSES = 40;
/**
 * A block of vectors is accepted as orthonormal after a Gram–Schmidt pass in which every direction keeps more
 * than this fraction of its squared norm.
 */
const MIN_RETAINED = 0.25;

/**
 * The coefficients in W = Q · H + W' · R, where W' is the block of vectors W orthonormalised against the
 * basis Q.
 */
export interface Extension {
  /** The coefficients H of the new vectors along the existing basis Q, with one row per column of Q. */
  readonly above: DenseMatrix;
  /**
   * The upper triangular factor R. If the new vectors were rank-deficient, each missing direction is replaced
   * by a random one, whose row of R is zero.
   */
  readonly triangle: DenseMatrix;
}

/**
 * Orthonormalises panel (block of vectors) `index` of the basis against the panels before it. The first pass
 * covers only the panels from `near` on, which should account for nearly all of the overlap.
 */
export function orthonormalise(basis: Panels, index: number, near: number, random: () => number): Extension {
  const { width } = basis;
  const { epsilon } = basis.precision;
  const above = zeros(index * width, width);
  let carried = identity(width);
  let negligible = 0;
  for (let pass = 0, first = near; pass < MAX_PASSES; pass++, first = 0) {
    const products = basis.innerProducts(first, index + 1, index);
    const overlap = rowRange(products, 0, products.rows - width);
    const gram = rowRange(products, products.rows - width, products.rows);
    const lengths = Array.from({ length: width }, (_, j) => Math.sqrt(gram.values[j * width + j]));
    if (pass === 0) negligible = epsilon * Math.max(...lengths);

    const vanished = lengths.flatMap((length, j) => {
      const weight = length * Math.hypot(...row(carried, j));
      return length < epsilon * epsilon || (weight > 0 && weight <= negligible && length < 0.5) ? [j] : [];
    });
    if (vanished.length > 0) {
      const panel = basis.panel(index);
      for (const j of vanished) {
        row(carried, j).fill(0);
        for (let at = j; at < panel.length; at += width) panel[at] = random() - 0.5;
      }
      continue;
    }

    const { scaling, inverse, smallest } = whitening(gram, overlap, lengths, epsilon);
    const removed = multiply(overlap, carried).values;
    for (let at = 0; at < removed.length; at++) above.values[first * width * width + at] += removed[at];
    carried = multiply(inverse, carried);
    const settled = first === 0 && smallest > MIN_RETAINED;
    if (settled) triangularise(carried, scaling);
    for (let at = 0; at < overlap.values.length; at++) overlap.values[at] *= -1;
    gram.values.set(identity(width).values);
    basis.combine(first, index + 1, multiply(products, scaling), index);
    if (settled) return { above, triangle: carried };
  }
  throw new LatentError("NOT_CONVERGED", "The solver could not keep its basis orthogonal. Try another seed.");
}

function rowRange({ columns, values }: DenseMatrix, from: number, to: number): DenseMatrix {
  return { rows: to - from, columns, values: values.subarray(from * columns, to * columns) };
}

/**
 * Returns the matrix `scaling` that makes W − Q·C orthonormal, given `gram` = WᵀW and `overlap` = C = QᵀW.
 * Also returns its inverse, and the smallest eigenvalue of the Gram matrix of W − Q·C when W has unit
 * columns.
 */
function whitening(
  gram: DenseMatrix,
  overlap: DenseMatrix,
  lengths: readonly number[],
  epsilon: number,
): { scaling: DenseMatrix; inverse: DenseMatrix; smallest: number } {
  const width = gram.rows;
  const outside = multiply(transpose(overlap), overlap);
  for (let i = 0, at = 0; i < width; i++) {
    for (let j = 0; j < width; j++, at++) {
      outside.values[at] = (gram.values[at] - outside.values[at]) / (lengths[i] * lengths[j]);
    }
  }
  const { values, vectors } = symmetricEigen(outside);
  const scaling = zeros(width, width);
  const inverse = zeros(width, width);
  for (let j = 0; j < width; j++) {
    const root = Math.sqrt(Math.max(values[j], width * epsilon));
    for (let i = 0; i < width; i++) {
      scaling.values[i * width + j] = vectors.values[i * width + j] / (lengths[i] * root);
      inverse.values[j * width + i] = vectors.values[i * width + j] * lengths[i] * root;
    }
  }
  return { scaling, inverse, smallest: values[width - 1] };
}

/**
 * Makes R upper triangular by Givens rotations of its rows, and rotates the columns of S so that S · R is
 * unchanged.
 */
function triangularise({ rows: width, values: r }: DenseMatrix, { values: s }: DenseMatrix): void {
  for (let j = 0; j < width; j++) {
    for (let i = j + 1; i < width; i++) {
      const length = Math.hypot(r[j * width + j], r[i * width + j]);
      if (length === 0) continue;
      const cosine = r[j * width + j] / length;
      const sine = r[i * width + j] / length;
      const rotate = (values: Float64Array, a: number, b: number): void => {
        const x = values[a];
        values[a] = cosine * x + sine * values[b];
        values[b] = cosine * values[b] - sine * x;
      };
      for (let p = 0; p < width; p++) {
        rotate(r, j * width + p, i * width + p);
        rotate(s, p * width + j, p * width + i);
      }
      r[i * width + j] = 0;
    }
  }
}

/** Fills panel `index` with random orthonormal vectors that are orthogonal to the panels before it. */
export function fillWithRandomVectors(basis: Panels, index: number, random: () => number): void {
  const panel = basis.panel(index);
  for (let at = 0; at < panel.length; at++) panel[at] = random() - 0.5;
  orthonormalise(basis, index, 0, random);
}
