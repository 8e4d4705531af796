import { pastLimit } from "../errors.js";
import { HEAP_LIMIT } from "../linalg/kernels/heap.js";
import type { Team } from "../linalg/kernels/team.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { type Products, slabOperator } from "../linalg/matrix/operator.js";
import { Panels } from "../linalg/matrix/panels.js";
import { SINGLE } from "../linalg/matrix/precision.js";
import { mention } from "../mentions.js";

/** A sparse matrix, and beside it a dense one with a column for each topic on each of its sides. */
export interface Factors {
  readonly products: Products;
  readonly byRow: Panels;
  readonly byTerm: Panels;
  readonly topics: number;
  /** The panels that the topics fill. Both sides have one more, to work in. */
  readonly panels: number;
}

export function factorsBeside(matrix: CsrMatrix, topics: number, team: Team): Factors {
  const sides = [matrix.rows, matrix.columns];
  const panels = Math.ceil(topics / SINGLE.width);
  const bytes = sides.map((rows) => Panels.heapBytes(rows, panels + 1, SINGLE, team));
  if (Math.max(...bytes) > HEAP_LIMIT)
    throw pastLimit(
      `${topics} topics are too many for an index of this size. Give a lower ${mention("count")}.`,
    );
  const products = slabOperator([matrix]).load(SINGLE, team, bytes[0] + bytes[1]);
  const [byRow, byTerm] = sides.map((rows) => new Panels(rows, panels + 1, SINGLE, team, products.heap));
  return { products, byRow, byTerm, topics, panels };
}
