import * as Plot from "@observablehq/plot";
import { largestSize } from "./format.js";
import { shorten } from "./heat-map.js";
import { chart } from "./page.js";
import { ACCENT } from "./spectrum.js";

type Rows = readonly (readonly number[])[];

export interface BiplotData {
  readonly rows: readonly string[];
  readonly labels?: readonly string[];
  readonly scores: Rows;
  readonly variables: readonly string[];
  readonly loadings: Rows;
}

const MAX_POINTS = 3000;
const MAX_ARROWS = 15;
const MAX_LEGEND = 20;
const SIZE = 560;

/** The positions of at most 3,000 rows, evenly spread. */
export function sampleRows(count: number): number[] {
  const length = Math.min(count, MAX_POINTS);
  return Array.from({ length }, (_, i) => Math.floor((i * count) / length));
}

export function sampleNote(count: number): string {
  return count > MAX_POINTS ? ` An even sample of ${MAX_POINTS} rows is drawn.` : "";
}

/** Scores as points and the longest loadings as arrows, on the first two axes. With one axis, rows are spread by their order. */
export function biplot(
  { rows, labels, scores, variables, loadings }: BiplotData,
  axes: readonly string[],
): string {
  const flat = axes.length === 1;
  const points = sampleRows(rows.length).map((i) => ({
    x: scores[i][0],
    y: flat ? i + 1 : scores[i][1],
    name: rows[i],
    group: shorten(labels?.[i] ?? ""),
  }));
  const planar = flat ? [] : loadings.map(([x, y]) => [x, y]);
  const reach = largestSize(points.map(({ x, y }) => (flat ? [x] : [x, y]))) || largestSize(planar) || 1;
  const stretch = ((points.length > 0 ? 0.7 : 0.8) * reach) / (largestSize(planar) || 1);
  const arrows = planar
    .map(([x, y], j) => ({ x: x * stretch, y: y * stretch, name: shorten(variables[j]) }))
    .sort((a, b) => Math.hypot(b.x, b.y) - Math.hypot(a.x, a.y))
    .slice(0, MAX_ARROWS);
  // Both axes share one scale, so that distances and angles are true.
  const domain = [-1.1 * reach, 1.1 * reach];
  const groups = new Set(points.map(({ group }) => group)).size;
  const coloured = labels !== undefined && points.length > 0;
  return chart({
    width: SIZE,
    height: flat ? 320 : SIZE - 8,
    marginLeft: 56,
    x: { label: axes[0], domain },
    y: flat ? { label: "Row" } : { label: axes[1], domain },
    color: coloured
      ? {
          type: "categorical",
          legend: groups <= MAX_LEGEND,
          scheme: groups > 10 ? "Sinebow" : "Observable10",
        }
      : undefined,
    marks: [
      Plot.ruleX([0], { strokeOpacity: 0.15 }),
      Plot.ruleY([0], { strokeOpacity: 0.15 }),
      Plot.dot(points, {
        x: "x",
        y: "y",
        fill: coloured ? "group" : ACCENT,
        fillOpacity: 0.65,
        r: points.length > 500 ? 2 : 3.5,
        title: "name",
      }),
      Plot.arrow(arrows, { x1: 0, y1: 0, x2: "x", y2: "y", strokeWidth: 1.1, strokeOpacity: 0.7 }),
      ...[1, -1].map((side) => {
        const own = arrows.filter(({ x }) => x >= 0 === side > 0);
        const place = { x: "x", y: "y", textAnchor: side > 0 ? "start" : "end", dx: 4 * side } as const;
        const look = { text: "name", fill: "currentColor", stroke: "white" };
        return Plot.text(apart(own, reach / 18, reach / 2.5), { ...place, ...look });
      }),
    ],
  });
}

/** Moves each label down until it clears the ones above it. */
function apart<Label extends { x: number; y: number }>(
  labels: readonly Label[],
  height: number,
  width: number,
): Label[] {
  const placed: Label[] = [];
  for (const label of labels.toSorted((a, b) => b.y - a.y)) {
    const above = placed.filter(({ x }) => Math.abs(x - label.x) < width).map(({ y }) => y - height);
    placed.push({ ...label, y: Math.min(label.y, ...above) });
  }
  return placed;
}
