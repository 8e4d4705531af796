// A document's text. A browser takes seconds to lay out a book, so only a window of it is on the page.
import { type Child, fill, h } from "./dom.js";
import { bookmark, type Memory } from "./memory.js";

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
  readonly words: readonly string[];
  readonly byMeaning: boolean;
}

export class TextPane {
  readonly element: HTMLElement = h("div");
  readonly text: string;
  readonly #passage: Passage | undefined;
  #pieces: { readonly start: number; readonly element: HTMLElement }[] = [];
  #from: number = 0;
  #to: number = 0;

  constructor(text: string, passage: Passage | undefined) {
    this.text = text;
    this.#passage = passage;
  }

  /** Shows the text around a place. With `top`, it scrolls until that place is so far below the top of the window. */
  open(offset: number, top?: number): void {
    this.#draw(offset < 2 * REACH ? 0 : offset - REACH, offset + REACH, offset);
    if (top !== undefined) this.#scrollTo(offset, top);
  }

  /** Undefined while the start of the page is in view. */
  place(): Memory["reading"] {
    const topOf = (element: HTMLElement): number => element.getBoundingClientRect().top;
    const piece = this.#pieces.find(({ element }) => topOf(element) >= 0) ?? this.#pieces.at(-1);
    if (!piece || !this.element.isConnected || (scrollY === 0 && this.#from === 0)) return undefined;
    return { ...bookmark(this.text, piece.start), top: topOf(piece.element) };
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
    const stops = [cut, this.#to, ...(passage ? [passage.start, passage.offset, passage.end] : [])];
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
      const element = h("span", {}, ...(isMarked ? withMarks(shown, passage) : [shown]));
      this.#pieces.push({ start, element });
      if (isMarked && !marked.parentNode) body.append(marked);
      (isMarked ? marked : body).append(element);
    }
    const button = (label: string, before: number, after: number): HTMLElement => {
      const onclick = (): void => {
        const { offset = this.#from, top } = this.place() ?? {};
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

/** The start of a word soon after a place; or, in a text without spaces, of a character. */
function wordStart(text: string, at: number): number {
  if (at >= text.length) return text.length;
  const gap = /\s\S/.exec(text.slice(at, at + PIECE));
  return gap ? at + gap.index + 1 : at + Number((text.codePointAt(at - 1) ?? 0) > 0xffff);
}

function withMarks(text: string, { words, byMeaning }: Passage): Child[] {
  const escaped = words
    .toSorted((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  // Only in a script with letter case is a word known to end where its letters do.
  const pattern = new RegExp(`((?<![\\p{LC}\\d])(?:${escaped.join("|")})(?![\\p{LC}\\d]))`, "iu");
  const className = byMeaning ? "meaning" : "";
  return words.length === 0
    ? [text]
    : text.split(pattern).map((part, i) => (i % 2 === 1 ? h("mark", { className }, part) : part));
}
