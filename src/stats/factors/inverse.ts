import { createRequire } from "node:module";
import type * as MathJs from "mathjs";
import { type DenseMatrix, fromRows, toRows } from "../../matrix/dense.js";

const require = createRequire(import.meta.url);

/** The inverse of a small matrix, which must be regular: mathjs does not reliably say when it is not. */
export function inverse(matrix: DenseMatrix): DenseMatrix {
  // Loaded on first use, and as the single-file build, which loads ten times faster than the package root.
  const math = require("mathjs/lib/browser/math.js") as typeof MathJs;
  return fromRows(math.inv(toRows(matrix)));
}
