// <latent-search>: a combobox whose list is the hits.
import type { Hit, SearchError, SearchResult } from "./api.js";
import { prepare, search, setRoot } from "./calls.js";
import { hitElement, isLight, make, offerElement, placeBeside } from "./parts.js";
import { STYLE } from "./style.js";

/** A search waits for this long a pause in the typing, and says that it is under way after this long. */
const PAUSE_MILLISECONDS = 120;
const SLOW_MILLISECONDS = 400;
/** A word of one letter has many completions to fetch, and is seldom meant. */
const LETTER_MILLISECONDS = 700;

const COMPOSITION_KEY = 229;

/** What it says. An attribute of the same name replaces each. */
const WORDS = {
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
    readonly #input: HTMLInputElement = make("input", {
      part: "input", type: "search", role: "combobox", autocomplete: "off", spellcheck: "false", enterkeyhint: "go",
      "aria-autocomplete": "list", "aria-controls": "hits", "aria-expanded": "false",
    }); // prettier-ignore
    readonly #note: HTMLElement = make("p", { class: "note", part: "note" });
    readonly #list: HTMLElement = make("div", { id: "hits", part: "hits", role: "listbox" });
    readonly #panel: HTMLElement = make(
      "div",
      { class: "panel", part: "panel", tabindex: "-1", hidden: "" },
      this.#note,
      this.#list,
    );
    /** It is never hidden, so that a screen reader hears each change. */
    readonly #status: HTMLElement = make("div", { class: "spoken", role: "status" });
    #running: AbortController | undefined;
    /** Keeps an open panel beside the field. */
    #following: AbortController | undefined;
    #timer: number | undefined;
    /** Whether the list is that of the text in the field. */
    #isCurrent: boolean = true;
    /** Whether Escape has closed the list, and nothing has been typed or shown since. */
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
        this.#search(/(?:^|\s)[a-z]$/i.test(this.value) ? LETTER_MILLISECONDS : PAUSE_MILLISECONDS),
      );
      this.#input.addEventListener("keydown", (event) => this.#onKey(event));
      // Safari gives no focus to a link that is clicked, and the panel would close under the pointer.
      this.#list.addEventListener("mousedown", (event) => event.preventDefault());
      this.#list.addEventListener("click", () => this.#show(false));
      this.addEventListener("focusout", () => this.#show(false));
      // A page's own shortcuts see only the host, and would not know that this is typing.
      this.#input.addEventListener(
        "keydown",
        (event) => event.key.length === 1 && !event.ctrlKey && !event.metaKey && event.stopPropagation(),
      );
    }

    /** The text in the field. Setting it searches. */
    get value(): string {
      return this.#input.value;
    }

    set value(text: string) {
      this.#input.value = text;
      this.#search(0);
    }

    connectedCallback(): void {
      this.attributeChangedCallback();
      // A value that was set before this class was defined would hide its own.
      if (!Object.hasOwn(this, "value")) return;
      const { value } = this;
      Reflect.deleteProperty(this, "value");
      this.value = value;
    }

    disconnectedCallback(): void {
      this.#following?.abort();
    }

    attributeChangedCallback(name?: string): void {
      const label = this.#say("label");
      const root = this.getAttribute("root");
      for (const element of [this.#input, this.#list]) element.ariaLabel = label;
      this.#input.placeholder = this.getAttribute("placeholder") ?? label;
      if (root !== null) setRoot(root);
      if (name === "where" || name === "limit") this.#search(0);
    }

    #say(name: keyof typeof WORDS): string {
      return this.getAttribute(name) ?? WORDS[name];
    }

    #search(pause: number): void {
      this.#isDismissed = false;
      this.#running?.abort();
      clearTimeout(this.#timer);
      this.#isCurrent = this.value.trim() === "";
      if (this.#isCurrent) this.#present([], "");
      else this.#timer = setTimeout(() => void this.#run(), pause);
    }

    /** Resolves to whether its hits are the ones shown. */
    async #run(): Promise<boolean> {
      clearTimeout(this.#timer);
      this.#running?.abort();
      const { signal } = (this.#running = new AbortController());
      const slow = setTimeout(
        () => signal.aborted || this.#present([], this.#say("searching-text")),
        SLOW_MILLISECONDS,
      );
      const limit = Number(this.getAttribute("limit") ?? 10);
      const where = this.getAttribute("where") || undefined;
      try {
        this.#presentResult(await search(this.value, { typing: true, limit, where, signal }));
        return (this.#isCurrent = true);
      } catch (error) {
        if (!signal.aborted) this.#presentFailure(error as SearchError);
        return false;
      } finally {
        clearTimeout(slow);
      }
    }

    #presentResult({ hits, corrections, unknownTerms }: SearchResult): void {
      // A word that is merely finished needs no remark.
      const mended = corrections.filter(({ word, used }) => !used.startsWith(word));
      const query = mended.reduce(
        (text, { word, used }) => text.replace(word, () => used),
        this.value.toLowerCase(),
      );
      const corrected = mended.length > 0 ? `${this.#say("corrected-text")} ${query}` : "";
      const strong = hits.filter(({ weak }) => !weak);
      const weak = hits.filter(({ weak }) => weak);
      const unknown =
        unknownTerms.length > 0 ? ` ${this.#say("unknown-text")} ${unknownTerms.join(", ")}` : "";
      const note =
        strong.length > 0
          ? corrected
          : this.#say(hits.length > 0 ? "no-answer-text" : "empty-text") + unknown;
      this.#present(strong, note, weak);
    }

    #presentFailure({ code, message }: SearchError): void {
      // Any other failure is a mistake in the page, such as a condition on a field that was not exported.
      if (code !== "UNREADABLE") return this.#present([], message);
      this.#present([], this.#say("error-text"));
      const retry = make("button", { part: "retry", type: "button" }, this.#say("retry-text"));
      retry.addEventListener("click", () => {
        this.#input.focus();
        this.#search(0);
      });
      this.#note.append(retry);
    }

    /** The `weak` hits are offered by a last option, which puts them in its place. */
    #present(hits: readonly Hit[], note: string, weak: readonly Hit[] = []): void {
      this.#list.replaceChildren(...hits.map(hitElement));
      if (weak.length > 0) {
        const offer = offerElement(`${this.#say("weak-text")} (${weak.length})`, hits.length);
        offer.addEventListener("click", (event) => {
          // A click on any other option closes the list.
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
        `${hits.length > 0 ? `${this.#say("results-text")} ${hits.length}.` : ""} ${note}`.trim();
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
      this.#following?.abort();
      // In the top layer, no sidebar or bar of the page can clip it.
      this.#panel.popover = isInline ? null : "manual";
      if (!isInline && this.isConnected && this.#panel.matches(":popover-open") !== isOpen)
        this.#panel.togglePopover();
      if (!isOpen) return this.#activate(-1);
      this.#panel.classList.toggle("dark", isLight(getComputedStyle(this).color));
      if (isInline) return this.#panel.removeAttribute("style");
      const follow = (): void => placeBeside(this.#panel, this.#input);
      const { signal } = (this.#following = new AbortController());
      for (const name of ["scroll", "resize"])
        addEventListener(name, follow, { capture: true, passive: true, signal });
      follow();
    }

    #activate(place: number): void {
      this.#active = place;
      [...this.#list.children].forEach((hit, at) => (hit.ariaSelected = String(at === place)));
      if (place < 0) return this.#input.removeAttribute("aria-activedescendant");
      this.#input.setAttribute("aria-activedescendant", `hit-${place}`);
      this.#list.children[place].scrollIntoView({ block: "nearest" });
    }

    #onKey(event: KeyboardEvent): void {
      // Safari ends a composition before it sends the Enter that confirmed it. That key still has the input method's code.
      if (event.isComposing || event.keyCode === COMPOSITION_KEY) return;
      const count = this.#list.children.length;
      const follow = (): void =>
        (this.#list.children[Math.max(0, this.#active)] as HTMLElement | undefined)?.click();
      if (event.key === "ArrowDown" || event.key === "ArrowUp") {
        this.#show(true);
        const next = event.key === "ArrowDown" ? this.#active + 1 : Math.max(0, this.#active) - 1 + count;
        if (count > 0) this.#activate(next % count);
      } else if (event.key === "Enter") {
        // Enter opens a list that Escape has closed, and none of its hits.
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
