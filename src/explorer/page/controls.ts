import { changeQuery, currentQuery, type Query } from "./address.js";
import { h } from "./dom.js";

const TYPING_MILLISECONDS = 120;
const STEPPING_MILLISECONDS = 400;
/** After a pause this long, further typing starts a new history entry, unless it only extends the text. */
const SETTLING_MILLISECONDS = 1500;
const MAX_TOPICS = 100;

/** An input element that is kept in step with a parameter of the URL. */
export interface Control {
  readonly element: HTMLElement;
  /** Displays a value, unless the user has typed something that has not yet reached the URL. */
  set(value: string): void;
}

/**
 * Binds an input to the URL parameter `name`, with a debounce of `pause` milliseconds. One burst of typing
 * makes one history entry. Each change also clears the URL parameters in `stale`, and pressing Enter sets
 * those in `entered`.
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
  /** The URL that the current burst of typing last produced, and the time at which it did. */
  let burst: { address: string; time: number } | undefined;
  const send = (): void => {
    clearTimeout(timer);
    timer = undefined;
    const before = currentQuery().get(name) ?? "";
    if (!input.isConnected || !input.validity.valid || input.value === before) return;
    const isSameBurst =
      burst?.address === location.href &&
      (performance.now() - burst.time < pause + SETTLING_MILLISECONDS || input.value.startsWith(before));
    changeQuery({ [name]: input.value, ...stale }, isSameBurst ? "replaceState" : "pushState");
    burst = { address: location.href, time: performance.now() };
  };
  const endBurst = (): void => {
    if (timer !== undefined) send();
    burst = undefined;
  };
  input.addEventListener("blur", endBurst);
  input.addEventListener("keydown", ({ key, isComposing }) => {
    if (key !== "Enter" || isComposing) return;
    endBurst();
    if (entered && input.value.trim() !== "") changeQuery(entered, "replaceState");
  });
  const scheduleSend = (): void => {
    clearTimeout(timer);
    timer = composing ? undefined : window.setTimeout(send, pause);
  };
  // An input method editor (IME) shows a phonetic spelling in the box until a word is chosen, so updates wait
  // until the composition ends.
  input.addEventListener("compositionstart", () => (composing = true));
  input.addEventListener("compositionend", () => {
    composing = false;
    scheduleSend();
  });
  input.addEventListener("input", scheduleSend);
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
  const input = h("input", { type: "number", min: "1", max: String(MAX_TOPICS), required: true });
  return {
    element: h("label", {}, "Topics", input),
    set: bind(input, "count", STEPPING_MILLISECONDS, { limit: null, topic: null }),
  };
}
