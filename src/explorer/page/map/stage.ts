import type { Topic } from "../../../index.js";
import type { MapPoint } from "../../../topics/map/map.js";
import { go, viewAddress } from "../address.js";
import { apiClient } from "../api.js";
import { fill, h } from "../dom.js";
import { facts } from "../facts.js";
import type { Viewpoint } from "../view-state.js";
import { swatch } from "../parts.js";
import { Camera } from "./camera.js";
import { listen, ZOOM_STEP } from "./gestures.js";
import { paint, type Scene } from "./paint.js";
import { cloudsOf } from "./regions.js";

/** The map's canvas, with its zoom buttons and the tooltip for the hovered document. */
export class Stage {
  readonly element: HTMLElement;
  readonly #canvas: HTMLCanvasElement = h("canvas", {
    tabIndex: 0,
    role: "application",
    ariaLabel:
      "Map of the documents. Arrows move, plus and minus zoom, and Enter opens the one in the middle.",
  });
  readonly #ring: HTMLElement = h("div", { className: "ring", hidden: true });
  readonly #card: HTMLElement = h("div", { className: "card tooltip", role: "status", hidden: true });
  readonly #camera: Camera = new Camera();
  #points: readonly MapPoint[] = [];
  #scene: Scene = { clouds: [], topic: 0 };
  #hovered: MapPoint | undefined;
  #preview: AbortController | undefined;
  #frame: number = 0;

  constructor() {
    const camera = this.#camera;
    const button = (sign: string, ariaLabel: string, act: () => void): HTMLElement => {
      const onclick = (): void => {
        act();
        this.#redraw();
      };
      return h("button", { ariaLabel, title: ariaLabel, onclick }, sign);
    };
    const buttons = h(
      "div",
      "zoom",
      button("+", "Zoom in", () => camera.magnify(ZOOM_STEP)),
      button("−", "Zoom out", () => camera.magnify(1 / ZOOM_STEP)),
      button("↺", "Show the whole map", () => camera.reset()),
    );
    this.element = h("div", "stage", this.#canvas, buttons, this.#ring, this.#card);
    listen(this.#canvas, camera, {
      moved: () => this.#redraw(),
      point: (x, y, reach) => this.#hover(this.#nearest(x, y, reach)),
      leave: () => this.#hover(undefined),
      open: () => this.#hovered && go(viewAddress("/document", { id: this.#hovered.id })),
    });
    new ResizeObserver(() => this.#redraw()).observe(this.element);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#redraw());
  }

  load(points: readonly MapPoint[], topics: readonly Topic[]): void {
    this.#points = points;
    this.#scene = { clouds: cloudsOf(points, topics), topic: 0 };
    this.#camera.frame(points);
    this.#redraw();
  }

  /**
   * Highlights the documents `ids` and a topic (0 for none), and moves the camera to show them. Returns the
   * number of those documents that are on the map.
   */
  highlight(ids: readonly string[] | undefined, topic: number): number {
    const byId = new Map(this.#points.map((point) => [point.id, point]));
    const highlighted = ids?.flatMap((id) => byId.get(id) ?? []);
    this.#scene = { clouds: this.#scene.clouds, highlighted, topic: topic || 0 };
    Object.assign(this.#camera, { width: this.element.clientWidth, height: this.element.clientHeight });
    this.#camera.reveal(highlighted ?? this.#points.filter((point) => topic > 0 && point.topic === topic));
    this.#redraw();
    return highlighted?.length ?? 0;
  }

  viewpoint(): Viewpoint {
    return this.#camera.viewpoint();
  }

  moveTo(viewpoint: Viewpoint | undefined): void {
    if (viewpoint) this.#camera.moveTo(viewpoint);
    this.#redraw();
  }

  #redraw(): void {
    this.#hover(undefined);
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const { clientWidth: width, clientHeight: height } = this.element;
      const context = this.#canvas.getContext("2d");
      if (!context || width === 0) return;
      Object.assign(this.#camera, { width, height });
      for (const side of ["width", "height"] as const) {
        const pixels = Math.round(this.#camera[side] * devicePixelRatio);
        if (this.#canvas[side] !== pixels) this.#canvas[side] = pixels;
      }
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      paint(context, this.#camera, this.#scene);
    });
  }

  /**
   * Returns the point nearest to the canvas position (x, y), within `reach` pixels. Highlighted points take
   * precedence. Points that are out of view, or faded because another topic is selected, are skipped.
   */
  #nearest(x: number, y: number, reach: number): MapPoint | undefined {
    const { left, top, scale } = this.#camera.transform();
    const among = (points: readonly MapPoint[]): MapPoint | undefined => {
      let best: MapPoint | undefined = undefined;
      let bestSquare: number = reach * reach;
      for (const point of points) {
        const square = (left + scale * point.x - x) ** 2 + (top + scale * point.y - y) ** 2;
        if (square < bestSquare && this.#camera.shows(point)) {
          best = point;
          bestSquare = square;
        }
      }
      return best;
    };
    return (
      among(this.#scene.highlighted ?? []) ??
      among(this.#points.filter(({ topic }) => [0, topic].includes(this.#scene.topic)))
    );
  }

  #hover(point: MapPoint | undefined): boolean {
    if (point === this.#hovered) return false;
    this.#hovered = point;
    this.#preview?.abort();
    this.#ring.hidden = this.#card.hidden = !point;
    this.#canvas.style.cursor = point ? "pointer" : "";
    if (!point) return true;
    const { left, top, scale } = this.#camera.transform();
    const x = left + scale * point.x;
    const y = top + scale * point.y;
    this.element.style.setProperty("--x", `${x}px`);
    this.element.style.setProperty("--y", `${y}px`);
    this.#card.classList.toggle("above", y > this.#camera.height / 2);
    const heading = (title: string): HTMLElement => h("strong", {}, swatch(point.topic), title || point.id);
    fill(this.#card, heading(""));
    this.#preview = new AbortController();
    apiClient(this.#preview.signal)("previews", { id: point.id }).then(
      ({ documents: [{ title, text, metadata }] }) =>
        fill(this.#card, heading(title), h("p", {}, text), facts(metadata, 3)),
      // The request for a preview fails if the pointer has moved on or the document was removed. The tooltip
      // then keeps showing the document's id.
      () => undefined,
    );
    return true;
  }
}
