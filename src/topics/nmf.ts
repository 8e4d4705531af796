// Non-negative factorisation A ≈ W · Hᵀ by hierarchical alternating least squares (Cichocki and Phan, 2009).
// A is rows × terms, W is rows × topics, and H is terms × topics.
import { type DenseMatrix, type Floats, zeros } from "../linalg/matrix/dense.js";
import type { Panels } from "../linalg/matrix/panels.js";
import type { Factor } from "../linalg/matrix/products.js";
import type { Factors } from "./factors.js";

export const SWEEPS = 12;

/** Improves H, which `byTerm` holds, and returns W for H with columns of length 1. */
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

/** XᵀX. */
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
 * One pass of coordinate descent on each row x of X, toward the x ≥ 0 that minimises ½·xᵀGx − bᵀx, where G = YᵀY and
 * b is a row of the product with Y. A panel at a time: the step of entry j is (b − Gx)[j] / G[j][j].
 */
function descend(x: Panels, y: Panels, product: (y: Floats, b: Floats) => void, panels: number): void {
  const { width } = x;
  const { values: g, columns: size } = gram(y, panels);
  for (let panel = 0, first = 0; panel < panels; panel++, first += width) {
    const toSteps = zeros(size + width, width);
    const couplings = zeros(width, width);
    for (let j = 0; j < width; j++) {
      const own = g.subarray((first + j) * size, (first + j + 1) * size);
      const inverse = own[first + j] > 0 ? 1 / own[first + j] : 0;
      own.forEach((value, p) => (toSteps.values[p * width + j] = -value * inverse));
      // A topic that Y has lost is lost to X too.
      toSteps.values[(first + j) * width + j] = -1;
      toSteps.values[(size + j) * width + j] = inverse;
      for (let p = 0; p < j; p++) couplings.values[j * width + p] = own[first + p] * inverse;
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
