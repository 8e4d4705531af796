// Orthogonalising costs the square of the basis, so on a sparse matrix it pays to do more with each vector.
// The polynomial p(λ) = λ · (λ − shift) keeps the eigenvectors of G, folds the spectrum below the shift to
// p ≤ 0, and stretches the gaps above it. Lanczos on p(G) needs about three fifths of the vectors.
import type { DenseMatrix } from "../matrix/dense.js";

/** Plain steps that come first, to show the shape of the spectrum. */
export const SURVEY_STEPS = 6;
/** The shift is put where about this many times the wanted values lie above it, which leaves room for error. */
const MARGIN = 2.5;
/** The filter squares the spread of the values once more. Past this λ₁ / shift, float32 has too few digits for that. */
const WIDEST_SPREAD = 250;

/** Whether the smaller basis saves more than the second product costs. */
export function filterPays(short: number, entries: number, count: number): boolean {
  return count >= 48 && short >= 12 * count && entries < short * count;
}

/**
 * The shift, if there is a safe one, from the Ritz pairs of a few steps. They are a quadrature rule for the
 * spectrum (Golub and Meurant): a Ritz value stands for as many eigenvalues as its vector's share in the
 * random first panel says.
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
  return shift !== undefined && shift * WIDEST_SPREAD > values[0] ? shift : undefined;
}

/** The λ above the shift that has this p(λ); 0 where the filter has folded the spectrum. */
export function unfilter(p: number, shift: number): number {
  return p > 0 ? shift / 2 + Math.sqrt((shift * shift) / 4 + p) : 0;
}
