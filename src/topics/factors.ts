import { limitExceeded } from "../errors.js";
import { HEAP_LIMIT } from "../linalg/kernels/heap.js";
import type { Team } from "../linalg/kernels/team.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { type Products, slabOperator } from "../linalg/matrix/operator.js";
import { Panels } from "../linalg/matrix/panels.js";
import { SINGLE } from "../linalg/matrix/precision.js";
import { mention } from "../mentions.js";

/**
 * The workspace for factorising a sparse passages × terms matrix: functions that multiply by it, and two
 * dense factors with a column per topic. The factors are stored as panels (blocks of columns one cache line
 * wide).
 */
export interface Factors {
  readonly products: Products;
  /** The passages × topics factor. */
  readonly byRow: Panels;
  /** The terms × topics factor. */
  readonly byTerm: Panels;
  readonly topics: number;
  /** The number of panels (blocks of columns) that the topics occupy. Each factor has one more, for scratch. */
  readonly panels: number;
}

/** Loads a sparse matrix for multiplication, and allocates its two dense factors, filled with zeros. */
export function allocateFactors(matrix: CsrMatrix, topics: number, team: Team): Factors {
  const sides = [matrix.rows, matrix.columns];
  const panels = Math.ceil(topics / SINGLE.width);
  const bytes = sides.map((rows) => Panels.heapBytes(rows, panels + 1, SINGLE, team));
  if (Math.max(...bytes) > HEAP_LIMIT)
    throw limitExceeded(
      `${topics} topics are too many for an index of this size. Give a lower ${mention("count")}.`,
    );
  const products = slabOperator([matrix]).load(SINGLE, team, bytes[0] + bytes[1]);
  const [byRow, byTerm] = sides.map((rows) => new Panels(rows, panels + 1, SINGLE, team, products.heap));
  return { products, byRow, byTerm, topics, panels };
}
