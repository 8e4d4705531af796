// A polynomial filter for Lanczos on the Gram matrix G. The cost of orthogonalisation grows with the square
// of the basis size, so for a sparse matrix it pays to spend more products on each vector.
//
// The polynomial p(λ) = λ · (λ − shift) keeps the eigenvectors of G, maps the spectrum below the shift to p ≤
// 0, and widens the gaps above it. Lanczos on p(G) needs about three fifths as many vectors.
import type { DenseMatrix } from "../matrix/dense.js";

/**
 * The number of unfiltered Lanczos steps that are run first, to estimate the spectrum and choose the filter's
 * shift.
 */
export const PILOT_STEPS = 6;
/**
 * The filter's shift is placed so that about 2.5 times the wanted number of eigenvalues lie above it, which
 * allows for error in the estimated spectrum.
 */
const MARGIN = 2.5;
/**
 * The maximum ratio λ₁ / shift at which the filter is used. The filter squares the spread of the eigenvalues,
 * and beyond this ratio float32 has too few digits.
 */
const MAX_SPREAD = 250;

/** True if the polynomial filter's smaller basis should save more time than its second product per step costs. */
export function filterPays(short: number, entries: number, count: number): boolean {
  return count >= 48 && short >= 12 * count && entries < short * count;
}

/**
 * Chooses the filter's shift from the Ritz pairs of a few Lanczos steps, or returns undefined if no shift is
 * safe. The pairs are a quadrature rule for the spectrum (Golub and Meurant): the number of eigenvalues that
 * a Ritz value represents is proportional to its vector's squared weight in the random starting block.
 */
export function chooseShift(
  values: Float64Array,
  vectors: DenseMatrix,
  { short, width, count }: { short: number; width: number; count: number },
): number | undefined {
  let above = 0;
  const shift = values.find((_, j) => {
    for (let i = 0; i < width; i++) above += (short / width) * vectors.values[i * vectors.columns + j] ** 2;
    return above >= MARGIN * count;
  });
  return shift !== undefined && shift * MAX_SPREAD > values[0] ? shift : undefined;
}

/** Inverts the filter: returns the λ above the shift for which λ · (λ − shift) = p, or 0 if p is not positive. */
export function unfilter(p: number, shift: number): number {
  return p > 0 ? shift / 2 + Math.sqrt((shift * shift) / 4 + p) : 0;
}
