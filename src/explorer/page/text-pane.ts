// Renders a document's text. A browser takes seconds to lay out a whole book, so only a range of the text is
// in the DOM at a time.
import { type Child, fill, h } from "./dom.js";
import { type Bookmark, bookmark, findAgain, type ViewState } from "./view-state.js";

/**
 * The number of characters rendered on each side of the offset passed to `open`. The buttons for more text
 * extend the range by twice this number.
 */
const CONTEXT_CHARACTERS = 25_000;
/**
 * The text is split into spans of about this number of characters, so that a scroll position can be mapped to
 * an offset in the text.
 */
const PIECE_CHARACTERS = 300;

/** The passage that a hit links to, as character offsets in the document's text. */
export interface Passage {
  readonly start: number;
  readonly end: number;
  /** The offset of the first highlighted word of the hit's snippet. */
  readonly offset: number;
  /** The passage's location as it is shown to the user, such as "line 85". */
  readonly label: string;
}

/** The words to highlight in the text. `byMeaning` is true if they are only related to the query's words. */
export interface Marks {
  readonly words: readonly string[];
  readonly byMeaning: boolean;
}

export class TextPane {
  readonly element: HTMLElement = h("div");
  readonly text: string;
  /** The offset of each highlighted word in the text. */
  readonly matches: readonly number[];
  /** The offset of the match that the user last stepped to. */
  current: number | undefined;
  readonly #passage: Passage | undefined;
  readonly #pattern: RegExp | undefined;
  readonly #markClass: string;
  #pieces: { readonly start: number; readonly element: HTMLElement }[] = [];
  #from: number = 0;
  #to: number = 0;

  constructor(text: string, passage: Passage | undefined, { words, byMeaning }: Marks) {
    this.text = text;
    this.#passage = passage;
    this.#pattern = words.length > 0 ? patternOf(words) : undefined;
    this.#markClass = byMeaning ? "meaning" : "";
    this.matches = this.#pattern ? Array.from(text.matchAll(this.#pattern), ({ index }) => index) : [];
    this.current = this.matches.find((offset) => passage && offset >= passage.offset && offset < passage.end);
  }

  /**
   * Renders the text around `offset`. If `top` is given, scrolls so that the offset is that many pixels below
   * the top of the window.
   */
  open(offset: number, top?: number): void {
    this.#draw(
      offset < 2 * CONTEXT_CHARACTERS ? 0 : offset - CONTEXT_CHARACTERS,
      offset + CONTEXT_CHARACTERS,
      offset,
    );
    if (top !== undefined) this.#scrollTo(offset, top);
  }

  /**
   * Returns the pane's view state: the rendered range, the current match, and the text at the top of the
   * window. The last is omitted if the page is scrolled past the text or is at its very start.
   */
  place(): Pick<ViewState, "drawn" | "reading" | "match"> {
    const topOf = (element: HTMLElement): number => element.getBoundingClientRect().top;
    const piece = this.#pieces.find(({ element }) => topOf(element) >= 0);
    const isReading = piece !== undefined && (scrollY > 0 || this.#from > 0);
    return {
      drawn: [this.#from, this.#to],
      reading: isReading ? { ...bookmark(this.text, piece.start), top: topOf(piece.element) } : undefined,
      match: this.current === undefined ? undefined : bookmark(this.text, this.current),
    };
  }

  /**
   * Returns the offset from which to look for the next or previous match: the current match if it is visible,
   * and otherwise the text at the top of the window.
   */
  pointOfReading(): number {
    const top = this.element.querySelector("mark[aria-current]")?.getBoundingClientRect().top ?? -1;
    return top >= 0 && top < innerHeight ? (this.current as number) : (this.place().reading?.offset ?? -1);
  }

  /**
   * Renders the range that a saved view state records. If an edit has moved the text that was being read, the
   * range is shifted by the same amount.
   */
  redraw({ drawn: [from, to] = [0, CONTEXT_CHARACTERS], reading, match }: ViewState): void {
    const offset = reading ? this.#whereIs(reading) : Math.min(from, this.text.length);
    const shift = reading ? offset - reading.offset : 0;
    const found = match && findAgain(this.text, match);
    if (found !== undefined && this.matches.includes(found)) this.current = found;
    this.#draw(from === 0 && shift < CONTEXT_CHARACTERS ? 0 : from + shift, to + shift, offset);
  }

  /** Scrolls to the text that was being read, even if the text or the window's width has changed since. */
  returnTo({ reading }: ViewState): void {
    if (reading) this.#scrollTo(this.#whereIs(reading), reading.top);
  }

  #whereIs(place: Bookmark): number {
    return findAgain(this.text, place) ?? Math.min(place.offset, this.text.length);
  }

  #withMarks(text: string, start: number): Child[] {
    if (!this.#pattern) return [text];
    return text.split(this.#pattern).map((part, i) => {
      const ariaCurrent = i === 1 && start === this.current ? "true" : null;
      return i % 2 === 1 ? h("mark", { className: this.#markClass, ariaCurrent }, part) : part;
    });
  }

  #scrollTo(offset: number, top: number): void {
    const piece = this.#pieces.findLast(({ start }) => start <= offset);
    if (piece) scrollBy(0, piece.element.getBoundingClientRect().top - top);
  }

  /**
   * Renders the text from about `from` to about `to`. A span always starts at `cut`, so that the pane can
   * scroll to exactly that offset.
   */
  #draw(from: number, to: number, cut: number): void {
    const { text } = this;
    const passage = this.#passage;
    this.#from = from > 0 ? Math.min(cut, wordStart(text, from)) : 0;
    this.#to = wordStart(text, to);
    this.#pieces = [];
    const stops = [
      cut,
      this.current ?? 0,
      this.#to,
      ...(passage ? [passage.start, passage.offset, passage.end] : []),
    ];
    const body = h("div", { className: "text", dir: "auto" });
    const marked = h(
      "div",
      "passage",
      passage && passage.label !== "" && h("span", "place muted", passage.label),
    );
    for (let start = this.#from, end; start < this.#to; start = end) {
      end = Math.min(wordStart(text, start + PIECE_CHARACTERS), ...stops.filter((stop) => stop > start));
      const shown = text.slice(start, end).replace(/\f|\n\s*\n/g, "\n\n");
      const isMarked = passage !== undefined && start >= passage.start && start < passage.end;
      const element = h("span", {}, ...this.#withMarks(shown, start));
      this.#pieces.push({ start, element });
      if (isMarked && !marked.parentNode) body.append(marked);
      (isMarked ? marked : body).append(element);
    }
    const button = (label: string, before: number, after: number): HTMLElement => {
      const onclick = (): void => {
        const { offset = this.#from, top } = this.place().reading ?? {};
        this.#draw(this.#from - before, this.#to + after, offset);
        if (top !== undefined) this.#scrollTo(offset, top);
        [...this.element.querySelectorAll("button")]
          .find(({ textContent }) => textContent === label)
          ?.focus({ preventScroll: true });
      };
      return h("button", { onclick }, label);
    };
    fill(
      this.element,
      this.#from > 0 && button("Earlier text", 2 * CONTEXT_CHARACTERS, 0),
      body,
      this.#to < text.length && button("More of the text", 0, 2 * CONTEXT_CHARACTERS),
    );
  }
}

/**
 * Returns the first start of a word at or soon after the offset `at`. In a text without spaces, returns the
 * start of a character, so that no surrogate pair is split.
 */
function wordStart(text: string, at: number): number {
  if (at >= text.length) return text.length;
  if (/^\s\S/.test(text.slice(at - 1, at + 1))) return at;
  const gap = /\s\S/.exec(text.slice(at, at + PIECE_CHARACTERS));
  return gap ? at + gap.index + 1 : at + Number((text.codePointAt(at - 1) ?? 0) > 0xffff);
}

function patternOf(words: readonly string[]): RegExp {
  const escaped = words
    .toSorted((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "[^\\p{L}\\p{N}]{1,20}"));
  // A match may not adjoin a digit or a cased letter. It may adjoin other letters, because scripts without
  // case, such as Chinese, may not mark where words end.
  return new RegExp(`((?<![\\p{LC}\\d])(?:${escaped.join("|")})(?![\\p{LC}\\d]))`, "giu");
}
