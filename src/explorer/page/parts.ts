// Small UI components that several views share.
import type { Topic } from "../../index.js";
import { type Query, viewAddress } from "./address.js";
import { type Child, h } from "./dom.js";

/** The colours of the first 20 topics. They are mid tones, which are legible on light and dark backgrounds. */
const COLOURS = (
  "#4b83d6 #ee8a33 #3fa76c #e0565b #9b6fd3 #2fb3c0 #d9ad1f #e273b5 #a0714f #8fb536 " +
  "#5a5fd0 #f2a08c #1f8a85 #b8407c #7fb5ec #7f8a2c #c59be6 #c2601f #6fcfa5 #7d8ca3"
).split(" ");

export function topicColour(id: number): string {
  if (id === 0) return "#9aa0a6";
  return COLOURS[id - 1] ?? `hsl(${(id * 137.5) % 360} 55% ${45 + 9 * (id % 3)}%)`;
}

export function topicName(topic: Topic, words: number = 3): string {
  return topic.name ?? (topicWords(topic, words) || `Topic ${topic.id}`);
}

export function topicWords({ terms }: Topic, words: number): string {
  return terms
    .slice(0, words)
    .map(({ term }) => term)
    .join(" · ");
}

export function swatch(topic: number): HTMLElement {
  const element = h("span", "swatch");
  element.style.background = topicColour(topic);
  return element;
}

export function termLink(term: string): HTMLElement {
  return h("a", { href: viewAddress("/term", { q: term }), title: term }, term);
}

export function documentLink(
  { id, title }: { id: string; title: string },
  passage: Query = {},
  content: readonly Child[] = [title || id],
): HTMLElement {
  return h("a", { href: viewAddress("/document", { id, ...passage }), dir: "auto" }, ...content);
}

export interface Bar {
  readonly label: Child;
  readonly value: number;
  readonly figure?: string;
  readonly colour?: string;
}

/**
 * Renders a horizontal bar chart whose labels can be links. A bar with the value `full` spans the whole
 * width.
 */
export function bars(
  rows: readonly Bar[],
  full: number = Math.max(...rows.map(({ value }) => value)),
): HTMLElement {
  const items = rows.map(({ label, value, figure, colour }) => {
    const bar = h("span", "bar");
    bar.style.width = `${(100 * Math.max(0, value)) / (full || 1)}%`;
    if (colour) bar.style.background = colour;
    return h("li", {}, h("span", "label", label), h("span", "track", bar), h("span", "figure", figure));
  });
  return h("ul", "bars", ...items);
}
