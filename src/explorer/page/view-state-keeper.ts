// Saves and restores view state across Back, Forward, a reload and an update of the index. The URL says what
// a view shows; the view state is the rest: what is scrolled, opened and zoomed. It is saved in the browser's
// history entry as the user moves around.
import { recall, remember } from "./view-state.js";
import type { View } from "./view.js";

/** The view state is saved once the user has been idle for this long. */
const PAUSE_MILLISECONDS = 100;
const INPUT_EVENTS = ["wheel", "pointerdown", "keydown"];

const panels = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("main .scrolls")];
const disclosures = (): HTMLDetailsElement[] => [
  ...document.querySelectorAll<HTMLDetailsElement>("main details"),
];

/** Returns the search hits that scroll with the window, rather than inside an element with its own scroll bar. */
const hits = (): HTMLElement[] => [
  ...document.querySelectorAll<HTMLElement>("main li[data-key]:not(.scrolls *)"),
];
const topOf = (element: HTMLElement): number => element.getBoundingClientRect().top;

export class ViewStateKeeper {
  view: View | undefined;
  /** True while a saved view state is being restored, during which it must not be overwritten. */
  #isRestoring: boolean = false;
  #timer: number | undefined;

  constructor() {
    history.scrollRestoration = "manual";
    const options = { capture: true, passive: true };
    const saveSoon = (): void => {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => this.save(), PAUSE_MILLISECONDS);
    };
    // Input from the user cancels the restoring of saved state, so that a slow view does not jump back after
    // they have scrolled.
    for (const name of INPUT_EVENTS)
      addEventListener(name, () => this.view?.content.textContent && this.stopRestoring(), options);
    for (const name of [...INPUT_EVENTS, "pointerup", "scroll", "toggle"])
      addEventListener(name, saveSoon, options);
    for (const name of ["leaving", "beforeunload"]) addEventListener(name, () => this.save());
  }

  /** Saves the current view state in the history entry, unless a saved state is still being restored. */
  save(): void {
    clearTimeout(this.#timer);
    if (this.#isRestoring || !this.view) return;
    const hit = scrollY > 0 ? hits().find((one) => topOf(one) >= 0) : undefined;
    remember({
      scroll: scrollY,
      hit: hit && { key: hit.dataset.key as string, top: topOf(hit) },
      panels: panels().map(({ scrollTop }) => scrollTop),
      open: disclosures().flatMap(({ open, dataset }) => (open ? (dataset.key ?? []) : [])),
      ...this.view.place?.note(),
    });
  }

  /** Suspends `save` and enables `restore`, until `stopRestoring` is called. */
  startRestoring(): void {
    this.#isRestoring = true;
  }

  stopRestoring(): void {
    this.#isRestoring = false;
  }

  /** Reopens the `<details>` elements that were open before the view was rendered again. */
  reopen(): void {
    const { open = [] } = recall();
    for (const details of disclosures()) details.open ||= open.includes(details.dataset.key ?? "");
  }

  /** Applies the saved view state to as much of the view as has been rendered so far. */
  restore(): void {
    if (!this.#isRestoring) return;
    const memory = recall();
    // A typed or bookmarked URL has no saved state, so the view chooses its own initial position.
    if (memory.scroll === undefined) return;
    this.reopen();
    scrollTo(0, memory.scroll ?? 0);
    const hit = hits().find(({ dataset }) => dataset.key === memory.hit?.key);
    if (hit && memory.hit) scrollBy(0, topOf(hit) - memory.hit.top);
    panels().forEach((panel, at) => (panel.scrollTop = memory.panels?.[at] ?? 0));
    this.view?.place?.restore(memory);
  }
}
