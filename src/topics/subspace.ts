// Approximates the leading right singular vectors of a matrix by subspace iteration. Topics need only the
// space that the vectors span, and only roughly. This method is far simpler than the Lanczos solver, and
// finishes in less time than that takes to start.
import { zeros32 } from "../linalg/matrix/dense.js";
import { uniformStream } from "../linalg/matrix/random.js";
import { orthonormalise } from "../linalg/svd/orthonormalise.js";
import type { Factors } from "./factors.js";

const ITERATIONS = 12;
/** A squared singular value below this fraction of the largest is treated as rounding error. */
const RANK_TOLERANCE = 1e-5;

/**
 * Writes an orthonormal basis of the leading right singular subspace to `byTerm`. Returns the approximate
 * squared singular value of each column, or 0 for a column beyond the matrix's rank.
 */
export function leadingSpace(
  { products, byRow, byTerm, topics, panels }: Factors,
  rows: number,
): Float64Array {
  const random = uniformStream(1);
  const start = zeros32(rows, topics);
  const { width } = byTerm;
  for (let at = 0; at < start.values.length; at++) start.values[at] = random() - 0.5;
  byRow.write(start);
  const squares = new Float64Array(panels * width);
  for (let step = 0; step <= ITERATIONS; step++) {
    for (let panel = 0; panel < panels; panel++) {
      const x = byTerm.panel(panel);
      const y = byRow.panel(panel);
      if (step > 0) products.multiply(x, y);
      products.multiplyTransposed(y, x.fill(0));
      const { values } = orthonormalise(byTerm, panel, 0, random).triangle;
      for (let j = 0; j < width; j++)
        squares[panel * width + j] = Math.abs(values[j * width + j]) * products.unit ** 2;
    }
  }
  // The iteration used `byRow` as scratch space, and later steps expect it to be zero.
  for (let panel = 0; panel < panels; panel++) byRow.panel(panel).fill(0);
  return squares.subarray(0, topics).map((square) => (square > RANK_TOLERANCE * squares[0] ? square : 0));
}
