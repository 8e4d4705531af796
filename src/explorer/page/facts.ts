import type { Metadata } from "../../index.js";
import { factsOf } from "./conditions.js";
import { h } from "./dom.js";

/**
 * Renders up to `maxFields` fields of a document's metadata as chips. If `choose` is given, a short plain
 * value becomes a button that calls it with the condition for that value.
 */
export function facts(
  metadata: Metadata,
  maxFields: number,
  choose?: (condition: string) => void,
): HTMLElement {
  const chips = factsOf(metadata, maxFields).map(({ name, text, condition }) => {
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
