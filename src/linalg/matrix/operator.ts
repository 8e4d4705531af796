import { invalidInput } from "../../errors.js";
import type { Heap } from "../kernels/heap.js";
import type { Team } from "../kernels/team.js";
import { csrFromDense, type CsrMatrix, slabsOf, transposeCsr } from "./csr.js";
import { splitByColumns } from "./column-split.js";
import { type DenseMatrix, type Floats, fromRows } from "./dense.js";
import { type Precision, SINGLE, powerOfTwoScale } from "./precision.js";
import { loadShard, ShardedMatrix } from "./sharded.js";

/**
 * The products of a scaled matrix, A / unit, with panels (dense matrices one cache line wide). A panel may
 * have more rows than a product needs; the extra rows are left untouched.
 */
export interface Products {
  /** The factor by which A was divided, so that the squares of its entries neither overflow nor underflow. */
  readonly unit: number;
  /** The heap that contains the matrix, if any. Operands allocated in it are multiplied without being copied. */
  readonly heap?: Heap;
  /** Computes Y = A · X. */
  readonly multiply: (x: Floats, y: Floats) => void;
  /** Computes X = Aᵀ · Y. */
  readonly multiplyTransposed: (y: Floats, x: Floats) => void;
  /**
   * Multiplies by the smaller Gram matrix in one call: Z = Aᵀ · A · X, or Z = A · Aᵀ · X if A has fewer rows
   * than columns. If `between` is given, it receives the intermediate product (A · X or Aᵀ · X).
   */
  readonly gram?: (x: Floats, z: Floats, between?: Floats) => void;
}

export type GramProduct = Pick<Products, "unit" | "heap"> & Required<Pick<Products, "gram">>;

/** A matrix A as the SVD solver sees it: a shape, and a way to multiply by A and Aᵀ. */
export interface LinearOperator {
  readonly rows: number;
  readonly columns: number;
  /** The number of matrix entries that one product reads, as a measure of its cost. */
  readonly entries: number;
  /**
   * Prepares the matrix for products in the given precision, on the team's threads. The matrix's WebAssembly
   * heap gets `spare` extra bytes for the caller's use, if the total fits in one memory.
   */
  load(precision: Precision, team: Team, spare?: number): Products;
  /**
   * Prepares the matrix for Gram products only. Defined where that can be done more efficiently than by
   * `load`.
   */
  loadGram?(precision: Precision, team: Team, spare: number): GramProduct;
}

/**
 * A matrix A that offers only the product Aᵀ · A · X, whatever its shape. No vector with an entry for each
 * row of A is ever stored.
 */
export type GramOperator = Required<Omit<LinearOperator, "load">>;

/**
 * Returns the number of columns above which a wide matrix A is stored transposed. Untransposed, each thread
 * needs a cache line per column of A for its partial sum of Aᵀ · Y.
 */
const maxColumns = (entries: number): number => Math.min(2 ** 20, entries / 8);

/**
 * Validates a CSR matrix and wraps it as an operator. `shardEntries` is the maximum number of entries in one
 * WebAssembly memory.
 */
export function sparseOperator(matrix: CsrMatrix, shardEntries?: number): LinearOperator {
  validate(matrix);
  return slabOperator([matrix], undefined, shardEntries);
}

/**
 * Wraps a CSR matrix, given as slabs (blocks of consecutive rows), as an operator, without validating it.
 *
 * Passing `free` avoids keeping two copies of the matrix where possible: as each slab is loaded into a heap,
 * it is passed to `free` and replaced in `slabs` by the heap's copy. Small entries are then not scaled up, so
 * they must not all be so tiny that their squares underflow.
 */
export function slabOperator(
  slabs: CsrMatrix[],
  free?: (slab: CsrMatrix) => void,
  shardEntries?: number,
): LinearOperator {
  const rows = slabs.reduce((sum, slab) => sum + slab.rows, 0);
  const { columns } = slabs[0];
  const shape = { rows, columns, entries: slabs.reduce((sum, slab) => sum + slab.values.length, 0) };
  const unit = Math.max(free ? 1 : 0, ...slabs.map(({ values }) => powerOfTwoScale(values)));
  if (slabs.length === 1 && columns > Math.max(rows, maxColumns(shape.entries)))
    return { ...shape, load: transposedLoader(slabs[0], unit, shardEntries) };

  const load = rowLoader(slabs, unit, unit === 1 ? free : undefined, shardEntries);
  if (rows >= columns) return { ...shape, load };
  // The loader's `gram` computes Aᵀ · A · X, which for a wide matrix is the larger Gram matrix, so it is
  // removed.
  const wide: LinearOperator = { ...shape, load: (...args) => ({ ...load(...args), gram: undefined }) };
  if (slabs.length > 1 || slabsOf(slabs[0], shardEntries).length > 1) return wide;
  return {
    ...wide,
    loadGram: (precision, team, spare) => ({
      unit,
      ...splitByColumns(slabs[0], { factor: 1 / unit, precision, team, spare }),
    }),
  };
}

/** Returns a loader that stores the matrix by rows, untransposed. Its `gram` always computes Aᵀ · A · X. */
function rowLoader(
  slabs: CsrMatrix[],
  unit: number,
  free: ((slab: CsrMatrix) => void) | undefined,
  shardEntries: number | undefined,
): LinearOperator["load"] {
  return (precision, team, spare = 0) => {
    const loading = { factor: 1 / unit, precision, team, spare };
    const pieces = slabs.flatMap((slab) => slabsOf(slab, shardEntries));
    const canReplaceSlabs = precision === SINGLE && pieces.length === slabs.length;
    const shards = pieces.map((piece, i) => {
      const shard = loadShard(piece, i + 1 < pieces.length ? { ...loading, spare: 0 } : loading);
      if (canReplaceSlabs && free) {
        const original = slabs[i];
        slabs[i] = shard.matrix;
        free(original);
      }
      return shard;
    });
    if (canReplaceSlabs) free = undefined;
    const stored = new ShardedMatrix(shards, loading);
    return {
      unit,
      heap: stored.heap,
      multiply: (x, y) => stored.products(x, y, undefined),
      multiplyTransposed: (y, z) => stored.products(undefined, y, z),
      gram: (x, z, between) => stored.products(x, between, z),
    };
  };
}

/** Returns a loader that stores Aᵀ, and swaps the two products so that they still multiply by A and Aᵀ. */
function transposedLoader(matrix: CsrMatrix, unit: number, shardEntries?: number): LinearOperator["load"] {
  return (...args) => {
    const transposed = rowLoader([transposeCsr(matrix)], unit, undefined, shardEntries)(...args);
    return {
      ...transposed,
      multiply: transposed.multiplyTransposed,
      multiplyTransposed: transposed.multiply,
    };
  };
}

/** Throws INVALID_INPUT unless the CSR matrix is well formed and finite. The kernels do no bounds checking. */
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

/** A matrix in any form that the SVD accepts: CSR, dense row-major, an array of rows, or a linear operator. */
export type MatrixInput = CsrMatrix | DenseMatrix<Floats> | readonly (readonly number[])[] | LinearOperator;

/**
 * Validates a matrix and wraps it as an operator. Dense input is converted to CSR; an operator is returned as
 * is.
 */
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
