import type { Team } from "../kernels/team.js";
import type { CsrMatrix } from "./csr.js";
import { type DenseMatrix, type Floats, zeros32 } from "./dense.js";
import { slabOperator } from "./operator.js";
import { SINGLE } from "./precision.js";

export type Factor = DenseMatrix<Float32Array>;

/**
 * A sparse matrix A, loaded for the products A · X and Aᵀ · Y with dense float32 matrices of any number of
 * columns.
 */
export interface Multiplier {
  readonly times: (x: Factor) => Factor;
  readonly transposedTimes: (y: Factor) => Factor;
}

export function multiplier(matrix: CsrMatrix, team: Team): Multiplier {
  const { width } = SINGLE;
  const { unit, multiply, multiplyTransposed } = slabOperator([matrix]).load(SINGLE, team);
  const [byTerm, byRow] = [matrix.columns, matrix.rows].map((rows) => new Float32Array(rows * width));
  const panelByPanel = (
    product: (from: Floats, to: Floats) => void,
    from: Floats,
    to: Floats,
    x: Factor,
  ): Factor => {
    const result = zeros32(to.length / width, x.columns);
    for (let first = 0; first < x.columns; first += width) {
      const used = Math.min(width, x.columns - first);
      for (let i = 0; i < x.rows; i++)
        for (let j = 0; j < used; j++) from[i * width + j] = x.values[i * x.columns + first + j];
      product(from, to);
      for (let i = 0; i < result.rows; i++) {
        for (let j = 0; j < used; j++) result.values[i * x.columns + first + j] = unit * to[i * width + j];
      }
    }
    return result;
  };
  return {
    times: (x) => panelByPanel(multiply, byTerm, byRow, x),
    transposedTimes: (y) => panelByPanel(multiplyTransposed, byRow, byTerm, y),
  };
}
