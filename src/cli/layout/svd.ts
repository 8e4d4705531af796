import type { SvdResult } from "../../tables/index.js";
import { percent, significant } from "../../tables/reports/format.js";
import { counted } from "../output.js";
import { MAX_ROWS, paragraphs, section } from "./tables.js";

export function layOutSvd(result: SvdResult): string {
  const { rows, columns, k, singularValues, energy, residuals, error, solveSeconds } = result;
  const cells = singularValues
    .slice(0, MAX_ROWS)
    .map((value, c) => [
      String(c + 1),
      significant(value, 7),
      percent(energy[c]),
      residuals[c].toExponential(1),
    ]);
  return paragraphs([
    `SVD of ${counted(rows, "row")} and ${counted(columns, "column")}, not centred, in ${solveSeconds.toFixed(2)} s.`,
    section("Singular values", ["", "σ", "energy", "residual"], cells, k),
    `The rank-${k} approximation has the error ${significant(error.frobenius)}, which is ${percent(error.relative)} of the matrix's Frobenius norm.`,
  ]);
}
