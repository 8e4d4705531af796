import { type DenseMatrix, identity, multiply, row, transpose } from "./matrix/dense.js";

export interface VarimaxOptions {
  /** True to apply Kaiser normalisation, which gives every row equal weight whatever its norm. Default true. */
  readonly normalise?: boolean;
  /** Iteration stops when no rotation in a sweep exceeds this angle, in radians. Default 1e-7. */
  readonly tolerance?: number;
  /** The maximum number of sweeps over all pairs of columns. Each sweep improves the criterion. Default 500. */
  readonly maxIterations?: number;
  /** A callback that runs before each sweep over the pairs of columns. */
  readonly onSweep?: () => void;
}

/** The result of a factor rotation: `loadings` is the input matrix times `rotation`. */
export interface Rotated {
  readonly loadings: DenseMatrix;
  readonly rotation: DenseMatrix;
}

/**
 * Varimax rotation: finds the orthogonal T (k × k) that maximises the sum, over the columns of A·T (p × k),
 * of the variance of the squared entries. Each step rotates one pair of columns by the optimal angle, which
 * has a closed form (Kaiser 1958), so the method cannot stall where the gradient vanishes.
 */
export function varimax(loadings: DenseMatrix, options: VarimaxOptions = {}): Rotated {
  const { normalise = true, tolerance = 1e-7, maxIterations = 500 } = options;
  // The loadings and the rotation are stored transposed, so that each column is contiguous.
  const columns = transpose(normalise ? unitRows(loadings) : loadings);
  const axes = identity(loadings.columns);
  for (let sweep = 0, rotated = true; rotated && sweep < maxIterations; sweep++) {
    options.onSweep?.();
    rotated = false;
    for (let a = 0; a < columns.rows; a++) {
      for (let b = a + 1; b < columns.rows; b++) {
        const angle = bestAngle(row(columns, a), row(columns, b));
        if (Math.abs(angle) <= tolerance) continue;
        rotatePair(row(columns, a), row(columns, b), angle);
        rotatePair(row(axes, a), row(axes, b), angle);
        rotated = true;
      }
    }
  }
  const rotation = transpose(axes);
  return { loadings: multiply(loadings, rotation), rotation };
}

/** Returns a copy of the matrix with each row scaled to norm 1. A zero row stays zero. */
export function unitRows(matrix: DenseMatrix): DenseMatrix {
  const result = { ...matrix, values: matrix.values.slice() };
  for (let i = 0; i < result.rows; i++) {
    const entries = row(result, i);
    const length = Math.hypot(...entries) || 1;
    for (let j = 0; j < entries.length; j++) entries[j] /= length;
  }
  return result;
}

/**
 * Returns the rotation angle that maximises the varimax criterion for the columns x and y, of p entries each.
 * With w = (x + iy)², that is a quarter of the argument of Σw² − (Σw)²/p.
 */
function bestAngle(x: Float64Array, y: Float64Array): number {
  let sumU = 0;
  let sumV = 0;
  let sumUU = 0;
  let sumVV = 0;
  let sumUV = 0;
  for (let i = 0; i < x.length; i++) {
    const u = x[i] * x[i] - y[i] * y[i];
    const v = 2 * x[i] * y[i];
    sumU += u;
    sumV += v;
    sumUU += u * u;
    sumVV += v * v;
    sumUV += u * v;
  }
  const real = sumUU - sumVV - (sumU * sumU - sumV * sumV) / x.length;
  const imaginary = 2 * (sumUV - (sumU * sumV) / x.length);
  // If the criterion does not depend on the angle, the complex argument is only rounding noise, so return 0.
  return Math.hypot(real, imaginary) > 1e-12 * (sumUU + sumVV) ? Math.atan2(imaginary, real) / 4 : 0;
}

function rotatePair(x: Float64Array, y: Float64Array, angle: number): void {
  const cosine = Math.cos(angle);
  const sine = Math.sin(angle);
  for (let i = 0; i < x.length; i++) {
    const first = x[i];
    x[i] = cosine * first + sine * y[i];
    y[i] = cosine * y[i] - sine * first;
  }
}
