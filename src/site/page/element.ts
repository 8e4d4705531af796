// The <latent-search> custom element: an ARIA combobox whose options are the search hits.
import type { Hit, SearchError, SearchResult } from "./api.js";
import { prepare, search, setRoot } from "./calls.js";
import { hitElement, isLight, createElement, actionOption, placeBeside } from "./parts.js";
import { STYLE } from "./style.js";

/** The debounce delay: a search starts after this long a pause in the typing. */
const PAUSE_MILLISECONDS = 120;
/** The time after which a running search shows "Searching…". */
const SLOW_MILLISECONDS = 400;
/**
 * The longer debounce delay for a query that ends in a one-letter word, which has many completions to fetch
 * and is seldom the whole word.
 */
const ONE_LETTER_PAUSE_MILLISECONDS = 700;

/** The `keyCode` of a key event that an input method editor has handled. */
const COMPOSITION_KEY = 229;

/** The element's default labels and messages. An attribute of the same name overrides each one. */
const DEFAULT_TEXTS = {
  label: "Search",
  "searching-text": "Searching…",
  "results-text": "Results:",
  "empty-text": "No results.",
  "no-answer-text": "No page answers this well.",
  "unknown-text": "Not on this site:",
  "weak-text": "Show weak results",
  "corrected-text": "Showing results for",
  "error-text": "The search could not be loaded.",
  "retry-text": "Try again",
};

export function defineElement(): void {
  if (customElements.get("latent-search")) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);

  class LatentSearch extends HTMLElement {
    static readonly observedAttributes: string[] = ["label", "placeholder", "root", "where", "limit"];
    readonly #input: HTMLInputElement = createElement("input", {
      part: "input", type: "search", role: "combobox", autocomplete: "off", spellcheck: "false", enterkeyhint: "go",
      "aria-autocomplete": "list", "aria-controls": "hits", "aria-expanded": "false",
    }); // prettier-ignore
    readonly #note: HTMLElement = createElement("p", { class: "note", part: "note" });
    readonly #list: HTMLElement = createElement("div", { id: "hits", part: "hits", role: "listbox" });
    readonly #panel: HTMLElement = createElement(
      "div",
      { class: "panel", part: "panel", tabindex: "-1", hidden: "" },
      this.#note,
      this.#list,
    );
    /** The live region for screen readers. It is never hidden, so that each change is announced. */
    readonly #status: HTMLElement = createElement("div", { class: "spoken", role: "status" });
    #running: AbortController | undefined;
    /** Aborting this removes the scroll and resize listeners that keep the results panel beside the input. */
    #positioning: AbortController | undefined;
    #timer: number | undefined;
    /** True if the listed hits are for the text that is in the input. */
    #isCurrent: boolean = true;
    /** True if Escape has closed the list, and nothing has been typed or shown since. */
    #isDismissed: boolean = false;
    #active: number = -1;

    constructor() {
      super();
      const root = this.attachShadow({ mode: "open", delegatesFocus: true });
      root.adoptedStyleSheets = [sheet];
      root.append(this.#input, this.#panel, this.#status);
      this.#input.addEventListener("focus", () => {
        prepare().catch(() => undefined);
        this.#show(true);
      });
      this.#input.addEventListener("click", () => this.#show(true));
      this.#input.addEventListener("input", () =>
        this.#search(/(?:^|\s)[a-z]$/i.test(this.value) ? ONE_LETTER_PAUSE_MILLISECONDS : PAUSE_MILLISECONDS),
      );
      this.#input.addEventListener("keydown", (event) => this.#onKey(event));
      // Keep the focus in the input. Safari does not focus a clicked link, so the panel would otherwise close
      // before the click.
      this.#list.addEventListener("mousedown", (event) => event.preventDefault());
      this.#list.addEventListener("click", () => this.#show(false));
      this.addEventListener("focusout", () => this.#show(false));
      // Stop typed characters from reaching the page. Its keyboard shortcuts see only the shadow host, and
      // cannot tell that the user is typing in an input.
      this.#input.addEventListener("keydown", (event) => {
        if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation();
      });
    }

    /** The text in the search input. Setting it starts a search. */
    get value(): string {
      return this.#input.value;
    }

    set value(text: string) {
      this.#input.value = text;
      this.#search(0);
    }

    connectedCallback(): void {
      this.attributeChangedCallback();
      // A `value` that was set before this class was defined is an own property that shadows the accessor.
      // Delete it, and set it again.
      if (!Object.hasOwn(this, "value")) return;
      const { value } = this;
      Reflect.deleteProperty(this, "value");
      this.value = value;
    }

    disconnectedCallback(): void {
      this.#positioning?.abort();
    }

    attributeChangedCallback(name?: string): void {
      const label = this.#text("label");
      const root = this.getAttribute("root");
      for (const element of [this.#input, this.#list]) element.ariaLabel = label;
      this.#input.placeholder = this.getAttribute("placeholder") ?? label;
      if (root !== null) setRoot(root);
      if (name === "where" || name === "limit") this.#search(0);
    }

    #text(name: keyof typeof DEFAULT_TEXTS): string {
      return this.getAttribute(name) ?? DEFAULT_TEXTS[name];
    }

    #search(pause: number): void {
      this.#isDismissed = false;
      this.#running?.abort();
      clearTimeout(this.#timer);
      this.#isCurrent = this.value.trim() === "";
      if (this.#isCurrent) this.#present([], "");
      else this.#timer = setTimeout(() => void this.#run(), pause);
    }

    /**
     * Searches for the input's text, and shows the result. Resolves to false if the search was cancelled or
     * failed.
     */
    async #run(): Promise<boolean> {
      clearTimeout(this.#timer);
      this.#running?.abort();
      this.#running = new AbortController();
      const { signal } = this.#running;
      const slow = setTimeout(() => {
        if (!signal.aborted) this.#present([], this.#text("searching-text"));
      }, SLOW_MILLISECONDS);
      const limit = Number(this.getAttribute("limit") ?? 10);
      const where = this.getAttribute("where") || undefined;
      try {
        this.#presentResult(await search(this.value, { typing: true, limit, where, signal }));
        this.#isCurrent = true;
        return true;
      } catch (error) {
        if (!signal.aborted) this.#presentFailure(error as SearchError);
        return false;
      } finally {
        clearTimeout(slow);
      }
    }

    #presentResult({ hits, corrections, unknownTerms }: SearchResult): void {
      // Only spelling corrections are reported, and not the completion of an unfinished word.
      const respelt = corrections.filter(({ word, used }) => !used.startsWith(word));
      const query = respelt.reduce(
        (text, { word, used }) => text.replace(word, () => used),
        this.value.toLowerCase(),
      );
      const corrected = respelt.length > 0 ? `${this.#text("corrected-text")} ${query}` : "";
      const strong = hits.filter(({ weak }) => !weak);
      const weak = hits.filter(({ weak }) => weak);
      const unknown =
        unknownTerms.length > 0 ? ` ${this.#text("unknown-text")} ${unknownTerms.join(", ")}` : "";
      const note =
        strong.length > 0
          ? corrected
          : this.#text(hits.length > 0 ? "no-answer-text" : "empty-text") + unknown;
      this.#present(strong, note, weak);
    }

    #presentFailure({ code, message }: SearchError): void {
      // Only a failed fetch is worth retrying. Another error is probably a mistake in the page, such as a
      // `where` condition on a field that was not exported, so its message is shown.
      if (code !== "UNREADABLE") return this.#present([], message);
      this.#present([], this.#text("error-text"));
      const retry = createElement("button", { part: "retry", type: "button" }, this.#text("retry-text"));
      retry.addEventListener("click", () => {
        this.#input.focus();
        this.#search(0);
      });
      this.#note.append(retry);
    }

    /**
     * Shows the hits and a note. The `weak` (barely relevant) hits stay hidden until the visitor chooses the
     * list's last option.
     */
    #present(hits: readonly Hit[], note: string, weak: readonly Hit[] = []): void {
      this.#list.replaceChildren(...hits.map(hitElement));
      if (weak.length > 0) {
        const offer = actionOption(`${this.#text("weak-text")} (${weak.length})`, hits.length);
        offer.addEventListener("click", (event) => {
          // Keep the list open: a click that reaches the list closes it.
          event.stopPropagation();
          this.#present([...hits, ...weak], note);
          this.#activate(hits.length);
        });
        this.#list.append(offer);
      }
      this.#note.textContent = note;
      this.#note.hidden = note === "";
      this.#list.hidden = hits.length + weak.length === 0;
      this.#status.textContent =
        `${hits.length > 0 ? `${this.#text("results-text")} ${hits.length}.` : ""} ${note}`.trim();
      this.#activate(-1);
      this.#show(this.matches(":focus-within"));
      this.#panel.scrollTop = 0;
    }

    #show(wanted: boolean): void {
      const isInline = this.hasAttribute("inline");
      const isOpen = (wanted || isInline) && this.#panel.textContent !== "";
      this.#isDismissed = false;
      this.#panel.hidden = !isOpen;
      this.#input.ariaExpanded = String(isOpen && !this.#list.hidden);
      this.#positioning?.abort();
      // A popover is drawn in the browser's top layer, where no sidebar or toolbar of the page can clip the
      // panel.
      this.#panel.popover = isInline ? null : "manual";
      if (!isInline && this.isConnected && this.#panel.matches(":popover-open") !== isOpen)
        this.#panel.togglePopover();
      if (!isOpen) return this.#activate(-1);
      this.#panel.classList.toggle("dark", isLight(getComputedStyle(this).color));
      if (isInline) return this.#panel.removeAttribute("style");
      const reposition = (): void => placeBeside(this.#panel, this.#input);
      this.#positioning = new AbortController();
      const { signal } = this.#positioning;
      for (const name of ["scroll", "resize"])
        addEventListener(name, reposition, { capture: true, passive: true, signal });
      reposition();
    }

    #activate(position: number): void {
      this.#active = position;
      [...this.#list.children].forEach((hit, at) => (hit.ariaSelected = String(at === position)));
      if (position < 0) return this.#input.removeAttribute("aria-activedescendant");
      this.#input.setAttribute("aria-activedescendant", `hit-${position}`);
      this.#list.children[position].scrollIntoView({ block: "nearest" });
    }

    #onKey(event: KeyboardEvent): void {
      // Ignore keys that belong to an input method. Safari ends a composition before it sends the Enter that
      // confirmed it, so only the key code reveals that Enter.
      if (event.isComposing || event.keyCode === COMPOSITION_KEY) return;
      const count = this.#list.children.length;
      const follow = (): void =>
        (this.#list.children[Math.max(0, this.#active)] as HTMLElement | undefined)?.click();
      if (event.key === "ArrowDown" || event.key === "ArrowUp") {
        this.#show(true);
        const next = event.key === "ArrowDown" ? this.#active + 1 : Math.max(0, this.#active) - 1 + count;
        if (count > 0) this.#activate(next % count);
      } else if (event.key === "Enter") {
        // After Escape, Enter reopens the list instead of following a hit.
        if (this.#isDismissed) this.#show(true);
        else if (this.#isCurrent || this.#active >= 0) follow();
        else void this.#run().then((isShown) => isShown && follow());
      } else if (event.key === "Escape" && !this.#panel.hidden && !this.hasAttribute("inline")) {
        this.#show(false);
        this.#isDismissed = true;
      } else return;
      event.preventDefault();
    }
  }

  customElements.define("latent-search", LatentSearch);
}
