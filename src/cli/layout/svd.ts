import type { SvdResult } from "../../tables.js";
import { percent, significant, withDecimals } from "../../tables/reports/format.js";
import { counted, inline, paint, wrap } from "../output.js";
import { titleWithColumnNote, MAX_COLUMNS, MAX_ROWS, paragraphs, section } from "./tables.js";

const COLUMNS_PER_COMPONENT = 8;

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
    heaviestColumns(result),
    `The rank-${k} approximation has the error ${significant(error.frobenius)}, which is ${percent(error.relative)} of the matrix's Frobenius norm.`,
  ]);
}

function heaviestColumns({ variables, components }: SvdResult): string | undefined {
  if (!variables || !components?.length) return undefined;
  const lines = components.slice(0, MAX_COLUMNS).map((weights, c) => {
    const order = [...weights.keys()].sort((a, b) => Math.abs(weights[b]) - Math.abs(weights[a]));
    const heavy = order
      .slice(0, COLUMNS_PER_COMPONENT)
      .filter((j, place) => place === 0 || Math.abs(weights[j]) >= 0.0005);
    const names = heavy.map((j) => `${inline(variables[j])} ${withDecimals(weights[j], 3)}`);
    return `${String(c + 1).padStart(3)}  ${wrap(names.join(", "), "     ").trimStart()}`;
  });
  return [paint("bold", titleWithColumnNote("Heaviest columns", components.length)), ...lines].join("\n");
}
