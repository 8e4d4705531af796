// DOM helpers for <latent-search>. A document's text is only ever inserted as text nodes, so it cannot inject
// markup.
import type { Hit } from "./api.js";

/** The minimum distance between the results panel and the window's edges, in pixels. */
const WINDOW_MARGIN = 12;
/** The distance between the results panel and the input, in pixels. */
const GAP = 4;
/** The results panel's preferred width, in pixels. */
const WIDTH = 512;
/** The room, in pixels, that the results panel needs below the input. With less, it may open above. */
const HEIGHT = 280;

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function highlight(text: string, highlights: Hit["highlights"]): (Node | string)[] {
  const pieces = highlights.flatMap(([start, end], i) => [
    text.slice(highlights[i - 1]?.[1] ?? 0, start),
    createElement("mark", { part: "mark" }, text.slice(start, end)),
  ]);
  return [...pieces, text.slice(highlights.at(-1)?.[1] ?? 0)];
}

export function hitElement(
  { id, url, title, titleHighlights, heading, snippet, highlights, weak }: Hit,
  position: number,
): HTMLAnchorElement {
  const part = (name: string, ...children: (Node | string)[]): Node =>
    createElement("span", { class: name, part: name, dir: "auto" }, ...children);
  return createElement(
    "a",
    {
      id: `hit-${position}`,
      part: weak ? "hit weak" : "hit",
      role: "option",
      "aria-selected": "false",
      tabindex: "-1",
      ...(url && { href: url }),
    },
    part("title", ...highlight(title || id, titleHighlights)),
    ...(heading && !heading.includes(title || id) ? [part("heading", heading)] : []),
    part("snippet", ...highlight(snippet, highlights)),
  );
}

/** Creates a list option that is an action rather than a hit, such as "Show weak results". */
export function actionOption(text: string, position: number): HTMLAnchorElement {
  return createElement(
    "a",
    { id: `hit-${position}`, part: "offer", role: "option", "aria-selected": "false", tabindex: "-1" },
    text,
  );
}

/**
 * Returns true if a CSS colour is light; light text implies a dark page. Painting on a canvas parses any CSS
 * colour syntax.
 */
export function isLight(colour: string): boolean {
  const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140;
}

/**
 * Positions the results panel below the input `field` and within the window. If there is too little room
 * below and more above, the panel goes above.
 */
export function placeBeside({ style }: HTMLElement, field: HTMLElement): void {
  const { left, top, bottom, width: fieldWidth } = field.getBoundingClientRect();
  const windowWidth = document.documentElement.clientWidth;
  const windowHeight = innerHeight;
  const width = Math.max(fieldWidth, Math.min(WIDTH, windowWidth - 2 * WINDOW_MARGIN));
  const isAbove = windowHeight - bottom < HEIGHT && top > windowHeight - bottom;
  style.width = `${width}px`;
  style.left = `${width > fieldWidth ? Math.max(WINDOW_MARGIN, Math.min(left, windowWidth - WINDOW_MARGIN - width)) : left}px`;
  style.top = isAbove ? "auto" : `${bottom + GAP}px`;
  style.bottom = isAbove ? `${windowHeight - top + GAP}px` : "auto";
  style.maxHeight = `${Math.min(0.7 * windowHeight, (isAbove ? top : windowHeight - bottom) - GAP - WINDOW_MARGIN)}px`;
}
