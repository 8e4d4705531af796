import type { DenseMatrix, Floats } from "../matrix/dense.js";
import type { Problem, TripletPanel } from "./factorisation.js";

/** Entries this close in size are tied, and the first of them decides a vector's sign. */
const TIE = 1e-9;

export interface Vectors {
  readonly u: DenseMatrix<Floats>;
  readonly v: DenseMatrix<Floats>;
  readonly residuals: number[];
}

/** Gathers panels of triplets into row-major U and V, with the largest entry of each column of V positive. */
export function assemble(
  panels: Iterable<TripletPanel>,
  { long, short, precision }: Problem,
  shape: { readonly count: number; readonly wide: boolean; readonly withU: boolean; readonly room?: Floats },
): Vectors {
  const { count, wide, withU, room } = shape;
  const { width, type } = precision;
  const matrix = (rows: number, values: Floats = new type(rows * count)): DenseMatrix<Floats> => ({
    rows,
    columns: count,
    values: values.subarray(0, rows * count),
  });
  const u = matrix(withU ? (wide ? short : long) : 0);
  const v = matrix(wide ? long : short, room);
  const residuals: number[] = [];
  for (const panel of panels) {
    const signs = columnSigns(wide ? panel.long : panel.short, v.rows, width).subarray(
      0,
      panel.residuals.length,
    );
    const longFactors = signs.map((sign, j) => sign / panel.longScales[j]);
    copyColumns(panel.short, width, signs, wide ? u : v, residuals.length);
    copyColumns(panel.long, width, longFactors, wide ? v : u, residuals.length);
    residuals.push(...panel.residuals);
  }
  return { u, v, residuals };
}

function columnSigns(panel: Floats, rows: number, width: number): Float64Array {
  const signs = new Float64Array(width).fill(1);
  const bars = new Float64Array(width);
  for (let at = 0; at < rows * width; at += width) {
    for (let j = 0; j < width; j++) {
      if (Math.abs(panel[at + j]) <= bars[j]) continue;
      bars[j] = Math.abs(panel[at + j]) * (1 + TIE);
      signs[j] = Math.sign(panel[at + j]);
    }
  }
  return signs;
}

function copyColumns(
  panel: Floats,
  width: number,
  factors: Float64Array,
  to: DenseMatrix<Floats>,
  first: number,
): void {
  const { rows, columns, values } = to;
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < factors.length; j++)
      values[i * columns + first + j] = panel[i * width + j] * factors[j];
  }
}
