import { type DenseMatrix, fromRows, multiply, row } from "../matrix/dense.js";
import { varimax } from "../stats/varimax.js";
import type { Factor } from "./products.js";

/** Varimax weighs loadings to the fourth power, so the terms with the longest vectors settle it alone. */
const DECIDING_TERMS = 3000;

/** Turns leading singular vectors (terms × topics) into first topics: rotated, heavy tail up, clipped at zero. */
export function rotateToTopics(v: DenseMatrix): Factor {
  const { rows, columns } = v;
  const squares = Float64Array.from({ length: rows }, (_, i) => row(v, i).reduce((sum, x) => sum + x * x, 0));
  const least = squares.toSorted()[Math.max(0, rows - DECIDING_TERMS)];
  const deciding = Array.from(squares.keys()).filter((i) => squares[i] >= least);
  const { rotation } = varimax(fromRows(deciding.map((i) => row(v, i))), {
    normalise: false,
    tolerance: 1e-5,
  });
  const { values } = multiply(v, rotation);
  const skews = new Float64Array(columns);
  values.forEach((x, at) => (skews[at % columns] += x * x * x));
  return {
    rows,
    columns,
    values: new Float32Array(values).map((x, at) => Math.max(0, skews[at % columns] < 0 ? -x : x)),
  };
}
