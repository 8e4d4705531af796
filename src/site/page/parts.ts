// The pieces of <latent-search>. A document's text only ever becomes text nodes.
import type { Hit } from "./api.js";

/** In pixels: the panel's distance from the window's edges and from the field, and the width and height that it likes. */
const EDGE = 12;
const GAP = 4;
const WIDTH = 512;
const HEIGHT = 280;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function marked(text: string, highlights: Hit["highlights"]): (Node | string)[] {
  const pieces = highlights.flatMap(([start, end], i) => [
    text.slice(highlights[i - 1]?.[1] ?? 0, start),
    make("mark", { part: "mark" }, text.slice(start, end)),
  ]);
  return [...pieces, text.slice(highlights.at(-1)?.[1] ?? 0)];
}

export function hitElement(
  { id, url, title, titleHighlights, heading, snippet, highlights, weak }: Hit,
  place: number,
): HTMLAnchorElement {
  const part = (name: string, ...children: (Node | string)[]): Node =>
    make("span", { class: name, part: name, dir: "auto" }, ...children);
  return make(
    "a",
    {
      id: `hit-${place}`,
      part: weak ? "hit weak" : "hit",
      role: "option",
      "aria-selected": "false",
      tabindex: "-1",
      ...(url && { href: url }),
    },
    part("title", ...marked(title || id, titleHighlights)),
    ...(heading && !heading.includes(title || id) ? [part("heading", heading)] : []),
    part("snippet", ...marked(snippet, highlights)),
  );
}

/** An option of the list that is no hit. */
export function offerElement(text: string, place: number): HTMLAnchorElement {
  return make(
    "a",
    { id: `hit-${place}`, part: "offer", role: "option", "aria-selected": "false", tabindex: "-1" },
    text,
  );
}

/** Whether a page that has this colour of text is dark. A canvas reads any spelling of a colour. */
export function isLight(colour: string): boolean {
  const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140;
}

/** Puts a panel below a field, or above it if there is more room there, and within the window. */
export function placeBeside({ style }: HTMLElement, field: HTMLElement): void {
  const { left, top, bottom, width: own } = field.getBoundingClientRect();
  const across = document.documentElement.clientWidth;
  const down = innerHeight;
  const width = Math.max(own, Math.min(WIDTH, across - 2 * EDGE));
  const isAbove = down - bottom < HEIGHT && top > down - bottom;
  style.width = `${width}px`;
  style.left = `${width > own ? Math.max(EDGE, Math.min(left, across - EDGE - width)) : left}px`;
  style.top = isAbove ? "auto" : `${bottom + GAP}px`;
  style.bottom = isAbove ? `${down - top + GAP}px` : "auto";
  style.maxHeight = `${Math.min(0.7 * down, (isAbove ? top : down - bottom) - GAP - EDGE)}px`;
}
