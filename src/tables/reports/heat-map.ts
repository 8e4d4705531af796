import * as Plot from "@observablehq/plot";
import { byStrongestLoading, largestSize, withDecimals } from "./format.js";
import { chart, panel } from "./page.js";

type Rows = readonly (readonly number[])[];

const MAX_VARIABLES = 40;
const MAX_COLUMNS = 12;

export function shorten(text: string): string {
  return text.length > 26 ? `${text.slice(0, 25).toWellFormed()}…` : text;
}

/** Blue for positive and red for negative, saturated at ± `limit`. Cells show their numbers if there is room. */
export function heatMap(
  rows: readonly string[],
  columns: readonly string[],
  values: Rows,
  limit: number,
  format: (value: number) => string,
): string {
  const cells = values.flatMap((entries, y) => entries.map((value, x) => ({ x, y, value })));
  const room = (names: readonly string[]): number =>
    20 + 7.5 * Math.max(...names.map((name) => shorten(name).length));
  const [marginLeft, roomy] = [room(rows), columns.length <= MAX_COLUMNS];
  const width = Math.min(560, marginLeft + 80 * columns.length);
  const upright = room(columns) - 20 > (width - marginLeft) / columns.length;
  const marginTop = upright ? room(columns) : 26;
  return chart({
    width,
    height: marginTop + rows.length * (roomy ? 22 : 13) + 4,
    marginLeft,
    marginTop,
    marginBottom: 4,
    x: {
      type: "band",
      axis: "top",
      label: null,
      tickSize: 0,
      tickRotate: upright ? -90 : 0,
      tickFormat: (x: number) => shorten(columns[x]),
      padding: 0.04,
    },
    y: { type: "band", label: null, tickSize: 0, tickFormat: (y: number) => shorten(rows[y]), padding: 0.06 },
    color: { type: "linear", scheme: "RdBu", domain: [-limit, limit], clamp: true },
    marks: [
      Plot.cell(cells, { x: "x", y: "y", fill: "value" }),
      ...[true, false].map((dark) =>
        Plot.text(roomy ? cells.filter(({ value }) => Math.abs(value) > 0.6 * limit === dark) : [], {
          x: "x",
          y: "y",
          text: ({ value }: { value: number }) => format(value),
          fill: dark ? "white" : "black",
          fontSize: 11,
        }),
      ),
    ],
  });
}

export function loadingsPanel(
  variables: readonly string[],
  loadings: Rows,
  prefix: string,
  unitless: boolean,
): string {
  const shown = loadings.map((entries) => entries.slice(0, MAX_COLUMNS));
  const order = byStrongestLoading(shown, MAX_VARIABLES);
  const limit = unitless ? 1 : largestSize(shown);
  const decimals = Math.min(8, Math.max(0, 2 - Math.floor(Math.log10(limit))));
  const cut = order.length < variables.length || shown[0].length < loadings[0].length;
  return panel(
    "Loadings",
    `Variables are grouped by their strongest loading.${cut ? ` Shown: the ${order.length} strongest, on the first ${shown[0].length} axes.` : ""}`,
    heatMap(
      order.map((j) => variables[j]),
      shown[0].map((_, c) => `${prefix}${c + 1}`),
      order.map((j) => shown[j]),
      limit,
      (value) => withDecimals(value, decimals),
    ),
  );
}
