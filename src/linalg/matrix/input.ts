import { LatentError } from "../../errors.js";
import { csrFromDense, type CsrMatrix } from "./csr.js";
import { type DenseMatrix, type Floats, fromRows } from "./dense.js";
import { type LinearOperator, sparseOperator } from "./operator.js";

export type MatrixInput = CsrMatrix | DenseMatrix<Floats> | readonly (readonly number[])[] | LinearOperator;

function refuse(message: string): never {
  throw new LatentError("INVALID_INPUT", message);
}

export function toOperator(matrix: MatrixInput): LinearOperator {
  if (Array.isArray(matrix)) {
    const rows = matrix as readonly (readonly number[])[];
    const ragged = rows.findIndex(
      (values) => typeof values !== "object" || values?.length !== rows[0].length,
    );
    if (ragged >= 0) refuse(`Row ${ragged + 1} of the matrix is not an array as long as row 1.`);
    return sparseOperator(csrFromDense(fromRows(rows)));
  }
  if (typeof matrix !== "object" || matrix === null || !("rows" in matrix)) {
    refuse("A matrix is an array of rows, or an object with rows, columns and values.");
  }
  if ("load" in matrix) return matrix;
  if ("rowStarts" in matrix) {
    if (
      ![matrix.rowStarts, matrix.columnIndices, matrix.values].every((array) => ArrayBuffer.isView(array))
    ) {
      refuse("The rowStarts, columnIndices and values of a CSR matrix must be typed arrays.");
    }
    return sparseOperator(matrix);
  }
  if (matrix.values?.length !== matrix.rows * matrix.columns)
    refuse("A dense matrix needs rows × columns values.");
  return sparseOperator(csrFromDense(matrix));
}
