import { type DenseMatrix, fromRows, multiply, row, toRows, transpose } from "../../linalg/matrix/dense.js";
import { symmetricEigen } from "../../linalg/svd/eigen.js";
import { argmax, at, diagonal, dot, leadingRows, range, rowProducts, selectRows, tabulate } from "./data.js";
import { enoughRows, shrinkage, whitening } from "./gaussian.js";
import { columnMoments, scatter } from "./moments.js";

/** A Gaussian for each class that has rows. */
export interface Classes {
  /** The class numbers, in the order of the other fields. */
  readonly ids: readonly number[];
  readonly members: readonly DenseMatrix[];
  readonly priors: readonly number[];
  readonly means: DenseMatrix;
  /** The within-class covariance, shrunk towards its diagonal if the rows are few. */
  readonly pooled: DenseMatrix;
}

/** Chooses the class with the largest weights·x + offset. */
export interface LinearRule {
  readonly weights: readonly (readonly number[])[];
  readonly offsets: readonly number[];
}

export function describeClasses(data: DenseMatrix, classOf: readonly number[]): Classes {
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
  const freedom = data.rows - ids.length;
  const sample = scatter(within, new Float64Array(data.columns), Math.max(1, freedom));
  // A direction can be constant within every class, and the target must not be singular too.
  const { variances } = columnMoments(data);
  const spread = diagonal(sample).map((variance, j) => variance + 1e-6 * variances[j]);
  const pooled = shrink(
    sample,
    freedom,
    tabulate(data.columns, data.columns, (a, b) => (a === b ? spread[a] : 0)),
  );
  return { ids, members, priors: groups.map((rows) => rows.length / data.rows), means, pooled };
}

/** With one covariance Σ, the likeliest class has the largest μᵀΣ⁻¹x − μᵀΣ⁻¹μ/2 + log prior. */
export function linearRule({ means, pooled, priors }: Classes): LinearRule {
  const { transform } = whitening(pooled);
  const weights = toRows(multiply(rowProducts(means, transform), transform));
  return {
    weights,
    offsets: weights.map((weight, c) => Math.log(priors[c]) - dot(weight, row(means, c)) / 2),
  };
}

/** The position of each row's class in the rule. */
export function predictLinear({ weights, offsets }: LinearRule, data: DenseMatrix): number[] {
  return range(data.rows).map((i) =>
    argmax(offsets.map((offset, c) => offset + dot(weights[c], row(data, i)))),
  );
}

/** The covariance of the class in this position, shrunk towards the pooled one if its rows are few. */
export function ownCovariance({ members, means, pooled }: Classes, c: number): DenseMatrix {
  const freedom = members[c].rows - 1;
  return shrink(scatter(members[c], row(means, c), Math.max(1, freedom)), freedom, pooled);
}

/**
 * Fisher's axes: the solutions of B·a = λ·W·a, for the between- and within-class covariances B and W.
 * They are rows, scaled to unit variance within the classes.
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

/** With enough rows, the target weighs just enough to keep the result regular. */
function shrink(sample: DenseMatrix, freedom: number, target: DenseMatrix): DenseMatrix {
  const weight = enoughRows(freedom, sample.rows) ? 1e-8 : shrinkage(freedom, sample.rows);
  return {
    ...sample,
    values: sample.values.map((value, entry) => (1 - weight) * value + weight * target.values[entry]),
  };
}
