import {
  areaY,
  dot,
  lineY,
  plot,
  type PlotOptions,
  pointerX,
  rectY,
  ruleX,
  ruleY,
  tip,
} from "@observablehq/plot";
import type { Breakdown } from "../../topics/breakdown.js";
import { counted, percent } from "./dom.js";
import { bars, topicColour } from "./parts.js";

const MAX_CATEGORIES = 4;
/** The total width of the columns in a chart of a topic's shares, in SVG units. */
const COLUMNS_WIDTH = 256;
/** The maximum width of one character of an axis label, in SVG units. */
const LETTER_WIDTH = 7;

const range = (low: number, high: number): string => `${Math.round(100 * low)}–${Math.round(100 * high)}%`;

function chart(ariaLabel: string, options: PlotOptions): Element {
  const svg = plot({ ...options, className: "chart", ariaLabel });
  // Observable Plot adds an inline style sheet, which the page's content security policy would block.
  svg.querySelector("style")?.remove();
  return svg;
}

/** Draws a line chart of one value per latent dimension, with a dashed vertical line at the `elbow`. */
export function spectrumChart(
  label: string,
  values: readonly number[],
  elbow: number,
  format: (value: number) => string,
  width: number,
): Element {
  const at = { x: (_: number, i: number): number => i + 1, y: (value: number): number => value };
  const title = (value: number, i: number): string => `Dimension ${i + 1}: ${format(value)}`;
  return chart(label, {
    width,
    height: 320,
    marginLeft: 48,
    marginBottom: 40,
    x: { label: "Dimension", tickFormat: "d", ticks: Math.min(values.length - 1, 6), inset: 6 },
    y: { label: null, grid: true, nice: true, tickFormat: format, ticks: 6 },
    marks: [
      ruleY([0], { strokeOpacity: 0.4 }),
      areaY(values, { ...at, fill: "var(--accent)", fillOpacity: 0.1 }),
      ruleX([elbow], { strokeDasharray: "4 4", strokeOpacity: 0.6 }),
      lineY(values, { ...at, stroke: "var(--accent)" }),
      dot(values, { ...at, fill: "var(--accent)", r: values.length > 60 ? 1.5 : 3 }),
      tip(values, pointerX({ ...at, title, fill: "var(--panel)" })),
    ],
  });
}

/**
 * Charts a topic's share of each group of documents. Groups of numbers or dates are drawn as columns in
 * order. For other fields, bars show the few groups whose confidence intervals have the highest lower bounds.
 */
export function breakdownChart({ field, groups, ordered }: Breakdown, topic: number): Element {
  const colour = topicColour(topic);
  const rows = groups
    .filter(({ offScale }) => !offScale)
    .map(({ value, documents, shares, intervals }, i) => ({
      value,
      documents,
      share: shares[topic - 1],
      low: intervals[topic - 1][0],
      high: intervals[topic - 1][1],
      i,
    }));
  if (!ordered) {
    const top = rows
      .filter(({ share }) => share > 0)
      .sort((a, b) => b.low - a.low)
      .slice(0, MAX_CATEGORIES);
    const list = bars(
      top.map(({ value, documents, share, low, high }) => ({
        label: `${value} (${documents})`,
        value: share,
        figure: `${percent(share)} (${range(low, high)})`,
        colour,
      })),
      1,
    );
    list.classList.add("groups");
    return list;
  }
  type Row = (typeof rows)[number];
  // Only every `stride`-th column is labelled, so that the longest label has room.
  const labelWidth = LETTER_WIDTH * (2 + Math.max(...rows.map(({ value }) => value.length)));
  const stride = Math.ceil((rows.length * labelWidth) / COLUMNS_WIDTH);
  const ticks = rows.flatMap(({ i }) => (i % stride === 0 ? i : []));
  return chart(`Share of the documents by ${field}`, {
    width: COLUMNS_WIDTH + 38 + 26,
    height: 96,
    marginLeft: 38,
    marginRight: 26,
    marginTop: 8,
    marginBottom: 22,
    x: { label: null, ticks, tickFormat: (i: number) => rows[i].value },
    y: {
      label: null,
      ticks: 2,
      grid: true,
      nice: true,
      // The axis is scaled to the shares alone, so that a small group's wide confidence interval does not
      // flatten the columns.
      domain: [0, Math.min(1, 1.3 * Math.max(0.01, ...rows.map(({ share }) => share)))],
      tickFormat: (share: number) => `${+(100 * share).toFixed(1)}%`,
    },
    marks: [
      rectY(rows, {
        x1: ({ i }: Row) => i - 0.42,
        x2: ({ i }: Row) => i + 0.42,
        y: "share",
        fill: colour,
        title: ({ value, share, documents, low, high }: Row) =>
          `${value}: ${percent(share)} of ${counted(documents, "document")} (${range(low, high)})`,
      }),
      ruleX(rows, { x: "i", y1: "low", y2: "high", strokeOpacity: 0.45, clip: true }),
      ruleY([0], { strokeOpacity: 0.4 }),
    ],
  });
}
