// Keeps the reader's place in every view, through Back, Forward, a reload and an update. The address says what a view shows.
// The place is all the rest: what is scrolled, opened and zoomed. It is noted in the entry of the history as the reader moves.
import { recall, remember } from "./memory.js";
import type { View } from "./view.js";

/** The place is noted once the reader has paused for this long. */
const PAUSE_MILLISECONDS = 100;
const INPUT_EVENTS = ["wheel", "pointerdown", "keydown"];

const panels = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("main .scrolls")];
const disclosures = (): HTMLDetailsElement[] => [
  ...document.querySelectorAll<HTMLDetailsElement>("main details"),
];

/** The hits that scroll with the window. */
const hits = (): HTMLElement[] => [
  ...document.querySelectorAll<HTMLElement>("main li[data-key]:not(.scrolls *)"),
];
const topOf = (element: HTMLElement): number => element.getBoundingClientRect().top;

export class PlaceKeeper {
  /** The view that is on the page. */
  view: View | undefined;
  /** Whether the view is on its way back to a place, which must not be overwritten meanwhile. */
  #isReturning: boolean = false;
  #timer: number | undefined;

  constructor() {
    history.scrollRestoration = "manual";
    const options = { capture: true, passive: true };
    const noteSoon = (): void => {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => this.note(), PAUSE_MILLISECONDS);
    };
    // A reader who moves while a slow view is still being drawn is not pulled back.
    for (const name of INPUT_EVENTS)
      addEventListener(name, () => this.view?.content.textContent && this.arrive(), options);
    for (const name of [...INPUT_EVENTS, "pointerup", "scroll", "toggle"])
      addEventListener(name, noteSoon, options);
    for (const name of ["leaving", "beforeunload"]) addEventListener(name, () => this.note());
  }

  note(): void {
    clearTimeout(this.#timer);
    if (this.#isReturning || !this.view) return;
    const hit = scrollY > 0 ? hits().find((one) => topOf(one) >= 0) : undefined;
    remember({
      scroll: scrollY,
      hit: hit && { key: hit.dataset.key as string, top: topOf(hit) },
      panels: panels().map(({ scrollTop }) => scrollTop),
      open: disclosures().flatMap(({ open, dataset }) => (open ? (dataset.key ?? []) : [])),
      ...this.view.place?.note(),
    });
  }

  /** From now until `arrive`, `restore` puts the noted place back. */
  startReturning(): void {
    this.#isReturning = true;
  }

  arrive(): void {
    this.#isReturning = false;
  }

  /** Opens the `<details>` that were open before the view was drawn again. */
  reopen(): void {
    const { open = [] } = recall();
    for (const details of disclosures()) details.open ||= open.includes(details.dataset.key ?? "");
  }

  /** Puts back as much of the place as has been drawn so far. */
  restore(): void {
    if (!this.#isReturning) return;
    const memory = recall();
    // An address that was typed or saved has no place yet, and its view chooses one.
    if (memory.scroll === undefined) return;
    this.reopen();
    scrollTo(0, memory.scroll ?? 0);
    const hit = hits().find(({ dataset }) => dataset.key === memory.hit?.key);
    if (hit && memory.hit) scrollBy(0, topOf(hit) - memory.hit.top);
    panels().forEach((panel, at) => (panel.scrollTop = memory.panels?.[at] ?? 0));
    this.view?.place?.restore(memory);
  }
}
