import type { MapPoint } from "../../../topics/map/map.js";
import type { Viewpoint } from "../view-state.js";

const MARGIN = 24;
const ZOOMS = { min: 0.7, max: 200 };

/** Converts map coordinates, which lie in the unit square, to canvas coordinates in CSS pixels. */
export class Camera {
  width: number = 1;
  height: number = 1;
  /** The zoom factor. At 1, the whole map just fits the canvas. */
  zoom: number = 1;
  #centre: [x: number, y: number] = [0.5, 0.5];
  #extent: [width: number, height: number] = [1, 1];

  /** The number of pixels per unit of map coordinates. */
  get scale(): number {
    const [width, height] = this.#extent;
    return (
      this.zoom *
      Math.max(1, Math.min((this.width - 2 * MARGIN) / width, (this.height - 2 * MARGIN) / height))
    );
  }

  /** Resets the camera to fit all of `points`, which must be centred on the middle of the unit square. */
  frame(points: readonly MapPoint[]): void {
    const extent = (axis: "x" | "y"): number =>
      points.reduce((most, point) => Math.max(most, 2 * Math.abs(point[axis] - 0.5)), 0.1);
    this.#extent = [extent("x"), extent("y")];
    this.reset();
  }

  reset(): void {
    this.zoom = 1;
    this.#centre = [0.5, 0.5];
  }

  viewpoint(): Viewpoint {
    return { zoom: this.zoom, centre: this.#centre };
  }

  moveTo({ zoom, centre: [x, y] }: Viewpoint): void {
    this.zoom = zoom;
    this.#centre = [x, y];
  }

  shows({ x, y }: Pick<MapPoint, "x" | "y">): boolean {
    const { left, top, scale } = this.transform();
    const across = left + scale * x;
    const down = top + scale * y;
    return across >= 0 && across <= this.width && down >= 0 && down <= this.height;
  }

  /**
   * If any of `points` is out of view, centres the camera on them and zooms out as far as needed to show
   * them.
   */
  reveal(points: readonly MapPoint[]): void {
    if (points.every((point) => this.shows(point))) return;
    const [[left, right], [top, bottom]] = (["x", "y"] as const).map((axis) => [
      points.reduce((least, point) => Math.min(least, point[axis]), 1),
      points.reduce((most, point) => Math.max(most, point[axis]), 0),
    ]);
    const room = Math.min(
      (this.width - 2 * MARGIN) / (right - left),
      (this.height - 2 * MARGIN) / (bottom - top),
    );
    this.zoom *= Math.max(1 / this.zoom, Math.min(1, room / this.scale));
    this.#centre = [(left + right) / 2, (top + bottom) / 2];
  }

  /** Returns the current transform: the map point (x, y) is drawn at (left + scale · x, top + scale · y). */
  transform(): { left: number; top: number; scale: number } {
    const { scale } = this;
    return {
      left: this.width / 2 - scale * this.#centre[0],
      top: this.height / 2 - scale * this.#centre[1],
      scale,
    };
  }

  /** Moves the map by (dx, dy) pixels. The centre of the canvas always stays within the map. */
  pan(dx: number, dy: number): void {
    const move = (from: number, by: number): number => Math.min(1, Math.max(0, from - by / this.scale));
    this.#centre = [move(this.#centre[0], dx), move(this.#centre[1], dy)];
  }

  /** Zooms by `factor` about the canvas position (x, y), so that the map point under it stays in place. */
  magnify(factor: number, x: number = this.width / 2, y: number = this.height / 2): void {
    const before = this.zoom;
    this.zoom = Math.min(ZOOMS.max, Math.max(ZOOMS.min, before * factor));
    const growth = this.zoom / before - 1;
    this.pan(growth * (this.width / 2 - x), growth * (this.height / 2 - y));
  }
}
