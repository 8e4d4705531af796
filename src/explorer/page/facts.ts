import type { Metadata } from "../../index.js";
import { factsOf } from "./conditions.js";
import { h } from "./dom.js";

/** A document's metadata, as chips. With `choose`, a short plain value is a button that gives its condition. */
export function facts(metadata: Metadata, most: number, choose?: (condition: string) => void): HTMLElement {
  const chips = factsOf(metadata, most).map(({ name, text, condition }) => {
    const content = [h("span", "muted", `${name} `), text];
    if (!choose || condition === undefined) return h("span", { className: "chip", title: text }, ...content);
    return h(
      "button",
      { className: "chip", title: `Keep only this ${name}`, onclick: () => choose(condition) },
      ...content,
    );
  });
  return h("span", "chips", ...chips);
}
