import * as Plot from "@observablehq/plot";
import { panel, table } from "../../outputs/page.js";
import type { PcaResult } from "../pca/types.js";
import { sampleNote, sampleRows } from "./biplot.js";
import { ALERT, chart, countAxis, MUTED } from "./chart.js";
import { maxMagnitude } from "./format.js";
import { type Frame, isLong, labelMarks } from "./labels.js";
import { describeDistances, outlierTable } from "./wording.js";

const MAX_LISTED = 15;
const MAX_NAMED = 6;
const MAX_DRAWN = 1000;

export function outlierPanel(result: PcaResult): string | undefined {
  const { mahalanobis, remoteness, outliers, rows, robust, classification } = result;
  if (!mahalanobis) return undefined;
  // A robust fit with classes tests each row within its own class, so there is no single cutoff line to draw.
  const cutoff = robust && classification ? undefined : mahalanobis.cutoff;
  const { head, cells } = outlierTable(result, MAX_LISTED);
  return panel(
    "Outliers",
    `${describeDistances(result, mahalanobis)}${outliers.length > MAX_LISTED ? ` The ${MAX_LISTED} farthest are listed.` : ""}${sampleNote(rows.length)}`,
    (remoteness
      ? distanceChart(result, "Remoteness (the median row's is 1)", remoteness.distances, remoteness.cutoff)
      : "") +
      distanceChart(result, "Mahalanobis distance", mahalanobis.distances, cutoff) +
      (cells.length > 0 ? table(head, cells) : ""),
  );
}

function distanceChart(
  { rows, rowNumbers, outliers }: PcaResult,
  label: string,
  distances: readonly number[],
  cutoff: number | undefined,
): string {
  const last = rowNumbers[rowNumbers.length - 1];
  const frame: Frame = {
    x: [0.5, last + 0.5],
    y: [0, 1.12 * Math.max(cutoff ?? 0, maxMagnitude([distances]))],
    height: 340,
  };
  const point = (i: number): { x: number; y: number; name: string } => ({
    x: rowNumbers[i],
    y: distances[i],
    name: rows[i],
  });
  const far = outliers.slice(0, MAX_DRAWN).map(({ index }) => point(index));
  const names = far
    .slice(0, MAX_NAMED)
    .map(({ x, y, name }) => ({ x, y, text: isLong(name) ? `#${x}` : name }));
  const place = { x: "x", y: "y", title: "name" };
  return chart({
    height: frame.height,
    x: countAxis("Row of the table", last),
    y: { label, domain: frame.y, grid: true },
    marks: [
      Plot.ruleY(cutoff === undefined ? [] : [cutoff], { stroke: ALERT, strokeDasharray: "4 3" }),
      Plot.dot(sampleRows(rows.length).map(point), { ...place, fill: MUTED, r: 3 }),
      Plot.dot(far, { ...place, fill: ALERT, r: 4 }),
      ...labelMarks(frame, names, []),
    ],
  });
}
