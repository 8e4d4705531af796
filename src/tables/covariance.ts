import { invalidInput, LatentError, limitExceeded } from "../errors.js";
import type { DenseMatrix } from "../linalg/matrix/dense.js";
import { mention } from "../mentions.js";
import { wholeNumber } from "../options.js";
import type { Dataset } from "./input/dataset.js";
import { chosenColumns, type ColumnChoice } from "./input/prepare.js";
import { at, isSparse, range, tabulate, toDense } from "./stats/data.js";

/** Options for analysing a covariance or correlation matrix instead of rows of observations. */
export interface MatrixOptions {
  /** True if the data is a covariance or correlation matrix. One triangle may be left missing. Default: false. */
  readonly matrix?: boolean;
  /**
   * The sample size from which the matrix was computed, at least 2. Parallel analysis and the χ² tests need
   * it. It is allowed only with `matrix`.
   */
  readonly observations?: number;
}

export interface Covariance {
  readonly covariance: DenseMatrix;
  readonly variables: readonly string[];
  readonly observations: number | null;
}

const MAX_VARIABLES = 2000;

/**
 * Reads a dataset as a covariance or correlation matrix, and keeps only the chosen variables. A missing entry
 * is taken from the other triangle. Throws unless the matrix is square and, up to rounding, symmetric.
 */
export function covarianceOf(dataset: Dataset, options: MatrixOptions & ColumnChoice): Covariance {
  const { variables, rowNames } = dataset;
  const { rows, columns } = dataset.values;
  if (rows !== columns) {
    throw invalidInput(
      `A covariance or correlation matrix is square, and this is ${rows} × ${columns}. For rows of data, leave out ${mention("matrix")}.`,
    );
  }
  if (rows > MAX_VARIABLES)
    throw limitExceeded(`A covariance matrix may have ${MAX_VARIABLES} variables, not ${rows}.`);
  const values = toDense(dataset.values);
  // If the rows have the same names as the columns, they are matched by name and may be in any order.
  const named = variables.map((name) => rowNames?.indexOf(name) ?? -1);
  const rowOf = named.includes(-1) ? range(rows) : named;
  const cell = (a: number, b: number): number => at(values, rowOf[a], b);
  const chosen = chosenColumns(variables, options, "The matrix");
  const covariance = tabulate(chosen.length, chosen.length, (i, j) => {
    const a = chosen[i];
    const b = chosen[j];
    const given = [cell(a, b), cell(b, a)].filter((value) => !Number.isNaN(value));
    const fault = (problem: string): LatentError =>
      invalidInput(
        `The matrix entry for ${variables[a]} and ${variables[b]} ${problem}. Correct it, or leave out ${mention("matrix")} for rows of data.`,
      );
    if (given.length === 0) throw fault("is missing");
    if (a === b && given[0] < 0) throw fault("is a negative variance");
    const [upper, lower = upper] = given;
    if (Math.abs(upper - lower) > 1e-3 * Math.sqrt(cell(a, a) * cell(b, b)))
      throw fault(`is not symmetric: ${upper} and ${lower}`);
    return (upper + lower) / 2;
  });
  const observations =
    options.observations === undefined ? null : wholeNumber("observations", options.observations, 2);
  return { covariance, variables: chosen.map((j) => variables[j]), observations };
}

/**
 * Throws `AMBIGUOUS_INPUT` if the data looks like a covariance or correlation matrix. Analysing such a matrix
 * as rows of observations would produce a plausible but meaningless result.
 */
export function checkNotCovariance({ values, variables, rowNames }: Dataset, source: string): void {
  if (isSparse(values) || values.rows !== values.columns || values.rows < 2) return;
  const indices = range(values.rows);
  const isSymmetric = indices.every((a) =>
    indices.every((b) => !(Math.abs(at(values, a, b) - at(values, b, a)) > 1e-6 * at(values, a, a))),
  );
  const isCorrelationLike =
    indices.every((a) => at(values, a, a) === 1) && !values.values.some((value) => Math.abs(value) > 1);
  if (
    !isSymmetric ||
    !(isCorrelationLike || indices.every((a) => rowNames?.[a] === variables[a] && at(values, a, a) > 0))
  )
    return;
  throw new LatentError(
    "AMBIGUOUS_INPUT",
    `${source} looks like a covariance or correlation matrix. Add ${mention("matrix: true")} with ${mention("observations: N")}, or ${mention("matrix: false")} if its rows are observations.`,
  );
}
