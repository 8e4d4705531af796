/** Names beside the points of a chart: inside its frame, and clear of each other. */
import * as Plot from "@observablehq/plot";
import { FONT, WIDTH } from "../../outputs/page.js";
import { GROUND, MARGINS } from "./chart.js";

export interface Label {
  readonly x: number;
  readonly y: number;
  readonly text: string;
}

/** The data at the edges of a chart's frame, and the chart's height. */
export interface Frame {
  readonly x: readonly [number, number];
  readonly y: readonly [number, number];
  readonly height: number;
}

/** In the chart's units. A label's text starts at (x, y) if `side` is 1, ends there if it is −1, or is centred on it. */
interface Placed extends Label {
  readonly side: number;
  readonly from: readonly [number, number];
}

/** A longer name is replaced by a key. */
const LONGEST = 9.5;
const REACHES = [6, 16, 28, 42, 58, 76, 100, 130, 170, 220];
const TURNS = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => (eighths * Math.PI) / 4);

/** A generous guess at the width of a text, in sizes of its letters. */
function widthOf(text: string): number {
  const widths = [...text].map((letter) =>
    /[ .,:;'[\]()iljtf]/.test(letter)
      ? 0.4
      : /[a-ln-vx-z\d]/.test(letter)
        ? 0.64
        : /[A-LN-VX-Z]/.test(letter)
          ? 0.78
          : 1.05,
  );
  return widths.reduce((total, width) => total + width, 0);
}

export function isLong(name: string): boolean {
  return widthOf(name) > LONGEST;
}

/**
 * Marks for the `main` labels, which are always shown, and for the `others`, which give way to them. A wide page has room
 * for more of the others, so each size of page gets its own layer of them.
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
    reaches: readonly number[],
  ): Placed[] {
    // No name hides the point of another.
    const dots = labels.map(toChart).map(([x, y]) => [x - 3, x + 3, y - 3, y + 3]);
    const taken = [...dots, ...earlier.map((label) => boxOf(label, font))];
    return labels.flatMap(({ x, y, text }) => {
      const from = toChart({ x, y, text });
      const outward = Math.round(Math.atan2(y * perY, x * perX) / (Math.PI / 4)) * (Math.PI / 4);
      for (const reach of reaches) {
        for (const turn of TURNS) {
          const [side, lift] = [Math.cos, Math.sin].map((part) => Math.round(part(outward + turn)));
          const rise = lift * (reach * (side ? 0.5 : 1) + font / 2);
          const label = { text, side, from, x: from[0] + side * reach, y: from[1] + rise };
          const box = boxOf(label, font);
          const isInside = box[0] >= left && box[1] <= right && box[2] >= top && box[3] <= bottom;
          const meets = (other: number[]): boolean =>
            box[0] < other[1] && other[0] < box[1] && box[2] < other[3] && other[2] < box[3];
          if (!isInside || taken.some(meets)) continue;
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

  const first = place(main, [], FONT.narrow, REACHES);
  const near = others.length > 30 ? REACHES.slice(0, 3) : REACHES;
  return [
    ...draw(place(others, first, FONT.narrow, near), "narrow"),
    ...draw(place(others, first, FONT.wide, REACHES), "wide"),
    ...draw(first, "main"),
  ];
}

/** Left, right, top and bottom. */
function boxOf({ x, y, text, side }: Placed, font: number): number[] {
  const width = font * widthOf(text) + 2;
  const height = font * 1.2;
  const start = x + (width * (side - 1)) / 2;
  return [start, start + width, y - height / 2, y + height / 2];
}
