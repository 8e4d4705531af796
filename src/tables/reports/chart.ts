/**
 * Shared settings for the reports' SVG charts. A chart is drawn once, 560 units wide, and scales with the
 * page. On a narrow page the style sheet enlarges the font, so the margins are sized for the larger font.
 */
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { WIDTH } from "../../outputs/page.js";

export const MARGINS = { marginLeft: 66, marginRight: 20, marginTop: 40, marginBottom: 58 } as const;
export const [ACCENT, MUTED, ALERT, GROUND] = ["accent", "faint", "alert", "ground"].map(
  (name) => `var(--${name})`,
);

/** Renders a chart as HTML. User text is safe: Plot puts it in text nodes, which the serialiser escapes. */
export function chart({ x, y, ...options }: Plot.PlotOptions): string {
  // The cast is needed because the project is compiled without the DOM's type definitions.
  const blank = parseHTML("<!doctype html><html><body></body></html>") as { document: unknown };
  const element = Plot.plot({
    className: "chart",
    width: WIDTH,
    height: 340,
    ...MARGINS,
    x: { ticks: 6, tickFormat: tick, labelOffset: 50, labelAnchor: "center", labelArrow: "none", ...x },
    y: { ticks: 6, tickFormat: tick, labelOffset: 62, labelArrow: "none", ...y },
    ...options,
    document: blank.document as never,
  }) as { outerHTML: string };
  return element.outerHTML;
}

/** Formats an axis tick in about five characters at most, so that it fits in the margin. */
function tick(value: number): string {
  const size = Math.abs(value);
  const compact =
    size >= 1e4 && size < 1e15
      ? value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 })
      : undefined;
  const text = compact ?? (size > 0 && (size < 1e-2 || size >= 1e15) ? value.toExponential() : String(value));
  return text.replace(/^-/, "−");
}

/** Returns the options for an axis that runs from 1 to `count`, with ticks only at integers. */
export function countAxis(label: string, count: number): Plot.ScaleOptions {
  return { label, domain: [0.5, count + 0.5], ticks: Math.min(count, 6) };
}
