import type { Camera } from "./camera.js";

/** A press during which the pointer moves fewer pixels than this is a click rather than a drag. */
const CLICK_PIXELS = 5;
const KEY_PIXELS = 40;
export const ZOOM_STEP = 1.5;

/** The callbacks for gestures on the map's canvas. */
export interface Reactions {
  /** Called after the camera has been panned or zoomed. */
  moved(): void;
  /**
   * Hovers over the document nearest to the canvas position (x, y), within `reach` pixels. Returns true if
   * the hovered document changed.
   */
  point(x: number, y: number, reach: number): boolean;
  leave(): void;
  /** Opens the hovered document. */
  open(): void;
}

/** Adds the mouse, touch and keyboard handlers that pan and zoom the map and select its documents. */
export function listen(canvas: HTMLCanvasElement, camera: Camera, react: Reactions): void {
  const pressed = new Map<number, [x: number, y: number]>();
  let travelled = 0;
  canvas.onpointerdown = ({ pointerId, offsetX, offsetY, button }): void => {
    if (button !== 0) return;
    if (pressed.size === 0) travelled = 0;
    pressed.set(pointerId, [offsetX, offsetY]);
    canvas.setPointerCapture(pointerId);
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }): void => {
    const from = pressed.get(pointerId);
    if (!from) {
      react.point(x, y, 12);
      return;
    }
    const other = [...pressed.values()].find((place) => place !== from);
    pressed.set(pointerId, [x, y]);
    travelled += Math.hypot(x - from[0], y - from[1]);
    if (travelled < CLICK_PIXELS) return;
    if (other) {
      const span = (a: number, b: number): number => Math.hypot(a - other[0], b - other[1]) || 1;
      camera.magnify(span(x, y) / span(...from), ...other);
    } else camera.pan(x - from[0], y - from[1]);
    react.moved();
  };
  canvas.onpointerup = ({ pointerId, pointerType, offsetX, offsetY }): void => {
    if (!pressed.delete(pointerId) || travelled >= CLICK_PIXELS) return;
    // A touch cannot hover, so the first tap on a document previews it and the second opens it.
    const touch = pointerType === "touch";
    if (!react.point(offsetX, offsetY, touch ? 24 : 12) || !touch) react.open();
  };
  canvas.onpointercancel = ({ pointerId }): boolean => pressed.delete(pointerId);
  canvas.onpointerleave = ({ pointerType }): void => (pointerType === "touch" ? undefined : react.leave());
  canvas.onblur = (): void => react.leave();
  canvas.onwheel = (event): void => {
    event.preventDefault();
    camera.magnify(
      Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.05)),
      event.offsetX,
      event.offsetY,
    );
    react.moved();
  };

  const keys: Readonly<Record<string, () => void>> = {
    ArrowLeft: () => camera.pan(KEY_PIXELS, 0),
    ArrowRight: () => camera.pan(-KEY_PIXELS, 0),
    ArrowUp: () => camera.pan(0, KEY_PIXELS),
    ArrowDown: () => camera.pan(0, -KEY_PIXELS),
    "+": () => camera.magnify(ZOOM_STEP),
    "=": () => camera.magnify(ZOOM_STEP),
    "-": () => camera.magnify(1 / ZOOM_STEP),
    "0": () => camera.reset(),
  };
  canvas.onkeydown = (event): void => {
    if (event.key === "Enter") return react.open();
    if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
    react.moved();
    react.point(camera.width / 2, camera.height / 2, Infinity);
  };
}
