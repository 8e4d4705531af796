/**
 * Charts are drawn once, 560 units wide, and shrink with the page. Their letters do not shrink with them: on a narrow page
 * the style sheet sets them larger, so every margin leaves room for the larger size.
 */
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { WIDTH } from "../../outputs/page.js";

export const MARGINS = { marginLeft: 66, marginRight: 20, marginTop: 40, marginBottom: 58 } as const;
export const [ACCENT, MUTED, ALERT, GROUND] = ["accent", "faint", "alert", "ground"].map(
  (name) => `var(--${name})`,
);

/** A chart as markup. Plot sets users' text as text nodes, which the serialiser escapes. */
export function chart({ x, y, ...options }: Plot.PlotOptions): string {
  // The project is compiled without the DOM's types.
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

/** At most five characters or so, which fit the margin. */
function tick(value: number): string {
  const size = Math.abs(value);
  const compact =
    size >= 1e4 && size < 1e15
      ? value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 })
      : undefined;
  const text = compact ?? (size > 0 && (size < 1e-2 || size >= 1e15) ? value.toExponential() : String(value));
  return text.replace(/^-/, "−");
}

/** Ticks at whole numbers only. */
export function countAxis(label: string, count: number): Plot.ScaleOptions {
  return { label, domain: [0.5, count + 0.5], ticks: Math.min(count, 6) };
}
