import { type DenseMatrix, identity, multiply, row, transpose } from "./matrix/dense.js";

export interface VarimaxOptions {
  /** Kaiser's normalisation: every row counts alike, whatever its length. Default true. */
  readonly normalise?: boolean;
  /** Stop when no pair of columns turns by more than this many radians in a sweep. Default 1e-7. */
  readonly tolerance?: number;
  /** Sweeps over all pairs of columns, at most. Each one improves the criterion. Default 500. */
  readonly maxIterations?: number;
  /** Called before each sweep. */
  readonly onSweep?: () => void;
}

/** `loadings` is the input times `rotation`. */
export interface Rotated {
  readonly loadings: DenseMatrix;
  readonly rotation: DenseMatrix;
}

/**
 * Finds the orthogonal T (k × k) that maximises the summed variances of the squared entries of
 * each column of A·T (p × k). It turns one pair of columns at a time by the best angle, which has a
 * closed form (Kaiser 1958), and so cannot stall where the gradient vanishes.
 */
export function varimax(loadings: DenseMatrix, options: VarimaxOptions = {}): Rotated {
  const { normalise = true, tolerance = 1e-7, maxIterations = 500 } = options;
  // Both are held transposed, so that a column is contiguous.
  const columns = transpose(normalise ? unitRows(loadings) : loadings);
  const axes = identity(loadings.columns);
  for (let sweep = 0, turned = true; turned && sweep < maxIterations; sweep++) {
    options.onSweep?.();
    turned = false;
    for (let a = 0; a < columns.rows; a++) {
      for (let b = a + 1; b < columns.rows; b++) {
        const angle = bestAngle(row(columns, a), row(columns, b));
        if (Math.abs(angle) <= tolerance) continue;
        turn(row(columns, a), row(columns, b), angle);
        turn(row(axes, a), row(axes, b), angle);
        turned = true;
      }
    }
  }
  const rotation = transpose(axes);
  return { loadings: multiply(loadings, rotation), rotation };
}

/** Each row divided by its length. A zero row stays zero. */
export function unitRows(matrix: DenseMatrix): DenseMatrix {
  const result = { ...matrix, values: matrix.values.slice() };
  for (let i = 0; i < result.rows; i++) {
    const entries = row(result, i);
    const length = Math.hypot(...entries) || 1;
    for (let j = 0; j < entries.length; j++) entries[j] /= length;
  }
  return result;
}

/** With w = (x + iy)², the best angle is a quarter of the argument of Σw² − (Σw)²/p. */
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
  // Where every angle is as good as any other, the argument is rounding noise.
  return Math.hypot(real, imaginary) > 1e-12 * (sumUU + sumVV) ? Math.atan2(imaginary, real) / 4 : 0;
}

function turn(x: Float64Array, y: Float64Array, angle: number): void {
  const cosine = Math.cos(angle);
  const sine = Math.sin(angle);
  for (let i = 0; i < x.length; i++) {
    const first = x[i];
    x[i] = cosine * first + sine * y[i];
    y[i] = cosine * y[i] - sine * first;
  }
}
