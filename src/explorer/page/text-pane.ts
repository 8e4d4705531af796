// A document's text. A browser takes seconds to lay out a book, so only a window of it is on the page.
import { type Child, fill, h } from "./dom.js";
import { type Bookmark, bookmark, findAgain, type Memory } from "./memory.js";

/** The characters that the window reaches to either side, and that it grows by. */
const REACH = 25_000;
/** The text is cut into pieces of about this length, so that the reader's place can be told. */
const PIECE = 300;

/** The passage that a hit leads to. */
export interface Passage {
  readonly start: number;
  readonly end: number;
  /** Where its snippet's first marked word stands. */
  readonly offset: number;
  /** Such as "line 85". */
  readonly label: string;
}

/** The words to mark all through the text. */
export interface Marks {
  readonly words: readonly string[];
  readonly byMeaning: boolean;
}

export class TextPane {
  readonly element: HTMLElement = h("div");
  readonly text: string;
  /** Where each marked word starts. */
  readonly matches: readonly number[];
  /** The match that was last gone to. */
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

  /** Shows the text around a place. With `top`, it scrolls until that place is so far below the top of the window. */
  open(offset: number, top?: number): void {
    this.#draw(offset < 2 * REACH ? 0 : offset - REACH, offset + REACH, offset);
    if (top !== undefined) this.#scrollTo(offset, top);
  }

  /** The part that is drawn and, unless the text is out of view or the page is at its top, what is at the top of the window. */
  place(): Pick<Memory, "drawn" | "reading" | "match"> {
    const topOf = (element: HTMLElement): number => element.getBoundingClientRect().top;
    const piece = this.#pieces.find(({ element }) => topOf(element) >= 0);
    const isReading = piece !== undefined && (scrollY > 0 || this.#from > 0);
    return {
      drawn: [this.#from, this.#to],
      reading: isReading ? { ...bookmark(this.text, piece.start), top: topOf(piece.element) } : undefined,
      match: this.current === undefined ? undefined : bookmark(this.text, this.current),
    };
  }

  /** Where the next or the previous match is looked for from: the current one if it is in view, or else the top of the window. */
  pointOfReading(): number {
    const top = this.element.querySelector("mark[aria-current]")?.getBoundingClientRect().top ?? -1;
    return top >= 0 && top < innerHeight ? (this.current as number) : (this.place().reading?.offset ?? -1);
  }

  /** Draws the part that was drawn at a remembered place, moved as far as an edit has moved the text that was being read. */
  redraw({ drawn: [from, to] = [0, REACH], reading, match }: Memory): void {
    const offset = reading ? this.#whereIs(reading) : Math.min(from, this.text.length);
    const shift = reading ? offset - reading.offset : 0;
    const found = match && findAgain(this.text, match);
    if (found !== undefined && this.matches.includes(found)) this.current = found;
    this.#draw(from === 0 && shift < REACH ? 0 : from + shift, to + shift, offset);
  }

  /** Scrolls to what was being read. That is exact even if the text or the window's width has changed. */
  returnTo({ reading }: Memory): void {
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

  /** A piece starts at `cut`. */
  #draw(from: number, to: number, cut: number): void {
    const { text } = this;
    const passage = this.#passage;
    [this.#from, this.#to, this.#pieces] = [
      from > 0 ? Math.min(cut, wordStart(text, from)) : 0,
      wordStart(text, to),
      [],
    ];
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
      end = Math.min(wordStart(text, start + PIECE), ...stops.filter((stop) => stop > start));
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
      this.#from > 0 && button("Earlier text", 2 * REACH, 0),
      body,
      this.#to < text.length && button("More of the text", 0, 2 * REACH),
    );
  }
}

/** The start of a word at or soon after a place; or, in a text without spaces, of a character. */
function wordStart(text: string, at: number): number {
  if (at >= text.length) return text.length;
  if (/^\s\S/.test(text.slice(at - 1, at + 1))) return at;
  const gap = /\s\S/.exec(text.slice(at, at + PIECE));
  return gap ? at + gap.index + 1 : at + Number((text.codePointAt(at - 1) ?? 0) > 0xffff);
}

function patternOf(words: readonly string[]): RegExp {
  const escaped = words
    .toSorted((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "[^\\p{L}\\p{N}]{1,20}"));
  // Only in a script with letter case is a word known to end where its letters do.
  return new RegExp(`((?<![\\p{LC}\\d])(?:${escaped.join("|")})(?![\\p{LC}\\d]))`, "giu");
}
