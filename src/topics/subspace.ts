// The leading right singular vectors of some of the rows, by subspace iteration. Topics only need the space that they
// span, and only roughly, so this is far simpler than the solver, and is over before that could start.
import { zeros32 } from "../linalg/matrix/dense.js";
import { uniformStream } from "../linalg/matrix/random.js";
import { orthonormalise } from "../linalg/svd/orthonormalise.js";
import type { Factors } from "./factors.js";

const ITERATIONS = 12;
/** A square below this share of the largest is rounding error. */
const DEPENDENT = 1e-5;

/** Leaves orthonormal columns in `byTerm`. Returns about the square of each one's singular value, or 0 past the rank. */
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
  // That work has used the columns of the rows' side, which others take to be zero.
  for (let panel = 0; panel < panels; panel++) byRow.panel(panel).fill(0);
  return squares.subarray(0, topics).map((square) => (square > DEPENDENT * squares[0] ? square : 0));
}
