import type { DenseMatrix, Floats } from "../matrix/dense.js";
import type { PanelOf, Shape, TripletPanel } from "./factorisation.js";

/**
 * The relative difference within which two entries tie for the largest magnitude in a singular vector. The
 * first of the tied entries decides the vector's sign.
 */
const TIE = 1e-9;

export interface Vectors {
  readonly u: DenseMatrix<Floats>;
  readonly v: DenseMatrix<Floats>;
  readonly residuals: number[];
}

/**
 * Copies panels (blocks of columns) of singular vectors into row-major U and V, choosing signs so that the
 * entry of largest magnitude in each column of V is positive. If `wanted.room` is given, V is written there.
 */
export function assemble(
  panels: Iterable<TripletPanel>,
  { long, short, precision }: Shape,
  wanted: { readonly count: number; readonly wide: boolean; readonly withU: boolean; readonly room?: Floats },
): Vectors {
  const { count, wide, withU, room } = wanted;
  const { type } = precision;
  const matrix = (rows: number, values: Floats = new type(rows * count)): DenseMatrix<Floats> => ({
    rows,
    columns: count,
    values: values.subarray(0, rows * count),
  });
  const u = matrix(withU ? (wide ? short : long) : 0);
  const v = matrix(wide ? long : short, room);
  const residuals: number[] = [];
  for (const panel of panels) {
    const signs = columnSigns(wide ? panel.long : panel.short, panel.residuals.length);
    const longFactors = signs.map((sign, j) => sign / panel.longScales[j]);
    panel.short[0].copyTo(panel.short[1], signs, wide ? u : v, residuals.length);
    panel.long[0].copyTo(panel.long[1], longFactors, wide ? v : u, residuals.length);
    residuals.push(...panel.residuals);
  }
  return { u, v, residuals };
}

/** Returns the sign of the entry of largest magnitude in each of the first `count` columns of a panel. */
function columnSigns([panels, index]: PanelOf, count: number): Float64Array {
  const { least, greatest } = panels.extremes(index);
  return new Float64Array(count).map((_, j) => {
    const threshold = (1 - TIE) * Math.max(greatest[j], -least[j]);
    if (greatest[j] < threshold) return -1;
    if (-least[j] < threshold) return 1;
    return Math.sign(
      panels.panel(index).find((entry, at) => at % panels.width === j && Math.abs(entry) >= threshold) ?? 1,
    );
  });
}
