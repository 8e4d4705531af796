import { invalidInput } from "../../errors.js";
import type { Heap } from "../kernels/heap.js";
import type { Team } from "../kernels/team.js";
import { csrFromDense, type CsrMatrix, slabsOf, transposeCsr } from "./csr.js";
import { deal } from "./dealt.js";
import { type DenseMatrix, type Floats, fromRows } from "./dense.js";
import { type Precision, SINGLE, unitOf } from "./precision.js";
import { loadShard, ShardedMatrix } from "./sharded.js";

/** The products of A / unit with panels. A panel may have more rows than A needs: those are left alone. */
export interface Products {
  /** The scale that was taken out of A to keep its squares within range. */
  readonly unit: number;
  /** Where panels need no copying, if there is such a place. */
  readonly heap?: Heap;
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

export type GramProduct = Pick<Products, "unit" | "heap"> & Required<Pick<Products, "gram">>;

/** All that the solver knows of a matrix A: its shape and its products. */
export interface LinearOperator {
  readonly rows: number;
  readonly columns: number;
  /** How many entries one product reads. */
  readonly entries: number;
  /** `spare` is the room that the caller would like to have in the products' heap. */
  load(precision: Precision, team: Team, spare?: number): Products;
  /** The same for a caller that needs nothing but `gram`, if there is a better way to that. */
  loadGram?(precision: Precision, team: Team, spare: number): GramProduct;
}

/** A matrix of which only Aᵀ · A · X can be had, whatever its shape. Nothing as long as its rows is ever held. */
export type GramOperator = Required<Omit<LinearOperator, "load">>;

/** Each thread sums into a panel with a line for every column. With more columns than this, a wide matrix is turned. */
const mostColumns = (entries: number): number => Math.min(2 ** 20, entries / 8);

/** A CSR matrix as an operator. `shardEntries` bounds the entries that share one WebAssembly memory. */
export function sparseOperator(matrix: CsrMatrix, shardEntries?: number): LinearOperator {
  validate(matrix);
  return slabOperator([matrix], undefined, shardEntries);
}

/**
 * The same for a sound matrix in slabs of rows, whose entries are not all tiny. Given `free`, it is held only once where
 * that can be done: as a slab is loaded, it is passed to `free`, and its place in `slabs` goes to the kernels' copy.
 */
export function slabOperator(
  slabs: CsrMatrix[],
  free?: (slab: CsrMatrix) => void,
  shardEntries?: number,
): LinearOperator {
  const rows = slabs.reduce((sum, slab) => sum + slab.rows, 0);
  const { columns } = slabs[0];
  const shape = { rows, columns, entries: slabs.reduce((sum, slab) => sum + slab.values.length, 0) };
  const unit = Math.max(free ? 1 : 0, ...slabs.map(({ values }) => unitOf(values)));
  if (slabs.length === 1 && columns > Math.max(rows, mostColumns(shape.entries)))
    return { ...shape, load: turnedLoader(slabs[0], unit, shardEntries) };

  const load = rowLoader(slabs, unit, unit === 1 ? free : undefined, shardEntries);
  if (rows >= columns) return { ...shape, load };
  // The shards' own `gram` is that of the long side here.
  const wide: LinearOperator = { ...shape, load: (...args) => ({ ...load(...args), gram: undefined }) };
  if (slabs.length > 1 || slabsOf(slabs[0], shardEntries).length > 1) return wide;
  return {
    ...wide,
    loadGram: (precision, team, spare) => ({
      unit,
      ...deal(slabs[0], { factor: 1 / unit, precision, team, spare }),
    }),
  };
}

/** Loads the rows as they are. Its `gram` is Aᵀ · A · X. */
function rowLoader(
  slabs: CsrMatrix[],
  unit: number,
  free: ((slab: CsrMatrix) => void) | undefined,
  shardEntries: number | undefined,
): LinearOperator["load"] {
  return (precision, team, spare = 0) => {
    const loading = { factor: 1 / unit, precision, team, spare };
    const pieces = slabs.flatMap((slab) => slabsOf(slab, shardEntries));
    const moves = precision === SINGLE && pieces.length === slabs.length;
    const shards = pieces.map((piece, i) => {
      const shard = loadShard(piece, i + 1 < pieces.length ? { ...loading, spare: 0 } : loading);
      if (moves && free) free(slabs.splice(i, 1, shard.matrix)[0]);
      return shard;
    });
    if (moves) free = undefined;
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

function turnedLoader(matrix: CsrMatrix, unit: number, shardEntries?: number): LinearOperator["load"] {
  return (...args) => {
    const turned = rowLoader([transposeCsr(matrix)], unit, undefined, shardEntries)(...args);
    return { ...turned, multiply: turned.multiplyTransposed, multiplyTransposed: turned.multiply };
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
