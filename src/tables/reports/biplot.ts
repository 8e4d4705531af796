import * as Plot from "@observablehq/plot";
import { keyList, WIDTH } from "../../outputs/page.js";
import { ACCENT, chart, MARGINS } from "./chart.js";
import { maxMagnitude } from "./format.js";
import { type Frame, isLong, type Label, labelMarks } from "./labels.js";

type Rows = readonly (readonly number[])[];

export interface BiplotData {
  readonly rows: readonly string[];
  /** The number of each row in the input table. If absent, the rows are numbered consecutively from 1. */
  readonly rowNumbers?: readonly number[];
  readonly labels?: readonly string[];
  readonly scores: Rows;
  readonly variables: readonly string[];
  readonly loadings: Rows;
}

const MAX_POINTS = 3000;
const MAX_ARROWS = 15;
const MAX_NAMED_ROWS = 60;
const COLOURS = [
  "#4269d0",
  "#efb118",
  "#ff725c",
  "#6cc5b0",
  "#3ca951",
  "#ff8ab7",
  "#a463f2",
  "#97bbf5",
  "#9c6b4e",
  "#9498a0",
];
const SHAPES = ["circle", "square", "triangle", "diamond", "cross", "star", "wye"];

/** Returns the indices of the rows to draw: all `count` of them, or an evenly spaced sample of 3,000. */
export function sampleRows(count: number): number[] {
  const length = Math.min(count, MAX_POINTS);
  return Array.from({ length }, (_, i) => Math.floor((i * count) / length));
}

export function sampleNote(count: number): string {
  return count > MAX_POINTS ? ` An even sample of ${MAX_POINTS} rows is drawn.` : "";
}

/** Returns the caption of a biplot. `pointNoun` says what its points represent, such as "rows" or "images". */
export function biplotCaption({ rows, loadings, labels }: BiplotData, pointNoun: string): string {
  const arrows =
    loadings.length > MAX_ARROWS
      ? `the ${MAX_ARROWS} longest of ${loadings.length} loadings`
      : "the loadings";
  const groups = new Set(labels).size;
  return [
    rows.length > 0 &&
      `Points are ${pointNoun}${rows.length > MAX_NAMED_ROWS ? "; hover for their names" : ""}.`,
    loadings.length > 0 && `Arrows are ${arrows}, stretched to fit.`,
    groups > COLOURS.length * SHAPES.length && `The ${groups} groups are too many to mark.`,
    sampleNote(rows.length).trim(),
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * Draws a biplot on the first two axes, with the scores as points and the longest loadings as arrows. If
 * there is only one axis, the points are spread vertically by row number, and the arrows by length.
 */
export function biplot(data: BiplotData, axes: readonly string[]): string {
  const { rows, labels, scores, variables, loadings } = data;
  const isOneDimensional = axes.length === 1;
  const numbers = data.rowNumbers ?? rows.map((_, i) => i + 1);
  const points = sampleRows(rows.length).map((i) => ({
    x: scores[i][0],
    y: isOneDimensional ? numbers[i] : scores[i][1],
    name: rows[i],
    key: `#${numbers[i]}`,
    group: labels?.[i] || "(none)",
  }));
  const planar = loadings.map(([x, y]) => [x, isOneDimensional ? 0 : y]);
  const extent =
    maxMagnitude(points.map(({ x, y }) => (isOneDimensional ? [x] : [x, y]))) || maxMagnitude(planar) || 1;
  const stretch = ((points.length > 0 ? 0.7 : 0.8) * extent) / (maxMagnitude(planar) || 1);
  // Both axes use the same scale, so that distances and angles are not distorted.
  const domain = [-1.1 * extent, 1.1 * extent] as const;
  const side = WIDTH - MARGINS.marginLeft - MARGINS.marginRight;
  const frame: Frame = {
    x: domain,
    y: isOneDimensional ? [0, (numbers.at(-1) ?? 0) * 1.03 + 1] : domain,
    height: side + MARGINS.marginTop + MARGINS.marginBottom,
  };
  const arrows = planar
    .map(([x, y], j) => ({ x: x * stretch, y: y * stretch, name: variables[j] }))
    .sort((a, b) => Math.hypot(b.x, b.y) - Math.hypot(a.x, a.y))
    .slice(0, MAX_ARROWS)
    .map((arrow, at, { length }) => {
      const level = isOneDimensional ? frame.y[1] * (1 - (at + 0.5) / length) : 0;
      return { ...arrow, level, y: arrow.y + level, key: `[${String.fromCharCode(97 + at)}]` };
    });
  const named = rows.length <= MAX_NAMED_ROWS ? points : [];
  const asLabel = ({ x, y, name, key }: Omit<(typeof points)[number], "group">): Label => ({
    x,
    y,
    text: isLong(name) ? key : name,
  });
  // The rows farthest from the origin are the most interesting, so their labels are placed first.
  const farthestFirst = named.toSorted(
    (a, b) => Math.hypot(b.x, isOneDimensional ? 0 : b.y) - Math.hypot(a.x, isOneDimensional ? 0 : a.y),
  );
  const groups = labels
    ? [...new Set(points.map(({ group }) => group))].sort(new Intl.Collator("en", { numeric: true }).compare)
    : [];
  const coloured = groups.length > 0 && groups.length <= COLOURS.length * SHAPES.length;
  const drawing = chart({
    height: frame.height,
    x: { label: axes[0], domain },
    y: isOneDimensional
      ? { label: "Row", domain: frame.y, ticks: Math.min(6, rows.length) }
      : { label: axes[1], domain },
    ...(coloured && {
      color: {
        type: "categorical",
        domain: groups,
        range: groups.map((_, g) => COLOURS[g % COLOURS.length]),
      },
      symbol: {
        legend: true,
        domain: groups,
        range: groups.map((_, g) => SHAPES[Math.floor(g / COLOURS.length)]),
      },
    }),
    marks: [
      Plot.ruleX([0], { strokeOpacity: 0.15 }),
      Plot.ruleY([0], { strokeOpacity: 0.15 }),
      Plot.dot(points, {
        x: "x",
        y: "y",
        ...(coloured ? { fill: "group", symbol: "group" } : { fill: ACCENT }),
        // The opacity falls as the number of points grows, so that a dense cloud does not hide the loading
        // arrows.
        fillOpacity: Math.min(0.75, Math.max(coloured ? 0.3 : 0.12, 6 / Math.sqrt(points.length + 1))),
        r: points.length > 500 ? 2.5 : 4,
        title: "name",
      }),
      Plot.arrow(arrows, { x1: 0, y1: "level", x2: "x", y2: "y", strokeWidth: 1.4, strokeOpacity: 0.9 }),
      ...labelMarks(frame, arrows.map(asLabel), farthestFirst.map(asLabel)),
    ],
  });
  return (
    drawing +
    keyList([...arrows, ...named].filter(({ name }) => isLong(name)).map(({ key, name }) => [key, name]))
  );
}
