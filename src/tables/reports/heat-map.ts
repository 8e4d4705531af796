import { cellText, panel } from "../../outputs/page.js";
import { byStrongestLoading, maxMagnitude, withDecimals } from "./format.js";

type Rows = readonly (readonly number[])[];

const MAX_VARIABLES = 40;
const MAX_COLUMNS = 12;

/**
 * Renders an HTML table whose cells are tinted blue if positive and red if negative. The tint is strongest at
 * a magnitude of `limit`.
 */
export function heatMap(
  rows: readonly string[],
  columns: readonly string[],
  values: Rows,
  limit: number,
  format: (value: number) => string,
): string {
  const cell = (value: number): string => {
    const tint = Math.round(55 * Math.min(1, Math.abs(value) / limit));
    return `<td${value < 0 ? ' class="minus"' : ""} style="--tint:${tint}%">${format(value)}</td>`;
  };
  const head = columns.map((name) => `<th scope="col">${cellText(name)}</th>`).join("");
  const body = rows.map(
    (name, i) => `<tr><th scope="row">${cellText(name)}</th>${values[i].map(cell).join("")}</tr>`,
  );
  return `<div class="scroll" tabindex="0"><table class="heat"><tr><th></th>${head}</tr>${body.join("")}</table></div>`;
}

/**
 * Renders a report section with a heat map of the strongest loadings. `about` is the caption, and `unitless`
 * is true if the values are on the scale of correlations.
 */
function loadingsPanel(
  title: string,
  about: string,
  {
    variables,
    values,
    prefix,
    unitless,
  }: { variables: readonly string[]; values: Rows; prefix: string; unitless: boolean },
): string {
  const shown = values.map((entries) => entries.slice(0, MAX_COLUMNS));
  const order = byStrongestLoading(shown, MAX_VARIABLES);
  const limit = unitless ? 1 : maxMagnitude(shown);
  const decimals = Math.min(8, Math.max(0, 2 - Math.floor(Math.log10(limit))));
  const cut = order.length < variables.length || shown[0].length < values[0].length;
  return panel(
    title,
    `${about}${cut ? ` Shown: the ${order.length} strongest, on the first ${shown[0].length} axes.` : ""}`,
    heatMap(
      order.map((j) => variables[j]),
      shown[0].map((_, c) => `${prefix}${c + 1}`),
      order.map((j) => shown[j]),
      limit,
      (value) => withDecimals(value, decimals),
    ),
  );
}

/**
 * Renders the report section for the loadings and, after an oblique rotation, the sections for the structure
 * matrix and for the correlations between the factors or components.
 */
export function patternPanels(
  {
    variables,
    loadings,
    structure,
  }: { variables: readonly string[]; loadings: Rows; structure: Rows | null },
  correlations: Rows,
  noun: "Factor" | "Component",
  prefix: string,
  unitless: boolean,
): string[] {
  const common = { variables, prefix, unitless };
  const pattern = loadingsPanel("Loadings", "Variables are grouped by their strongest loading.", {
    ...common,
    values: loadings,
  });
  if (!structure) return [pattern];
  const names = correlations.map((_, c) => `${prefix}${c + 1}`);
  const about = `Each variable's ${unitless ? "correlations" : "covariances"} with the ${noun.toLowerCase()}s.`;
  return [
    pattern,
    loadingsPanel("Structure", about, { ...common, values: structure }),
    panel(
      `${noun} correlations`,
      "An oblique rotation lets them correlate.",
      heatMap(names, names, correlations, 1, (value) => withDecimals(value, 2)),
    ),
  ];
}
