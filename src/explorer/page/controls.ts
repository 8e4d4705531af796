import { amend, currentQuery, type Query } from "./address.js";
import { h } from "./dom.js";

const TYPING_MILLISECONDS = 120;
const STEPPING_MILLISECONDS = 400;
/** After a pause this long, what was typed stays in the history. */
const SETTLING_MILLISECONDS = 1500;
const MOST_TOPICS = 100;

/** An input that mirrors a parameter of the address. */
export interface Control {
  readonly element: HTMLElement;
  /** Shows a value, unless newer typing is about to replace it. */
  set(value: string): void;
}

/**
 * Passes what is typed to the address once the typing pauses. One spell of typing makes one entry in the history.
 * The `stale` parameters mean nothing after it. Enter sets the parameters in `entered`.
 */
function bind(
  input: HTMLInputElement,
  name: string,
  pause: number,
  stale: Query,
  entered?: Query,
): Control["set"] {
  let timer: number | undefined;
  let composing = false;
  /** The address that this spell has made, and when it was last typed in. */
  let spell: { address: string; time: number } | undefined;
  const send = (): void => {
    clearTimeout(timer);
    timer = undefined;
    const before = currentQuery().get(name) ?? "";
    if (!input.isConnected || !input.validity.valid || input.value === before) return;
    const goesOn =
      spell?.address === location.href &&
      (performance.now() - spell.time < pause + SETTLING_MILLISECONDS || input.value.startsWith(before));
    amend({ [name]: input.value, ...stale }, goesOn ? "replaceState" : "pushState");
    spell = { address: location.href, time: performance.now() };
  };
  const settle = (): void => {
    if (timer !== undefined) send();
    spell = undefined;
  };
  input.addEventListener("blur", settle);
  input.addEventListener("keydown", ({ key, isComposing }) => {
    if (key !== "Enter" || isComposing) return;
    settle();
    if (entered && input.value.trim() !== "") amend(entered, "replaceState");
  });
  const typed = (): void => {
    clearTimeout(timer);
    timer = composing ? undefined : window.setTimeout(send, pause);
  };
  // An input method shows its phonetic spelling in the box before a word is chosen.
  input.addEventListener("compositionstart", () => (composing = true));
  input.addEventListener("compositionend", () => {
    composing = false;
    typed();
  });
  input.addEventListener("input", typed);
  return (value) => {
    if (timer === undefined && !composing && input.value !== value) input.value = value;
  };
}

export function searchBox(label: string): Control {
  const input = h("input", {
    type: "search",
    placeholder: label,
    ariaLabel: label,
    maxLength: 2000,
    dir: "auto",
  });
  return {
    element: input,
    set: bind(
      input,
      "q",
      TYPING_MILLISECONDS,
      { limit: null, exact: null, finished: null, weak: null },
      { finished: "true" },
    ),
  };
}

export function topicCountBox(): Control {
  const input = h("input", { type: "number", min: "1", max: String(MOST_TOPICS), required: true });
  return {
    element: h("label", {}, "Topics", input),
    set: bind(input, "count", STEPPING_MILLISECONDS, { limit: null, topic: null }),
  };
}
