import type { MapPoint } from "../../../topics/map/map.js";
import { topicColour, topicName } from "../parts.js";
import type { Camera } from "./camera.js";
import type { Cloud } from "./regions.js";

/**
 * Points with a smaller radius than this, in pixels, are drawn as squares. At that size a square looks like a
 * disc, and is several times faster to draw.
 */
const MIN_DISC_RADIUS = 1.9;
const LABEL_HEIGHT = 17;
/** A topic with fewer points than this has its label drawn above or below them, so that it does not hide them. */
const FEW_POINTS = 10;
/** The size in pixels of the top right corner that the zoom buttons cover, which labels must avoid. */
const BUTTONS = { width: 48, height: 124 };

export interface Scene {
  readonly clouds: readonly Cloud[];
  /** The points to highlight, such as search hits, best first. Undefined if nothing is highlighted. */
  readonly highlighted?: readonly MapPoint[];
  /** The id of the selected topic, or 0 for none. The points of other topics are faded. */
  readonly topic: number;
}

export function paint(context: CanvasRenderingContext2D, camera: Camera, scene: Scene): void {
  const { width, height } = camera;
  const { left, top, scale } = camera.transform();
  const count = scene.clouds.reduce((sum, { points }) => sum + points.length, 0);
  const radius = Math.min(
    5.5,
    Math.max(0.7, (0.19 * Math.sqrt(width * height * camera.zoom)) / Math.sqrt(count)),
  );
  const { color: textColour, backgroundColor: background, fontFamily } = getComputedStyle(context.canvas);
  const disc = (x: number, y: number, size: number): void => {
    context.beginPath();
    context.arc(x, y, size, 0, 2 * Math.PI);
    context.fill();
  };
  context.clearRect(0, 0, width, height);

  for (const { id, points } of scene.clouds) {
    const chosen = scene.topic === 0 || scene.topic === id;
    context.globalAlpha = chosen ? (scene.highlighted ? 0.4 : 0.85) : 0.12;
    context.fillStyle = topicColour(id);
    for (const point of points) {
      const x = left + scale * point.x;
      const y = top + scale * point.y;
      if (x < -radius || y < -radius || x > width + radius || y > height + radius) continue;
      if (radius < MIN_DISC_RADIUS) context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      else disc(x, y, radius);
    }
  }

  Object.assign(context, { globalAlpha: 1, strokeStyle: textColour, lineWidth: 1 });
  for (const [rank, point] of [...(scene.highlighted ?? []).entries()].reverse()) {
    context.fillStyle = topicColour(point.topic);
    disc(left + scale * point.x, top + scale * point.y, radius + 1.2 + 4 / (1 + rank / 6));
    context.stroke();
  }

  // Larger topics are labelled first. A label that would overlap another moves to its next candidate
  // position, or is omitted if it has none.
  context.font = `600 ${width < 600 ? 11 : 13}px ${fontFamily}`;
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(context, { fillStyle: textColour, strokeStyle: background, lineWidth: 4 });
  const placed: { x: number; y: number; half: number }[] = [];
  for (const cloud of scene.clouds.filter(({ id }) => scene.topic === 0 || scene.topic === id)) {
    if (!cloud.topic) continue;
    const text = topicName(cloud.topic, width < 600 ? 1 : 2);
    const half = context.measureText(text).width / 2 + 3;
    const isFree = ({ x, y }: { x: number; y: number }): boolean =>
      y > LABEL_HEIGHT / 2 &&
      y < height - LABEL_HEIGHT / 2 &&
      (x + half < width - BUTTONS.width || y > BUTTONS.height + LABEL_HEIGHT / 2) &&
      placed.every(
        (other) => Math.abs(other.x - x) >= other.half + half || Math.abs(other.y - y) >= LABEL_HEIGHT,
      );
    const spot = cloud.spots
      .filter((one) => camera.shows(one))
      .flatMap((one) =>
        (cloud.points.length < FEW_POINTS ? [-1, 1] : [0, 1, -1]).map((lines) => ({
          x: Math.max(half, Math.min(width - half, left + scale * one.x)),
          y: top + scale * one.y + lines * LABEL_HEIGHT,
        })),
      )
      .find(isFree);
    if (!spot) continue;
    const { x, y } = spot;
    placed.push({ x, y, half });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
}
