import * as Plot from "@observablehq/plot";
import { ACCENT, ALERT, chart, countAxis, MUTED } from "./chart.js";

/**
 * Draws a scree plot of the eigenvalues, with the first `k` highlighted as retained. `noise` contains the
 * thresholds of parallel analysis, which are drawn as a dashed line.
 */
export function screeChart(
  values: readonly number[],
  k: number,
  noun: string,
  noise: readonly number[] = [],
): string {
  const count = Math.min(values.length, Math.max(30, Math.ceil(1.5 * k)));
  const x = (_: number, c: number): number => c + 1;
  const y = (value: number): number => value;
  return chart({
    x: countAxis(noun, count),
    y: { label: "Eigenvalue", grid: true, nice: true },
    marks: [
      Plot.ruleY([0], { stroke: MUTED }),
      Plot.line(noise.slice(0, count), { x, y, stroke: ALERT, strokeDasharray: "4 3" }),
      Plot.line(values.slice(0, count), { x, y, stroke: MUTED }),
      Plot.dot(values.slice(0, k), { x, y, fill: ACCENT, r: count > 60 ? 2 : 4 }),
      Plot.dot(values.slice(k, count), { x: (_, c) => k + c + 1, y, fill: MUTED, r: count > 60 ? 2 : 4 }),
    ],
  });
}

export function cumulativeChart(
  cumulative: readonly number[],
  k: number,
  noun: string,
  target?: number,
): string {
  const points = cumulative.map((share, c) => [c + 1, 100 * share]);
  return chart({
    x: countAxis(noun, cumulative.length),
    y: { label: "Variance (%)", domain: [0, 100], grid: true },
    marks: [
      Plot.ruleY(target === undefined ? [] : [100 * target], { stroke: ALERT, strokeDasharray: "4 3" }),
      Plot.line(points, { stroke: MUTED }),
      Plot.dot(points.length > 60 ? [] : points.slice(k), { fill: MUTED, r: 4 }),
      Plot.dot(points.slice(0, k), { fill: ACCENT, r: points.length > 60 ? 2 : 4 }),
    ],
  });
}
