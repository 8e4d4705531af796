import type { Team } from "../kernels/team.js";
import type { Floats } from "./dense.js";
import type { LinearOperator, Products } from "./operator.js";
import type { Precision } from "./precision.js";

/**
 * Returns an operator for (A − 1 · centreᵀ) · diag(1 / scale). The columns are centred and scaled inside each
 * product, so a sparse A stays sparse.
 */
export function standardised(
  operator: LinearOperator,
  centre: Float64Array,
  scale?: Float64Array,
): LinearOperator {
  const { rows, columns, entries } = operator;
  return {
    rows,
    columns,
    entries,
    load(precision: Precision, team: Team): Products {
      const { width, type } = precision;
      const inner = operator.load(precision, team);
      const shifts = centre.map((mean) => mean / inner.unit);
      // The inner operator divides A by `inner.unit`. With `scale`, these factors undo that, because
      // standardised columns are already of order 1.
      const factors = centre.map((_, j) => (scale ? inner.unit / scale[j] : 1));
      const scaled = new type(columns * width);
      const sums = new Float64Array(width);
      return {
        unit: scale ? 1 : inner.unit,
        multiply(x: Floats, y: Floats): void {
          sums.fill(0);
          for (let j = 0, at = 0; j < columns; j++) {
            for (let c = 0; c < width; c++, at++) {
              scaled[at] = x[at] * factors[j];
              sums[c] += shifts[j] * scaled[at];
            }
          }
          inner.multiply(scaled, y);
          for (let i = 0, at = 0; i < rows; i++) for (let c = 0; c < width; c++) y[at++] -= sums[c];
        },
        multiplyTransposed(y: Floats, x: Floats): void {
          inner.multiplyTransposed(y, x);
          sums.fill(0);
          for (let i = 0, at = 0; i < rows; i++) for (let c = 0; c < width; c++) sums[c] += y[at++];
          for (let j = 0, at = 0; j < columns; j++) {
            for (let c = 0; c < width; c++, at++) x[at] = (x[at] - shifts[j] * sums[c]) * factors[j];
          }
        },
      };
    },
  };
}
