/** Greedy placement of text labels beside a chart's points, so that they stay in the frame and do not overlap. */
import * as Plot from "@observablehq/plot";
import { FONT, WIDTH } from "../../outputs/page.js";
import { GROUND, MARGINS } from "./chart.js";

export interface Label {
  readonly x: number;
  readonly y: number;
  readonly text: string;
}

/** The range of data values along each axis of a chart, and the chart's height in SVG units. */
export interface Frame {
  readonly x: readonly [number, number];
  readonly y: readonly [number, number];
  readonly height: number;
}

/**
 * A label that has been positioned, in SVG units. Its text starts at (x, y) if `side` is 1, ends there if
 * `side` is −1, and is centred there if `side` is 0. `from` is the point that it names.
 */
interface Placed extends Label {
  readonly side: number;
  readonly from: readonly [number, number];
}

/** The maximum width of a label, in ems. A wider name is shown as a key, such as #12, and listed separately. */
const MAX_LABEL_WIDTH = 9.5;
/** The distances from a point, in SVG units, at which its label is tried, nearest first. */
const OFFSETS = [6, 16, 28, 42, 58, 76, 100, 130, 170, 220];
/** The directions from a point in which its label is tried, in radians. 0 points away from the origin. */
const ANGLES = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => (eighths * Math.PI) / 4);

/** Estimates the width of a text in ems, erring on the wide side. */
function widthOf(text: string): number {
  const widths = [...text].map((letter) => {
    if (/[ .,:;'[\]()iljtf]/.test(letter)) return 0.4;
    if (/[a-ln-vx-z\d]/.test(letter)) return 0.64;
    if (/[A-LN-VX-Z]/.test(letter)) return 0.78;
    return 1.05;
  });
  return widths.reduce((total, width) => total + width, 0);
}

export function isLong(name: string): boolean {
  return widthOf(name) > MAX_LABEL_WIDTH;
}

/**
 * Returns the Plot marks for a chart's labels. The `main` labels are placed first, and the `others` fill the
 * space that remains. A label that fits nowhere is omitted. A wide page has room for more of the `others`, so
 * they are laid out twice, in separate layers for narrow and wide pages.
 */
export function labelMarks(frame: Frame, main: readonly Label[], others: readonly Label[]): Plot.Markish[] {
  const left = MARGINS.marginLeft;
  const right = WIDTH - MARGINS.marginRight;
  const top = MARGINS.marginTop;
  const bottom = frame.height - MARGINS.marginBottom;
  const perX = (right - left) / (frame.x[1] - frame.x[0]);
  const perY = (top - bottom) / (frame.y[1] - frame.y[0]);
  const toData = (x: number, y: number): [number, number] => [
    frame.x[0] + (x - left) / perX,
    frame.y[0] + (y - bottom) / perY,
  ];

  const toChart = ({ x, y }: Label): [number, number] => [
    left + (x - frame.x[0]) * perX,
    bottom + (y - frame.y[0]) * perY,
  ];

  function place(
    labels: readonly Label[],
    earlier: readonly Placed[],
    font: number,
    offsets: readonly number[],
  ): Placed[] {
    // Reserve a small box around each labelled point, so that no label covers one.
    const dots = labels.map(toChart).map(([x, y]) => [x - 3, x + 3, y - 3, y + 3]);
    const taken = [...dots, ...earlier.map((label) => boxOf(label, font))];
    return labels.flatMap(({ x, y, text }) => {
      const from = toChart({ x, y, text });
      const outward = Math.round(Math.atan2(y * perY, x * perX) / (Math.PI / 4)) * (Math.PI / 4);
      for (const offset of offsets) {
        for (const angle of ANGLES) {
          const side = Math.round(Math.cos(outward + angle));
          const lift = Math.round(Math.sin(outward + angle));
          const rise = lift * (offset * (side ? 0.5 : 1) + font / 2);
          const label = { text, side, from, x: from[0] + side * offset, y: from[1] + rise };
          const box = boxOf(label, font);
          const isInside = box[0] >= left && box[1] <= right && box[2] >= top && box[3] <= bottom;
          const overlaps = (other: number[]): boolean =>
            box[0] < other[1] && other[0] < box[1] && box[2] < other[3] && other[2] < box[3];
          if (!isInside || taken.some(overlaps)) continue;
          taken.push(box);
          return [label];
        }
      }
      return [];
    });
  }

  function draw(labels: readonly Placed[], className: string): Plot.Markish[] {
    const moved = labels.filter(({ x, y, from }) => Math.hypot(x - from[0], y - from[1]) > 20);
    const ends = moved.map(({ x, y, from, side }) => [
      ...toData(...from),
      ...toData(x, side ? y : y + 8 * Math.sign(from[1] - y)),
    ]);
    return [
      Plot.link(ends, {
        x1: "0",
        y1: "1",
        x2: "2",
        y2: "3",
        strokeWidth: 0.8,
        strokeOpacity: 0.9,
        strokeDasharray: "2 2",
        className,
      }),
      ...(["end", "middle", "start"] as const).map((textAnchor, at) => {
        const own = labels.filter(({ side }) => side === at - 1);
        return Plot.text(
          own.map(({ x, y }) => toData(x, y)),
          { text: own.map(({ text }) => text), textAnchor, fill: "currentColor", stroke: GROUND, className },
        );
      }),
    ];
  }

  const first = place(main, [], FONT.narrow, OFFSETS);
  const near = others.length > 30 ? OFFSETS.slice(0, 3) : OFFSETS;
  return [
    ...draw(place(others, first, FONT.narrow, near), "narrow"),
    ...draw(place(others, first, FONT.wide, OFFSETS), "wide"),
    ...draw(first, "main"),
  ];
}

/** Returns a label's bounding box as [left, right, top, bottom]. */
function boxOf({ x, y, text, side }: Placed, font: number): number[] {
  const width = font * widthOf(text) + 2;
  const height = font * 1.2;
  const start = x + (width * (side - 1)) / 2;
  return [start, start + width, y - height / 2, y + height / 2];
}
