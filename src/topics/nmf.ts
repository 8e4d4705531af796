// Non-negative matrix factorisation (NMF), A ≈ W · Hᵀ, by hierarchical alternating least squares (HALS;
// Cichocki and Phan, 2009). A is passages × terms, W is passages × topics, and H is terms × topics.
import { type DenseMatrix, type Floats, zeros } from "../linalg/matrix/dense.js";
import type { Panels } from "../linalg/matrix/panels.js";
import type { Factor } from "../linalg/matrix/products.js";
import type { Factors } from "./factors.js";

/** The number of HALS sweeps. Each sweep updates W and then H. */
export const SWEEPS = 12;

/**
 * Runs NMF by HALS, starting from the terms × topics factor H in `byTerm`, which it updates in place. Returns
 * the passages × topics factor W, scaled as if each column of H had length 1.
 */
export function refineByNmf(factors: Factors, rows: number, onSweep: () => void): Factor {
  const { products, byRow: w, byTerm: h, topics, panels } = factors;
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    onSweep();
    descend(w, h, products.multiply, panels);
    descend(h, w, products.multiplyTransposed, panels);
  }
  const { values, columns } = gram(h, panels);
  const lengths = new Float64Array(topics).map((_, j) => Math.sqrt(values[j * columns + j]) || 1);
  return w.read(
    rows,
    lengths.map((length) => length * products.unit),
  );
}

/** Returns the Gram matrix XᵀX of the first `panels` panels (blocks of columns) of X. */
function gram(x: Panels, panels: number): DenseMatrix {
  const { width } = x;
  const size = panels * x.width;
  const result = zeros(size, size);
  for (let panel = 0; panel < panels; panel++) {
    x.innerProducts(0, panel + 1, panel).values.forEach((value, at) => {
      const i = Math.floor(at / width);
      const j = panel * width + (at % width);
      result.values[i * size + j] = result.values[j * size + i] = value;
    });
  }
  return result;
}

/**
 * Performs one HALS update of the factor X, with the other factor Y fixed. Each row x of X gets one pass of
 * coordinate descent towards the x ≥ 0 that minimises ½·xᵀGx − bᵀx, where G = YᵀY and b is the matching row
 * of the data matrix's `product` with Y. The step for entry j is (b − Gx)[j] / G[j][j]. The columns are
 * updated one block (a panel) at a time.
 */
function descend(x: Panels, y: Panels, product: (y: Floats, b: Floats) => void, panels: number): void {
  const { width } = x;
  const { values: g, columns: size } = gram(y, panels);
  for (let panel = 0, first = 0; panel < panels; panel++, first += width) {
    const toSteps = zeros(size + width, width);
    const couplings = zeros(width, width);
    for (let j = 0; j < width; j++) {
      const gramRow = g.subarray((first + j) * size, (first + j + 1) * size);
      const inverse = gramRow[first + j] > 0 ? 1 / gramRow[first + j] : 0;
      gramRow.forEach((value, p) => (toSteps.values[p * width + j] = -value * inverse));
      // The step's coefficient of x[j] is −1 even if the Gram matrix has 0 at [j][j]. The step is then −x[j],
      // so a topic whose column in Y is all zeros becomes zero in X too.
      toSteps.values[(first + j) * width + j] = -1;
      toSteps.values[(size + j) * width + j] = inverse;
      for (let p = 0; p < j; p++) couplings.values[j * width + p] = gramRow[first + p] * inverse;
    }
    product(y.panel(panel), x.panel(panels));
    x.combine(0, panels + 1, toSteps, panels);
    x.eachPart("descendPanel", couplings.values, (at, shared, from, to, scratch) => [
      at(panel),
      at(panels),
      shared,
      from,
      to,
      scratch,
    ]);
  }
}
