import { invalidInput } from "../../errors.js";
import type { Team } from "../kernels/team.js";
import { csrFromDense, type CsrMatrix, transposeCsr } from "./csr.js";
import { type DenseMatrix, type Floats, fromRows } from "./dense.js";
import { type Precision, unitOf } from "./precision.js";
import { ShardedMatrix } from "./sharded.js";

/** The products of A / unit with panels. A panel may have more rows than A needs: those are left alone. */
export interface Products {
  /** The scale that was taken out of A to keep its squares within range. */
  readonly unit: number;
  /** Y = A · X. */
  readonly multiply: (x: Floats, y: Floats) => void;
  /** X = Aᵀ · Y. */
  readonly multiplyTransposed: (y: Floats, x: Floats) => void;
  /**
   * Both products at once, from the shorter side and back: Z = Aᵀ · A · X, or Z = A · Aᵀ · X if A has fewer
   * rows than columns. `between` receives the first product.
   */
  readonly gram?: (x: Floats, z: Floats, between?: Floats) => void;
}

/** All that the solver knows of a matrix A: its shape and its products. */
export interface LinearOperator {
  readonly rows: number;
  readonly columns: number;
  /** How many entries one product reads. */
  readonly entries: number;
  load(precision: Precision, team: Team): Products;
}

/** A CSR matrix as an operator. `shardEntries` bounds the entries that share one WebAssembly memory. */
export function sparseOperator(matrix: CsrMatrix, shardEntries: number = 2 ** 26): LinearOperator {
  validate(matrix);
  const { rows, columns } = matrix;
  return {
    rows,
    columns,
    entries: matrix.values.length,
    load(precision: Precision, team: Team): Products {
      const unit = unitOf(matrix.values);
      const wide = rows < columns;
      const turned = wide ? transposeCsr(matrix) : matrix;
      const tall = new ShardedMatrix(turned, unit, precision, team, shardEntries);
      const outward = (x: Floats, y: Floats): void => tall.products(x, y, undefined);
      const inward = (y: Floats, z: Floats): void => tall.products(undefined, y, z);
      return {
        unit,
        multiply: wide ? inward : outward,
        multiplyTransposed: wide ? outward : inward,
        gram: (x, z, between) => tall.products(x, between, z),
      };
    },
  };
}

/** The kernels trust their indices, so everything is checked here. */
function validate({ rows, columns, rowStarts, columnIndices, values }: CsrMatrix): void {
  if (!Number.isSafeInteger(columns) || columns < 0 || rowStarts.length !== rows + 1 || rowStarts[0] !== 0) {
    throw invalidInput(
      "A CSR matrix needs whole numbers of rows and columns, and rows + 1 row starts that begin at 0.",
    );
  }
  if (rowStarts[rows] !== values.length || columnIndices.length !== values.length) {
    throw invalidInput(
      "A CSR matrix needs one column index for each value, and their number as its last row start.",
    );
  }
  for (let i = 0; i < rows; i++) {
    if (rowStarts[i] > rowStarts[i + 1])
      throw invalidInput(`Row ${i + 1} of the matrix ends before it starts.`);
    for (let at = rowStarts[i], end = rowStarts[i + 1]; at < end; at++) {
      const j = columnIndices[at];
      if (!(j >= 0 && j < columns))
        throw invalidInput(`Row ${i + 1} has an entry in column ${j + 1} of ${columns}.`);
      if (!Number.isFinite(values[at])) {
        throw invalidInput(
          `The entry in row ${i + 1}, column ${j + 1} is ${values[at]}. Entries must be finite numbers.`,
        );
      }
    }
  }
}

export type MatrixInput = CsrMatrix | DenseMatrix<Floats> | readonly (readonly number[])[] | LinearOperator;

export function toOperator(matrix: MatrixInput): LinearOperator {
  if (Array.isArray(matrix)) {
    const rows = matrix as readonly (readonly number[])[];
    const ragged = rows.findIndex(
      (values) => typeof values !== "object" || values?.length !== rows[0].length,
    );
    if (ragged >= 0) throw invalidInput(`Row ${ragged + 1} of the matrix is not an array as long as row 1.`);
    return sparseOperator(csrFromDense(fromRows(rows)));
  }
  if (typeof matrix !== "object" || matrix === null || !("rows" in matrix)) {
    throw invalidInput("A matrix is an array of rows, or an object with rows, columns and values.");
  }
  if ("load" in matrix) return matrix;
  if ("rowStarts" in matrix) {
    if (
      ![matrix.rowStarts, matrix.columnIndices, matrix.values].every((array) => ArrayBuffer.isView(array))
    ) {
      throw invalidInput("The rowStarts, columnIndices and values of a CSR matrix must be typed arrays.");
    }
    return sparseOperator(matrix);
  }
  if (matrix.values?.length !== matrix.rows * matrix.columns)
    throw invalidInput("A dense matrix needs rows × columns values.");
  return sparseOperator(csrFromDense(matrix));
}
