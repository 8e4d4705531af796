import { type DenseMatrix, fromRows, multiply, row, toRows, transpose } from "../../linalg/matrix/dense.js";
import { symmetricEigen } from "../../linalg/svd/eigen.js";
import { argmax, at, diagonal, dot, leadingRows, range, rowProducts, selectRows, tabulate } from "./data.js";
import { enoughRows, shrinkage, whitening } from "./gaussian.js";
import { columnMoments, scatter } from "./moments.js";

/** The parameters of a Gaussian model for each class that has at least one row. */
export interface Classes {
  /** The class numbers in ascending order. `members`, `priors` and the rows of `means` follow this order. */
  readonly ids: readonly number[];
  readonly members: readonly DenseMatrix[];
  readonly priors: readonly number[];
  readonly means: DenseMatrix;
  /** The pooled within-class covariance, shrunk towards its diagonal if there are few rows. */
  readonly pooled: DenseMatrix;
}

/** A linear classifier, which predicts the class c with the largest weights[c]·x + offsets[c]. */
export interface LinearRule {
  /** The weights of each class, with one entry for each leading component that the classifier uses. */
  readonly weights: readonly (readonly number[])[];
  /** The intercept of each class. */
  readonly offsets: readonly number[];
}

export function fitClassGaussians(data: DenseMatrix, classOf: readonly number[]): Classes {
  const ids = [...new Set(classOf)].sort((a, b) => a - b);
  const position = new Map(ids.map((id, c) => [id, c]));
  const groups = ids.map((): number[] => []);
  classOf.forEach((id, i) => groups[position.get(id)!].push(i));
  const members = groups.map((rows) => selectRows(data, rows));
  const means = fromRows(members.map((rows) => columnMoments(rows).means));
  const within = tabulate(
    data.rows,
    data.columns,
    (i, j) => at(data, i, j) - at(means, position.get(classOf[i])!, j),
  );
  const degreesOfFreedom = data.rows - ids.length;
  const sample = scatter(within, new Float64Array(data.columns), Math.max(1, degreesOfFreedom));
  // The pooled covariance is shrunk towards its diagonal. A column that is constant within every class would
  // put a zero there, so a little of each column's total variance is added.
  const { variances } = columnMoments(data);
  const spread = diagonal(sample).map((variance, j) => variance + 1e-6 * variances[j]);
  const pooled = shrink(
    sample,
    degreesOfFreedom,
    tabulate(data.columns, data.columns, (a, b) => (a === b ? spread[a] : 0)),
  );
  return { ids, members, priors: groups.map((rows) => rows.length / data.rows), means, pooled };
}

/**
 * Builds the linear discriminant (LDA) classifier. With a shared covariance Σ, the most probable class is the
 * one whose mean μ maximises μᵀΣ⁻¹x − μᵀΣ⁻¹μ/2 + log prior.
 */
export function linearRule({ means, pooled, priors }: Classes): LinearRule {
  const { transform } = whitening(pooled);
  const weights = toRows(multiply(rowProducts(means, transform), transform));
  return {
    weights,
    offsets: weights.map((weight, c) => Math.log(priors[c]) - dot(weight, row(means, c)) / 2),
  };
}

/** Returns the predicted class of each row, as an index into the classifier's `weights` and `offsets`. */
export function predictLinear({ weights, offsets }: LinearRule, data: DenseMatrix): number[] {
  return range(data.rows).map((i) =>
    argmax(offsets.map((offset, c) => offset + dot(weights[c], row(data, i)))),
  );
}

/** Returns the covariance of the class at index `c`, shrunk towards the pooled covariance if it has few rows. */
export function classCovariance({ members, means, pooled }: Classes, c: number): DenseMatrix {
  const degreesOfFreedom = members[c].rows - 1;
  return shrink(scatter(members[c], row(means, c), Math.max(1, degreesOfFreedom)), degreesOfFreedom, pooled);
}

/**
 * Computes Fisher's discriminant axes: the solutions of B·a = λ·W·a, for the between-class covariance B and
 * the within-class covariance W. Each axis is a row, scaled so that its scores have unit within-class
 * variance.
 */
export function fisherAxes({ means, pooled, priors }: Classes): { axes: DenseMatrix; eigenvalues: number[] } {
  const { transform } = whitening(pooled);
  const white = rowProducts(means, transform);
  const centre = multiply(fromRows([priors]), white).values;
  const weighted = tabulate(
    white.columns,
    white.rows,
    (j, c) => Math.sqrt(priors[c]) * (at(white, c, j) - centre[j]),
  );
  const { values, vectors } = symmetricEigen(rowProducts(weighted, weighted));
  const count = Math.min(means.rows - 1, means.columns);
  return {
    axes: multiply(leadingRows(transpose(vectors), count), transform),
    eigenvalues: Array.from(values.subarray(0, count), (value) => Math.max(0, value)),
  };
}

/**
 * Shrinks a sample covariance towards `target`. With enough degrees of freedom, the target gets a weight of
 * only 1e-8, which keeps the result non-singular.
 */
function shrink(sample: DenseMatrix, degreesOfFreedom: number, target: DenseMatrix): DenseMatrix {
  const weight = enoughRows(degreesOfFreedom, sample.rows) ? 1e-8 : shrinkage(degreesOfFreedom, sample.rows);
  return {
    ...sample,
    values: sample.values.map((value, entry) => (1 - weight) * value + weight * target.values[entry]),
  };
}
